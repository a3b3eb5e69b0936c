"""What a command is given, and what its requests, its output and its exit mean."""

import json
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.external.recap import Recap
from adapters.registry import load_adapter
from are_arena import evaluate
from are_core.episode.model_choice import warn_once
from are_core.episode.settings import Limits
from are_core.errors import InputError
from tests.support.commands import EXAMPLES, eventually, program
from tests.support.episodes import run, served, text_of, writes
from tests.support.scenarios import SAY, ask, call, expect, expect_save, save, say, scenario, tom_writes, wait

ONE_TURN = scenario(expect_save("loft", "loft"), expect("done", SAY, "loft", content="Done."))
TWO_TURNS = scenario(
    expect_save("loft", "loft"),
    expect("done", SAY, "loft", content="Done."),
    ask("more", "done", 10, "Now the attic."),
    expect_save("attic", "attic", "more"),
    expect("again", SAY, "attic", content="Done too."),
)


def test_the_model_sees_exactly_what_it_would_through_the_plain_loop(tmp_path):
    world = scenario(tom_writes(), expect_save("attic", "attic", "tom"), expect("done", SAY, "attic", content="Done."))
    steps = [wait(60), call("No__such_tool"), save("attic"), {"text": "Done."}]

    outside, plain = run(world, steps, program(tmp_path, "loop()")), run(world, steps)

    assert (outside.status, outside.unmetered, outside.briefed) == ("passed", False, True)
    for field in ("messages", "toolsets", "tool_calls", "notifications", "end_time"):
        assert getattr(outside, field) == getattr(plain, field)


def test_a_later_turn_starts_the_command_again_with_all_that_happened(tmp_path):
    steps = [save("loft"), {"text": "Done."}, save("attic"), {"text": "Done too."}]

    trace = run(TWO_TURNS, steps, program(tmp_path, "assert sys.stdin.read() == env['ARE_TASK']; loop()"))

    assert trace.status == "passed"
    task = trace.request(trace.model_calls[2])[-1]["content"]
    parts = ["Please see to it.", 'save_apartment with {"apartment_id":"loft"}', '"Done."', "Now the attic."]
    assert sorted(parts, key=task.index) == parts


def test_a_message_by_tool_keeps_one_process_alive_for_the_next_turn(tmp_path):
    steps = [save("loft"), say("Done."), save("attic"), say("Done too.")]

    trace = run(TWO_TURNS, steps, program(tmp_path, "assert 'Now the attic' not in env['ARE_TASK']; loop()"))

    assert trace.status == "passed"
    assert "Now the attic." in text_of(trace.request(trace.model_calls[2]))


def test_without_output_nothing_is_sent_and_a_notification_starts_it_again(tmp_path):
    world = scenario(tom_writes(), expect_save("attic", "attic", "tom"))
    code = "if 'with-tom' in env['ARE_TASK']: call('RentAFlat__save_apartment', apartment_id='attic')"

    trace = run(world, "idle", program(tmp_path, code))

    assert (trace.status, trace.unmetered) == ("passed", True)
    assert writes(trace) == [(31, "save_apartment", "attic")]


def test_arguments_that_no_tool_could_take_are_a_tool_error(tmp_path):
    code = "print(call('SystemApp__wait_for_notification', timeout=10**30))"

    assert writes(run(ONE_TURN, "idle", program(tmp_path, code)))[0][2].startswith("Error: ")


def test_calls_sent_together_run_in_the_order_that_the_model_wrote(tmp_path, patience):
    code = """
        from concurrent.futures import ThreadPoolExecutor
        def last_first(function, calls):
            pool, started = ThreadPoolExecutor(), []
            for each in reversed(calls):
                started.insert(0, pool.submit(function, each))
                time.sleep(0.05)
            return [each.result() for each in started]
        loop(last_first)
    """

    trace = run(ONE_TURN, [[save("loft"), say("Done.")]], program(tmp_path, code))

    assert trace.status == "passed"


def test_a_call_that_the_client_drops_does_not_hold_up_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr("adapters.external.request_queue.PATIENCE_REAL_SECONDS", 0.05)
    agent = program(tmp_path, "loop(lambda function, calls: map(function, calls[1:]))")

    assert run(ONE_TURN, [[save("barn"), save("loft"), say("Done.")]], agent).status == "passed"


