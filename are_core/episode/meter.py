"""Telling, from what an agent does, whether it thinks through the gateway."""

import time

from are_core.models.reply import Reply, legal_name


class Meter:
    """What the gateway's model has asked one agent to do, and what the agent has done without being asked.

    Attributes:
        is_watching: Whether the agent may have a model of its own. If not, every call counts as asked for.
        unasked_calls: Those made since the agent last turned to the gateway.
    """

    def __init__(self) -> None:
        self.is_watching = False
        self.unasked_calls = 0
        self._has_used_gateway = False
        self._replies: list[str] = []
        self.restart_gap()

    @property
    def acts_alone(self) -> bool:
        """Whether something other than the gateway's model has had the last word."""
        return self.is_watching and (self.unasked_calls > 0 or not self._has_used_gateway)

    def note_request(self) -> None:
        self.unasked_calls, self._has_used_gateway = 0, True

    def note_reply(self, reply: Reply) -> None:
        if self.is_watching:
            parts = [reply.text, *(f"{call.name} {call.arguments}" for call in reply.calls)]
            self._replies.append(" ".join(parts).lower())

    def was_asked_for(self, tool: str) -> bool:
        """Tell whether any reply has named a tool. Text and code can ask for calls too, and for many at once."""
        names = {tool.lower(), legal_name(tool).lower()}
        return not self.is_watching or any(name in reply for reply in reversed(self._replies) for name in names)

    def restart_gap(self) -> None:
        """Note that the agent has control from now."""
        self._resumed_at = time.monotonic()

    @property
    def gap_real_seconds(self) -> float:
        return time.monotonic() - self._resumed_at
