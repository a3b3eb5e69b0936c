"""What a fork changes, and where it leaves a recorded episode."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from agent2agent.model_assignment import model_beside
from agent2agent.topology import Node
from are_core.base.json_text import json_text
from are_core.errors import InputError, shorten
from are_core.models.provider import Message, ModelSpec, real_model_spec
from are_core.trace.trace import MAIN_NODE, PANEL_MODE, REVIEW_MODE, Delegation, Trace

NODE_GROUPS = ("entry", "others", "all")


@dataclass(frozen=True)
class Point:
    """Where to fork: at a model call, counted from 1, or at a delegation. With neither, the change decides."""

    step: int | None = None
    delegation: int | None = None


@dataclass(frozen=True)
class Change:
    """One thing that a fork does differently: the model of some nodes, a task or an answer. By default, nothing."""

    nodes: tuple[str, ...] = ()
    model: str | None = None
    api_base: str | None = None
    task: str | None = None
    answer: str | None = None

    @classmethod
    def of_model(cls, text: str, api_base: str | None) -> "Change":
        """Read `NODES=MODEL`. Raises `InputError`."""
        nodes, _mark, model = (each.strip() for each in text.partition("="))
        if not nodes or not model:
            raise InputError(
                f"--model {shorten(text)!r} should be NODES=MODEL, such as planner=openai/gpt-5.4. NODES is a list of "
                f"names with commas, or {', '.join(NODE_GROUPS)}."
            )
        real_model_spec(model, api_base, "the fork")
        return cls(tuple(each.strip() for each in nodes.split(",")), model, api_base)

    @property
    def label(self) -> str:
        if self.model:
            return f"{','.join(self.nodes)}={self.model}"
        return "task" if self.task is not None else "answer" if self.answer is not None else "nothing"


@dataclass(frozen=True)
class Branch:
    """A change fitted to one episode.

    Attributes:
        replayed: How many of the recorded model calls are replayed. All later ones are made afresh.
        nodes: Those that then call `model`.
        last_reply: What stands in for the last replayed reply, because it holds the changed task or answer.
    """

    replayed: int
    nodes: frozenset[str] = frozenset()
    model: ModelSpec | None = None
    last_reply: Message | None = None

    @property
    def unchanged(self) -> "Branch":
        return Branch(self.replayed)


def fit(change: Change, point: Point, trace: Trace, run_model: ModelSpec) -> Branch:
    """Find where and how a fork leaves an episode. Raises `InputError`."""
    calls = [call for call in trace.model_calls if call.reply is not None]
    nodes = _nodes(change, trace)
    if point.delegation is not None:
        branch = _at_delegation(change, trace, _delegation(trace, point.delegation))
    elif point.step is not None:
        if point.step > len(trace.model_calls):
            raise InputError(f"it has only {len(trace.model_calls)} model calls, so there is no step {point.step}.")
        branch = Branch(point.step - 1)
    else:
        # Until a changed node is first asked, the episode would have gone the same way.
        firsts = (position for position, call in enumerate(calls) if call.node in nodes or not change.model)
        branch = Branch(next(firsts, len(calls)))
    if change.model is None:
        return branch
    server = {"api_base": change.api_base} if change.api_base else {}
    return replace(branch, nodes=nodes, model=model_beside(run_model, change.model, Node(**server)))


def took_effect(change: Change, point: Point, forked: Trace) -> bool:
    """Tell whether a rewritten reply gave the new task or answer. An agent's code may have made another of it."""
    if change.task is None and change.answer is None:
        return True
    return any(
        (change.task or "").strip() in each.task and (change.answer or "").strip() in (each.answer or "")
        for each in forked.delegations
        if each.id == point.delegation
    )


def _nodes(change: Change, trace: Trace) -> frozenset[str]:
    names, entry = (set(trace.team.nodes), trace.team.entry) if trace.team else ({MAIN_NODE}, MAIN_NODE)
    groups = dict(zip(NODE_GROUPS, ({entry}, names - {entry}, names), strict=True))
    return frozenset(node for each in change.nodes for node in ({each} if each in names else groups.get(each, ())))