def test_the_runs_model_and_sampling_hold_and_the_user_is_told(tmp_path, server, caplog):
    agent = program(tmp_path, "loop(model='gpt-mine', temperature=1.5, top_p=0.1, stop='END', user='me')")

    warn_once.cache_clear()
    run(ONE_TURN, served(server, temperature=0.25), agent)

    (sent,) = server.requests
    assert (sent["model"], sent["temperature"], sent["stop"]) == ("local-model", 0.25, ["END"])
    assert "top_p" not in sent
    assert [record.args[1] for record in caplog.records if record.name == "are_arena"] == [
        "temperature",
        "top_p",
        "gpt-mine",
    ]


def test_a_client_that_times_out_and_asks_again_is_charged_once(tmp_path, server):
    asked, gave_up = tmp_path / "asked", tmp_path / "gave-up"

    def answer_late(_body):
        asked.touch()
        eventually(gave_up.exists)
        return "Done."

    server.answer = answer_late
    code = f"""
        messages = [{{"role": "user", "content": "Go."}}]
        while not os.path.exists({str(asked)!r}):
            try: think(messages, timeout=0.3)
            except TimeoutError: pass
        mcp("tools/list")
        open({str(gave_up)!r}, "w").close()
        print(think(messages)["content"])
    """

    trace = run(ONE_TURN, served(server), program(tmp_path, code))

    assert (len(trace.model_calls), writes(trace)) == (1, [(1, "send_message_to_user", "Done.")])


def test_a_limit_ends_an_agent_that_retries_for_ever(tmp_path):
    code = """
        while True:
            try: think([{"role": "user", "content": "Go."}])
            except Exception: time.sleep(60)
    """

    trace = run(ONE_TURN, "idle", program(tmp_path, code), limits=Limits(model_calls=3))

    assert (trace.status, trace.stop_reason, len(trace.model_calls)) == ("budget", "model_call_limit", 3)


def test_a_failing_exit_is_an_agent_error_with_the_end_of_its_standard_error(tmp_path, monkeypatch):
    monkeypatch.setenv("SEARCH_KEY_2", "a-private-value")
    code = """
        print("Done.")
        print("early" + "x" * 100_000, "late", env["ARE_MCP_TOKEN"], env["SEARCH_KEY_2"], file=sys.stderr, flush=True)
        os.write(2, b"\\xff\\r\\nout of cheese\\r\\n")
        sys.exit(3)
    """

    trace = run(ONE_TURN, "idle", load_adapter(program(tmp_path, code), {"pass_env": ["SEARCH_KEY_2"]}))

    assert (trace.status, trace.tool_calls) == ("agent_error", [])
    assert trace.stop_detail.endswith("exit status 3. out of cheese")
    assert "late [redacted] [redacted]" in trace.traceback
    assert "early" not in trace.traceback


def variables_seen(folder, *pass_env, **settings):
    agent = program(folder, f"json.dump(dict(env), open({str(folder / 'seen')!r}, 'w'))")
    run(ONE_TURN, "idle", load_adapter(agent, {"pass_env": list(pass_env)}), **settings)
    return json.loads((folder / "seen").read_text(encoding="utf-8"))


def test_keys_are_handed_on_only_when_asked_for(tmp_path, monkeypatch):
    keys = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "HF_TOKEN", "AWS_SECRET_ACCESS_KEY", "AWS_BEARER_TOKEN_BEDROCK"]
    for name in keys:
        monkeypatch.setenv(name, f"the-{name}")
    monkeypatch.setenv("MY_MAX_TOKENS", "7")

    first, second = variables_seen(tmp_path), variables_seen(tmp_path, "HF_TOKEN")
    own_model = variables_seen(tmp_path, "OPENAI_API_KEY")

    assert not {f"the-{name}" for name in keys} & set(first.values())
    assert (first["MY_MAX_TOKENS"], second["HF_TOKEN"]) == ("7", "the-HF_TOKEN")
    assert first["ARE_MCP_TOKEN"] != second["ARE_MCP_TOKEN"]
    assert first["ARE_MCP_URL"].startswith("http://127.0.0.1:")
    assert own_model["OPENAI_API_KEY"] == "the-OPENAI_API_KEY"
    assert "OPENAI_BASE_URL" not in own_model


