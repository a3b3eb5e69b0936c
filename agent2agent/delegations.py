"""Running the tasks that a team's nodes give each other. Each has a thread, which the scheduler resumes."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from agent2agent.instructions import report_changes
from agent2agent.panels import combine, debate_task
from agent2agent.shared_context import Background, gather, show
from agent2agent.topology import Panel, Topology
from are_core.base.dates import format_date
from are_core.base.json_text import encodable
from are_core.episode.agent import Agent, Role
from are_core.episode.context import AgentContext
from are_core.episode.episode import Episode
from are_core.episode.notifications import Inbox
from are_core.episode.play import respond, start_agent
from are_core.errors import ToolError
from are_core.trace.trace import PANEL_MODE, REVIEW_MODE, Delegation, ToolCall

CALLS_FOR_A_DELEGATION = 50


@dataclass
class _Worker:
    """One agent of a node, with the steps that it has been shown as context."""

    context: AgentContext
    agent: Agent
    seen: set[int] = field(default_factory=set)


class Delegations:
    """One episode's tasks. A node's reviews have an agent and a queue of their own, and wait for no other task."""

    def __init__(self, episode: Episode, topology: Topology, role_of: Callable[[AgentContext], Role]) -> None:
        self._episode = episode
        self._topology = topology
        self._role_of = role_of
        self._records = episode.trace.delegations
        self._backlogs = {name: Inbox(name) for name in topology.agents}
        self._working: defaultdict[str, list[Inbox]] = defaultdict(list)
        # These two are by `_queue_of`. A queue holds unfinished delegations, oldest first.
        self._queues: defaultdict[object, list[Delegation]] = defaultdict(list)
        self._kept: dict[object, _Worker] = {}

    def inboxes(self, node: str, *, or_backlog: bool) -> list[Inbox]:
        """List the inboxes of a node's agents that are on a task. A backlog is delivered with its next task."""
        return self._working[node] or ([self._backlogs[node]] if or_backlog else [])

    def give(self, caller: AgentContext, node: str, call: ToolCall, task: str) -> Delegation:
        """Record a task, and have it begin when the caller next suspends. Raises `ToolError`."""
        delegation = Delegation(
            id=len(self._records),
            parent=caller.delegation,
            call=call.sequence,
            caller=caller.node,
            node=node,
            depth=1 if caller.delegation is None else self._records[caller.delegation].depth + 1,
            mode=self._topology.graph.edges[caller.node, node]["mode"],
            task=task,
            context=self._topology.context_of(caller.node, node),
        )
        if delegation.mode != REVIEW_MODE:
            self._require_possible(delegation)
        self._records.append(delegation)
        self._queues[_queue_of(delegation)].append(delegation)
        background = gather(delegation.context, caller, call, self._topology.routes.peers)
        start_agent(self._episode, node, lambda: self._carry_out(delegation, caller, background))
        return delegation

    def _require_possible(self, delegation: Delegation) -> None:
        node, limit = delegation.node, self._topology.depth_limit
        if delegation.depth > limit:
            raise ToolError(f"tasks cannot be passed on more than {limit} times. Do without {node}.")
        if self._keeps_memory(node) and self._would_wait_for_itself(delegation):
            raise ToolError(
                f"{node} is busy with a task that is waiting for you. Tell your caller what you need instead."
            )

    def _carry_out(self, delegation: Delegation, caller: AgentContext, background: Background) -> None:
        node, queue = delegation.node, self._queues[_queue_of(delegation)]
        if panel := self._topology.agents[node].panel:
            self._convene(panel, delegation, background)
        elif self._keeps_memory(node):
            self._episode.scheduler.suspend(node, wakes_when=lambda: queue[0] is delegation)
            self._work(delegation, background, self._kept, _queue_of(delegation))
        else:
            self._work(delegation, background, {}, None)
        queue.remove(delegation)
        self._topology.edge_kind(caller.node, node).on_answer(delegation, caller)

    def _convene(self, panel: Panel, whole: Delegation, background: Background) -> None:
        """Have all copies work side by side, round after round. Each remembers its own earlier rounds."""
        whole.start_time = self._episode.world.now
        copies: dict[object, _Worker] = {}
        parts: list[Delegation] = []

        def is_over() -> bool:
            return all(part.end_time is not None for part in parts)

        for round_number in range(panel.rounds + 1):
            tasks = {n: debate_task(n, parts) if parts else whole.task for n in range(1, panel.copies + 1)}
            parts = []
            for number, task in tasks.items():
                own = {"id": len(self._records), "parent": whole.id, "mode": PANEL_MODE, "task": task}
                part = whole.model_copy(update=own | {"copy_number": number, "round": round_number, "start_time": None})
                self._records.append(part)
                parts.append(part)
                start_agent(self._episode, whole.node, partial(self._work, part, background, copies, number))
            self._episode.scheduler.suspend(whole.node, wakes_when=is_over)
        whole.answer, whole.end_time = combine(panel, parts), self._episode.world.now
        whole.outcome = "capped" if all(part.outcome == "capped" for part in parts) else "answered"

    def _work(self, delegation: Delegation, background: Background, kept: dict[object, _Worker], key: object) -> None:
        """Have the agent that is kept under a key do a task, building it first if there is none."""
        node = delegation.node
        worker = kept[key] = kept.get(key) or self._build(delegation)
        context = worker.context
        context.start_task(delegation.id)
        delegation.start_time = self._episode.world.now
        if is_listening := delegation.mode != REVIEW_MODE:
            self._working[node].append(context.inbox)
            self._backlogs[node].pass_on(context.inbox)
        delegation.answer = self._answer(delegation, worker, show(background, worker.seen))
        context.finish_task()
        if is_listening:
            self._working[node].remove(context.inbox)
        delegation.outcome, delegation.end_time = "capped" if context.is_capped else "answered", self._episode.world.now

    def _build(self, delegation: Delegation) -> _Worker:
        node, number = delegation.node, delegation.copy_number
        max_calls = self._topology.agents[node].max_calls or CALLS_FOR_A_DELEGATION
        context = AgentContext(self._episode, node, max_calls, delegation.id, f"{node}#{number}" if number else "")
        return _Worker(context, self._role_of(context).build_agent(context))

    def _answer(self, delegation: Delegation, worker: _Worker, background: str) -> str:
        """Let the agent work until it has answered and nothing that it set going is still running."""
        context, agent = worker.context, worker.agent

        def is_settled() -> bool:
            return all(child.end_time is not None for child in self._children(delegation))

        task = f"[{format_date(self._episode.world.now)}] Task from {delegation.caller}:\n{delegation.task}"
        try:
            answer = respond(context, agent, "\n\n".join(filter(None, [background, context.inbox.take(), task])))
            while not is_settled() or context.inbox.has_any("answer"):
                context.sleep_until_notified()
                answer = respond(context, agent, context.inbox.take())
        except Exception:
            # Frameworks wrap what a model call raises, so the context is asked what happened.
            if not context.is_capped:
                raise
        if context.is_capped:
            context.suspend(wakes_when=is_settled)
            opening = (
                f"{context.node} was stopped at its limit of {context.max_calls} model calls and may not have finished."
            )
        elif answer.strip():
            return str(encodable(answer))
        elif delegation.mode == PANEL_MODE:
            return ""
        else:
            opening = f"{context.node} gave no answer."
        below = {each.id for each in self._subtree(delegation)}
        return report_changes(opening, [call for call in self._episode.trace.tool_calls if call.delegation in below])

    def _keeps_memory(self, node: str) -> bool:
        return self._topology.agents[node].memory == "kept"

    def _children(self, delegation: Delegation) -> list[Delegation]:
        return [each for each in self._records[delegation.id :] if each.parent == delegation.id]

    def _subtree(self, delegation: Delegation) -> list[Delegation]:
        return [delegation, *(below for child in self._children(delegation) for below in self._subtree(child))]

    def _would_wait_for_itself(self, delegation: Delegation) -> bool:
        """Tell whether queueing behind a node's open tasks would deadlock, because one of them needs the caller's."""
        awaited = list(self._queues[_queue_of(delegation)])
        for task in awaited:
            queue = self._queues[_queue_of(task)]
            ahead = queue[: queue.index(task)] if self._keeps_memory(task.node) else []
            awaited += [
                each for each in (*self._children(task), *ahead) if each.end_time is None and each not in awaited
            ]
        return any(task.id == delegation.parent for task in awaited)


def _queue_of(delegation: Delegation) -> object:
    return delegation.node, delegation.mode == REVIEW_MODE
