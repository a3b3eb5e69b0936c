"""The one sentence that says which arm is better, or why that cannot be said."""

import math
from collections.abc import Callable, Sequence

from are_arena.amounts import counted
from are_arena.comparison.result import ArmResult, Estimate, Pair
from are_arena.comparison.wording import first_obstacle, listed, percent
from are_arena.statistics.intervals import ALPHA, FEWEST_CLUSTERS


def contenders(arms: Sequence[ArmResult]) -> list[ArmResult]:
    """Return the arms that the answer is about: real models before scripted ones, and oracles before rubrics."""
    kind = min((arm.scripted, arm.scoring) for arm in arms)
    return [arm for arm in arms if (arm.scripted, arm.scoring) == kind]


def winner_of(arms: Sequence[ArmResult], pairs: Sequence[Pair]) -> str | None:
    """Name the arm that was shown to be better than each of the others."""
    names = {arm.name for arm in contenders(arms)}
    wins = {(pair.first, pair.second) for pair in pairs if pair.overall.conclusion == "higher"}
    wins |= {(pair.second, pair.first) for pair in pairs if pair.overall.conclusion == "lower"}
    best = (name for name in names if all((name, other) in wins for other in names - {name}))
    return next(best, None) if len(names) > 1 else None


def answer_for(
    arms: Sequence[ArmResult], pairs: Sequence[Pair], baseline: str | None, undeclared: Callable[[Pair], list[str]]
) -> str:
    """Say what the comparison shows. `arms` go from the highest pass@1 down."""
    field = contenders(arms)
    names = {arm.name for arm in field}
    if not any(arm.overall.scored for arm in field):
        return f"No episode of {listed([arm.name for arm in field])} has been scored."
    if len(field) == 1:
        return _alone(field[0])
    if field[0].scripted:
        return "No winner: scripted models test the wiring, and say nothing about which framework or model is better."

    winner = winner_of(arms, pairs)
    focus = winner or baseline or field[0].name
    own = [pair for pair in pairs if focus in (pair.first, pair.second) and {pair.first, pair.second} <= names]
    own.sort(key=lambda pair: abs(pair.overall.estimate.value) if pair.overall.estimate else 0)
    if winner:
        loser, lead = _lead(own[0])[1:]
        if len(own) == 1:
            return f"{winner} is better than {loser}, by {lead}."
        return (
            f"{winner} is better than each of the other {len(own)} arms, and ahead of the nearest, {loser}, by {lead}."
        )
    if not own:
        return f"No winner: the baseline, {baseline}, is scripted or scored in another way than the other arms."
    if baseline and len(own) > 1:
        return _against(baseline, own)
    undecided = [pair for pair in own if pair.overall.conclusion in ("withheld", "inconclusive")]
    if not undecided:
        return "No winner: the arms were scored on different tasks, and none is ahead of all the others on shared ones."
    pair = next((pair for pair in undecided if pair.overall.conclusion == "withheld"), undecided[0])
    beaten = sum(pair.first == focus and pair.overall.conclusion == "higher" for pair in own)
    aside = f"; {focus} is better than {beaten} of the other {len(own)} arms" if beaten else ""
    return f"{_why_undecided(pair, undeclared(pair))}{aside}."


def _alone(arm: ArmResult) -> str:
    measures, estimate = arm.overall, arm.overall.pass_at_1
    assert estimate is not None
    interval = "" if estimate.low is None else f" (95% interval {percent(estimate.low)} to {percent(estimate.high)})"
    unscored = measures.planned - measures.scored
    return (
        f"{arm.name} has a pass@1 of {percent(estimate.value)}{interval} on {counted(measures.tasks, 'task')}"
        + (", with a scripted model" if arm.scripted else "")
        + (f", leaving out {counted(unscored, 'unscored episode')}." if unscored else ".")
    )


def _why_undecided(pair: Pair, undeclared: Sequence[str]) -> str:
    contrast, both = pair.overall, f"{pair.first} and {pair.second}"
    if "unscored" not in contrast.obstacles and not contrast.tasks:
        return f"No winner: {both} have no task in common"
    if "biased_sample" in contrast.obstacles:
        return f"No winner: {both} share only tasks that were chosen for having failed, which favours the later run"
    if undeclared:
        return f"No winner: {both} differ in {listed(undeclared)}, which was not declared"
    if "clock" in contrast.obstacles:
        return (
            f"No winner: {both} were on different clocks, because a rate in tokens a second cannot be charged to an "
            "unmetered arm. Run them with --time fixed or --time measured"
        )
    if "limits" in contrast.obstacles:
        return f"No winner: of {both}, one was stopped by a token or money limit that an unmetered arm is not held to"
    if "unscored" in contrast.obstacles:
        if contrast.p_holm is not None and contrast.p_holm < ALPHA and math.prod(contrast.bounds) > 0:
            ahead, behind, _ = _lead(pair)
            return (
                f"No winner: {ahead} is ahead of {behind}, but that could be chance if the episodes that are "
                "unscored or missing had gone against it. Resume the run"
            )
        return f"No winner: episodes that are unscored or missing could change the order of {both}"
    ahead, behind, lead = _lead(pair)
    is_level = contrast.estimate is not None and contrast.estimate.value == 0
    standing = f"{both} are level, at a difference of {lead}" if is_level else f"{ahead} is ahead of {behind} by {lead}"
    if "few_clusters" in contrast.obstacles:
        clusters = counted(contrast.clusters, "cluster")
        return f"Inconclusive: {standing}, on {clusters} of tasks where a conclusion needs {FEWEST_CLUSTERS}"
    if is_level:
        return f"Inconclusive: {standing}"
    is_clear_alone = contrast.p_value is not None and contrast.p_value < ALPHA
    return f"Inconclusive: {standing}, which could be chance{' among this many comparisons' if is_clear_alone else ''}"


def _against(baseline: str, pairs: Sequence[Pair]) -> str:
    parts = [
        template.format(listed(names))
        for conclusion, template in (
            ("higher", "higher for {}"),
            ("lower", "lower for {}"),
            ("inconclusive", "inconclusive for {}"),
        )
        if (names := [pair.first for pair in pairs if pair.overall.conclusion == conclusion])
    ]
    if withheld := [
        f"{pair.first} ({first_obstacle(pair.overall)})" for pair in pairs if pair.overall.conclusion == "withheld"
    ]:
        parts.append(f"not compared for {listed(withheld)}")
    return f"Against {baseline}, pass@1 is {'; '.join(parts)}."


def _lead(pair: Pair) -> tuple[str, str, str]:
    """Return the arm that is ahead, the other, and by how much."""
    estimate = pair.overall.estimate or Estimate(value=0, low=None, high=None)
    sign = -1 if estimate.value < 0 else 1
    lead = f"{100 * abs(estimate.value):.1f} points"
    if estimate.low is not None and estimate.high is not None:
        low, high = sorted((100 * sign * estimate.low, 100 * sign * estimate.high))
        lead += f" (95% interval {low:.1f} to {high:.1f})"
    return (pair.first, pair.second, lead) if sign > 0 else (pair.second, pair.first, lead)
