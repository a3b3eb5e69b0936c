import json
import os
import subprocess
import sys

import pytest
import typer

from adapters.frameworks import BUILT_IN_TEAMS
from are_arena.cli import build_app
from tests.support.commands import EXAMPLES as TIMED_AND_TWO_TURNS
from tests.support.episodes import ADAPTERS
from tests.support.model_server import Fault
from tests.support.scenarios import SAY, ask, document, expect, write_json
from tests.support.shared import ROOT

EXAMPLES = str(ROOT / "examples/scenarios")


def rows(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_bytes().splitlines()]


def test_a_run_prints_a_labelled_table_and_writes_rows_and_traces(are, tmp_path):
    status, output = are("run", EXAMPLES, "--agent", "react", "--agent", "autogen", "--repeats", 2, "--out", "run")

    assert status == 0
    assert "scripted model" in output
    assert ["autogen", *["2/2"] * 5, "10/10", "100%"] in [line.split() for line in output.splitlines()]
    written = rows(tmp_path / "run")
    assert [(row["arm"], row["repeat"]) for row in written[:4]] == [
        ("react", 1),
        ("autogen", 1),
        ("react", 2),
        ("autogen", 2),
    ]
    for row in written:
        trace = json.loads((tmp_path / "run" / row["trace"]).read_bytes())
        assert (trace["version"], trace["arm"], len(trace["model_calls"])) == (1, row["arm"], row["model_calls"])
        assert (row["passed"], row["failure"], row["cost_usd"], row["scripted"]) == (True, None, None, True)
    described = json.loads((tmp_path / "run/run.json").read_bytes())
    assert all(described["versions"][name] for name in ("litellm", "langchain-openai", "autogen-ext"))
    assert described["arms"][0]["settings"]["time"] == "measured"


def test_failing_scores_still_exit_with_0(are, tmp_path):
    status, output = are("run", EXAMPLES, "--model", "idle", "--model", "oracle", "--limit", 2, "--out", "run")

    assert status == 0
    assert "failed: react@idle" in output
    assert [(row["arm"], row["passed"]) for row in rows(tmp_path / "run")] == [
        ("react@idle", False),
        ("react@oracle", True),
        ("react@oracle", True),
        ("react@idle", False),
    ]


def test_an_outage_is_shown_beside_the_score_and_exits_with_1(are, server, tmp_path):
    server.reply_with("205", Fault(503))
    source = f"{EXAMPLES}/search_print_run.json"
    flags = ["--judge", "exact", "--retry-seconds", 0, "--repeats", 3, "--concurrency", 1, "--param", "seed=7"]

    status, output = are("run", source, "--model", "m", "--api-base", server.url, *flags, "--out", "run")

    assert status == 1
    assert ["react", "1/1*", "1/1*", "100%*"] in [line.split() for line in output.splitlines()]
    assert "react: 2 infra_error" in output
    assert [row["passed"] for row in rows(tmp_path / "run")] == [True, None, None]
    assert server.requests[0]["seed"] == 7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["."], "no scenarios in ."),
        (["absent.json"], "absent.json: no such file or folder"),
        ([EXAMPLES, EXAMPLES], "is also in"),
        ([EXAMPLES, "--agent", "autogn"], "Did you mean 'autogen'?"),
        ([EXAMPLES, "--agent", "react", "--agent", "react"], "is given 2 times"),
        ([EXAMPLES, "--model", "openai/gpt-4o-mini"], "Pass --judge MODEL"),
        ([EXAMPLES, "--model", "oracel"], "Did you mean 'oracle'?"),
        ([EXAMPLES, "--model", "nonesuch", "--judge", "exact"], "unknown model 'nonesuch'"),
        ([EXAMPLES, "--model", "script:absent.jsonl"], "absent.jsonl: the script cannot be read"),
        ([EXAMPLES, "--judge", "oracle"], "the judge must be exact or a real model"),
        ([EXAMPLES, "--time", "fast"], "time: should be measured, fixed or a rate"),
        ([EXAMPLES, "--rules", "loose"], "rules: should be 'gaia2' or 'strict'"),
        ([EXAMPLES, "--api-base", "localhost:8000"], "api_base: should be a URL"),
        ([EXAMPLES, "--param", "api_key=abc"], "Put keys in the environment"),
        ([EXAMPLES, "--wall-limit", "0"], "wall_seconds: should be greater than 0"),
        (
            [
                EXAMPLES,
                "--model",
                "m",
                "--api-base",
                "http://127.0.0.1:9",
                "--judge",
                "exact",
                "--max-episode-cost",
                "1",
            ],
            "price of m is unknown",
        ),
    ],
)
def test_bad_input_exits_with_2_before_anything_is_written(are, tmp_path, arguments, message):
    status, output = are("run", *arguments)

    assert status == 2
    assert message in output
    assert list(tmp_path.iterdir()) == []


