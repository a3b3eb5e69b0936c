"""Real MCP servers as apps."""

import base64
import io
import json
import os
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import PIL.Image
import pytest
import uvicorn
from hypothesis import given
from hypothesis import strategies as st
from mcp.server.mcpserver import MCPServer

from are_arena import InputError, evaluate
from are_arena.authoring import ScenarioBuilder
from are_arena.gym import ScenarioEnv
from are_arena.report.episode_files import Oracles
from are_core.real_apps import images
from are_core.real_apps.mcp_schemas import plain_name, plain_names, plain_parameters
from tests.support import wild_server
from tests.support.real_apps import call, deciding, is_alive, judged_by, only_trace, play, shown
from tests.support.shared import ROOT

ANSWER = [{"user": "Go on."}, {"reply": "Done."}]
AGENTS = ["react", "react-text", "langgraph", "autogen", "smolagents", "smolagents-code"]


def wild(*expected, **server):
    command = [sys.executable, "-I", wild_server.__file__]
    return {"mcp": {"Wild": {"command": command, **server}}, "steps": [ANSWER[0], *expected, ANSWER[1]]}


def started(folder):
    pids = folder / "pids"
    return list(map(int, pids.read_text(encoding="utf-8").split())) if pids.exists() else []


def png(side, colour):
    encoded = io.BytesIO()
    PIL.Image.new("RGB", (side, side), colour).save(encoded, "PNG")
    return base64.b64encode(encoded.getvalue()).decode()


@contextmanager
def http_server():
    mcp, tokens = MCPServer("sums"), []

    @mcp.tool()
    def add(a: int, b: int) -> int:
        return a + b

    @mcp.tool()
    def break_down() -> None:
        tokens.append("broken")

    inner = mcp.streamable_http_app()

    async def gateway(scope, receive, send):
        if scope["type"] == "http" and "broken" in tokens:
            await send({"type": "http.response.start", "status": 502, "headers": []})
            return await send({"type": "http.response.body"})
        tokens.append(dict(scope.get("headers", ())).get(b"authorization"))
        return await inner(scope, receive, send)

    with socket.create_server(("127.0.0.1", 0)) as listening:
        server = uvicorn.Server(uvicorn.Config(gateway, log_config=None, log_level="critical"))
        thread = threading.Thread(target=server.run, args=([listening],), daemon=True)
        thread.start()
        try:
            yield f"127.0.0.1:{listening.getsockname()[1]}", tokens
        finally:
            server.should_exit = True
            thread.join(30)


def test_a_real_server_works_as_an_app_under_an_oracle_and_a_rubric(tmp_path, monkeypatch, server):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    scenario = ScenarioBuilder("task")
    scenario.mcp("Todo", command=["python", str(ROOT / "examples/mcp/todo_server.py")])
    scenario.user("Tick off the ferns.")
    scenario.expect("Todo.finish_task", {"number": 2})
    scenario.reply("Done.")
    scenario.rubric(["It checked the list afterwards."])
    calls = [call("Todo__finish_task", number="x"), call("Todo__finish_task", number=2), call("Todo__list_tasks")]
    script = tmp_path / "script.jsonl"
    script.write_text(json.dumps({"scenario_id": "task", "calls": [*calls, {"text": "Done."}]}), encoding="utf-8")
    server.answer = deciding("pass", step=3)

    run = evaluate(scenario, model=f"script:{script}", allow_mcp=True, out=tmp_path / "run", **judged_by(server))

    refused, finished, listed, _reply = only_trace(run).tool_calls
    assert "number" in refused.error
    assert (finished.write, finished.result) == (True, "Finished: Water the ferns")
    assert (listed.write, listed.result) == (False, {"1": "Renew the passport"})
    assert [(row.status, row.rubric_passed, row.deterministic) for row in run.rows] == [("passed", True, False)]
    assert "Water the ferns" in shown(server.requests[0])[0]
    assert "not deterministic" in repr(run)


