"""Telling apart the members of a team that a framework runs. To the episode, such a team is one agent."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

from are_core.base.json_text import encodable
from are_core.episode.branches import Branches, Speaker
from are_core.episode.episode import Episode
from are_core.episode.task import Task
from are_core.errors import shorten
from are_core.trace.trace import FRAMEWORK_MODE, Delegation, Handoff

_ACTIVE: ContextVar["Members | None"] = ContextVar("members", default=None)


def active_members() -> "Members | None":
    """Return the members of the agent that the calling code works for, if its adapter follows them."""
    return _ACTIVE.get()


class Members:
    """Records who calls the model, as the nodes, handoffs and delegations of the trace.

    A tool call belongs to the member that last called the model in its branch.

    Attributes:
        framework: Whose team it is. While this is None, every call belongs to the agent as a whole.
    """

    def __init__(self, episode: Episode, branches: Branches) -> None:
        self.branches = branches
        self.framework: str | None = None
        self._episode = episode
        self._workers: dict[Task, object] = {}

    def follow(self, framework: str) -> None:
        """Tell the members apart from now on, unless the agent is itself a node of a topology."""
        if self._episode.trace.team is None:
            self.framework = framework

    @contextmanager
    def active(self) -> Iterator[None]:
        """Let the framework's hooks find these members, and overlap its parallel work, inside the block."""
        token = _ACTIVE.set(self)
        try:
            with self.branches.entered():
                yield
        finally:
            _ACTIVE.reset(token)

    def turn_to(self, name: str | None) -> None:
        """Say which member makes the next model call; None if it has no name."""
        if self.framework is None or self._episode.ending is not None:
            return
        branch = self.branches.current
        speaker, task = branch.speaker, branch.speaker.task
        node = shorten(encodable(name), 80) if name else speaker.node
        if task is not None and (name is None or node == task.caller):
            node = task.addressee
        if task is not None and task.record is None:
            self._open(task, node)
        elif node != speaker.node and speaker.last_call is not None:
            handoff = Handoff(call=speaker.last_call, time=self._episode.world.now, caller=speaker.node, node=node)
            self._episode.trace.handoffs.append(handoff)
        branch.speaker = replace(speaker, node=node)

    def note_call(self, sequence: int) -> None:
        """Follow the start of a model call."""
        branch = self.branches.current
        branch.speaker = replace(branch.speaker, last_call=sequence)
        self.branches.let_next_start()

    def spend_call(self) -> bool:
        """Count a model call towards its member's own limit, if it has one. Raises `DelegationCapped`."""
        return False

    @contextmanager
    def task(self, text: str, addressee: str, agent: object = None) -> Iterator[Task]:
        """Surround a call of one of the framework's own tools, which may turn out to be a delegation.

        Set the task's `answer` inside the block. If the member's limit of calls cuts it short, the block ends without
        an error and the task has an answer that says so.

        Args:
            agent: The object that does the work, if it has one memory. Its tasks queue, since they would mix there.
        """
        self.wait_for(agent)
        branch = self.branches.current
        caller = branch.speaker
        parent = caller.task if caller.task is None or caller.task.record else caller.task.parent
        task = Task(str(encodable(text)), shorten(encodable(addressee), 80), caller.node, caller.last_call, parent)
        branch.speaker = Speaker(caller.node, task)
        self._workers[task] = agent
        try:
            yield task
        except Exception:
            # Frameworks wrap what a model call raises, so the task is asked what happened.
            if not task.is_capped:
                raise
        finally:
            branch.speaker = caller
            del self._workers[task]
            if task.record is not None and self._episode.ending is None:
                self._close(task, task.record)

    def wait_for(self, agent: object) -> None:
        """Suspend the current branch while an agent object works on another branch's task. Raises `EpisodeOver`."""
        own, task = [], self.branches.current.speaker.task
        while task is not None:
            own.append(task)
            task = task.parent

        def is_free() -> bool:
            return all(each in own for each, worker in self._workers.items() if worker is agent)

        if agent is not None and not is_free():
            self.branches.let_next_start()
            self.branches.suspend(wakes_when=is_free)

    def _open(self, task: Task, node: str) -> None:
        delegations, parent = self._episode.trace.delegations, task.parent and task.parent.record
        task.record = Delegation(
            id=len(delegations),
            parent=parent.id if parent else None,
            call=task.asked_in or 0,
            caller=task.caller,
            node=node,
            depth=parent.depth + 1 if parent else 1,
            mode=FRAMEWORK_MODE,
            task=task.text,
            start_time=self._episode.world.now,
        )
        delegations.append(task.record)

    def _close(self, task: Task, record: Delegation) -> None:
        record.end_time, record.answer = self._episode.world.now, str(encodable(task.answer))
        record.outcome = "capped" if task.is_capped else "answered"
