import html
import os
import shutil
from xml.etree import ElementTree

import matplotlib
import pytest

from are_arena.comparison import compare, wording
from are_arena.report.canvas import label
from are_arena.report.episode_files import episode_files, episode_key
from are_arena.report.writing import write_report
from are_arena.store.run import open_run
from are_core.base.seeds import Seed
from are_core.scenario.loading import load_scenario
from are_core.verifier.reference import Reference
from tests.support.reported_runs import MARKUP, reported_run, scripted_row
from tests.support.synthetic_runs import arm, by_chance, save, synthetic_run


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return reported_run(tmp_path_factory.mktemp("writing"))


@pytest.fixture
def run(original, tmp_path):
    return open_run(shutil.copytree(original.folder, tmp_path / "run"))


def figure_texts(page):
    drawn = {path.stem: ElementTree.parse(path).getroot() for path in page.parent.glob("figures/*.svg")}
    return {name: [text.strip() for text in root.itertext() if text.strip()] for name, root in drawn.items()}


def script_of(run, row):
    return run.folder / "report" / "data" / "episodes" / f"{episode_key(row.trace)}.js"


def test_a_crossed_grid_gets_every_figure_with_the_comparisons_own_numbers(tmp_path):
    levels = [(planner, executor) for planner in ("light", "strong") for executor in ("light", "strong")]
    arms = [arm(f"{a}/{b}", factors={"planner.model": a, "executor.model": b}) for a, b in levels]
    rates = dict(zip([each.name for each in arms], (0.2, 0.4, 0.45, 0.8), strict=True))
    run = synthetic_run(arms, by_chance(rates), folder=tmp_path, repeats=2)
    with matplotlib.rc_context({"text.usetex": True}):
        page = write_report([run])
        assert matplotlib.rcParams["text.usetex"]

    comparison, figures, text = compare([run]), figure_texts(page), html.unescape(page.read_text(encoding="utf-8"))
    assert set(figures) == {
        *("pass-rates", "differences", "effects", "grid-1", "failure-kinds", "success-cost", "success-simulated-time"),
        *("budget-cost", "budget-tokens", "budget-model-calls", "budget-simulated-time"),
    }
    assert all(part in text for part in (comparison.answer, comparison.method, run.record.command, *comparison.notes))
    for result in comparison.arms:
        assert wording.rate(result.overall.pass_at_1) in text
        assert wording.percent(result.overall.pass_at_1.value) in figures["grid-1"]
    assert all(wording.points(pair.overall.estimate) in figures["differences"] for pair in comparison.pairs)


def test_any_name_stays_text_and_a_scripted_arm_is_marked_among_real_ones(tmp_path):
    arms = [arm("_$a_b$ 名前"), arm(MARKUP), arm("stand-in", model="oracle")]
    page = write_report([synthetic_run(arms, lambda name, task, repeat: task % 2 == 0, folder=tmp_path, tasks=10)])
    for name in ("pass-rates", "success-simulated-time"):
        assert all(part in " ".join(figure_texts(page)[name]) for part in ("_$a_b$ 名前", "stand-in (scripted)"))
    assert "<img" not in page.read_text(encoding="utf-8")


def test_a_run_without_rows_has_a_report_without_figures(tmp_path):
    page = write_report([synthetic_run(["a", "b"], lambda *_: None, folder=tmp_path, tasks=4)])
    assert "Not played" in page.read_text(encoding="utf-8")
    assert figure_texts(page) == {}


def test_labels_stay_apart():
    assert label("x" * 500 + "1") != label("x" * 500 + "2")
    assert label("x" * 500).count("\n") == 2


def test_the_files_made_beside_an_episode_equal_those_made_later_and_share_their_tools(original):
    row = scripted_row(original, "late")
    trace = original.trace(row)
    reference = Reference(load_scenario(original.document(row)), Seed(trace.seed, row.scenario_id, row.repeat))
    files = episode_files(trace, row.trace, reference)
    assert files == {name: (original.folder / name).read_bytes() for name in files}
    assert len(list(original.folder.glob("report/data/tools/*"))) == 1
    assert script_of(original, row).stat().st_size < (original.folder / row.trace).stat().st_size / 2


def test_only_missing_and_stale_episodes_are_made_again(run, are):
    kept, stale, missing = (script_of(run, row) for row in run.rows[:3])
    kept.write_text("kept", encoding="utf-8")
    stale.write_text("stale", encoding="utf-8")
    os.utime(stale, (0, 0))
    missing.unlink()
    (run.folder / "report" / "figures" / "grid-9.svg").touch()
    assert are("report", run.folder) == (0, f"Report: {run.folder / 'report' / 'index.html'}\n")
    assert [path.read_text(encoding="utf-8")[:7] for path in (kept, stale, missing)] == ["kept", "deliver", "deliver"]
    assert not (run.folder / "report" / "figures" / "grid-9.svg").exists()


def test_several_runs_get_a_report_of_their_own_which_drops_earlier_runs(are, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: opened.append(address) or True)
    for name in "abc":
        save(synthetic_run([name], lambda *_: None if name == "c" else True, folder=tmp_path / name, tasks=2))  # noqa: B023
    assert are("report", "a", "b", "--open")[0] == 0
    assert opened == [(tmp_path / "report" / "index.html").as_uri()]
    assert len(list(tmp_path.glob("report/runs/*"))) == 2
    assert are("report", "c", "--out", "report")[0] == 0
    assert list(tmp_path.glob("report/runs/*")) == []
    assert not (tmp_path / "a" / "report").exists()


def test_a_folder_with_other_files_is_refused_and_left_alone(original, are, tmp_path):
    (tmp_path / "index.html").write_text("mine", encoding="utf-8")
    for out in (".", "index.html"):
        status, output = are("report", original.folder, "--out", out)
        assert (status, "holds something other than a report" in output) == (2, True)
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["mine"]
    assert "is not a run's folder" in are("report", ".")[1]