def test_wild_names_and_schemas_work_with_every_adapter(tmp_path):
    sent = {"from": "me", "page-size": 3, "tree": {"child": {}}, "self": 1, "config": ["x"]}
    calls = [call("Wild__notes_echo_all", **{plain_name(name): value for name, value in sent.items()})]

    run = play(tmp_path, wild({"expect": "Wild.notes.echo-all", "args": sent}), calls, agent=AGENTS, allow_mcp=True)

    assert {row.agent: row.status for row in run.rows} == dict.fromkeys(AGENTS, "passed")
    for trace in map(run.trace, run.rows):
        assert trace.tool_calls[0].result == {"name": "notes.echo-all", "arguments": sent}
        assert all(re.fullmatch(r"\w{1,64}", tool["function"]["name"]) for tools in trace.toolsets for tool in tools)
    assert len(started(tmp_path)) == 2 * len(AGENTS)
    assert not any(map(is_alive, started(tmp_path)))


@pytest.mark.parametrize(
    ("tool", "read_only", "status"), [("peek", [], "passed"), ("a_b", [], "failed"), ("a_b", ["a_b"], "passed")]
)
def test_tools_are_writes_unless_marked_read_only(tmp_path, tool, read_only, status):
    run = play(tmp_path, wild(read_only=read_only), [call(f"Wild__{tool}")], allow_mcp=True, report=True)

    assert only_trace(run).status == status
    assert only_trace(run).tool_calls[0].result["name"] == tool
    assert len(Oracles(run).beside(run.rows[0], only_trace(run)).surplus) == (status == "failed")


def test_the_oracle_plays_expected_calls_and_checks_their_arguments(tmp_path):
    scenario = wild({"expect": "Wild.peek", "args": {"at": 1}}, {"expect": "Wild.peek", "args": {"far": True}})
    wrong = [call("Wild__peek", at=2), call("Wild__peek", far=True, extra=0)]

    run = play(tmp_path, scenario, wrong, model=["oracle", f"script:{tmp_path}/script.jsonl"], allow_mcp=True)

    failures = {row.model == "oracle": row.failure for row in run.rows}
    assert failures[True] is None
    assert "No match for Wild__peek(at=1)" in failures[False].message


def test_a_team_in_a_worker_can_give_a_server_to_one_node(tmp_path):
    team = {
        "entry": "boss",
        "agents": {
            "boss": {"framework": "react", "tools": ["Wild__peek"]},
            "clerk": {"framework": "react", "apps": ["Wild"]},
        },
        "edges": [{"from": "boss", "to": "clerk"}],
    }
    (tmp_path / "team.json").write_text(json.dumps(team), encoding="utf-8")

    scenario = wild({"expect": "Wild.a_b"})
    run = play(tmp_path, scenario, [], model="oracle", agent=tmp_path / "team.json", workers=1, allow_mcp=True)

    trace = only_trace(run)
    assert trace.status == "passed"
    assert [each.node for each in trace.tool_calls if each.tool == "Wild__a_b"] == ["clerk"]
    assert not any(map(is_alive, started(tmp_path)))


def test_images_are_kept_small_and_once_and_agents_get_text(tmp_path, monkeypatch):
    pictures = [png(8, "red"), png(8, "red"), png(3000, "blue"), "bm90IGEgcGljdHVyZQ==", png(2000, "green")]
    monkeypatch.setattr(images, "MAX_EPISODE_BYTES", 70_000)

    calls = [call("Wild__picture", data=each) for each in pictures]
    trace = only_trace(play(tmp_path, wild(read_only="picture"), calls, allow_mcp=True))

    (small,), (again,), (large,), broken, (late,), _reply = (each.images for each in trace.tool_calls)
    assert (small, broken, list(trace.images)) == (again, [], [small, large])
    assert late not in trace.images
    assert trace.images[small].data == pictures[0]
    assert PIL.Image.open(io.BytesIO(base64.b64decode(trace.images[large].data))).size == (1568, 1568)
    assert trace.tool_calls[0].result == "[an image (image/png), which cannot be shown to you]"


