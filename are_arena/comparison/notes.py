"""What a reader must know about a comparison's numbers, and how they were made."""

import math
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence

from are_arena.amounts import counted
from are_arena.arms import Arm
from are_arena.comparison.entries import Entry, task_key
from are_arena.comparison.result import ArmResult, Difference, Effect, Pair, RequestOverlap
from are_arena.comparison.wording import listed, percent
from are_arena.statistics.intervals import FEWEST_CLUSTERS
from are_arena.store.run import Run
from are_arena.store.source_names import GENERATED_SUITES, SUITES
from are_arena.store.spending import describe_reuse

_TASKS_TO_SUSPECT_A_CACHE = 10


def suite_of(runs: Sequence[Run]) -> str:
    return listed(list(dict.fromkeys(SUITES[source.kind] for run in runs for source in run.record.sources)))


def notes_on(entries: Sequence[Entry], arms: Sequence[ArmResult], differences: Sequence[Difference]) -> list[str]:
    return [
        *notes_on_choice(entries),
        *_on_fairness(entries, arms, differences),
        *_on_teams(entries),
        *_on_evidence(entries, arms),
        *_on_meaning(entries, arms),
    ]


def notes_on_choice(entries: Sequence[Entry]) -> Iterator[str]:
    """Say where scores decided which tasks were played."""
    for folder, record in {entry.run.folder: entry.run.record for entry in entries}.items():
        if record.failed_in:
            yield (
                f"The tasks of {folder} are those that failed in {record.failed_in}, which is a biased sample. Some "
                "would pass now by chance alone, and their rate is not that of all the tasks."
            )
        if rule := record.stopping:
            bias = " A lead that stops a run tends to be overstated." if rule.ending == "settled" else ""
            yield f"{folder}: {rule.sentence} Intervals and p-values allow for all its looks.{bias}"


def notes_on_copies(overlaps: Sequence[RequestOverlap]) -> Iterator[str]:
    """Name each group of arms between which no episode shows a difference of their own making."""
    groups: dict[str, set[str]] = {}
    for each in overlaps:
        if each.first_difference is None:
            joined = groups.get(each.first, {each.first}) | groups.get(each.second, {each.second})
            groups |= dict.fromkeys(joined, joined)
    for names in sorted({tuple(sorted(group)) for group in groups.values()}):
        yield (
            f"{listed(names)} sent identical requests for as long as the model replied alike, in every episode. "
            "They may be copies of one agent, which `are profile` can tell."
        )


def method_of(pairs: Sequence[Pair], effects: Sequence[Effect], *, shows_all_pairs: bool) -> str:
    method = (
        "pass@1 averages repeats within a task, tasks within a capability, and capabilities with equal weights. "
        "Intervals are 95%, for new clusters (universes or templates) of tasks like these, with the CR2 variance and "
        "Bell-McCaffrey degrees of freedom."
    )
    families = {
        "overall difference": [pair.overall for pair in pairs],
        "capability difference": [each for pair in pairs for each in pair.by_capability.values()],
        "factor effect": [effect.contrast for effect in effects],
    }
    sizes = {name: sum(each.p_value is not None for each in family) for name, family in families.items()}
    if not any(sizes.values()):
        return method
    tested = listed([counted(size, name) for name, size in sizes.items() if size])
    rest = "" if shows_all_pairs else " Only pairs with the best arm are shown, but the correction is for all pairs."
    return f"{method} Differences are paired by task. Holm's correction is made within each family: {tested}.{rest}"


def _on_fairness(
    entries: Sequence[Entry], arms: Sequence[ArmResult], differences: Sequence[Difference]
) -> Iterator[str]:
    if scripted := [arm.name for arm in arms if arm.scripted]:
        yield (
            f"{'' if len(scripted) == len(arms) else f'{listed(scripted)}: '}"
            "A scripted model tests the wiring. It says nothing about which framework or model is better."
        )
    if undeclared := [each.setting for each in differences if not each.declared]:
        flags = " ".join(f"--vary {shlex.quote(name)}" for name in undeclared)
        yield f"The runs differ in {listed(undeclared)}. If that is what you are testing, declare it: {flags}"
    for folder, record in {entry.run.folder: entry.run.record for entry in entries}.items():
        if len(record.prompt_versions) > 1:
            yield f"{folder} was resumed by another release, so it mixes prompt versions {record.prompt_version}."
    if any(each.setting == "tasks" for each in differences):
        yield "The arms did not all play the same tasks, so only the paired differences compare like with like."
    if unmetered := [arm.name for arm in arms if arm.unmetered]:
        yield f"Unmetered, so tokens and cost are unknown and limits on them did not apply: {listed(unmetered)}."
    if off_the_clock := [entry.name for entry in entries if entry.is_unmetered and entry.is_charged_by_token]:
        yield f"Charged 1 s for each step that was not seen, in place of the rate in tokens: {listed(off_the_clock)}."


