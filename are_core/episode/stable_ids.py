"""Keeping random ids out of requests, so that the same replies give the same trace."""

import re
from collections.abc import Sequence

from are_core.models.provider import Message
from are_core.models.reply import Reply

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class StableIds:
    """Numbers the tool calls that a framework writes into the history by itself, such as to hand back."""

    def __init__(self) -> None:
        self._ids: dict[str, str] = {}

    def note_reply(self, reply: Reply) -> None:
        """The model's own ids stay as they are."""
        self._ids |= {call.id: call.id for call in reply.calls}

    def applied_to(self, history: Sequence[Message]) -> list[Message]:
        return [self._message(message) for message in history]

    def _message(self, message: Message) -> Message:
        if calls := message.get("tool_calls"):
            return message | {"tool_calls": [call | {"id": self._stable(call.get("id"))} for call in calls]}
        if call_id := message.get("tool_call_id"):
            return message | {"tool_call_id": self._stable(call_id)}
        return message

    def _stable(self, call_id: str | None) -> str | None:
        is_random = isinstance(call_id, str) and _UUID.fullmatch(call_id)
        return self._ids.setdefault(str(call_id), f"f{len(self._ids):08}") if is_random else call_id
