"""A team's trace as conversations: who was told what, and when.

A conversation is named by its delegation's id, or None for the one with the user. Members who hand off share one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from are_core.base.json_text import json_text
from are_core.scenario.scenario import Scenario
from are_core.trace.blame import Blame, Carried, Cause, CitedStep, StepKind
from are_core.trace.trace import Delegation, ModelCall, ToolCall, Trace

_CAUSES: dict[Cause, str] = {
    "never_asked": "never asked for it",
    "asked_wrongly": "asked wrongly",
    "asked_too_late": "asked too late",
    "carried_out_wrongly": "carried it out wrongly",
    "misreported_fact": "misreported a fact",
    "falsely_reported_done": "falsely reported it as done",
    "gave_up_after_fault": "gave up after an injected fault",
    "stopped_at_limit": "was stopped at its limit",
}


@dataclass(frozen=True)
class Passage:
    """Something that an agent read or wrote. The fields other than `text` are those of `CitedStep`."""

    kind: StepKind
    node: str
    sequence: int
    delegation: int | None
    text: str = ""
    carries: Carried | None = None

    def carrying(self, carries: Carried | None) -> "Passage":
        return replace(self, carries=carries)


class History:
    """What happened in one team's episode."""

    def __init__(self, trace: Trace, scenario: Scenario) -> None:
        assert trace.team is not None
        self.trace = trace
        self.scenario = scenario
        self.team = trace.team
        self.end = 1 + _last(trace.tool_calls, trace.model_calls, default=0)

    @cached_property
    def closings(self) -> list[ToolCall]:
        """The messages to the user, each of which ended a turn."""
        writes = (call for call in self.trace.tool_calls if call.write and not call.error)
        return [call for call in writes if self.scenario.tools[call.tool].speaks_to_user]

    def turn(self, number: int) -> range:
        """Return the sequence numbers of a turn."""
        bounds = [0, *(call.sequence + 1 for call in self.closings), self.end]
        return range(*bounds[number : number + 2]) if number + 1 < len(bounds) else range(0)

    def task(self, delegation: Delegation) -> Passage:
        return Passage("task", delegation.caller, delegation.call, delegation.id, delegation.task)

    def answer(self, delegation: Delegation) -> Passage:
        last = _last(self.calls(delegation.id), self.model_calls(delegation.id), default=delegation.call)
        return Passage("answer", delegation.node, last, delegation.id, delegation.answer or "")

    def write(self, call: ToolCall) -> Passage:
        return Passage("write", call.node, call.sequence, call.delegation, json_text(call.arguments))

    def result(self, call: ToolCall) -> Passage:
        return Passage("tool_result", call.node, call.sequence, call.delegation, json_text(call.result))

    def conversation_of(self, passage: Passage) -> int | None:
        """Return the conversation in which an agent wrote something."""
        is_task = passage.kind == "task" and passage.delegation is not None
        return self.trace.delegations[passage.delegation or 0].parent if is_task else passage.delegation

    def orders(self, conversation: int | None, before: int) -> list[Passage]:
        """Return what a conversation was set to do: its task, or the user's messages so far."""
        if conversation is not None:
            return [self.task(self.trace.delegations[conversation])]
        asked = (each for each in self.trace.notifications if each.kind == "user" and each.sequence < before)
        return [Passage("request", each.node, each.sequence, None, each.text) for each in asked]

    def reports(self, conversation: int | None, node: str, before: int) -> list[Passage]:
        """Return what other agents had told a node: answers to tasks, and their messages in its conversation."""
        answers = [self.answer(each) for each in self.children(conversation) if each.answer is not None]
        found = [*answers, *(each for each in self.messages(conversation) if each.node != node)]
        seen = self._decided_at(conversation, node, before)
        return sorted((each for each in found if each.sequence < seen), key=lambda each: each.sequence)

    def observations(self, conversation: int | None, node: str, before: int) -> list[Passage]:
        """Return what the apps had shown a node: results of reads, and notifications."""
        delegating, seen = {each.call for each in self.trace.delegations}, self._decided_at(conversation, node, before)
        reads = [call for call in self.calls(conversation) if not (call.write or call.error)]
        found = [self.result(call) for call in reads if call.sequence not in delegating]
        listeners = {node, self.team.entry} if conversation is None else {node}
        found += [
            Passage("notification", each.node, each.sequence, conversation, each.text)
            for each in self.trace.notifications
            if each.kind == "app" and each.node in listeners
        ]
        return [each for each in found if each.sequence < seen]

    def messages(self, conversation: int | None) -> Iterator[Passage]:
        """Yield the text of each reply in a conversation."""
        for call in self.model_calls(conversation):
            if call.reply is not None and (text := self.trace.messages[call.reply].get("content")):
                yield Passage("message", call.node, call.sequence, conversation, str(text))

    def last_request(self, conversation: int | None, before: int) -> str:
        """Return all that a conversation's model last saw, which includes kept memory and shared context."""
        calls = [call for call in self.model_calls(conversation) if call.sequence <= before]
        sent = self.trace.request(calls[-1]) if calls else []
        return "\n".join(str(each.get("content")) for each in sent if each.get("role") != "system")

    def children(self, conversation: int | None) -> list[Delegation]:
        return [each for each in self.trace.delegations if each.parent == conversation]

    def tasks_above(self, call: ToolCall) -> list[Delegation]:
        """Return the task that a call was made for, then the task that that one was given for, and so on."""
        tasks, conversation = [], call.delegation
        while conversation is not None:
            tasks.append(self.trace.delegations[conversation])
            conversation = tasks[-1].parent
        return tasks

    def calls(self, conversation: int | None) -> list[ToolCall]:
        return [call for call in self.trace.tool_calls if call.delegation == conversation]

    def calls_below(self, delegation: Delegation) -> list[ToolCall]:
        """Return the tool calls made for a task, by its agent or by those that it passed work to."""
        below = [call for child in self.children(delegation.id) for call in self.calls_below(child)]
        return [*self.calls(delegation.id), *below]

    def model_calls(self, conversation: int | None) -> list[ModelCall]:
        return [call for call in self.trace.model_calls if call.delegation == conversation]

    def _decided_at(self, conversation: int | None, node: str, sequence: int) -> int:
        """A call is written by the reply before it, so what came between the two had not been read."""
        own = (call.sequence for call in self.model_calls(conversation) if call.node == node)
        return max((each for each in own if each <= sequence), default=sequence)


def blame(node: str | None, cause: Cause, reason: str, cited: Iterable[Passage] = ()) -> Blame:
    """Put a finding into words, with its steps in order."""
    passages = sorted({(each.sequence, each.kind): each for each in cited}.values(), key=lambda each: each.sequence)
    steps = [CitedStep.model_validate(each, from_attributes=True) for each in passages]
    opening = f"{node or 'The team'} {_CAUSES[cause]}" if cause in _CAUSES else "Whose mistake it was is undetermined"
    return Blame(node=node, cause=cause, message=f"{opening}: {reason}.", steps=steps)


def undetermined(reason: str, cited: Iterable[Passage] = ()) -> Blame:
    return blame(None, "undetermined", reason, cited)


def _last(calls: list[ToolCall], requests: list[ModelCall], default: int) -> int:
    return max([each.sequence for each in calls] + [each.sequence for each in requests], default=default)
