"""The overview, the list of episodes and the saved figures, in headless Chromium."""

import re
from itertools import combinations, product
from math import dist

import pytest
from playwright.sync_api import expect

from are_arena.comparison import compare, wording
from are_arena.report import plots, series_plots
from are_arena.report.canvas import plot_style
from are_arena.report.page import render_page
from are_arena.report.writing import write_report
from are_arena.store.model_use import ModelUse
from are_arena.store.rows import NodeUse, RowFailure
from tests.support.report_pages import listed, visit
from tests.support.synthetic_runs import arm, synthetic_run

WIDE = "W" * 70
MODELS = ("openai/big", "openai/mini", f"openai/{WIDE}")
FAILURES = {
    0: {"cause": "asked_too_late", "missed_window": True},
    1: {"cause": "gave_up_after_fault", "injected_fault": True},
    2: {"cause": "gave_up_after_fault", "injected_fault": True, "missed_window": True},
}
BEST = "teams/a.yaml@openai/big"


def outcome(name, task, _):
    """All arms but the best fail the first tasks, each of those in its own way."""
    fields = {"trace": f"{name}/{task}", "rules_disagree": task == 9, "level": 1 + task % 2}
    if name == BEST or task > 2:
        return fields | {"status": True}
    marks = {"missed_window": False, "injected_fault": False} | FAILURES[task]
    return fields | {"status": False, "failure": RowFailure(kind="unmatched", message="Wrong.", **marks)}


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    agents = ("teams/a.yaml", "teams/b.yaml", "名前")
    arms = [arm(f"{a}@{b}", factors={"agent": a, "model": b}, noise="high") for a, b in product(agents, MODELS)]
    run = synthetic_run(arms, outcome, folder=tmp_path_factory.mktemp("grid"), tasks=12)
    write_report([run])
    return run


def overview_text(run):
    """The page without figures, which are slow to draw."""
    return " ".join(re.sub(r"<[^>]*>", " ", render_page([run], compare([run]), [])).replace("&#39;", "'").split())


def test_a_large_grid_opens_on_the_answer_its_noise_and_one_picture(page, grid):
    visit(page, grid)
    expect(page.locator("h1")).to_contain_text(" a@big ")
    expect(page.locator(".conditions")).to_contain_text("high (20% of tool calls fail, 20 background events a minute)")
    expect(page.locator("figure:visible")).to_have_count(1)
    expect(page.locator("figure:visible")).to_be_in_viewport()
    expect(page.locator("#differences > summary")).to_contain_text("36 pairs")
    visit(page, grid, "overview/factors")
    expect(page.locator("#factors figure").first).to_be_in_viewport()


def test_the_list_is_filtered_by_cause_and_by_marks_which_a_reload_keeps(page, grid):
    visit(page, grid, "overview/failures")
    page.locator("#failures tr", has_text="b@mini").locator("a[href*='mark=injected_fault']").click()
    expect(listed(page)).to_have_text(["scenario_1", "scenario_2"])
    expect(page.locator("#view .arm")).to_have_text(["b@mini"] * 2)
    page.get_by_label("missed window").check()
    page.reload()
    expect(listed(page)).to_have_text(["scenario_2"])
    page.get_by_label("injected fault").uncheck()
    expect(listed(page)).to_have_text(["scenario_0", "scenario_2"])
    page.locator("[name=cause]").select_option(label="asked too late")
    expect(listed(page)).to_have_text(["scenario_0"])

    visit(page, grid, "episodes?level=2")
    expect(page.get_by_role("status")).to_have_text("54 of 108 episodes")
    page.get_by_label("rules disagree").check()
    expect(listed(page)).to_have_text(["scenario_9"] * 9)


def test_back_returns_to_the_same_place_selection_and_open_sections(page, grid):
    def leave_and_come_back(link):
        link.scroll_into_view_if_needed()
        position = page.evaluate("scrollY")
        link.click()
        expect(link).to_be_hidden()
        assert position > page.evaluate("scrollY") == 0
        page.go_back()
        expect(link).to_be_focused()
        assert page.evaluate("scrollY") == position

    visit(page, grid)
    page.locator("#use h2").click()
    leave_and_come_back(page.locator("#use a.arm").last)
    page.reload()
    expect(page.locator("#use a.arm").last).to_be_in_viewport()

    page.get_by_role("link", name="Episodes", exact=True).click()
    page.get_by_role("button", name="Next").click()
    leave_and_come_back(listed(page).nth(40))
    expect(page.locator(".pager")).to_contain_text("Page 2")
    page.keyboard.press("j")
    expect(listed(page).nth(41)).to_be_focused()


