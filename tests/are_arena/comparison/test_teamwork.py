"""Teams against a single agent: the measures of a row, and the comparison and figures that are made of them."""

import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from are_arena import compare, evaluate
from are_arena.arms import AppExperts
from are_arena.comparison.entries import Scores, entries_of
from are_arena.comparison.formats import as_csv
from are_arena.comparison.measures import arm_results
from are_arena.comparison.trade_offs import pareto_front
from are_arena.report.writing import write_report
from are_arena.store.coordination import repeated_reads
from are_arena.store.rows import RowFailure
from tests.support.episodes import run
from tests.support.model_server import in_dialect
from tests.support.scenarios import SAY, ask, document, expect, expect_save, save, scenario, write_json
from tests.support.shared import ROOT
from tests.support.synthetic_runs import arm, synthetic_run
from tests.support.teams import delegate
from tests.support.teams import team as topology

# By arm: the main model, the sub-agents' model, the ratio, passes in ten tasks, model calls and cost.
STUDY = {
    "small": ("small", None, 0, 2, 10, 0.1),
    "big": ("big", None, 0, 6, 10, 1.0),
    "half": ("small", "big", 0.5, 5, 20, 0.5),
    "all": ("small", "big", 1, 8, 40, 2.0),
    "weak": ("small", "small", 1, 1, 40, 0.4),
}


def study(folder="run"):
    arms = []
    for name, (model, below, ratio, *_) in STUDY.items():
        factors = {"agent": "react", "model": model, "a2a": str(ratio)} | ({"a2a_model": below} if below else {})
        arms.append(arm(name, factors=factors).model_copy(update={"experts": AppExperts(a2a=ratio, model=below)}))

    def outcome(name, number, _repeat):
        *_, ratio, passes, calls, cost = STUDY[name]
        used = {"model_calls": calls, "cost_usd": cost, "input_tokens": 1000 * calls, "output_tokens": 0}
        used |= {"coordination_tokens": int(250 * calls * ratio), "repeated_reads": int(2 * ratio)}
        if number % 10 < passes:
            return used | {"status": True}
        node, cause = ("main", "asked_wrongly") if number % 10 == 9 else ("Emails", "misreported_fact")
        return used | {"status": False, "failure": RowFailure(kind="unmatched", message="", node=node, cause=cause)}

    return synthetic_run(arms, outcome, folder=folder)


def test_a_team_is_measured_against_the_single_agent_on_its_own_main_model():
    comparison = compare(study())

    teams = {team.arm: team for team in comparison.teams}
    assert {name: team.single for name, team in teams.items()} == dict.fromkeys(
        ["small", "half", "all", "weak"], "small"
    )
    team = teams["all"]
    assert (team.gain.estimate.value, team.gain.conclusion) == (0.6, "higher")
    assert (team.overhead, team.efficiency, team.passes_per_million_tokens) == (3, 0.2, 20)
    assert (team.coordination_tokens, team.coordination_share, team.repeated_reads) == pytest.approx((10_000, 0.25, 2))
    assert {(each.node, each.cause): each.count for each in team.failures} == {
        ("main", "asked_wrongly"): 10,
        ("Emails", "misreported_fact"): 10,
    }
    assert (teams["small"].overhead, teams["small"].efficiency, teams["small"].failures) == (0, 0.2, [])
    assert "10 asked wrongly" in str(comparison)
    assert "\nteam,all,small,overall,0.6," in as_csv(comparison)


@pytest.mark.parametrize(
    ("settings", "is_noted"), [({"limits": {"model_calls": 2}, "temperature": 0}, True), ({"budget": "2 calls"}, False)]
)
def test_unequal_limits_and_a_panel_that_cannot_differ_are_noted(tmp_path, server, settings, is_noted):
    source = write_json(tmp_path / "scenario.json", document(ask(), expect_save("s", "loft")))
    jury = write_json(tmp_path / "jury.json", topology("a > b", b={"panel": 2}).to_settings())

    def answer(body):
        step = {"text": "Answer: loft"} if "You are b" in body["messages"][0]["content"] else delegate("b")
        return in_dialect(step, body, len(server.requests))

    server.answer = answer
    played = evaluate(
        source,
        agent=["react", jury],
        model="m",
        api_base=server.url,
        judge="exact",
        out=tmp_path / "run",
        report=False,
        **settings,
    )

    notes = " ".join(compare(played).notes)
    assert (f"stopped react, while {jury} made more" in notes, "temperature 0" in notes) == (is_noted, is_noted)


