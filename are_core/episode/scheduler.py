"""The discrete-event scheduler: one agent runs at a time, and the clock moves only while all are suspended."""

import itertools
import math
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Protocol

from are_core.errors import EpisodeOver
from are_core.world.world import World


def _never() -> bool:
    return False


class PendingCall(Protocol):
    """A model call whose length in simulated time is unknown until its reply has come."""

    def wait_for_reply(self) -> None:
        """Block for as long as that takes. It must not raise."""

    def end_time(self, now: float) -> float:
        """Once the reply has come, tell when the call ends. That is after `now`, if the clock has moved meanwhile."""

    def real_seconds_to_outlast(self, sim_time: float) -> float:
        """Tell how soon the call will be known to end after a time: 0 if it is, infinity if only the reply can tell."""


@dataclass(eq=False)
class _Sleeper:
    """`goes_last` puts it after the others that are due at the same time."""

    node: str
    sequence: int
    until: float
    wakes_when: Callable[[], bool]
    is_held: Callable[[], bool]
    goes_last: bool = False


class Scheduler:
    """Resumes agents in (time, node, sequence) order, after the events due by then have happened.

    Frameworks block, so each agent has a thread. Only the one that was last resumed runs, and it moves the world on
    itself when it suspends. Threads therefore never race, and order comes from simulated time alone.

    An agent that waits for a model's reply is suspended, so several requests can be out at once. Another agent is
    resumed only when no such reply could wake its caller first.

    Attributes:
        clean_ups: What the supervising thread runs once the episode has ended.
    """

    def __init__(self, world: World, on_deadline: Callable[[], None]) -> None:
        self.is_stopped = False
        self.clean_ups = ExitStack()
        self._world = world
        self._on_deadline = on_deadline
        self._sleepers: list[_Sleeper] = []
        self._threads: list[threading.Thread] = []
        # With the simulated time at which each began.
        self._pending: dict[PendingCall, float] = {}
        self._is_idle = False
        # The agent that is next, and the real seconds after which it may no longer have to wait for replies.
        self._blocked: tuple[_Sleeper, float] | None = None
        self._sequence = itertools.count()
        self._changed = threading.Condition()
        self._stopped = threading.Event()

    def spawn(self, node: str, work: Callable[[], None], is_held: Callable[[], bool] = _never) -> threading.Thread:
        """Add an agent that is due now, or once it is no longer held. `work` must not raise."""

        def run() -> None:
            try:
                self._await_resumption(sleeper)
            except EpisodeOver:
                return
            work()
            self.resume_next()

        with self._changed:
            sleeper = self._add_sleeper(node, self._world.now, _never, is_held)
            self._threads.append(threading.Thread(target=run, name=f"agent-{node}", daemon=True))
            self._threads[-1].start()
            return self._threads[-1]

    def suspend(
        self,
        node: str,
        until: float = math.inf,
        wakes_when: Callable[[], bool] | None = None,
        is_held: Callable[[], bool] = _never,
    ) -> None:
        """Let the world and other agents go on until a simulated time or a condition. Raises `EpisodeOver`.

        While `is_held` is true, neither of them wakes the caller.
        """
        with self._changed:
            sleeper = self._add_sleeper(node, until, wakes_when or _never, is_held)
            self.resume_next()
            self._await_resumption(sleeper)

    def suspend_during(self, node: str, call: PendingCall, is_held: Callable[[], bool] = _never) -> None:
        """Let other agents go on while a reply is awaited, and then until the call has ended. Raises `EpisodeOver`."""
        with self._changed:
            sleeper = self._add_sleeper(node, math.inf, _never, is_held)
            self._pending[call] = self._world.now
            self.resume_next()
        call.wait_for_reply()
        with self._changed:
            sleeper.until = call.end_time(self._world.now)
            # If it took no time, as when it failed, then the others that were due may have gone on already.
            sleeper.goes_last = sleeper.until == self._pending.pop(call)
            self._dispatch()
        self._await_resumption(sleeper)

    def resume_next(self) -> None:
        """Advance the world to the next agent that is due and let it run. The caller must not be running."""
        with self._changed:
            self._is_idle = True
            self._dispatch()

    def stop(self) -> None:
        """End the episode. Every suspended agent gets `EpisodeOver`."""
        self.is_stopped = True
        self._stopped.set()
        with self._changed:
            self._changed.notify_all()

    def wait_until_stopped(self, real_seconds: float) -> bool:
        """Block the supervising thread, and tell whether the episode has ended."""
        return self._stopped.wait(real_seconds)

    def join(self, real_seconds: float) -> bool:
        """Give the agents time to unwind after the end, and tell whether all did."""
        deadline = time.monotonic() + real_seconds
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))
        return not any(thread.is_alive() for thread in self._threads)

    def _add_sleeper(
        self, node: str, until: float, wakes_when: Callable[[], bool], is_held: Callable[[], bool]
    ) -> _Sleeper:
        self._sleepers.append(_Sleeper(node, next(self._sequence), until, wakes_when, is_held))
        return self._sleepers[-1]

    def _dispatch(self) -> None:
        """If no agent runs, resume the next one, unless it must wait for a reply."""
        self._blocked = None
        while self._is_idle and not self.is_stopped:
            sleeper = min(
                self._sleepers, key=lambda each: (self._due_time(each), each.goes_last, each.node, each.sequence)
            )
            due_time, event_time = self._due_time(sleeper), self._world.next_event_time
            if real_seconds := self._real_seconds_to_wait(sleeper, due_time):
                if real_seconds < math.inf:
                    self._blocked = sleeper, real_seconds
                    self._changed.notify_all()
                return
            if min(due_time, event_time) > self._world.scenario.deadline:
                self._world.advance_to(self._world.scenario.deadline)
                self._on_deadline()
                return
            self._world.advance_to(min(due_time, event_time))
            if due_time < event_time:
                self._sleepers.remove(sleeper)
                self._is_idle = False
                self._changed.notify_all()

    def _real_seconds_to_wait(self, sleeper: _Sleeper, due_time: float) -> float:
        """Tell how soon it may be certain that every pending call ends after this agent is due."""
        if not self._pending:
            return 0.0
        if due_time == self._world.now:
            return math.inf if sleeper.goes_last and due_time in self._pending.values() else 0.0
        if due_time > self._world.scenario.deadline:
            return math.inf
        return max(call.real_seconds_to_outlast(due_time) for call in self._pending)

    def _due_time(self, sleeper: _Sleeper) -> float:
        if sleeper.is_held():
            return math.inf
        return self._world.now if sleeper.wakes_when() else max(sleeper.until, self._world.now)

    def _await_resumption(self, sleeper: _Sleeper) -> None:
        with self._changed:
            while not self.is_stopped and sleeper in self._sleepers:
                patience = self._blocked[1] if self._blocked and self._blocked[0] is sleeper else None
                if not self._changed.wait(patience):
                    self._dispatch()
        if self.is_stopped:
            raise EpisodeOver
