"""One agent's place in an episode."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from are_core.episode.call_order import CallOrder
from are_core.episode.episode import Episode
from are_core.episode.meter import Meter
from are_core.episode.notifications import Inbox
from are_core.errors import EpisodeOver
from are_core.models.provider import Message

_UNSEEN_STEP_SECONDS = 1.0


@dataclass(eq=False)
class AgentContext:
    """What an agent's toolbox and gateway share.

    Attributes:
        max_calls: Its limit of model calls: for the episode, or for each delegation if it works on those.
        delegation: The id of the delegation that it is working on; None for the agent that serves the user.
        calls: The model calls, and the tool calls that no reply asked for, made towards `max_calls`.
        is_capped: Whether that limit has ended its present delegation.
        has_spoken: Whether it has closed a turn and not been woken since.
        is_being_built: Whether its factory is still running, so that there is nobody yet to take the news.
        is_off_duty: Whether it is a sub-agent between tasks, when a thread that it has left behind must not act.
        briefing: What the gateway adds to the system prompt.
        lock: Keeps a framework that uses several threads to one call at a time.
    """

    episode: Episode
    node: str
    max_calls: int
    delegation: int | None = None
    calls: int = 0
    is_capped: bool = False
    has_spoken: bool = False
    is_being_built: bool = False
    is_off_duty: bool = False
    briefing: str = ""
    lock: threading.RLock = field(default_factory=threading.RLock)

    def __post_init__(self) -> None:
        self.inbox = Inbox(self.node)
        self.meter = Meter()
        self.call_order = CallOrder(self.lock)
        # News that has gone only one of the two ways. An agent that uses both may be reading the other.
        self._only_in_requests: list[str] = []
        self._only_in_results: list[str] = []

    def stamp(self) -> dict[str, Any]:
        """Return the fields that say when and by whom a call is made."""
        return {**self.episode.world.stamp(), "node": self.node, "delegation": self.delegation}

    @property
    def is_closed(self) -> bool:
        return self.episode.ending is not None or self.is_off_duty

    def require_running(self) -> None:
        """Raise `EpisodeOver` if the episode has ended."""
        if self.is_closed:
            raise EpisodeOver

    def suspend(self, until: float = math.inf, wakes_when: Callable[[], bool] | None = None) -> None:
        """Let the world go on until a simulated time or a condition. None of the agent's threads acts meanwhile."""
        with self.lock:
            self.episode.scheduler.suspend(self.node, until, wakes_when)
            self.meter.restart_gap()

    def sleep_until_notified(self) -> None:
        """Suspend the agent until a user message or a notification is there for it."""
        with self.lock:
            self.suspend(wakes_when=self.inbox.has_any)
            self.has_spoken = False

    def wait_for_notification(self, app: str, timeout_seconds: int) -> None:
        """Suspend the agent until there is news, or else tell it that the time has run out."""
        until = self.episode.world.now + min(timeout_seconds, self.episode.scenario.duration + 1)
        self.suspend(until, wakes_when=self.inbox.has_any)
        if not self.inbox.has_any():
            text = f"{app}: The wait timed out after {timeout_seconds} seconds."
            self.episode.notify(self.inbox, "timeout", text)

    def notifications_for_model(self, history: Sequence[Message]) -> str:
        """Take the news for a request, with any that went into a tool result which this history lacks."""
        if self.is_being_built:
            return ""
        missed = [text for text in self._only_in_results if all(text not in str(m.get("content")) for m in history)]
        self._only_in_results = []
        if notifications := self.inbox.take():
            self._only_in_requests.append(notifications)
        return "\n\n".join(filter(None, [*missed, notifications]))

    def notifications_for_result(self, *, was_asked_for: bool) -> str:
        """Take the news for a tool result. There is none if the gateway's model asked for the call."""
        missed, self._only_in_requests = self._only_in_requests, []
        if was_asked_for or self.is_being_built:
            return ""
        if notifications := self.inbox.take():
            self._only_in_results.append(notifications)
        return "\n\n".join(filter(None, [*missed, notifications]))

    def charge_unseen_step(self) -> None:
        """Let the time pass that a model which we do not see has taken. Raises `EpisodeOver`."""
        is_measured = self.episode.time_policy.name == "measured"
        seconds = round(self.meter.gap_real_seconds, 3) if is_measured else _UNSEEN_STEP_SECONDS
        self.suspend(until=self.episode.world.now + seconds)

    def mark_unmetered(self) -> None:
        """Record that the agent has a model of its own, which a briefing left to the gateway does not reach."""
        self.episode.trace.unmetered = True
        if self.briefing:
            self.episode.trace.briefed = False
