"""Whether two arms asked their model the same, as the traces show."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any, Literal

from are_arena.comparison.divergence import first_difference
from are_arena.comparison.entries import Entry
from are_arena.comparison.requests import request_of
from are_arena.comparison.result import Pair, RequestDifference, RequestOverlap
from are_arena.store.rows import Row
from are_core.errors import InputError
from are_core.trace.trace import ModelCall, Trace

_Likeness = Literal["identical", "until_replies_differed"] | RequestDifference


def request_overlaps(entries: Sequence[Entry], pairs: Sequence[Pair]) -> list[RequestOverlap]:
    """Compare the pairs that have the same models, on each episode for which both have a score and a trace."""
    by_name = {entry.name: entry for entry in entries}
    found: dict[tuple[str, str], list[_Likeness]] = {
        (pair.first, pair.second): [] for pair in pairs if _models(by_name[pair.first]) == _models(by_name[pair.second])
    }
    for traces in _traces_by_episode([entry for entry in entries if any(entry.name in pair for pair in found)]):
        for (first, second), likenesses in found.items():
            if first in traces and second in traces:
                likenesses.append(_likeness(traces[first], traces[second]))
    return [
        RequestOverlap(
            first=first,
            second=second,
            episodes=len(likenesses),
            identical=likenesses.count("identical"),
            identical_until_replies_differed=likenesses.count("until_replies_differed"),
            first_difference=next((each for each in likenesses if isinstance(each, RequestDifference)), None),
        )
        for (first, second), likenesses in found.items()
        if likenesses
    ]


def _models(entry: Entry) -> set[str]:
    return {model.name for model in entry.arm.models}


def _traces_by_episode(entries: Sequence[Entry]) -> Iterator[Mapping[str, Trace]]:
    """Read each trace once, and keep only one episode's in memory. An unmetered arm's requests were not seen."""
    episodes: defaultdict[tuple[str, str, int], list[tuple[Entry, Row]]] = defaultdict(list)
    for entry in entries:
        for row in entry.rows:
            if row.passed is not None and row.model_calls and not row.unmetered:
                episodes[row.scenario_id, row.capability, row.repeat].append((entry, row))
    for episode in sorted(episodes):
        traces = {}
        for entry, row in episodes[episode]:
            with suppress(InputError):
                traces[entry.name] = entry.run.trace(row)
        yield traces


def _likeness(first: Trace, second: Trace) -> _Likeness:
    """A sampled model parts two copies of one agent at its first reply, so later requests say nothing of the agents."""
    replies_differed = False
    for number, (one, other) in enumerate(zip_longest(first.model_calls, second.model_calls), start=1):
        label, requests = f"request {number}", [one and request_of(first, one), other and request_of(second, other)]
        if requests[0] == requests[1]:
            replies_differed |= _reply(first, one) != _reply(second, other) or one.sim_seconds != other.sim_seconds
            continue
        if replies_differed:
            return "until_replies_differed"
        sent = ["sent" if each else "not sent" for each in requests]
        where, *texts = (first_difference(label, *requests) if one and other else None) or (label, *sent)
        return RequestDifference(
            scenario_id=first.scenario_id, repeat=first.repeat, where=where, first=texts[0], second=texts[1]
        )
    return "identical"


def _reply(trace: Trace, call: ModelCall) -> Any:
    return None if call.reply is None else trace.messages[call.reply]