def _on_teams(entries: Sequence[Entry]) -> Iterator[str]:
    stopped = {
        entry.name: entry.arm.settings.limits.model_calls
        for entry in entries
        if any(row.stop_reason == "model_call_limit" and row.passed is False and not row.nodes for row in entry.rows)
    }
    limit = min(stopped.values(), default=math.inf)
    if beyond := [
        each.name for each in entries if any(row.nodes and (row.model_calls or 0) > limit for row in each.rows)
    ]:
        yield (
            f"The limit of model calls stopped {listed(list(stopped))}, while {listed(beyond)} made more as a team. "
            "--budget gives every arm the same."
        )
    if alike := [entry.name for entry in entries if _has_panel_at_temperature_zero(entry.arm)]:
        yield f"{listed(alike)}: A panel ran at temperature 0, where its copies tend to give the same answer."


def _on_evidence(entries: Sequence[Entry], arms: Sequence[ArmResult]) -> Iterator[str]:
    if incomplete := [arm for arm in arms if arm.overall.unscored]:
        bounds = [f"{arm.name} ({' to '.join(map(percent, arm.overall.bounds))})" for arm in incomplete]
        count = counted(sum(arm.overall.planned - arm.overall.scored for arm in incomplete), "episode")
        yield f"pass@1 leaves out {count} with no score. By how those would have ended, it could be: {listed(bounds)}."
    if partial := [
        arm.name for arm in arms if arm.overall.scored and not all(each.scored for each in arm.by_capability.values())
    ]:
        yield f"A whole capability is unscored, and so is not in the overall pass@1 of {listed(partial)}."
    if 0 < (clusters := max(arm.overall.clusters for arm in arms)) < FEWEST_CLUSTERS:
        consequence = "an interval needs 2" if clusters == 1 else "the intervals are rough"
        yield f"The tasks come from only {counted(clusters, 'cluster')}, and {consequence}."
    if cached := [entry.name for entry in entries if _repeats_are_copies(entry)]:
        yield (
            f"Every repeat used exactly the tokens of the first, for {listed(cached)}. If a cache gave the replies, "
            "pass@k and pass^k mean nothing."
        )
    if sharing := [entry.name for entry in entries if any(row.shared_replies for row in entry.rows)]:
        replies = sum(row.shared_replies or 0 for entry in entries for row in entry.rows)
        yield (
            f"Arms shared replies until their requests parted ({replies:,} went to {listed(sharing)}). That takes "
            "sampling noise out of their differences and biases no pass@1. Means and cost per pass are what an arm "
            "would have cost alone; total spending is what it paid."
        )
    if reusing := [entry.name for entry in entries if any(row.reused_replies for row in entry.rows)]:
        reuse = describe_reuse([row for entry in entries for row in entry.rows])
        yield f"{listed(reusing)}: {reuse} Those are no new samples, and miss any later change to the model."
    if disagreements := sum(arm.overall.rules_disagree for arm in arms):
        yield f"The gaia2 and strict rules disagree on {counted(disagreements, 'episode')}."


def _on_meaning(entries: Sequence[Entry], arms: Sequence[ArmResult]) -> Iterator[str]:
    kinds = {source.kind for entry in entries for source in entry.run.record.sources}
    for kind in sorted(kinds & GENERATED_SUITES.keys()):
        yield f"Scores on {SUITES[kind]} are not Gaia2 scores."
    if "gaia2" in kinds:
        yield "Prompts and tool descriptions differ from Meta's, so a score is not identical to a published Gaia2 one."
    if kinds - GENERATED_SUITES.keys() and any(arm.judge == "exact" and not arm.scripted for arm in arms):
        yield "The exact judge rejects text that a judge model accepts, so scores are not comparable with Gaia2's."
    if any(arm.scoring == "rubric" for arm in arms):
        yield "Rubric scores are a judge model's opinion. They are never pooled or paired with an oracle's verdicts."
    if any(not row.deterministic for entry in entries for row in entry.rows):
        yield "Some episodes used apps that are not simulated, so the arms may not have met the same world."
    if any(entry.arm.settings.time == "measured" and not entry.is_scripted for entry in entries):
        yield "Simulated time was charged by measured latency, so the scores depend on how the models were served."


def _has_panel_at_temperature_zero(arm: Arm) -> bool:
    panels = [node for node in arm.team.topology.agents.values() if node.panel] if arm.team else []
    return any((arm.model.parameters | node.own_parameters).get("temperature") == 0 for node in panels)


def _repeats_are_copies(entry: Entry) -> bool:
    uses = defaultdict(list)
    for row in entry.rows:
        if row.output_tokens and not row.scripted:
            uses[task_key(row)].append((row.input_tokens, row.output_tokens))
    repeated = [each for each in uses.values() if len(each) > 1]
    return len(repeated) >= _TASKS_TO_SUSPECT_A_CACHE and all(len(set(each)) == 1 for each in repeated)