def test_a_reload_keeps_the_theme(page, grid):
    visit(page, grid)
    for background in ("rgb(20, 23, 27)", "rgb(251, 251, 250)"):
        page.locator("#theme").click()
        page.reload()
        expect(page.locator("body")).to_have_css("background-color", background)


def test_no_label_of_a_saved_figure_is_clipped_in_any_font(page, grid):
    figures = [path.read_text(encoding="utf-8") for path in grid.folder.glob("report/figures/*.svg")]
    page.set_content("".join(figures))
    clipped = """(font) => [...document.querySelectorAll("svg")].flatMap((figure) => {
      figure.style.fontFamily = font;
      const edge = figure.getBoundingClientRect();
      const isInside = (box) => box.left >= edge.left && box.right <= edge.right && box.top >= edge.top && box.bottom <= edge.bottom;
      return [...figure.querySelectorAll("text")].filter((text) => !isInside(text.getBoundingClientRect())).map((text) => text.textContent);
    })"""  # noqa: E501
    assert len(figures) == 12
    for font in ("", "serif", "monospace"):
        assert page.evaluate(clipped, font) == [], font


def test_equal_points_do_not_hide_each_other_and_a_missing_interval_is_explained():
    run = synthetic_run(list("abcde"), lambda *_: {"status": True, "cost_usd": 0.5}, tasks=3, clusters=1)
    comparison, names = compare([run]), {name: name for name in "abcde"}
    with plot_style():
        scatter = series_plots.success_against(comparison.arms, names, "cost_usd", dict.fromkeys(names, 0.5), [])
        curves = series_plots.budget(comparison.arms, names, comparison.budget_curves[0])
        rates = plots.rates(comparison.arms, names, comparison.capabilities)
    for axes in (scatter, curves):
        points = [axes.transData.transform(line.get_xydata()[0]) for line in axes.lines if line.get_marker() != "None"]
        assert len(points) == 5
        assert min(dist(*pair) for pair in combinations(points, 2)) > 6 * axes.figure.dpi / 72
    for axes in (scatter, rates):
        assert wording.NO_INTERVAL in " ".join(text.get_text() for text in axes.figure.texts)
    assert wording.NO_INTERVAL in overview_text(run)


@pytest.mark.parametrize(
    ("plan", "explanation"),
    [
        (
            {"tasks": 3, "capabilities": ["search", "time"]},
            "a passed 1 of 3 episodes (33.3%), but its pass@1 is 25.0%, the mean of search 50.0% and time 0.0%",
        ),
        (
            {"tasks": 2, "capabilities": ["time"], "repeats": 2},
            "a passed 1 of 3 episodes (33.3%), but its pass@1 is 50.0%, because its tasks do not all have the same",
        ),
    ],
)
def test_a_rate_that_differs_from_the_counts_is_explained(plan, explanation):
    run = synthetic_run(["a"], lambda _, task, repeat: None if (task, repeat) == (0, 2) else task == 0, **plan)
    assert explanation in overview_text(run)
    assert "the two differ" not in overview_text(synthetic_run(["a"], lambda *_: True, **plan))


def test_the_overview_tells_of_servers_crashes_members_and_models():
    used = {"model_calls": 4, "input_tokens": 100, "output_tokens": 10, "cost_usd": 0.5, "sim_seconds": 1}
    node = NodeUse(framework="react", model="big", delegations=1, handoffs=2, tool_calls=1, **used)
    rows = [
        {
            "status": True,
            "repairs": {"calls_in_text": 3},
            "accommodations": ["no_stop"],
            "bad_replies": {"empty": 2},
            "overruled": ["model=fast"],
            "models": {name: ModelUse(asked_as=[], **used) for name in ("big", "mini")},
            "nodes": {"planner": node, "mail": node},
        },
        {
            "status": "agent_error",
            "failure": RowFailure(kind="agent_error", message="KeyError: 'x'."),
            "models": {"big": ModelUse(asked_as=[], **used)},
            "matched_share": 0.625,
        },
        {"status": "infra_error", "failure": RowFailure(kind="infra_error", message="The server has no tools.")},
    ]
    text = overview_text(synthetic_run(["langgraph-native"], lambda _, task, __: rows[task], tasks=3))
    expected = [
        "3 replies had tool calls in the text. The server lacks the model's tool-call parser",
        "stop strings are applied here",
        "2 were empty",
        "the run's model answered in place of fast",
        "crashed langgraph-native, in 1 episode . A crash counts as a failure. One cause: KeyError: 'x'.",
        "big 4.0 100 10 $0.5000 mini 2.0 50 5 $0.2500",
        "mail 4.0 100 10 $0.5000 1.0 2.0",
        "native, as its framework ships it",
        "The server has no tools.",
        "62.5%",
        "Noise off",
    ]
    assert [part for part in expected if part not in text] == []
