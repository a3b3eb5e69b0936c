"""What the overview counts in an arm's rows, beyond the comparison: replies, marks, members and models."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from are_arena.comparison.entries import Entry
from are_arena.comparison.wording import listed
from are_arena.report.episode_index import MARKS
from are_arena.store.model_use import ModelUse, describe_requests
from are_arena.store.rows import NodeUse
from are_core.errors import shorten

_AMOUNTS = ("delegations", "handoffs", "model_calls", "input_tokens", "output_tokens", "cost_usd")
_LONGEST_REASON = 300

_Means = dict[str, dict[str, float | None]]


@dataclass(frozen=True)
class Tally:
    """One arm's counts.

    Attributes:
        repairs: Replies, by kind, as are `bad_replies`.
        marks: Episodes, by the marks of the list.
        crashes_on_faults: The episodes in which an injected fault made the agent crash.
        reasons: The commonest message for each status.
        remarks: What its agents asked of their models in vain.
        by_node: Means for a scored episode. Like `by_model`, it is empty unless there are several.
    """

    repairs: Counter[str]
    bad_replies: Counter[str]
    accommodations: set[str]
    marks: Counter[str]
    crashes_on_faults: int
    reasons: dict[str, str]
    remarks: list[str]
    by_node: _Means
    by_model: _Means

    @classmethod
    def of(cls, entry: Entry) -> Self:
        rows, scored = entry.rows, [row for row in entry.rows if row.passed is not None]
        messages = Counter((row.status, row.failure.message) for row in rows if row.failure)
        uses = [use for row in rows for use in (row.models or {}).values()]
        unused = entry.arm.model_for.keys() - {name for use in uses for name in use.asked_as} if uses else set()
        return cls(
            repairs=sum((Counter(row.repairs) for row in rows if row.repairs), Counter[str]()),
            bad_replies=sum((Counter(row.bad_replies) for row in rows if row.bad_replies), Counter[str]()),
            accommodations={name for row in rows for name in row.accommodations or ()},
            marks=Counter(name for row in rows for name, applies in MARKS.items() if applies(row)),
            crashes_on_faults=sum(row.status == "agent_error" and bool(MARKS["injected_fault"](row)) for row in rows),
            reasons={status: shorten(text, _LONGEST_REASON) for (status, text), _ in reversed(messages.most_common())},
            remarks=list(describe_requests({each for row in rows for each in row.overruled or ()}, unused)),
            by_node=_means([row.nodes for row in scored if row.nodes and not row.unmetered]),
            by_model=_means([row.models for row in scored if row.models is not None]),
        )


def notes_on_agents(tallies: Mapping[str, Tally]) -> Iterator[str]:
    """Say where agents and their settings did not meet, once for all the arms of which it is true."""
    arms = defaultdict(list)
    for name, tally in tallies.items():
        for remark in tally.remarks:
            arms[remark].append(name)
    return (f"{listed(names)}: {remark}" for remark, names in arms.items())


def _means(episodes: Sequence[Mapping[str, NodeUse] | Mapping[str, ModelUse]]) -> _Means:
    """Average over all the episodes, those in which a node or model did nothing too, so that the parts add up."""
    uses = defaultdict(list)
    for episode in episodes:
        for name, use in episode.items():
            uses[name].append(use)

    def mean(own: Sequence[NodeUse | ModelUse], field: str) -> float | None:
        amounts = [getattr(use, field, None) for use in own]
        return None if None in amounts else sum(filter(None, amounts)) / len(episodes)

    means = {name: {field: mean(own, field) for field in _AMOUNTS} for name, own in uses.items()}
    return {name: each for name, each in means.items() if each["model_calls"]} if len(means) > 1 else {}
