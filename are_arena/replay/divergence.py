"""Finding the first place at which two traces of an episode differ."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from are_arena.comparison.divergence import first_difference
from are_core.episode.observed_team import merge_members
from are_core.episode.open_calls import UNANSWERED
from are_core.errors import shorten
from are_core.trace.trace import Trace

_TOLD_TO_AGENTS = ("messages", "toolset", "text")


@dataclass(frozen=True)
class Divergence:
    """The first difference.

    Attributes:
        where: Such as `request 3 by main at 2 s: messages[4].content`.
        recorded: The recorded value, around the first character that differs.
    """

    where: str
    recorded: str
    replayed: str


@dataclass(frozen=True)
class _Step:
    kind: str
    label: str
    content: dict[str, Any]


def first_divergence(recorded: Trace, replayed: Trace) -> Divergence | None:
    """Compare all that happened in order, then the ending and the verdict. None if they are identical.

    Across prompt versions, what agents were told is left out, and what they did is compared.
    """
    if recorded.team is None and replayed.team is not None:
        # Earlier releases recorded all the members of a user's own team as one agent.
        replayed = replayed.model_copy(deep=True)
        merge_members(replayed)
    with_prompts = recorded.prompt_version == replayed.prompt_version
    expected, actual = _steps(recorded, with_prompts), _steps(replayed, with_prompts)
    if was_interrupted(recorded):
        # Its last tool call may have been under way.
        expected = expected[:-1] if expected and expected[-1].kind == "tool call" else expected
        actual = actual[: len(expected)]
    for old, new in zip_longest(expected, actual):
        if old is None or new is None or old.kind != new.kind:
            after = f"after {expected[-1].label}" if old is None and expected else None
            where = old.label if old else after or "the start"
            return Divergence(where, _summary(old, recorded), _summary(new, replayed))
        if divergence := _compare(old.label, old.content, new.content):
            return divergence
    if was_interrupted(recorded):
        return None
    if recorded.stop_reason != replayed.stop_reason:
        return Divergence("the ending", _summary(None, recorded), _summary(None, replayed))
    if (recorded.status == "judge_error") != (replayed.status == "judge_error"):
        return Divergence("the verdict", *(f"{each.status} {each.stop_detail or ''}" for each in (recorded, replayed)))
    return _compare("the outcome", _outcome(recorded), _outcome(replayed))


def was_interrupted(trace: Trace) -> bool:
    """Tell whether the real clock, or a fault that no reply records, ended an episode. No replay meets those again."""
    has_failed_call = any(call.error not in (None, UNANSWERED) for call in trace.model_calls)
    return trace.stop_reason == "wall_limit" or (trace.stop_reason == "infra_error" and not has_failed_call)


def _steps(trace: Trace, with_prompts: bool) -> list[_Step]:
    steps: dict[int, _Step] = {}

    def add(kind: str, name: str, content: dict[str, Any]) -> None:
        label = f"{kind} {name} at {round(content['time'] - trace.start_time, 3):g} s"
        if not with_prompts:
            content = {key: value for key, value in content.items() if key not in _TOLD_TO_AGENTS}
        steps[content.pop("sequence")] = _Step(kind, label, content)

    for event in trace.events:
        add("event", f"{event.event_id} ({event.tool})", event.model_dump())
    for number, notification in enumerate(trace.notifications, start=1):
        add("notification", f"{number} to {notification.node}", notification.model_dump())
    # A delegation's result arrives after the sub-agent's steps, which are where it would first go wrong.
    delegating = {delegation.call for delegation in trace.delegations}
    for number, call in enumerate(trace.tool_calls, start=1):
        content = call.model_dump(exclude={"result"} if call.sequence in delegating else set())
        add("tool call", f"{number} ({call.tool}) by {call.node}", content)
    for number, request in enumerate(trace.model_calls, start=1):
        content = request.model_dump() | {
            "messages": trace.request(request),
            "toolset": None if request.toolset is None else trace.toolsets[request.toolset],
            "reply": None if request.reply is None else trace.messages[request.reply],
        }
        add("request", f"{number} by {request.node}", content)
    return [steps[sequence] for sequence in sorted(steps)]


def _outcome(trace: Trace) -> dict[str, Any]:
    """A failure's wording is left out, since a later release may word it better."""
    return trace.model_dump(
        include={"a2a_apps", "delegations", "handoffs", "end_time", "status", "verdict"},
        exclude={"verdict": {"failure": {"message": True, "misses": {"__all__": {"message"}}}}},
    )


def _summary(step: _Step | None, trace: Trace) -> str:
    return step.label if step else shorten(f"the end: {trace.stop_reason}. {trace.stop_detail or ''}".strip(), 300)


def _compare(label: str, recorded: Any, replayed: Any) -> Divergence | None:
    found = first_difference(label, recorded, replayed)
    return Divergence(*found) if found else None
