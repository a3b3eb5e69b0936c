"""Finding where a write that is missing was dropped, and where one too many came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from agent2agent.blame.actions import admits_failure, asks_for, asks_for_facts, claims_success
from agent2agent.blame.history import History, Passage, blame, undetermined
from agent2agent.blame.mentions import Difference, Value, Values
from agent2agent.blame.wrong_value import follow
from are_core.scenario.scenario import AppTool
from are_core.trace.blame import Blame
from are_core.trace.trace import REVIEW_MODE, Delegation, ToolCall


def telling_values(
    values: Values, tool: AppTool, arguments: Mapping[str, Any], others: Sequence[Mapping[str, Any]]
) -> list[Value]:
    """List the values that tell a write from the other uses of its tool. Defaults are seldom spoken of."""
    schema = tool.spec.signature.schema.get("properties", {})
    given = {name: each for name, each in arguments.items() if each != schema.get(name, {}).get("default")}
    shared = values.of([each for each in others if each != arguments])
    names = {name for each in shared for name in each.names}
    return [each.without(names) for each in values.of(given) if each not in shared]


@dataclass(frozen=True)
class MissingWrite:
    """An expected write that nobody made.

    Attributes:
        marks: The values by which a text about it can be recognised.
        turn: The sequence numbers of its turn.
    """

    history: History
    values: Values
    tool: AppTool
    marks: Sequence[Value]
    turn: range

    def find(self, task: Delegation | None = None, chain: Sequence[Passage] = ()) -> Blame:
        """Follow the request down from an agent that was asked for the write."""
        history = self.history
        conversation, node = (task.id, task.node) if task else (None, history.team.entry)
        chain = [*chain, *history.orders(conversation, self.turn.stop)[-1:]]
        children = [each for each in history.children(conversation) if each.call in self.turn]
        able = [each for each in children if self._can_reach(each.node)]
        if asked := [each for each in able if self._is_asked(each)]:
            return self.find(asked[-1], chain)
        if stopped := self._stopped(task, chain):
            return stopped
        if unclear := [each for each in able if self._may_be_asked(each)]:
            reason = f"it is unclear whether {unclear[-1].node} was asked for {self.tool.name}"
            chain = [*chain, history.task(unclear[-1])]
            return self._stopped(unclear[-1], chain) or undetermined(reason, chain)
        reports = [history.answer(each) for each in children if each.answer is not None]
        told = (*history.orders(conversation, self.turn.stop), *reports)
        if reports and self.marks and not any(map(self._mentions, told)):
            stopped = next(filter(None, (self._stopped(each, [*chain, history.task(each)]) for each in children)), None)
            return stopped or undetermined(f"no answer told {node} of what was to be written", [*chain, *reports])
        speakers = {call.node for call in history.model_calls(conversation) if call.sequence in self.turn} or {node}
        if holders := sorted(speakers & self._owners):
            return self._left_undone(holders, task, chain)
        reason = f"no task asked {' or '.join(sorted(self._owners))} for {self.tool.name}"
        # Among members who hand off, any of them could have passed the work on.
        return blame(speakers.pop() if len(speakers) == 1 else None, "never_asked", reason, chain)

    def _stopped(self, task: Delegation | None, chain: Sequence[Passage]) -> Blame | None:
        """Return the blame if something other than its own choice ended an agent's work."""
        history = self.history
        if task and task.outcome == "capped":
            reason = f"its calls ran out before {self.tool.name} was called"
            return blame(task.node, "stopped_at_limit", reason, [*chain, history.answer(task)])
        if task and task.outcome == "unfinished":
            reason = f"{task.node} had not finished its task before the episode ended"
            if closings := [call for call in history.closings if call.sequence > task.call]:
                closing = history.write(closings[0])
                return blame(
                    closing.node, "carried_out_wrongly", f"it answered the user, and {reason}", [*chain, closing]
                )
            return undetermined(reason, chain)
        calls = [call for call in history.calls(task.id if task else None) if call.sequence in self.turn]
        last_uses = {call.tool: call for call in calls if call not in history.closings}
        ending = sorted(last_uses.values(), key=lambda call: call.sequence)[-1:]
        if fault := next((call for call in ending if call.injected_fault), None):
            return gave_up(history, fault, chain)
        return None

    def _left_undone(self, holders: Sequence[str], task: Delegation | None, chain: Sequence[Passage]) -> Blame:
        history, reason = self.history, f"it had {self.tool.name} and did not make that call"
        if len(holders) > 1:
            return undetermined(f"{' and '.join(holders)} all had {self.tool.name}", chain)
        node = holders[0]
        said = [history.answer(task)] if task else [each for each in history.messages(None) if each.node == node]
        said += [history.write(call) for call in history.closings if call.node == node and not task]
        last = sorted((each for each in said if each.sequence in self.turn), key=lambda each: each.sequence)[-1:]
        if last and claims_success(last[0].text):
            return blame(node, "falsely_reported_done", reason, [*chain, *last])
        if task and admits_failure(last[0].text if last else ""):
            return undetermined(f"{node} answered with a question or an obstacle, perhaps rightly", [*chain, *last])
        if not task and any(each.call in self.turn for each in history.trace.handoffs):
            return undetermined(f"{node} had {self.tool.name}, but may have been handed other work", [*chain, *last])
        return blame(node, "carried_out_wrongly", reason, [*chain, *last])

    def _is_asked(self, delegation: Delegation) -> bool:
        task = self.history.task(delegation)
        if not asks_for(task.text, self.tool):
            return False
        if self.marks and 2 * sum(each.is_in(task) for each in self.marks) >= len(self.marks):
            return not self._writes(delegation) or any(each.tool == self.tool.name for each in self._writes(delegation))
        # A task may describe its object without naming it, as in "save the cheapest flat".
        return not self._writes(delegation) and claims_success(delegation.answer or "")

    def _may_be_asked(self, delegation: Delegation) -> bool:
        """A task is accounted for if it only asks for a lookup, or if it names the writes that were made for it."""
        task, writes = self.history.task(delegation), self._writes(delegation)
        if delegation.context != "task":
            return True  # It could read in the user's own words what its task left out.
        if not asks_for(task.text, self.tool):
            return not writes and not asks_for_facts(task.text)
        made = self.values.of([call.arguments for call in writes])
        return self._mentions(task) or not any(each.is_in(task) for each in made)

    def _mentions(self, passage: Passage) -> bool:
        return any(each.is_in(passage) for each in self.marks)

    def _writes(self, delegation: Delegation) -> list[ToolCall]:
        return [call for call in self.history.calls_below(delegation) if call.write and not call.error]

    @property
    def _owners(self) -> set[str]:
        return owners(self.history, self.tool)

    def _can_reach(self, node: str) -> bool:
        edges, reached = self.history.team.topology.get("edges", ()), [node]
        edges = [edge for edge in edges if edge.get("mode") not in (REVIEW_MODE, "handoff")]
        for each in reached:
            reached += [edge["to"] for edge in edges if edge["from"] == each and edge["to"] not in reached]
        return bool(self._owners.intersection(reached))


