"""One agent's state in an episode: its task, its calls and its notifications."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from are_core.episode.branches import Branches
from are_core.episode.call_order import CallOrder
from are_core.episode.episode import Episode
from are_core.episode.event_loop import AgentEventLoop
from are_core.episode.members import Members
from are_core.episode.meter import Meter
from are_core.episode.notifications import Inbox
from are_core.errors import EpisodeOver
from are_core.models.provider import Message

_UNMETERED_STEP_SECONDS = 1.0


class AgentContext:
    """What an agent's toolbox and gateway share. Its state changes only through its methods.

    Args:
        max_calls: Its limit of model calls: for the episode, or for each delegation if it works on those.
        delegation: The id of the delegation that it is built for; None for the agent that serves the user.
        copy: Its name among the copies of a panel, which keeps it from being given another's journalled replies.

    Attributes:
        branches: Its lines of work. There is one, unless its framework runs some in parallel.
        members: Who acts in each, if the agent is a team that a framework runs.
    """

    def __init__(
        self, episode: Episode, node: str, max_calls: int, delegation: int | None = None, copy: str = ""
    ) -> None:
        self.episode = episode
        self.node = node
        self.max_calls = max_calls
        self.branches = Branches(episode.scheduler, node)
        self.members = Members(episode, self.branches)
        self.inbox = Inbox(node)
        self.meter = Meter()
        self.event_loop = AgentEventLoop(episode.scheduler.clean_ups, must_cancel=lambda: self.meter.acts_alone)
        self._delegation = delegation
        self._copy = copy
        self._calls = 0
        self._briefing = ""
        self._is_capped = False
        self._has_spoken = False
        self._has_handed_off = False
        self._is_being_built = False
        self._is_between_tasks = False
        # Notifications that were put only in a request, or only in a tool result. The agent may be reading the other.
        self._only_in_requests: list[str] = []
        self._only_in_results: list[str] = []

    @property
    def lock(self) -> threading.RLock:
        """Keeps a framework that uses several threads to one call at a time in the current branch."""
        return self.branches.current.lock

    @property
    def call_order(self) -> CallOrder:
        return self.branches.current.call_order

    @property
    def delegation(self) -> int | None:
        """The id of the delegation that it is working on; None for the agent that serves the user."""
        return self._delegation

    @property
    def is_capped(self) -> bool:
        """Whether its limit of calls has ended its present delegation."""
        return self._is_capped

    @property
    def has_spoken(self) -> bool:
        """Whether it has closed a turn, or handed the conversation to another agent, and not been woken since."""
        return self._has_spoken

    @property
    def has_handed_off(self) -> bool:
        """Whether it has given the conversation with the user to another agent, and not been given it back."""
        return self._has_handed_off

    @property
    def briefing(self) -> str:
        """What the gateway adds to the system prompt."""
        return self._briefing

    def add_briefing(self, instructions: str) -> None:
        self._briefing = instructions

    @contextmanager
    def being_built(self) -> Iterator[None]:
        """Keep notifications back while the agent's factory runs, since nobody would read them yet."""
        self._is_being_built = True
        yield
        self._is_being_built = False

    def start_task(self, delegation: int) -> None:
        """Have a sub-agent begin a delegation, with its full limit of calls."""
        self._delegation, self._calls, self._is_capped, self._is_between_tasks = delegation, 0, False, False

    def finish_task(self) -> None:
        """From now until its next task, a thread that the sub-agent has left behind cannot act."""
        with self.lock:
            self._is_between_tasks = True

    def spend_call(self) -> bool:
        """Count a model call or an unmetered step. If none is left, mark the agent as capped and return False."""
        self._is_capped = self._calls >= self.max_calls
        self._calls += not self._is_capped
        return not self._is_capped

    def end_turn(self) -> None:
        """Follow its message to the user."""
        self._has_spoken = True
        self.episode.close_turn()

    def hand_off(self, other: "AgentContext") -> None:
        """Give another agent the conversation, with what is still unread. Nothing wakes this one until it is back."""
        self._has_spoken = self._has_handed_off = True
        other._has_handed_off = False
        for notification in self.inbox.waiting:
            notification.node = other.node
        self.inbox.pass_on(other.inbox)

    def stamp(self) -> dict[str, Any]:
        """Return the fields that say when and by whom a call is made."""
        node, delegation, _copy = self.caller()
        return {**self.episode.world.stamp(), "node": node, "delegation": delegation}

    def caller(self) -> tuple[str, int | None, str]:
        """Return the node, the delegation and the copy that a call made now belongs to."""
        speaker = self.branches.current.speaker
        task = speaker.task if speaker.task is None or speaker.task.record else speaker.task.parent
        return speaker.node, task.record.id if task and task.record else self.delegation, self._copy

    @property
    def is_closed(self) -> bool:
        return self.episode.ending is not None or self._is_between_tasks

    def require_running(self) -> None:
        """Raise `EpisodeOver` if the episode has ended."""
        if self.is_closed:
            raise EpisodeOver

    def suspend(self, until: float = math.inf, wakes_when: Callable[[], bool] | None = None) -> None:
        """Let the world go on until a simulated time or a condition. No thread of this branch acts meanwhile."""
        with self.lock:
            self.branches.suspend(until, wakes_when)
            self.meter.restart_gap()

    def sleep_until_notified(self) -> None:
        """Suspend the agent until a user message or a notification is there for it."""
        with self.lock:
            is_notified = self.inbox.watch()
            self.suspend(wakes_when=lambda: is_notified() and not self._has_handed_off)
            self._has_spoken = False

    def wait_for_notification(self, app: str, timeout_seconds: int) -> None:
        """Suspend the agent until there is a notification, or else tell it that the time has run out."""
        until = self.episode.world.now + min(timeout_seconds, self.episode.scenario.duration + 1)
        inbox = self._current_inbox()
        is_notified = inbox.watch()
        self.suspend(until, wakes_when=is_notified)
        if not is_notified():
            text = f"{app}: The wait timed out after {timeout_seconds} seconds."
            self.episode.notify(inbox, "timeout", text)

    def notifications_for_model(self, history: Sequence[Message]) -> str:
        """Take the notifications for a request, with any that went into a tool result which this history lacks."""
        if self._is_being_built:
            return ""
        missed = [text for text in self._only_in_results if all(text not in str(m.get("content")) for m in history)]
        self._only_in_results = []
        if notifications := self._current_inbox().take():
            self._only_in_requests.append(notifications)
        return "\n\n".join(filter(None, [*missed, notifications]))

    def notifications_for_result(self, *, was_asked_for: bool) -> str:
        """Take the notifications for a tool result. There are none if the gateway's model asked for the call."""
        missed, self._only_in_requests = self._only_in_requests, []
        if was_asked_for or self._is_being_built:
            return ""
        if notifications := self.inbox.take():
            self._only_in_results.append(notifications)
        return "\n\n".join(filter(None, [*missed, notifications]))

    def charge_unmetered_step(self) -> None:
        """Charge simulated time for a step that the agent took with a model of its own. Raises `EpisodeOver`."""
        is_measured = self.episode.time_policy.name == "measured"
        seconds = round(self.meter.gap_real_seconds, 3) if is_measured else _UNMETERED_STEP_SECONDS
        self.suspend(until=self.episode.world.now + seconds)

    def mark_unmetered(self) -> None:
        """Record that the agent has a model of its own, which a briefing left to the gateway does not reach."""
        self.episode.trace.unmetered = True
        if self.briefing:
            self.episode.trace.briefed = False

    def _current_inbox(self) -> Inbox:
        task = self.branches.current.speaker.task
        return task.inbox if task and task.inbox else self.inbox