def test_an_earlier_run_is_never_overwritten(are, tmp_path):
    are("run", EXAMPLES, "--out", "run")
    before = rows(tmp_path / "run")

    status, output = are("run", EXAMPLES, "--model", "idle", "--out", "run")

    assert (status, "already holds a run" in output, rows(tmp_path / "run")) == (2, True, before)


def test_ids_stay_text_in_paths_and_on_the_terminal(are, tmp_path):
    names = ["../../escape", "[/red]\x1b[2J", "Twin", "twin"]
    stored = [document(ask(), expect("a", SAY, content=name), scenario_id=name) for name in names]

    status, output = are("run", write_json(tmp_path / "rows.jsonl", *stored), "--model", "idle", "--out", "run")

    assert (status, "[/red]" in output, "\x1b" in output) == (0, True, False)
    assert len({path.name.lower() for path in tmp_path.glob("run/traces/react/*.json")}) == len(names)


NOT_FOR_A_PLAIN_RUN = {
    *("litellm", "openai", "langchain", "langgraph", "autogen_core", "smolagents", "adapters.external"),
    *("networkx", "numpy", "scipy", "matplotlib", "jinja2", "rapidfuzz", "asyncio", "pygments"),
    *("are_arena.comparison", "are_arena.profile", "agent2agent.team", "agent2agent.blame.history"),
}


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["--help"], {"litellm", "langchain", "langgraph", "autogen_core", "smolagents", "are_core.episode"}),
        (["run", EXAMPLES, "--no-report"], {*NOT_FOR_A_PLAIN_RUN, "httpx"}),
        (["run", "builtin", "--limit=1", "--model=m", "--api-base={url}", "--no-report"], NOT_FOR_A_PLAIN_RUN),
    ],
)
def test_heavy_libraries_are_imported_only_when_needed(server, tmp_path, arguments, absent):
    program = "import atexit, sys, are_arena.cli; atexit.register(lambda: print(*sys.modules)); are_arena.cli.main()"
    command = [sys.executable, "-c", program, *(each.replace("{url}", server.url) for each in arguments)]

    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)

    imported = set(finished.stdout.splitlines()[-1].split())
    assert "typer" in imported
    assert not imported & absent


def test_the_commands_are_listed_alike_whether_or_not_they_are_imported():
    def helps(app):
        return {name: command.help for name, command in typer.main.get_command(app).commands.items()}

    assert helps(build_app("--help")) == helps(build_app())


def test_a_process_with_another_hash_seed_writes_identical_traces(are, tmp_path):
    def traces(out):
        loaded = {row["trace"]: json.loads((out / row["trace"]).read_bytes()) for row in rows(out)}
        return {name: json.dumps(trace | {"wall_seconds": 0}) for name, trace in loaded.items()}

    agents = [*ADAPTERS, *BUILT_IN_TEAMS, ROOT / "examples/teams/mixed_frameworks.yaml"]
    arguments = ["run", *TIMED_AND_TWO_TURNS, "--no-report", *(f"--agent={agent}" for agent in agents)]
    # Unless the tests are run with this very seed, theirs is another.
    environment = os.environ | {"PYTHONHASHSEED": "4711"}
    command = [sys.executable, "-m", "are_arena", *arguments, "--out", tmp_path / "there", "--concurrency", "3"]
    subprocess.run(command, env=environment, capture_output=True, check=True)

    assert are(*arguments, "--out", "here", "--concurrency", 1)[0] == 0

    assert len(traces(tmp_path / "here")) == 2 * len(agents)
    assert traces(tmp_path / "here") == traces(tmp_path / "there")
