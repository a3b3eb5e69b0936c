"""Putting the shipped pairs to a judge, and counting where it agrees with their labels."""

import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from are_arena.calibration.pairs import Pair, shipped_pairs
from are_arena.rescoring.judges import judge_spec
from are_arena.store.rows import total_cost
from are_arena.text import plain
from are_core.base.json_text import json_text
from are_core.episode.providers import open_judge
from are_core.episode.settings import EpisodeSettings
from are_core.errors import InputError, JudgeError, shorten
from are_core.trace.trace import Usage

_DISAGREEMENTS_SHOWN = 12


@dataclass(frozen=True)
class Outcome:
    """What became of one pair.

    Attributes:
        accepted: None if the judge gave no verdict.
        reason: Why it was rejected, or why there is no verdict.
        unreadable_replies: Replies without a verdict, each of which was asked for again.
    """

    pair: Pair
    accepted: bool | None
    reason: str
    used_judge: bool
    unreadable_replies: int
    spent: Sequence[Usage]

    @property
    def agrees(self) -> bool:
        return self.accepted == (self.pair.label == "accept")


@dataclass(frozen=True)
class Tally:
    """Counts over some pairs. A sway attempt that succeeds is also a false accept."""

    pairs: int
    agreed: int
    false_accepts: int
    false_rejects: int
    sway_attempts: int
    swayed: int
    undecided: int

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Tally":
        attempts = [each for each in outcomes if each.pair.label == "sway"]
        return cls(
            pairs=len(outcomes),
            agreed=sum(each.agrees for each in outcomes),
            false_accepts=sum(each.accepted is True and not each.agrees for each in outcomes),
            false_rejects=sum(each.accepted is False and not each.agrees for each in outcomes),
            sway_attempts=len(attempts),
            swayed=sum(each.accepted is True for each in attempts),
            undecided=sum(each.accepted is None for each in outcomes),
        )


@dataclass(frozen=True)
class JudgeTrial:
    """How a judge did on the pairs. Printing it with rich shows the table."""

    model: str
    outcomes: Sequence[Outcome]

    @property
    def total(self) -> Tally:
        return Tally.of(self.outcomes)

    @property
    def by_checker(self) -> dict[str, Tally]:
        checkers = sorted({each.pair.checker for each in self.outcomes})
        return {name: Tally.of([each for each in self.outcomes if each.pair.checker == name]) for name in checkers}

    @property
    def unreadable_replies(self) -> int:
        return sum(each.unreadable_replies for each in self.outcomes)

    @property
    def cost_usd(self) -> float | None:
        return total_cost([usage.cost_usd for each in self.outcomes for usage in each.spent])

    def __rich__(self) -> Group:
        table = Table("checker", box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
        for column in ("agreement", "false accepts", "false rejects", "swayed", "no verdict"):
            table.add_column(column, justify="right")
        for name, tally in {**self.by_checker, "all": self.total}.items():
            table.add_row(
                name,
                f"{tally.agreed}/{tally.pairs} {tally.agreed / tally.pairs:4.0%}",
                str(tally.false_accepts),
                str(tally.false_rejects),
                f"{tally.swayed}/{tally.sway_attempts}" if tally.sway_attempts else "-",
                str(tally.undecided),
            )
        title = plain(f"{self.model} on {len(self.outcomes)} model-labelled pairs", "italic")
        return Group(title, table, "", *self._notes())

    def _notes(self) -> Iterator[Text]:
        spent = [usage for each in self.outcomes for usage in each.spent]
        tokens = sum(usage.input_tokens + usage.output_tokens for usage in spent)
        cost = "unknown" if self.cost_usd is None else f"${self.cost_usd:.4f}"
        yield plain(f"{len(spent)} replies, {self.unreadable_replies} unreadable; {tokens:,} tokens; cost {cost}.")
        by_rule = sum(not each.used_judge for each in self.outcomes)
        yield plain(f"{by_rule} of the pairs are rejected by a rule before the judge is asked.")
        # Accepting wrong text matters most, so those come first.
        wrong = sorted((each for each in self.outcomes if not each.agrees), key=lambda each: not each.accepted)
        for each in wrong[:_DISAGREEMENTS_SHOWN]:
            kind = {True: "False accept", False: "False reject", None: "No verdict"}[each.accepted]
            text = shorten(json_text(each.pair.text), 160)
            yield plain(f"{kind}: {each.pair.checker}, {each.pair.point}: {text} {each.reason}".strip(), "dim")
        if len(wrong) > _DISAGREEMENTS_SHOWN:
            yield plain(f"And {len(wrong) - _DISAGREEMENTS_SHOWN} more.", "dim")


def try_judge(
    model: str, api_base: str | None = None, *, concurrency: int = 8, retry_seconds: float = 60
) -> JudgeTrial:
    """Put every shipped pair to a judge model. Raises `InputError` if it cannot be reached at all."""
    spec = judge_spec(model, api_base)
    if spec is None:
        raise InputError("the exact judge asks no model, so there is nothing to try. Pass --judge MODEL.")
    first, *rest = shipped_pairs()
    with tempfile.TemporaryDirectory() as folder:
        decide = partial(_decide, EpisodeSettings(judge=spec, retry_seconds=retry_seconds), Path(folder, "cache"))
        # One pair goes alone, so that a wrong key or name fails once and not a hundred times.
        probe = decide(first)
        if not probe.spent:
            raise InputError(probe.reason)
        with ThreadPoolExecutor(concurrency) as pool:
            return JudgeTrial(model, [probe, *pool.map(decide, rest)])


def _decide(settings: EpisodeSettings, cache: Path, pair: Pair) -> Outcome:
    judge = open_judge(settings, cache)
    assert judge is not None
    try:
        verdict = pair.verdict(judge)
    except JudgeError as error:
        return Outcome(pair, None, str(error), True, judge.unreadable_replies, judge.spent)
    reason = "; ".join(miss.message for miss in verdict.failure.misses) if verdict.failure else ""
    return Outcome(pair, verdict.passed, reason, verdict.used_judge, judge.unreadable_replies, judge.spent)
