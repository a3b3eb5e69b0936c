import asyncio

import pytest

from are_arena import InputError, evaluate, read_trace
from tests.support.episodes import ADAPTERS
from tests.support.scenarios import say, write_json
from tests.support.shared import ROOT

EXAMPLES = ROOT / "examples/scenarios"


def test_the_examples_from_inside_a_running_event_loop_as_in_a_notebook(tmp_path):
    async def cell():
        return evaluate(EXAMPLES, agent=ADAPTERS, model=["oracle", "idle"], out=tmp_path, progress=False)

    run = asyncio.run(cell())

    assert len(run.rows) == 5 * 2 * len(ADAPTERS)
    assert len({row.capability for row in run.rows}) == 5
    assert all(row.passed == (row.model == "oracle") for row in run.rows)
    assert "smolagents-code@oracle" in repr(run)


def test_a_script_runs_the_scenarios_it_has_rows_for(tmp_path, capsys):
    rows = [{"scenario_id": "search_print_run", "calls": [say(answer)]} for answer in ("205", "240")]
    script = write_json(tmp_path / "script.jsonl", *rows)

    run = evaluate(EXAMPLES, model=f"script:{script}", out=tmp_path / "run", progress=False)

    assert [(row.repeat, row.status) for row in run.rows] == [(1, "passed"), (2, "failed")]
    assert run.rows[1].failure.kind == "unmatched"
    assert "no row for 4 of the scenarios" in capsys.readouterr().err


def test_a_trace_of_a_later_version_is_refused(tmp_path):
    with pytest.raises(InputError, match="version: should be 1, got 2"):
        read_trace(write_json(tmp_path / "trace.json", {"format": "are-arena-trace", "version": 2}))
