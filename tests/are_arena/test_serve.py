import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx
import openai
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from are_arena import open_run
from tests.support.by_rule import WAIT, connect, solve
from tests.support.commands import EXAMPLES, eventually
from tests.support.shared import ROOT

SERVE = [sys.executable, "-m", "are_arena", "serve"]
# After the episode, the server stays up for a client's last calls. Here it does so until its input is closed.
LINGERING = """
import sys, types, are_arena.cli, are_arena.commands.serve as serve
serve.clock = types.SimpleNamespace(sleep=lambda seconds: seconds and sys.stdin.read())
are_arena.cli.main()
"""
TIME, ADAPTABILITY = EXAMPLES
posix_only = pytest.mark.skipif(os.name != "posix", reason="sends a signal")


@contextmanager
def serving(folder, *arguments, lines=2):
    pipe = subprocess.PIPE
    command = [sys.executable, "-c", LINGERING, "serve", *arguments, "--out", folder / "run"]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8") as process:
        try:
            yield process, dict(process.stdout.readline().strip().split("=", 1) for _ in range(lines))
        finally:
            process.kill()


async def visit(client):
    assert "get_task" in client.instructions
    assert (await client.list_tools()).tools[0].name == "get_task"
    task = (await client.call_tool("get_task")).content[0].text
    assert "You are the assistant on a user's phone." in task
    last = await solve(client, task.partition("Message from the user")[2])
    assert last.endswith("The episode is over.")
    assert (await client.call_tool(WAIT)).is_error


def test_over_http_a_client_learns_its_task_and_passes(tmp_path):
    async def client(variables):
        async with connect(variables["ARE_MCP_URL"], variables["ARE_MCP_TOKEN"]) as connected:
            await visit(connected)

    with serving(tmp_path, ROOT / "examples/scenarios", TIME.stem.upper(), "--time", "fixed") as (process, variables):
        headers = {"Authorization": f"Bearer {variables['ARE_MCP_TOKEN']}"}
        assert httpx.get(variables["ARE_MCP_URL"].replace("mcp", "v1/models"), headers=headers).status_code == 404
        assert not (tmp_path / "run").exists()
        asyncio.run(client(variables))
        printed, _ = process.communicate(timeout=90)

    assert (process.returncode, printed.splitlines()[0]) == (0, f"{TIME.stem}: passed")
    (row,) = open_run(tmp_path / "run").rows
    assert (row.status, row.unmetered, row.scripted) == ("passed", True, False)


def test_over_stdio_the_verdict_goes_to_standard_error_and_each_session_has_a_folder(tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run/run.json").write_text("{}", encoding="utf-8")
    arguments = [*SERVE[1:], str(ADAPTABILITY), "--stdio", "--out", str(tmp_path / "run")]
    server = StdioServerParameters(command=SERVE[0], args=arguments, env=dict(os.environ))

    async def client(log):
        async with Client(stdio_client(server, errlog=log)) as connected:
            await visit(connected)
            await asyncio.to_thread(eventually, lambda: "Results" in (tmp_path / "log").read_text(encoding="utf-8"))

    with (tmp_path / "log").open("w", encoding="utf-8") as log:
        asyncio.run(client(log))

    assert f"{ADAPTABILITY.stem}: passed" in (tmp_path / "log").read_text(encoding="utf-8")
    assert [row.status for row in open_run(tmp_path / "run-2").rows] == ["passed"]


def exchange(process, method, **params):
    print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=process.stdin, flush=True)
    return json.loads(process.stdout.readline())["result"]


@pytest.mark.parametrize("makes_a_call", [False, True])
def test_a_client_that_leaves_is_scored_only_if_it_began(makes_a_call, tmp_path):
    with serving(tmp_path, TIME, "--stdio", lines=0) as (process, _):
        about = {"name": "test", "version": "1"}
        exchange(process, "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=about)
        exchange(process, "tools/list")
        if makes_a_call:
            result = exchange(process, "tools/call", name="SystemApp__get_current_time")
            assert "order me a Default cab" in result["content"][0]["text"]
        printed, errors = process.communicate(timeout=90)

    assert (printed, process.returncode, (tmp_path / "run").exists()) == ("", int(not makes_a_call), makes_a_call)
    assert (f"{TIME.stem}: failed" if makes_a_call else "nothing was played") in errors


@posix_only
def test_with_a_model_the_client_is_metered_and_ctrl_c_scores_what_it_did(tmp_path):
    async def client(variables):
        model = openai.OpenAI(base_url=variables["OPENAI_BASE_URL"], api_key=variables["OPENAI_API_KEY"])
        async with connect(variables["ARE_MCP_URL"], variables["ARE_MCP_TOKEN"]) as connected:
            messages = [{"role": "user", "content": (await connected.call_tool("get_task")).content[0].text}]
            tools = [
                {"type": "function", "function": {"name": each.name}} for each in (await connected.list_tools()).tools
            ]
            name = None
            while name != "Cabs__order_ride":
                completion = model.chat.completions.create(model="any", messages=messages, tools=tools)
                (asked,) = completion.choices[0].message.tool_calls
                name = asked.function.name
                await connected.call_tool(name, json.loads(asked.function.arguments))

    with serving(tmp_path, TIME, "--model", "oracle", lines=5) as (process, variables):
        asyncio.run(client(variables))
        process.send_signal(signal.SIGINT)
        printed, _ = process.communicate(timeout=90)

    assert (process.returncode, printed.splitlines()[0]) == (0, f"{TIME.stem}: passed (scripted model)")
    assert not open_run(tmp_path / "run").rows[0].unmetered


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([ROOT / "examples/scenarios"], "holds several scenarios. Name one"),
        ([TIME, "time_cab"], "has no scenario 'time_cab'"),
        (["missing.json"], "missing.json"),
        ([TIME, "--stdio", "--model", "oracle"], "cannot be used with --stdio"),
        ([TIME, "--out", TIME / "run"], "is no writable folder"),
        ([TIME, "--max-calls", "0"], "greater than or equal to 1"),
    ],
)
def test_bad_input_is_refused_before_anything_is_served(arguments, message, are):
    status, output = are("serve", *arguments)

    assert status == 2
    assert message in output


def test_a_port_in_use_is_refused(are):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, output = are("serve", TIME, "--port", taken.getsockname()[1])

    assert status == 2
    assert "cannot be used" in output