def owners(history: History, tool: AppTool) -> set[str]:
    """Return the nodes that had a tool. An agent that writes code is offered none by name, but has those it used."""
    listed = {name for name, node in history.team.nodes.items() if tool.name in node.tools}
    used = (call for call in history.trace.tool_calls if call.tool.startswith(f"{tool.app}__") and not call.error)
    return listed or {call.node for call in used}


def gave_up(history: History, fault: ToolCall, chain: Sequence[Passage] = ()) -> Blame:
    reason = f"{fault.tool} failed, and it did not try again"
    return blame(fault.node, "gave_up_after_fault", reason, [*chain, history.result(fault)])


def extra_write(history: History, values: Values, call: ToolCall, expected: Sequence[Mapping[str, Any]]) -> Blame:
    """Find who wanted a write that was not expected. `expected` holds the arguments of its tool's expected uses."""
    tool, write = history.scenario.tools[call.tool], history.write(call)
    made = [each for each in history.trace.tool_calls if each.tool == call.tool and not each.error]
    twins = [each for each in made if each.arguments == call.arguments]
    if len(twins) > 1:
        return _repeated(history, twins[-2], twins[-1])
    marks = telling_values(values, tool, call.arguments, expected)
    if call.delegation is None:
        return follow(history, Difference([], marks), write)
    task = history.task(history.trace.delegations[call.delegation])
    is_asked, is_named = asks_for(task.text, tool), any(each.is_in(task) for each in marks)
    if is_asked and is_named:
        return follow(history, Difference([], marks), write)
    others = values.of([each.arguments for each in history.calls(call.delegation) if each.write and each is not call])
    if history.context_of(call.delegation) == "history":
        return undetermined(f"{call.node} may have read elsewhere that {call.tool} was wanted", [task, write])
    if not is_named and (not is_asked or any(each.is_in(task) for each in others)):
        return blame(call.node, "carried_out_wrongly", f"its task did not ask for this {call.tool}", [task, write])
    return undetermined(f"it is unclear whether {call.node} was asked for this {call.tool}", [task, write])


def _repeated(history: History, first: ToolCall, second: ToolCall) -> Blame:
    """Go up from two like writes to the conversation in which their paths part."""
    paths = [history.tasks_above(call) for call in (first, second)]
    earlier, later = ([each for each in own if each not in other] for own, other in (paths, paths[::-1]))
    cited = [history.write(first), history.write(second)]
    if not later:
        return blame(second.node, "carried_out_wrongly", f"it repeated a call to {second.tool}", cited)
    if denials := [each for each in earlier if each.outcome == "answered" and admits_failure(each.answer or "")]:
        reason = "its answer did not show that the write had been made, so it was made again"
        return blame(denials[0].node, "misreported_fact", reason, [*cited, history.answer(denials[0])])
    if not asks_for(later[0].task, history.scenario.tools[second.tool]):
        return undetermined(f"it is unclear whether {second.node} was asked to repeat {second.tool}", cited)
    tasks = [history.task(each[-1]) for each in (earlier, later) if each]
    return blame(later[-1].caller, "asked_wrongly", "it asked again for a write that had been made", [*tasks, *cited])