def test_intercept_adds_the_other_vendors_variables_unless_their_key_is_handed_on(tmp_path, monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", "the-google-key")
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "0")

    plain, intercepted = variables_seen(tmp_path), variables_seen(tmp_path, intercept=True)
    own_model = variables_seen(tmp_path, "GOOGLE_API_KEY", intercept=True)

    origin, token = intercepted["ARE_MCP_URL"].removesuffix("/mcp"), intercepted["ARE_MCP_TOKEN"]
    urls = ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "GOOGLE_GEMINI_BASE_URL", "GEMINI_API_BASE"]
    keys = ["ANTHROPIC_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"]
    assert [intercepted[name] for name in urls + keys] == [origin] * 4 + [token] * 3
    assert plain.keys().isdisjoint(urls + keys)
    assert own_model.keys() & {*urls, *keys} == {*urls[:2], "ANTHROPIC_API_KEY", "GOOGLE_API_KEY"}
    assert (own_model["GOOGLE_API_KEY"], intercepted["OPENAI_AGENTS_DISABLE_TRACING"]) == ("the-google-key", "0")


def test_traces_are_not_uploaded_with_the_episodes_token(tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_AGENTS_DISABLE_TRACING", raising=False)

    assert variables_seen(tmp_path)["OPENAI_AGENTS_DISABLE_TRACING"] == "1"


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        ("", {}, "has no command"),
        ("no-such-program x", {}, "there is no program 'no-such-program'"),
        ("python missing.py", {}, "there is no file missing.py"),
        ("plain.py", {}, "Put its interpreter first"),
        ("python 'plain.py", {}, "no closing quotation"),
        ("A=1 python plain.py", {}, "No shell"),
        ("python plain.py | tee log", {}, "No shell"),
        ("python plain.py", {"passenv": []}, "Did you mean 'pass_env'"),
        ("python plain.py", {"pass_env": ["NOT_SET_KEY"]}, "NOT_SET_KEY is not set"),
        ("python plain.py", {"pass_env": ["A_KEY=hush"]}, r"without their values\.$"),
    ],
)
def test_a_command_that_cannot_work_is_refused_before_the_run(command, options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    (tmp_path / "plain.py").touch()

    with pytest.raises(InputError, match=message):
        load_adapter(f"cmd:{command}", options)


def test_arguments_reach_the_program_as_they_are_written(tmp_path):
    agent = program(tmp_path, "print(sys.argv[1:])") + " '$HOME; |' *.py #1"

    assert writes(run(ONE_TURN, "idle", agent))[0][2] == "['$HOME; |', '*.py', '#1']"


def test_episodes_in_flight_together_keep_apart_and_leave_no_threads(tmp_path):
    agent = program(tmp_path, "loop()")
    load_adapter(agent)
    before = set(threading.enumerate())

    rows = evaluate(EXAMPLES, agent=agent, repeats=4, concurrency=8, out=tmp_path / "run", report=False).rows

    assert [row.status for row in rows] == ["passed"] * 8
    eventually(lambda: set(threading.enumerate()) <= before)


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_command_can_be_any_node_of_a_team(mode, tmp_path):
    agent = program(tmp_path, "loop()")
    team = {
        "entry": "planner",
        "agents": {"planner": {"framework": agent}, "diary": {"framework": agent, "apps": ["Calendar", "Cabs"]}},
        "edges": [{"from": "planner", "to": "diary", "mode": mode}],
    }
    (tmp_path / "team.yaml").write_text(json.dumps(team), encoding="utf-8")

    rows = evaluate(EXAMPLES, agent=str(tmp_path / "team.yaml"), out=tmp_path / "run", report=False).rows

    assert [(row.status, row.unmetered) for row in rows] == [("passed", False)] * 2


@given(
    st.lists(st.tuples(st.text(min_size=1, max_size=5), st.integers(1, 40_000)), max_size=6), st.integers(1, 200_000)
)
def test_any_task_fits_a_variable_and_keeps_its_start_and_its_end(results, message_length):
    recap = Recap()
    recap.add_message("The first message.")
    for text, times in results:
        recap.add_call("App__tool", {}, text * times, "")

    task = recap.task_for_variable("é" * message_length + "The last words.")

    assert len(task.encode()) < 2**17 - len("ARE_TASK=")
    assert "\0" not in task
    assert "The first message." in task
    assert task.endswith("The last words.")
