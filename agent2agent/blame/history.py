"""A team's trace as conversations: who was told what, and when.

A conversation is named by its delegation's id, or None for the one with the user. Members who hand off share one,
and so do the copies of a panel.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from agent2agent.board import READ_BOARD, notes
from are_core.base.json_text import json_text
from are_core.scenario.scenario import Scenario
from are_core.trace.blame import Blame, Carried, Cause, CitedStep, StepKind
from are_core.trace.trace import PANEL_MODE, REVIEW_MODE, Delegation, ModelCall, SharedContext, ToolCall, Trace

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

    @cached_property
    def refusals(self) -> list[tuple[Delegation, ToolCall]]:
        """Each review that ended in a refusal, with the write that it stopped."""
        pairs = []
        for review in (each for each in self.trace.delegations if each.approved is False):
            later = (call for call in self.calls(review.parent) if call.sequence > review.call and call.error)
            asked = next(call.arguments for call in self.trace.tool_calls if call.sequence == review.call)
            pairs += [(review, call) for call in later if call.tool == asked["tool"]][:1]
        return pairs

    @cached_property
    def reads(self) -> list[ToolCall]:
        """The calls that looked at an app, and not those by which agents deal with each other."""
        passing = {each.call for each in self.trace.delegations} | {each.tool_call for each in self.trace.handoffs}
        passing |= {each.sequence for each in notes(self.trace)}
        looking = (call for call in self.trace.tool_calls if not call.write and call.tool != READ_BOARD)
        return [call for call in looking if call.sequence not in passing]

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

    def context_of(self, conversation: int | None) -> SharedContext:
        """Return what the agent of a task was shown besides it."""
        return "task" if conversation is None else self.trace.delegations[conversation].context

    def orders(self, conversation: int | None, before: int) -> list[Passage]:
        """Return what a conversation was set to do: its task, or the user's messages so far."""
        if conversation is not None:
            return [self.task(self.trace.delegations[conversation])]
        asked = (each for each in self.trace.notifications if each.kind == "user" and each.sequence < before)
        return [Passage("request", each.node, each.sequence, None, each.text) for each in asked]

    def reports(self, conversation: int | None, node: str, before: int) -> list[Passage]:
        """Return what other agents had told a node: answers, refusals, messages, and notes on the board."""
        refusals = [each for each, _write in self.refusals if each.parent == conversation]
        answers = [self.answer(each) for each in (*self.children(conversation), *refusals) if each.answer is not None]
        found = [*answers, *(each for each in self.messages(conversation) if each.node != node)]
        seen = self._decided_at(conversation, node, before)
        looks = (call for call in self.calls(conversation) if call.tool == READ_BOARD and call.sequence < seen)
        looked = max((call.sequence for call in looks), default=0)
        found += [
            Passage("message", note.node, note.sequence, note.delegation, note.arguments["text"])
            for note in notes(self.trace)
            if note.sequence < looked and note.node != node
        ]
        return sorted((each for each in found if each.sequence < seen), key=lambda each: each.sequence)

    def observations(self, conversation: int | None, node: str, before: int) -> list[Passage]:
        """Return what the apps had shown a node: results of reads, and notifications."""
        own, seen = self._parts(conversation), self._decided_at(conversation, node, before)
        found = [self.result(call) for call in self.reads if call.delegation in own and not call.error]
        listeners = {node, self.team.entry} if conversation is None else {node}
        found += [
            Passage("notification", each.node, each.sequence, conversation, each.text)
            for each in self.trace.notifications
            if each.kind == "app" and each.node in listeners
        ]
        return [each for each in found if each.sequence < seen]

    def handoff_note(self, node: str, before: int) -> Passage | None:
        """Return the note with which the conversation was last handed to a node along an edge."""
        given = {each.tool_call for each in self.trace.handoffs if each.node == node}
        calls = [call for call in self.trace.tool_calls if call.sequence in given and call.sequence < before]
        return next((Passage("task", c.node, c.sequence, None, c.arguments["task"]) for c in reversed(calls)), None)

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
        """Return the tasks that were given in a conversation. Asking for a review is none."""
        given = (each for each in self.trace.delegations if each.parent == conversation)
        return [each for each in given if each.mode not in (PANEL_MODE, REVIEW_MODE)]

    def tasks_above(self, call: ToolCall) -> list[Delegation]:
        """Return the task that a call was made for, then the task that that one was given for, and so on."""
        tasks, conversation = [], call.delegation
        while conversation is not None:
            tasks.append(self.trace.delegations[conversation])
            conversation = tasks[-1].parent
        return tasks

    def calls(self, conversation: int | None) -> list[ToolCall]:
        own = self._parts(conversation)
        return [call for call in self.trace.tool_calls if call.delegation in own]

    def calls_below(self, delegation: Delegation) -> list[ToolCall]:
        """Return the tool calls made for a task, by its agent or by those that it passed work to."""
        below = [call for child in self.children(delegation.id) for call in self.calls_below(child)]
        return [*self.calls(delegation.id), *below]

    def model_calls(self, conversation: int | None) -> list[ModelCall]:
        own = self._parts(conversation)
        return [call for call in self.trace.model_calls if call.delegation in own]

    def _parts(self, conversation: int | None) -> set[int | None]:
        copies = (each.id for each in self.trace.delegations if (each.parent, each.mode) == (conversation, PANEL_MODE))
        return {conversation, *copies}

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
