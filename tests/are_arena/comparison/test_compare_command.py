import csv
import io

import pytest
from markdown_it import MarkdownIt

from are_arena import Comparison, compare
from tests.support.synthetic_runs import arm, by_chance, save, synthetic_run

HOSTILE = "=1+1 | [bold]x[/bold] <b>[a](b) *y* \x1b[31m"


@pytest.fixture
def grid(tmp_path):
    models = ("openai/gpt-5-mini", "anthropic/claude-sonnet-4-5")
    arms = [
        arm(f"{agent}@{model}", factors={"agent": agent, "model": model})
        for agent in ("react", "smolagents-code")
        for model in models
    ]
    outcome = by_chance({each.name: rate for each, rate in zip(arms, (0.3, 0.9, 0.3, 0.4), strict=True)})
    return save(synthetic_run(arms, outcome, repeats=3, folder=tmp_path / "grid"))


@pytest.mark.parametrize("width", [80, 120])
def test_the_tables_fit_and_cut_no_figure(are, grid, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))

    status, output = are("compare", "grid")

    assert status == 0
    assert max(len(line) for line in output.splitlines() if not line.startswith("$ ")) <= width
    assert "…" not in output
    assert all(
        words in output for words in ("pass^3", "cost/pass", "Factor effects", "within a budget", "$ are compare grid")
    )
    assert " ".join(output.split()).endswith(compare(grid).answer)
    assert "adaptability" not in are("compare", "grid", "--brief")[1]


@pytest.mark.parametrize("output_format", ["table", "markdown"])
def test_the_tables_use_short_names_and_give_the_full_ones_once(are, grid, monkeypatch, output_format):
    monkeypatch.setenv("COLUMNS", "120")
    full = "smolagents-code@anthropic/claude-sonnet-4-5"

    output = are("compare", "grid", "--format", output_format)[1]

    tables = output[output.index("Arms\n") : output.index("What differs")]
    assert (tables.count(full), tables.count("anthropic/")) == (1, 2)
    assert "react@claude-sonnet-4-5 - smolagents-code@gpt-5-mini" in tables
    assert "model (gpt-5-mini - claude-sonnet-4-5)" in tables
    assert "Passes by cluster" in tables
    assert all(full in are("compare", "grid", "--format", each)[1] for each in ("json", "csv"))


def test_letters_stand_in_for_short_names_that_do_not_fit(are, grid, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    lines = [line.split() for line in are("compare", "grid")[1].splitlines()]

    assert ["A", "react@anthropic/claude-sonnet-4-5"] in lines
    assert ["A", "-", "B"] in [line[:3] for line in lines]


def test_json_and_csv_hold_the_same_figures(are, grid):
    comparison = Comparison.model_validate_json(are("compare", grid, "--json")[1])
    lines = list(csv.DictReader(io.StringIO(are("compare", grid, "--format", "CSV")[1])))

    assert comparison == compare(grid)
    overall = [line for line in lines if line["capability"] == "overall"]
    estimates = [
        *(each.overall.pass_at_1 for each in comparison.arms),
        *(each.overall.estimate for each in comparison.pairs),
        *(each.contrast.estimate for each in comparison.effects),
    ]
    assert [float(line["low"]) for line in overall] == [each.low for each in estimates]


def test_an_arms_name_stays_text_in_every_format(are, tmp_path):
    folder = save(synthetic_run([HOSTILE, "b"], lambda name, *_: name == HOSTILE, folder=tmp_path / "run"))

    table, markdown, flat = (are("compare", folder, "--format", each)[1] for each in ("table", "markdown", "csv"))

    assert "\x1b" not in table + markdown + flat
    assert "[bold]x[/bold]" in table
    page = MarkdownIt().enable("table").render(markdown)
    assert "=1+1 | [bold]x[/bold] &lt;b&gt;[a](b) *y*  [31m</td>" in page
    assert not any(tag in page for tag in ("<b>", "<a ", "<em>"))
    assert next(csv.DictReader(io.StringIO(flat)))["name"].startswith("'=1+1")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent"], "not a run's folder"),
        (["grid", "--json", "--format", "csv"], "Pass one"),
        (["grid", "--vary", "x"], "Accepted: agent, model"),
    ],
)
def test_bad_input_is_explained(are, grid, arguments, message):
    status, output = are("compare", *arguments)

    assert status == 2
    assert message in output