def test_the_baseline_names_the_single_agent():
    assert {team.single for team in compare(study(), baseline="big").teams} == {"big"}


def test_overhead_is_taken_on_the_tasks_that_both_have():
    team = arm("team").model_copy(update={"experts": AppExperts(a2a=1)})

    def outcome(name, number, _repeat):
        is_long = number >= 10
        status = "infra_error" if is_long and name == "team" else True
        return {"status": status, "model_calls": (100 if is_long else 10) * (2 if name == "team" else 1)}

    _, measured = compare(synthetic_run(["single", team], outcome, tasks=20)).teams

    assert (measured.overhead, measured.efficiency, measured.coordination_tokens) == (1, 0.5, None)


def test_the_single_agent_starts_the_curve_of_each_sub_agent_model():
    sweeps = compare(study()).ratio_sweeps

    assert [(each.label, each.ratios, each.arms) for each in sweeps] == [
        ("a2a_model=big", [0, 0.5, 1], ["small", "half", "all"]),
        ("a2a_model=small", [0, 1], ["small", "weak"]),
    ]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(1, 3), st.integers(0, 2)), min_size=2, max_size=4))
def test_the_front_holds_exactly_the_arms_that_no_other_dominates(points):
    def outcome(name, number, _repeat):
        return {"status": number < points[int(name)][1], "cost_usd": points[int(name)][0]}

    runs = [synthetic_run(map(str, range(len(points))), outcome, tasks=2, clusters=2, capabilities=["search"])]
    entries = entries_of(runs)

    front = pareto_front(arm_results(entries, Scores.of(entries), runs))

    dominated = [any(o != p and o[0] <= p[0] and o[1] >= p[1] for o in points) for p in points]
    assert sorted(front.arms) == [str(at) for at, is_dominated in enumerate(dominated) if not is_dominated]


def test_the_report_draws_the_front_the_curves_and_the_causes(tmp_path):
    page = write_report([study(tmp_path)])

    figures = {path.stem: path.read_text(encoding="utf-8") for path in page.parent.glob("figures/*.svg")}
    assert "Pareto front" in figures["success-cost"]
    assert "a2a_model=big" in figures["ratio-sweep"]
    assert "misreported fact" in figures["failure-causes"]
    assert "10,000 (25%)" in html.unescape(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("team", [{"a2a": 1}, {"agent": "langgraph-supervisor"}], ids=["delegation", "framework"])
def test_coordination_is_the_calls_that_touch_no_app(team, tmp_path):
    played = evaluate(ROOT / "examples/scenarios/execution_paper_order.json", out=tmp_path, report=False, **team)

    (row,) = played.rows
    trace = played.trace(row)

    def is_work(call):
        names = [each["function"]["name"] for each in trace.messages[call.reply].get("tool_calls") or ()]
        is_final_answer = call.node == trace.team.entry and not names
        return is_final_answer or any("__" in name and not name.endswith("expert_agent") for name in names)

    others = [call.usage for call in trace.model_calls if not is_work(call)]
    assert 0 < len(others) < len(trace.model_calls)
    assert row.coordination_tokens == sum(usage.input_tokens + usage.output_tokens for usage in others)


def test_a_read_is_repeated_only_if_it_tells_nothing_new():
    read, clock = (
        {"tool": "RentAFlat__list_saved_apartments", "args": {}},
        {"tool": "SystemApp__get_current_time", "args": {}},
    )
    steps = [read, read, [clock, clock], save("barn"), read, read]

    trace = run(scenario(expect("answer", SAY, content="Done.")), steps)

    assert [call.error for call in trace.tool_calls] == [None] * 7
    assert repeated_reads(trace) == 2
