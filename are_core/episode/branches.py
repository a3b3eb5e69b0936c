"""Parts of one agent's work that overlap in simulated time, because its framework declares them parallel.

Each branch has a thread, which the scheduler resumes like an agent. So only one runs at any real moment, while the
others' requests are at their servers, and their order depends on simulated time alone.
"""

import math
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import Context, ContextVar, copy_context
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar

from are_core.base.lazy import asyncio
from are_core.episode.call_order import CallOrder
from are_core.episode.scheduler import PendingCall, Scheduler
from are_core.episode.task import Task

Result = TypeVar("Result")

# A suspended branch keeps its thread, so a pool that is sized by the host's cores would run dry.
_MAX_THREADS = 10_000


@dataclass(frozen=True)
class Speaker:
    """Who acts in a branch: the member that last called the model there.

    Attributes:
        task: What it was given by another member, if anything.
        last_call: The `sequence` of that model call.
    """

    node: str
    task: Task | None = None
    last_call: int | None = None


class Branch:
    """One line of work, in which calls follow each other.

    Attributes:
        lock: Keeps its threads to one call at a time. `async_lock` does so for its coroutines, in the order they came.
        lets_next_start: Whether it has turned to the model, or ended.
    """

    def __init__(self, owner: "Branches", speaker: Speaker) -> None:
        self.owner = owner
        self.speaker = speaker
        self.lock = threading.RLock()
        self.call_order = CallOrder(self.lock, owner.ordered_tools)
        self.parent: Branch | None = None
        self.gathered: list[Callable[[], Any]] = []
        self.outcomes: asyncio.Future[list[Future[Any]]] | None = None
        self.lets_next_start = False
        self.is_done = False

    @cached_property
    def async_lock(self) -> "asyncio.Lock":
        return asyncio.Lock()


_CURRENT: ContextVar[Branch | None] = ContextVar("branch", default=None)