def test_a_server_gets_only_the_variables_that_were_allowed(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "provider-secret")
    monkeypatch.setenv("WILD_TOKEN", "servers-own-secret")
    scenario = wild(env={"MODE": "test"}, pass_env="WILD_TOKEN")
    with pytest.raises(InputError, match=r"MODE=test .* with your WILD_TOKEN.*pass --allow-env WILD_TOKEN"):
        play(tmp_path, scenario, [], allow_mcp=True)

    trace = only_trace(play(tmp_path, scenario, [call("Wild__environment")], allow_mcp=True, allow_env="WILD_TOKEN"))

    seen = trace.tool_calls[0].result
    assert (seen["MODE"], seen["WILD_TOKEN"]) == ("test", "[redacted]")
    assert b"-secret" not in trace.to_json()


def test_errors_of_a_live_server_go_to_the_agent(tmp_path):
    trace = only_trace(play(tmp_path, wild(), [call("Wild__refuse"), call("Wild__protocol_error")], allow_mcp=True))

    assert [each.error for each in trace.tool_calls] == ["No.", "Bad parameters.", None]
    assert trace.status == "passed"


@pytest.mark.parametrize(
    ("scenario", "tool", "words"),
    [
        (wild(), "die", "The disk is on fire."),
        (wild(timeout=3), "hang", "did not answer within 3 s"),
        (wild(read_only="peak"), "peek", "Did you mean 'peek'?"),
        (wild(command=[sys.executable, "-c", "exit('No licence.')"]), "peek", "No licence."),
    ],
)
def test_a_server_that_dies_or_hangs_is_an_infra_error(tmp_path, wall_time, scenario, tool, words):
    # Only the hang takes time. If that were charged to the agent, the wall limit would end the episode first.
    wall_time(lambda: 1000 * (tmp_path / "hanging").exists())
    limits = {"wall_seconds": 0.1}

    run = play(tmp_path, scenario, [call(f"Wild__{tool}")], allow_mcp=True, retry_seconds=0, limits=limits)

    assert [(row.status, row.passed, row.deterministic) for row in run.rows] == [("infra_error", None, False)]
    assert words in run.rows[0].failure.message
    assert not any(map(is_alive, started(tmp_path)))


def test_a_hung_server_ends_with_a_run_that_is_killed(tmp_path):
    with pytest.raises(InputError):
        play(tmp_path, wild(), [call("Wild__hang")])
    command = [sys.executable, "-m", "are_arena", "run", "task.yaml", "--model", "script:script.jsonl", "--allow-mcp"]
    deadline = time.monotonic() + 120

    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}) as process:
        while not (tmp_path / "hanging").exists() and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
        process.kill()
    while any(map(is_alive, started(tmp_path))) and time.monotonic() < deadline:
        time.sleep(0.05)

    assert (tmp_path / "hanging").exists()
    assert not any(map(is_alive, started(tmp_path)))


def test_a_server_over_http_needs_its_host_allowed_and_may_die(tmp_path, monkeypatch):
    monkeypatch.setenv("SUMS_TOKEN", "sums-secret")
    calls = [call("Sums__add", a=2, b=3), call("Sums__break_down"), call("Sums__add", a=1, b=1)]
    with http_server() as (host, tokens):
        scenario = {"mcp": {"Sums": {"url": f"http://{host}/mcp", "token_env": "SUMS_TOKEN"}}, "steps": ANSWER}
        allowed = {"allow_mcp": True, "allow_env": "SUMS_TOKEN", "retry_seconds": 0}
        with pytest.raises(InputError, match=f"would connect to http://{host}/mcp.*pass --allow-host {host}"):
            play(tmp_path, scenario, calls, allow_host="example.invalid", **allowed)
        assert not any(tokens)

        run = play(tmp_path, scenario, calls, allow_host=host, **allowed)

    first = run.trace(min([*run.attempts, *run.rows], key=lambda row: row.attempt))
    assert (first.tool_calls[0].result, first.status) == ("5", "infra_error")
    assert b"Bearer sums-secret" in tokens


