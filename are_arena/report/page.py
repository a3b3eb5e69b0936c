"""The report's one page, with the overview in it, and its scripts and styles."""

from collections import Counter
from collections.abc import Sequence
from importlib import resources
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from are_arena.amounts import counted, money
from are_arena.comparison import wording
from are_arena.comparison.entries import entries_of
from are_arena.comparison.formats import Comparison
from are_arena.comparison.team_tables import team_tables
from are_arena.report.conditions import conditions, kind_of, why_rates_differ_from_counts
from are_arena.report.figures import Figure, failure_kinds
from are_arena.report.tallies import Tally, notes_on_agents
from are_arena.store.arm_names import short_names
from are_arena.store.bad_replies import describe_bad_replies
from are_arena.store.run import Run
from are_core.servers.accommodations import ACCOMMODATIONS
from are_core.servers.repairs import REPAIRS

_MOST_ARMS_UNFOLDED = 4
_FAILURE_MEANINGS = {
    "counts": "too many or too few writes",
    "unmatched": "a write with wrong arguments, text, order or timing",
    "turns": "a turn that was never closed",
    "rubric": "the judge found a criterion not met",
    "agent_error": "the agent raised or died",
}


def render_page(runs: Sequence[Run], comparison: Comparison, figures: Sequence[Figure]) -> str:
    """Return `index.html`."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    short = short_names([arm.name for arm in comparison.arms])
    environment.globals |= {"wording": wording, "counted": counted, "money": money}
    environment.globals |= {"episodes": _episodes_link, "number": _number}
    environment.filters["short"] = short
    entries = entries_of(runs)
    tallies = {entry.name: Tally.of(entry) for entry in entries}
    accommodations = {name for tally in tallies.values() for name in tally.accommodations}
    names = {arm.name: short(arm.name) + " (scripted)" * arm.scripted for arm in comparison.arms}
    return environment.get_template("index.html").render(
        comparison=comparison,
        figures=figures,
        names=[run.folder.resolve().name for run in runs],
        episode_count=sum(len(run.rows) for run in runs),
        warnings=[warning for run in runs for warning in run.record.warnings],
        kinds=failure_kinds(comparison.arms),
        team_tables=team_tables(comparison, names),
        meanings=_FAILURE_MEANINGS,
        is_small=len(comparison.arms) <= _MOST_ARMS_UNFOLDED,
        conditions=conditions(entries),
        weighting=why_rates_differ_from_counts(comparison.arms),
        arm_kinds={entry.name: kind_of(entry.arm) for entry in entries},
        tallies=tallies,
        agent_notes=list(notes_on_agents(tallies)),
        repairs=sum((tally.repairs for tally in tallies.values()), Counter[str]()),
        repair_meanings=REPAIRS,
        bad_replies=sum((tally.bad_replies for tally in tallies.values()), Counter[str]()),
        describe_bad_replies=describe_bad_replies,
        accommodations=[each.effect for name, each in ACCOMMODATIONS.items() if name in accommodations],
    )


def bundle(suffix: str) -> bytes:
    """Join all the scripts, or all the styles, with the base first. A new file in `static` needs no other change."""
    files = [each for each in (resources.files(__package__) / "static").iterdir() if each.name.endswith(suffix)]
    files.sort(key=lambda each: (each.name != f"base{suffix}", each.name))
    return b"\n".join(each.read_bytes() for each in files)


def _episodes_link(**filters: str) -> str:
    return f"#/episodes?{urlencode(filters)}"


def _number(value: float | None, template: str = "{:,.0f}") -> str:
    return "unknown" if value is None else template.format(value)