class Branches:
    """One agent's branches.

    Attributes:
        ordered_tools: The tools whose calls are kept in the order of the reply that asked for them.
    """

    def __init__(self, scheduler: Scheduler, node: str) -> None:
        self.ordered_tools: set[str] = set()
        self._scheduler = scheduler
        self._node = node
        self._root = Branch(self, Speaker(node))
        # For threads that an agent starts by itself inside a branch. They do not inherit which one that is.
        self._stray = Branch(self, Speaker(node))
        self._forks = 0
        self._loops: list[asyncio.AbstractEventLoop] = []
        self._loop_with_threads: asyncio.AbstractEventLoop | None = None
        self._is_held = False

    @property
    def current(self) -> Branch:
        """The branch that the calling code runs in."""
        branch = _CURRENT.get()
        if branch is not None and branch.owner is self and not branch.is_done:
            return branch
        return self._stray if self._forks else self._root

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Mark the code inside the block, and whatever inherits its context, as the agent's main line of work."""
        token = _CURRENT.set(self._root)
        try:
            yield
        finally:
            _CURRENT.reset(token)

    def let_next_start(self) -> None:
        """Note that the current branch is at work that takes time, so that the one after it need not wait."""
        branch: Branch | None = self.current
        while branch is not None:
            branch.lets_next_start, branch = True, branch.parent

    def suspend(self, until: float = math.inf, wakes_when: Callable[[], bool] | None = None) -> None:
        """Let the world and the other branches go on until a simulated time or a condition. Raises `EpisodeOver`."""
        with self._holding() as is_held:
            self._scheduler.suspend(self._node, until, wakes_when, is_held)

    def suspend_during(self, call: PendingCall) -> None:
        """Let the world and the other branches go on until a model call has ended. Raises `EpisodeOver`."""
        with self._holding() as is_held:
            self._scheduler.suspend_during(self._node, call, is_held)

    @contextmanager
    def _holding(self) -> Iterator[Callable[[], bool]]:
        """Surround a suspension, and give the test of whether the current branch is held up by another."""
        if self.current is not self._stray and not self._blocks_others():
            yield lambda: self._is_held
            return
        # Another branch could not get far without this thread or its lock, so all of them wait.
        self._is_held = True
        try:
            yield lambda: False
        finally:
            self._is_held = False

    def overlap(self, works: Sequence[Callable[[], Result]], limit: int | None = None) -> list[Future[Result]]:
        """Run each function in a branch, and return their outcomes once all have ended. Raises `EpisodeOver`.

        A branch starts when the one before it has turned to the model or ended. Tool calls alone therefore keep the
        order in which they were written, and follow a wait among them.

        Args:
            limit: How many may be under way at once.
        """
        outcomes: list[Future[Result]] = [Future() for _ in works]
        if len(works) < 2 or limit == 1 or self._blocks_others():
            for work, outcome in zip(works, outcomes, strict=True):
                _settle(outcome, work)
            return outcomes
        parent = self.current
        started: list[Branch] = []
        threads: list[threading.Thread] = []

        def has_room() -> bool:
            return started[-1].lets_next_start and sum(not each.is_done for each in started) < (limit or math.inf)

        with parent.lock:
            self._forks += 1
            speaker = self._stray.speaker = parent.speaker
            try:
                for work, outcome in zip(works, outcomes, strict=True):
                    started.append(Branch(self, speaker))
                    started[-1].parent = parent
                    run = partial(copy_context().run, _run_in, started[-1], work, outcome)
                    threads.append(self._scheduler.spawn(self._node, run, is_held=lambda: self._is_held))
                    self.suspend(wakes_when=has_room)
                self.suspend(wakes_when=lambda: all(each.is_done for each in started))
            finally:
                for thread in threads:
                    thread.join()
                self._forks -= 1
            parent.speaker = max((each.speaker for each in started), key=lambda each: each.last_call or 0)
        return outcomes

    async def as_branch(self, work: Callable[[], Awaitable[Result]], limit: int | None = None) -> Result:
        """Await some work, overlapping with all that its branch has begun in the same round of the event loop."""
        if limit == 1:
            return await work()
        parent, loop = self.current, asyncio.get_running_loop()
        works, position = parent.gathered, len(parent.gathered)
        works.append(partial(_await_on, loop, copy_context(), work))
        if position == 0:
            parent.outcomes = loop.create_future()
        outcomes = parent.outcomes
        assert outcomes is not None
        if position == 0:
            await asyncio.sleep(0)
            parent.gathered = []
            if len(works) == 1:
                return await work()
            try:
                outcomes.set_result(await self._in_thread(partial(self.overlap, works, limit)))
            except Exception as error:  # noqa: BLE001 - each of the waiting coroutines raises it
                outcomes.set_exception(error)
        result: Result = (await outcomes)[position].result()
        return result

    async def _in_thread(self, call: Callable[[], Result]) -> Result:
        loop = asyncio.get_running_loop()
        if loop is not self._loop_with_threads:
            loop.set_default_executor(ThreadPoolExecutor(_MAX_THREADS))
            self._loop_with_threads = loop
        self._loops.append(loop)
        try:
            async with self.current.async_lock:
                return await asyncio.to_thread(call)
        finally:
            self._loops.remove(loop)

    def _blocks_others(self) -> bool:
        """Tell whether this is the thread of an event loop that other branches run on."""
        with suppress(RuntimeError):
            return bool(self._loops) and asyncio.get_running_loop() in self._loops
        return False


async def without_blocking(call: Callable[[], Result]) -> Result:
    """Call a gateway from a coroutine: inline, which keeps calls in order, unless other branches need the loop."""
    branch = _CURRENT.get()
    return await branch.owner._in_thread(call) if branch and branch.owner._blocks_others() else call()


def _run_in(branch: Branch, work: Callable[[], Result], outcome: Future[Result]) -> None:
    _CURRENT.set(branch)
    _settle(outcome, work)
    with branch.lock:
        branch.is_done = branch.lets_next_start = True


def _settle(outcome: Future[Result], work: Callable[[], Result]) -> None:
    try:
        outcome.set_result(work())
    except BaseException as error:  # noqa: BLE001 - it is raised again where the outcome is read
        outcome.set_exception(error)


def _await_on(loop: "asyncio.AbstractEventLoop", context: Context, work: Callable[[], Awaitable[Result]]) -> Result:
    """Stand for a coroutine in the scheduler. It stays on its own loop, to which its clients and queues are bound."""

    async def run() -> Result:
        return await work()

    context.run(_CURRENT.set, _CURRENT.get())
    return context.run(lambda: asyncio.run_coroutine_threadsafe(run(), loop)).result()
