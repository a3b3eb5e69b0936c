import csv
from xml.etree import ElementTree

import pandas as pd
import pytest
from PIL import Image
from pyarrow import parquet

from are_arena import InputError, evaluate
from are_arena.store.rows import RowFailure
from tests.support.shared import ROOT
from tests.support.synthetic_runs import save, synthetic_run


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables") / "run"
    return evaluate(ROOT / "examples/scenarios", a2a=[0, 1], model="oracle", out=folder, progress=False, report=False)


def test_the_tables_add_up_to_the_rows(played):
    episodes = played.to_pandas().set_index(["arm", "scenario_id"]).sort_index()

    def totals(table, column, how):
        return played.to_pandas(table).groupby(["arm", "scenario_id"])[column].agg(how).tolist()

    assert totals("model_calls", "input_tokens", "sum") == episodes["input_tokens"].tolist()
    assert totals("tool_calls", "tool", "count") == episodes["tool_calls"].tolist()
    assert len(played.to_pandas("delegations")) == played.to_pandas("nodes")["delegations"].sum() > 0


@pytest.mark.parametrize("table", ["episodes", "nodes", "delegations", "model_calls", "tool_calls"])
def test_each_format_holds_the_same_table(are, played, tmp_path, table):
    frame = played.to_pandas(table)

    for kind in ("csv", "parquet"):
        status, output = are("export", played.folder, "--format", kind, "--table", table, "--out", kind)
        assert (status, f"Wrote {len(frame)} " in output) == (0, True)

    heading, *lines = csv.reader((tmp_path / "csv").read_text(encoding="utf-8").splitlines(keepends=True))
    assert (heading, len(lines)) == (list(frame.columns), len(frame))
    assert parquet.read_table(tmp_path / "parquet").shape == frame.shape


def test_unknown_stays_unknown_in_pandas():
    run = synthetic_run(["a"], lambda _, task, __: [True, False, "infra_error", None][task], tasks=4)

    frame = run.to_pandas()

    assert frame["passed"].tolist() == [True, False, pd.NA, pd.NA]
    assert frame["status"].tolist() == ["passed", "failed", "infra_error", "missing"]
    assert run.to_pandas("nodes").empty
    with pytest.raises(InputError, match="Accepted: episodes, nodes"):
        run.to_pandas("calls")


def test_junit_has_a_case_for_each_planned_episode(are, tmp_path):
    odd = {"status": False, "failure": RowFailure(kind="unmatched", message="<b>\x00\ufffe & ]]>")}
    outcomes = [True, odd, "agent_error", "judge_error", None]
    folder = save(synthetic_run(["a", "b"], lambda _, task, __: outcomes[task], tasks=5, folder=tmp_path / "run"))

    assert are("export", folder, "--format", "junit", "--out", "junit.xml")[0] == 0

    root = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert [root.get(total) for total in ("tests", "failures", "errors")] == ["10", "4", "4"]
    assert [[child.tag for child in case] for case in root[0]] == [[], ["failure"], ["failure"], ["error"], ["error"]]
    assert root[0][1][0].get("message").split() == ["<b>", "&", "]]>"]


def test_are_report_saves_each_figure_for_print(are, tmp_path):
    folder = save(synthetic_run(["a"], lambda *_: True, tasks=4, folder=tmp_path / "run"))

    assert are("report", folder)[0] == 0

    figures = list(folder.glob("report/figures/*.svg"))
    assert figures
    for path in figures:
        assert path.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
        with Image.open(path.with_suffix(".png")) as image:
            assert image.width > 800