def test_nothing_is_started_without_the_flag(tmp_path, are, server):
    play(tmp_path, wild(), [call("Wild__a_b")], allow_mcp=True)
    (tmp_path / "pids").unlink()
    (tmp_path / "plan.yaml").write_text("sources: task.yaml\nallow-mcp: true\n", encoding="utf-8")
    (tmp_path / "rubric.yaml").write_text("- It went well.\n", encoding="utf-8")
    server.answer = deciding("pass")
    outcomes = {
        f"run task.yaml --model some --api-base {server.url} --judge exact": (2, "wild_server.py` in"),
        "run task.yaml --model script:script.jsonl --out run": (2, "pass --allow-mcp"),
        "run task.yaml --dry-run": (0, "pass --allow-mcp"),
        "run plan.yaml": (2, "line 2: allow-mcp: is not for a file to say"),
        "check task.yaml": (0, "was not played, since Wild would run"),
        "serve task.yaml": (2, "Only `are run`"),
        "judge run --no-report": (0, "0 of 1 outcomes changed"),
        "replay run --run-code": (3, "played on real apps"),
        "report run": (0, "index.html"),
        "export run --format csv --out rows.csv": (0, "rows.csv"),
        f"review run --no-report --rubric rubric.yaml --judge reviewer --judge-api-base {server.url}": (0, "by rubric"),
    }

    for command, (status, words) in outcomes.items():
        exited, output = are(*command.split())
        assert (exited, words in output) == (status, True), (command, output)
    with pytest.raises(InputError, match="Only `are run`"), pytest.warns(match="would run"):
        ScenarioEnv("task.yaml", judge="exact")

    assert started(tmp_path) == []
    assert [body["model"] for body in server.requests] == ["reviewer"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"mcp": {"A": {}}}, "either a command or a url"),
        ({"mcp": {"A": {"url": "file:///x"}}}, "should be a URL that starts with http"),
        ({"mcp": {"A": {"comand": "x"}}}, "Did you mean 'command'?"),
        ({"mcp": {"A": {"command": "no-such-program-here"}}}, "which is no program"),
        ({"mcp": {"emails": {"command": "x"}}}, "taken by another app"),
        ({"mcp": {"A": {"command": "x"}}, "steps": [ANSWER[0], {"event": "A.x"}, ANSWER[1]]}, "cannot have events"),
        (
            {"browser": True, "steps": [ANSWER[0], {"expect": "Browser.click", "args": {"element": "e1"}}]},
            "Have a rubric",
        ),
    ],
)
def test_mistakes_in_a_scenario_are_named(tmp_path, keys, words):
    with pytest.raises(InputError, match=re.escape(words)):
        play(tmp_path, {"steps": ANSWER} | keys, [], allow_mcp=True)


@given(st.lists(st.text(max_size=80) | st.sampled_from(["a-b", "a_b", "class", "class_", "_", ""]), max_size=8))
def test_any_names_become_distinct_identifiers(names):
    plain = plain_names(names, 37)

    assert list(plain.values()) == list(dict.fromkeys(names))
    assert all(name.isidentifier() and len(name) <= 37 and "__" not in name for name in plain)
    assert all(plain_name(name, 37) == name for name in plain)


KEYWORDS = st.sampled_from(["type", "properties", "items", "anyOf", "allOf", "$ref", "required", "enum", "description"])
SCHEMAS = st.recursive(
    st.sampled_from([None, True, 1, "#", "#/properties", "array", "object", "null"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYWORDS, inner, max_size=4),
)


@given(st.dictionaries(KEYWORDS, SCHEMAS), SCHEMAS)
def test_any_schema_becomes_what_the_adapters_expect(schema, parameter):
    plain, names = plain_parameters(schema | {"properties": {"x": parameter}})

    assert set(plain["required"]) <= set(plain["properties"]) == set(names)
    for each in plain["properties"].values():
        assert isinstance(each["description"], str)
        assert isinstance(each.get("type", ""), str)
        assert isinstance(each.get("items", {}), dict)
