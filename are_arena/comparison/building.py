"""Putting a comparison together."""

import shlex
from collections.abc import Sequence

from are_arena.comparison.answer import answer_for, winner_of
from are_arena.comparison.budgets import budget_curves
from are_arena.comparison.contrasts import MOST_ARMS_FOR_ALL_PAIRS, Contrasts
from are_arena.comparison.differences import Differences
from are_arena.comparison.difficulty import by_difficulty
from are_arena.comparison.entries import Scores, entries_of
from are_arena.comparison.factors import Crossing
from are_arena.comparison.formats import Comparison
from are_arena.comparison.measures import arm_results
from are_arena.comparison.notes import method_of, notes_on, notes_on_copies, suite_of
from are_arena.comparison.overlap import request_overlaps
from are_arena.comparison.result import ArmResult, Pair, RunSummary
from are_arena.comparison.teamwork import teamwork
from are_arena.comparison.trade_offs import pareto_front, ratio_sweeps
from are_arena.store.record import SourceRecord
from are_arena.store.run import Run
from are_core.errors import InputError, unknown


def build_comparison(runs: Sequence[Run], vary: Sequence[str], baseline: str | None) -> Comparison:
    entries = entries_of(runs)
    index_of = {entry.name: index for index, entry in enumerate(entries)}
    if baseline is not None and baseline not in index_of:
        raise InputError(f"--baseline: {unknown('arm', baseline, index_of)}")
    scores, differences = Scores.of(entries), Differences(entries, vary)
    contrasts = Contrasts(entries, scores, differences)

    arms = arm_results(entries, scores, runs)
    ranked = sorted(arms, key=_rank)
    pairs = contrasts.pairs([index_of[arm.name] for arm in ranked], None if baseline is None else index_of[baseline])
    overlaps = request_overlaps(entries, pairs)
    crossing = Crossing.largest(entries)
    effects = crossing.effects(contrasts) if crossing else []
    listed = differences.listed()

    def undeclared(pair: Pair) -> list[str]:
        return differences.undeclared([index_of[pair.first], index_of[pair.second]])

    flags = [word for name in vary for word in ("--vary", name)] + (["--baseline", baseline] if baseline else [])
    return Comparison(
        answer=answer_for(ranked, pairs, baseline, undeclared),
        winner=winner_of(ranked, pairs),
        suite=suite_of(runs),
        capabilities=list(scores.by_capability),
        arms=ranked,
        pairs=pairs,
        requests=overlaps,
        effects=effects,
        grids=crossing.grids(scores, arms) if crossing else [],
        by_difficulty=by_difficulty(entries, scores),
        budget_curves=budget_curves(entries, scores),
        teams=teamwork(contrasts, None if baseline is None else index_of[baseline]),
        pareto_front=pareto_front(arms),
        ratio_sweeps=ratio_sweeps(entries),
        differences=listed,
        notes=[*notes_on(entries, ranked, listed), *notes_on_copies(overlaps)],
        method=method_of(pairs, effects, shows_all_pairs=baseline is not None or len(arms) <= MOST_ARMS_FOR_ALL_PAIRS),
        runs=list(map(_summary, runs)),
        command=shlex.join(["are", "compare", *(str(run.folder) for run in runs), *flags]),
    )


def _rank(arm: ArmResult) -> tuple[str, float]:
    return arm.scoring, -arm.overall.pass_at_1.value if arm.overall.pass_at_1 else 1


def _summary(run: Run) -> RunSummary:
    return RunSummary(
        folder=str(run.folder),
        command=run.record.command,
        wall_started_at=run.record.wall_started_at,
        sources=list(map(_described, run.record.sources)),
        versions=run.record.versions | {"prompts": run.record.prompt_version or None},
    )


def _described(source: SourceRecord) -> str:
    details = {"version": source.version, "seed": source.suite_seed, "digest": source.digest and source.digest[:12]}
    details["level"] = " and ".join(map(str, source.levels)) or None
    known = ", ".join(f"{name} {value}" for name, value in details.items() if value is not None)
    return f"{source.name} ({known})" if known else source.name
