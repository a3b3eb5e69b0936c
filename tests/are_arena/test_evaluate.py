import asyncio
from collections import Counter

import pytest

from are_arena import InputError, compare, evaluate, read_trace
from are_core.scenario.scenario import CAPABILITIES
from scenarios.suite import suite_digest
from tests.support.episodes import ADAPTERS
from tests.support.scenarios import SAY, ask, document, expect, say, write_json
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


def test_the_full_protocol_has_seven_parts_three_repeats_and_the_suites_identity(tmp_path):
    run = evaluate("builtin:full", limit=7, out=tmp_path, progress=False, report=False)

    traces = {row.capability: run.trace(row) for row in run.rows}
    assert Counter((row.capability, row.passed) for row in run.rows) == dict.fromkeys(
        [(capability, True) for capability in (*CAPABILITIES, "agent2agent", "noise")], 3
    )
    assert [name for name, trace in traces.items() if trace.team] == ["agent2agent"]
    assert [name for name, trace in traces.items() if trace.settings["noise"]] == ["noise"]
    assert run.record.sources[0].digest == suite_digest(0)
    assert "not Gaia2 scores" in repr(run)


def test_the_overall_score_weighs_capabilities_equally(tmp_path):
    answer = expect("answer", SAY, content="Done.")
    tags = {"a": "Search", "b": "Search", "c": "Search", "d": "Time"}
    source = write_json(
        tmp_path / "tasks.jsonl", *(document(ask(), answer, scenario_id=name, tags=[tag]) for name, tag in tags.items())
    )
    rows = [{"scenario_id": name, "calls": [say("Done." if name == "d" else "No.")]} for name in tags]
    script = write_json(tmp_path / "script.jsonl", *rows)

    run = evaluate(source, model=f"script:{script}", out=tmp_path / "run", progress=False, report=False)

    assert ["react", "0/3", "1/1", "1/4", "50%"] in [line.split() for line in repr(run).splitlines()]
    assert compare(run).arms[0].overall.pass_at_1.value == 0.5
