"""Whether a run is a Gaia2 result, and the summary that says so beside its scores."""

from collections import Counter
from collections.abc import Mapping
from math import sqrt
from typing import Any

from are_arena.amounts import UNKNOWN, counted
from are_arena.arms import CONDITIONS
from are_arena.comparison import compare, wording
from are_arena.comparison.formats import markdown_table, markdown_text
from are_arena.comparison.notes import suite_of
from are_arena.comparison.tables import TextTable, provenance
from are_arena.export.leaderboard_statistics import Group
from are_arena.store.run import Run
from are_core.episode.settings import EpisodeSettings
from are_core.scenario.scenario import CAPABILITIES

NOTICE = (
    "Made with ARE Arena, not with Meta ARE. Its prompts, tool descriptions and some of its rules differ from Meta's, "
    "so these scores are not identical to published Gaia2 scores."
)

_PROTOCOL_CAPABILITIES = (*CAPABILITIES, *CONDITIONS)
_PROTOCOL_TASKS = 160
_PROTOCOL_REPEATS = 3
_PROTOCOL_SETTINGS = ("time", "notifications", "noise", "apps", "rules")


def shortfalls(run: Run) -> list[str]:
    """Say why the run's one arm is not a result under Gaia2's full protocol; empty if it is."""
    [arm] = run.record.arms
    unscored = run.record.episode_count - sum(row.passed is not None for row in run.rows)
    tasks = Counter(task.capability for task in run.record.tasks if task.repeats[arm.name] == _PROTOCOL_REPEATS)
    is_whole = len(run.record.tasks) == tasks.total() and tasks == dict.fromkeys(
        _PROTOCOL_CAPABILITIES, _PROTOCOL_TASKS
    )
    changed = [name for name in _PROTOCOL_SETTINGS if getattr(arm.settings, name) != getattr(EpisodeSettings(), name)]
    changed += ["a2a"] if arm.experts and arm.experts.a2a else []
    found = {
        "The model was scripted, so the scores only test the wiring.": any(row.scripted for row in run.rows),
        f"It was played on {suite_of([run])}, not on Gaia2 alone.": not is_gaia2(run),
        "The exact judge scored it, and Gaia2 needs a judge model.": arm.settings.judge is None,
        "Episodes that a rubric scored are left out.": any(row.scoring == "rubric" for row in run.rows),
        "The agent's model was not seen, so its time was not charged or limited in Gaia2's way.": any(
            row.unmetered for row in run.rows
        ),
        f"It is not the full protocol: {_PROTOCOL_REPEATS} repeats of {_PROTOCOL_TASKS} tasks in each of "
        f"{len(_PROTOCOL_CAPABILITIES)} capabilities.": not is_whole,
        f"It differs from the protocol in {wording.listed(changed, most=len(changed))}.": bool(changed),
        f"The rates leave out {counted(unscored, 'episode')} with no score. Resume the run.": unscored > 0,
    }
    return [reason for reason, holds in found.items() if holds]


def is_gaia2(run: Run) -> bool:
    return {source.kind for source in run.record.sources} == {"gaia2"}


def summary(run: Run, statistics: Mapping[str, Any], reasons: list[str]) -> str:
    """Write the scores in Markdown, with each of the three measures of their error under its own name."""
    comparison = compare(run)
    arm, overall = comparison.arms[0], statistics["global"]
    rows = []
    for capability, measures in arm.by_capability.items():
        if group := statistics["per_capability"].get(Group(capability).key):
            rate, scored = group["success_rate"], group["validated_runs"]
            binomial = sqrt(rate * (100 - rate) / scored) if scored else None
            errors = [_figure(rate), _figure(group["success_rate_sem"]), _figure(binomial)]
            rows.append([capability, f"{scored}/{measures.planned}", *errors, wording.rate(measures.pass_at_1)])
    errors = [_figure(overall["macro_success_rate"]), _figure(overall["macro_success_rate_sem"]), UNKNOWN]
    rows.append(
        ["overall", f"{arm.overall.scored}/{arm.overall.planned}", *errors, wording.rate(arm.overall.pass_at_1)]
    )
    columns = ["capability", "scored", "success %", "SEM over repeats", "binomial SE", "pass@1 [95%]"]
    limits = ", ".join(f"{name} {value:,.10g}" for name, value in run.record.arms[0].settings.limits if value)
    blocks = [
        f"# {markdown_text(f'{arm.agent} with {arm.model}')}",
        "**This is not a Gaia2 result.**" if reasons else "",
        "\n".join(f"- {markdown_text(reason)}" for reason in reasons),
        NOTICE,
        markdown_table(TextTable(f"Scores on {comparison.suite}", columns, rows)),
        "The SEM over repeats is the leaderboard's: it measures only how much a rerun of the same scenarios would "
        "differ. The binomial error takes every episode as independent. The 95% interval is that of `are compare`, "
        "which allows for tasks and universes being a sample.",
        f"Limits for each episode: {limits}.",
        *map(markdown_text, provenance(comparison)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _figure(percentage: float | None) -> str:
    return UNKNOWN if percentage is None else f"{percentage:.1f}"
