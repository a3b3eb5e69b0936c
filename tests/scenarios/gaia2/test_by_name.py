"""The whole path, from the command line to a file's content."""

import io
import json
import os
import subprocess
import sys
from collections import Counter

import pyarrow.parquet

from are_arena import open_run
from scenarios.gaia2 import dataset, files
from tests.support import office_files
from tests.support.hub_server import parquet
from tests.support.noisy import noisy_document
from tests.support.phone_files import files_document
from tests.support.scenarios import ask, call, document, expect, expect_save, save, write_json
from tests.support.shared import ROOT

TASK = expect_save("save", "loft")


def are_run(folder, *arguments):
    """Returns the exit status, the output and the rows."""
    command = [sys.executable, "-m", "are_arena", "run", *map(str, arguments), "--no-report", "--out", str(folder)]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, cwd=folder.parent, env=environment, capture_output=True, encoding="utf-8")
    results = folder / "results.jsonl"
    rows = list(map(json.loads, results.read_bytes().splitlines())) if results.exists() else []
    return done.returncode, " ".join((done.stdout + done.stderr).split()), rows


def test_a_config_runs_with_its_files_and_again_offline(hub, tmp_path):
    names = {"lease.pdf": {}, "lost.txt": {}}
    stored = [files_document(names, TASK, scenario_id=name) for name in names]
    commit = hub.publish(dataset.REPOSITORY, {"mini/validation-00000-of-00001.parquet": parquet(*stored)})
    files_commit = hub.publish(files.REPOSITORY, {"demo_filesystem/Documents/lease.pdf": office_files.pdf("The loft")})
    reading = [
        {"scenario_id": name, "calls": [call("Files__read_document", file_path=f"Documents/{name}"), save("loft")]}
        for name in names
    ]
    model = f"script:{write_json(tmp_path / 'script.jsonl', *reading)}"

    status, output, rows = are_run(tmp_path / "online", "gaia2:mini", "--model", model)

    assert (status, [row["status"] for row in rows]) == (1, ["passed", "infra_error"]), output
    [source] = json.loads((tmp_path / "online/run.json").read_bytes())["sources"]
    assert (source["version"], source["files"]) == (commit, f"gaia2@{files_commit}")

    hub.stop()
    status, output, [row] = are_run(tmp_path / "offline", "gaia2:mini", "--model", model, "--limit", 1)

    assert status == 0, output
    assert "The loft" in json.loads((tmp_path / "offline" / row["trace"]).read_bytes())["tool_calls"][0]["result"]
    assert list(hub.downloads.values()) == [1, 1]


def test_offline_with_a_cold_cache_nothing_runs(hub, tmp_path):
    hub.stop()

    status, output, rows = are_run(tmp_path / "run", "gaia2:time")

    assert (status, rows) == (2, [])
    assert "not in the cache" in output and "Traceback" not in output


def test_the_full_protocol_runs_seven_parts_three_times(hub, tmp_path):
    stored = {
        config: noisy_document(ask(), TASK, scenario_id=config, tags=[config.title()])
        for config in dataset.CONFIGS
        if config != "mini"
    }
    stored["mini"] = stored["time"]
    hub.publish(
        dataset.REPOSITORY,
        {f"{config}/validation-00000-of-00001.parquet": parquet(each) for config, each in stored.items()},
    )

    status, output, rows = are_run(tmp_path / "run", "gaia2:full", "--files", tmp_path)

    assert status == 0, output
    parts = ["execution", "search", "adaptability", "time", "ambiguity", "agent2agent", "noise"]
    assert Counter(row["capability"] for row in rows if row["passed"]) == dict.fromkeys(parts, 3)


def test_refused_rows_stay_in_the_run_unscored(are, hub, tmp_path):
    def row(name, *events):
        return json.dumps(document(ask(), *events, scenario_id=name, tags=["Time"]))

    unknown_tool, no_such_flat = expect("x", "Bank__pay"), expect_save("save", "castle")
    data = [row("a", unknown_tool), row("b", TASK), row("c", no_such_flat), "{", None, row("b", TASK), row("d", TASK)]
    pyarrow.parquet.write_table(pyarrow.table({"data": data}), written := io.BytesIO())
    hub.publish(dataset.REPOSITORY, {"time/validation-00000-of-00001.parquet": written.getvalue()})
    refused = ["a", "c", *(f"gaia2:time, row {number}" for number in (4, 5, 6))]

    for _resumed in range(2):
        status, output, rows = are_run(tmp_path / "run", "gaia2:time", "--files", tmp_path)

        assert status == 1 and output.count("stays unscored") == 5, output
        outcomes = {(row["scenario_id"], row["capability"]): row["passed"] for row in rows}
        assert outcomes == {(name, "time"): True for name in "bd"} | {(name, "time"): None for name in refused}

    assert "castle" in are("show", "run", "c")[1]
    assert "leaving out 5 unscored episodes" in are("compare", "run")[1]
    assert are("judge", "run", "--out", "again")[0] == 1
    assert Counter(row.passed for row in open_run(tmp_path / "again").rows) == {True: 2, None: 5}
    status, printed = are("export", "run", "--format", "leaderboard", "--out", "board")
    assert status == 0 and "leave out 5 episodes" in printed and not (tmp_path / "board/upload").exists()
    counts = json.loads((tmp_path / "board/benchmark_stats.json").read_bytes())["statistics"]["global"]
    assert (counts["total_runs"], counts["exception_runs"]) == (7, 5)