def _delegation(trace: Trace, wanted: int) -> Delegation:
    if wanted >= len(trace.delegations):
        known = f"its delegations are 0 to {len(trace.delegations) - 1}" if trace.delegations else "it has none"
        raise InputError(f"there is no delegation {wanted}: {known}.")
    return trace.delegations[wanted]


def _at_delegation(change: Change, trace: Trace, delegation: Delegation) -> Branch:
    calls = list(enumerate(trace.model_calls))
    own = [position for position, call in calls if call.delegation == delegation.id]
    asking = [
        position
        for position, call in calls
        if call.delegation == delegation.parent and call.sequence <= delegation.call
    ]
    if change.task is not None:
        _require_written_task(delegation)
        return _rewritten(trace, asking, delegation.task, change.task, f"task {delegation.id}")
    if change.answer is not None:
        if delegation.outcome != "answered":
            raise InputError(f"task {delegation.id} was {delegation.outcome}, so it has no answer to change.")
        if copies := [each.id for each in trace.delegations if (each.parent, each.mode) == (delegation.id, PANEL_MODE)]:
            raise InputError(
                f"the answer to task {delegation.id} was combined from a panel's. Change that of one copy: "
                f"--at-delegation {', '.join(map(str, copies))}."
            )
        return _rewritten(trace, own, delegation.answer or "", change.answer, f"the answer to task {delegation.id}")
    return Branch(own[0] if own else max(asking, default=-1) + 1)


def _require_written_task(delegation: Delegation) -> None:
    if delegation.mode == REVIEW_MODE:
        raise InputError(f"task {delegation.id} is a review, whose text no agent wrote. Change its --answer instead.")
    if delegation.mode == PANEL_MODE:
        raise InputError(
            f"task {delegation.id} is part of a panel's task. Change that: --at-delegation {delegation.parent}."
        )


def _rewritten(trace: Trace, positions: list[int], old: str, new: str, what: str) -> Branch:
    """Change the text in the reply that wrote it, so that its author remembers it too, in any framework."""
    reply = trace.model_calls[positions[-1]].reply if positions else None
    message = {} if reply is None else trace.messages[reply]
    # smolagents puts a line of its own before a managed agent's answer.
    wordings = filter(None, (old, old.partition("\n")[2]))
    versions = next(filter(None, (list(_replacements(message, each, new)) for each in wordings)), [])
    if len(versions) != 1:
        raise InputError(f"{what} does not stand exactly once in the reply that gave it, so it cannot be changed.")
    return Branch(positions[-1] + 1, last_reply=versions[0])


def _replacements(message: Message, old: str, new: str) -> Iterator[Message]:
    """Yield a copy of a reply for each place that holds a text: an argument of a call, or else its own words."""
    calls: list[dict[str, Any]] = message.get("tool_calls") or []
    for position, call in enumerate(calls):
        arguments = json.loads(call["function"]["arguments"] or "{}")
        for name, value in arguments.items():
            if isinstance(value, str) and (text := _replaced(value, old, new)) is not None:
                edited = call | {"function": call["function"] | {"arguments": json_text(arguments | {name: text})}}
                yield message | {"tool_calls": [*calls[:position], edited, *calls[position + 1 :]]}
    if not calls and (text := _replaced(str(message.get("content") or ""), old, new, is_prose=True)) is not None:
        yield message | {"content": text}


def _replaced(text: str, old: str, new: str, *, is_prose: bool = False) -> str | None:
    """A text may be the whole value, a literal in JSON or Python, or the end of a reply such as `Final Answer: ...`."""
    if text.strip() == old.strip():
        return new
    for literal in (json_text, json.dumps, repr):
        if text.count(literal(old)) == 1:
            return text.replace(literal(old), literal(new))
    return text.rstrip().removesuffix(old) + new if is_prose and text.rstrip().endswith(old) else None
