from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.registry import load_adapter
from are_core.base.dates import format_date
from tests.support.episodes import ADAPTERS, served, text_of, writes
from tests.support.model_server import Fault, ModelServer, in_dialect
from tests.support.scenarios import (
    SAY,
    START,
    WAIT,
    ask,
    call,
    document,
    expect_save,
    load,
    save,
    say,
    scenario,
    tom_writes,
    wait,
)
from tests.support.teams import delegate, requests_of, run_team, team, tools_of

SAVE = "RentAFlat__save_apartment"
ONE_SAVE = scenario(expect_save("save", "loft"))
FLATS = {"apps": ["RentAFlat"]}
BOSS_AND_HAND = team("boss > hand", hand=FLATS)


def spans(trace):
    return [(each.node, each.start_time - START, each.end_time - START) for each in trace.delegations]


def test_each_node_is_offered_only_its_own_tools():
    topology = team(
        "boss > lead",
        "lead > hand",
        lead={"tools": ["emails__search_emails"], "description": "Runs errands.", "instructions": "Be brief."},
        hand={"apps": ["rentaflat", "SystemApp"]},
    )

    trace = run_team(ONE_SAVE, topology, "oracle")

    boss, lead, hand = (tools_of(trace, node) for node in ("boss", "lead", "hand"))
    assert {SAY, WAIT, "Emails__send_email", "lead__expert_agent"} <= boss.keys()
    assert not {SAVE, "Emails__search_emails", "hand__expert_agent"} & boss.keys()
    assert list(lead) == ["Emails__search_emails", "hand__expert_agent"]
    assert {name.split("__")[0] for name in hand} == {"RentAFlat", "SystemApp"}
    assert boss["lead__expert_agent"].startswith("Runs errands.")
    assert "Emails__search_emails, RentAFlat" in boss["lead__expert_agent"]
    assert requests_of(trace, "lead")[0][0]["content"].endswith("Be brief.")
    assert [(each.node, each.delegation) for each in trace.tool_calls] == [("boss", None), ("lead", 0), ("hand", 1)]
    assert [each.delegation for each in trace.model_calls] == [None, 0, 1, 1, 0]


@pytest.mark.parametrize("orchestrator", [None, "smolagents-managed", "langgraph-deep"])
def test_planner_and_executors_are_told_the_time_the_user_and_who_can_wait(orchestrator):
    topology = team("boss > hand", "boss > watch", hand=FLATS, watch={"notifications": ["Chats"]})

    trace = run_team(ONE_SAVE, topology.run_by(orchestrator), [save("loft"), say("Done.")])

    first, second = (text_of(request) for request in requests_of(trace, "boss")[:2])
    offered = first + str(tools_of(trace, "boss"))
    assert "the date and time of its task and the user's name" in first
    assert "It cannot wait" in offered
    assert "It can wait, and is notified by Chats." in offered
    assert '"Ines Valcourt"' in text_of(requests_of(trace, "hand")[0])
    assert f"[{format_date(trace.delegations[0].end_time)}]" in second
    assert "2030" not in trace.delegations[0].answer


@pytest.mark.parametrize("framework", ADAPTERS)
def test_a_node_cannot_reach_what_it_lacks(server, framework):
    nodes = {"boss": {"framework": framework}, "lead": {"framework": framework}, "hand": FLATS}
    trespass = [say("Hi."), save("loft"), delegate("boss"), {"text": "No luck."}]
    server.play([save("loft"), delegate("hand"), delegate("lead"), *trespass, say("Done.")])

    trace = run_team(ONE_SAVE, team("boss > lead", "lead > hand", **nodes), served(server))

    assert [argument for _, _, argument in writes(trace)] == ["Done."]
    assert [each.node for each in trace.delegations] == ["lead"]


def test_an_app_that_the_scenario_lacks_leaves_the_node_without_it():
    stored = document(ask(), expect_save("save", "loft"))
    stored["apps"] = [app for app in stored["apps"] if app["name"] != "Cabs"]

    trace = run_team(
        load(stored), team("boss > hand", "boss > driver", hand=FLATS, driver={"apps": ["Cabs"]}), "oracle"
    )

    assert (trace.status, trace.team.nodes["driver"].tools) == ("passed", [])


@pytest.mark.parametrize(("arrow", "ends"), [(">", [11, 21, 31]), ("~", [11, 11, 11])])
def test_asynchronous_jobs_overlap(arrow, ends):
    jobs = [delegate(node, {"text": f"{node} is done", "latency": 10}) for node in "cab"]

    trace = run_team(
        ONE_SAVE,
        team(*(f"boss {arrow} {node}" for node in "abc")),
        [jobs, wait(60), wait(60), say("Done.")],
        time="measured",
    )

    assert [end for _, _, end in spans(trace)] == ends
    seen = text_of(requests_of(trace, "boss")[-1])
    order = sorted("abc", key=lambda node: seen.index(f'{node} is done"'))
    assert order == list("cab" if arrow == ">" else "abc")


def test_asynchronous_writes_land_in_simulated_order():
    topology = team("boss ~ a", "boss ~ b", a=FLATS, b=FLATS)
    jobs = [
        delegate("a", save("loft") | {"latency": 9}),
        delegate("b", save("barn") | {"latency": 2}, save("attic") | {"latency": 8}),
    ]

    trace = run_team(ONE_SAVE, topology, [jobs, {"text": ""}, wait(60), wait(60)], time="measured")

    assert [(time, flat) for time, _, flat in writes(trace)] == [(3, "barn"), (10, "loft"), (11, "attic")]


@pytest.mark.parametrize(("memory", "second"), [("fresh", ("hand", 1, 11)), ("kept", ("hand", 11, 21))])
def test_a_shared_executor_works_in_parallel_unless_it_has_one_memory(memory, second):
    jobs = [delegate("hand", {"text": "Done.", "latency": 10}, task=task) for task in ("One.", "Two.")]

    trace = run_team(
        ONE_SAVE, team("boss ~ hand", hand={"memory": memory}), [jobs, wait(60), wait(60)], time="measured"
    )

    assert spans(trace) == [("hand", 1, 11), second]


def test_a_lead_answers_only_once_its_own_executors_have():
    early = delegate(
        "lead", delegate("hand", save("loft") | {"latency": 20}), {"text": "Started."}, {"text": "All done."}
    )

    trace = run_team(ONE_SAVE, team("boss > lead", "lead ~ hand", hand=FLATS), [early, say("Done.")], time="measured")

    assert (trace.status, trace.delegations[0].answer) == ("passed", "All done.")
    assert "hand has answered task 1" in text_of(requests_of(trace, "lead")[-1])


def test_the_last_message_ends_unfinished_work():
    slow = delegate("hand", save("loft") | {"latency": 20})

    trace = run_team(ONE_SAVE, team("boss ~ hand", hand=FLATS), [slow, say("Done.")], time="measured")

    assert (trace.status, trace.delegations[0].outcome) == ("failed", "unfinished")
    assert "before the episode ended" in trace.blame.message


def test_notifications_go_to_the_nodes_that_ask_for_them():
    topology = team("boss > hand", "boss > deaf", boss={"notifications": []}, hand={"notifications": ["Chats"]})
    news = scenario(tom_writes("early", delay=0.5), tom_writes("late"), expect_save("save", "loft"))

    trace = run_team(news, topology, [delegate("hand", wait(99)), delegate("deaf"), say("Done.")])

    assert [text_of(request).count("New message") for request in requests_of(trace, "hand")] == [1, 2]
    assert spans(trace)[0] == ("hand", 1, 31)
    assert "New message" not in text_of(requests_of(trace, "boss")[-1] + requests_of(trace, "deaf")[-1])


def test_a_cycle_stops_at_the_depth_limit_and_only_the_entry_itself_speaks():
    bounce = delegate("boss", say("From below."), delegate("hand", delegate("boss")))

    trace = run_team(ONE_SAVE, team("boss > hand", "hand > boss", max_depth=3), [delegate("hand", bounce)])

    assert [each.depth for each in trace.delegations] == [1, 2, 3]
    assert [each.error[:24] for each in trace.tool_calls if each.error] == [
        "there is no tool named '",
        "tasks cannot be passed o",
    ]
    assert writes(trace) == []


def test_peers_with_kept_memory_cannot_deadlock():
    kept = {"memory": "kept"}
    topology = team("boss ~ a", "boss ~ b", "a > b", "b > a", a=kept, b=kept)

    trace = run_team(
        ONE_SAVE, topology, [[delegate("a", delegate("b")), delegate("b", delegate("a"))], wait(60), wait(60)]
    )

    assert [each.outcome for each in trace.delegations] == ["answered"] * 3
    assert ["is busy" in each.error for each in trace.tool_calls if each.error] == [True]


NODES = st.sampled_from("abc")
PLANS = st.recursive(
    st.just([]), lambda inner: st.lists(st.tuples(NODES, inner, st.integers(0, 3)), max_size=3), max_leaves=8
)


@given(PLANS, st.lists(st.sampled_from(">~"), min_size=12, max_size=12), st.sets(NODES), st.sets(NODES))
def test_any_pattern_of_delegations_finishes_and_repeats_exactly(plan, arrows, kept, capped):
    def steps(level):
        return [delegate(node, *steps(inner)) | {"latency": latency} for node, inner, latency in level]

    pairs = [(caller, callee) for caller in ("boss", *"abc") for callee in "abc"]
    edges = [f"{caller} {arrow} {callee}" for (caller, callee), arrow in zip(pairs, arrows, strict=True)]
    nodes = {
        node: {"memory": "kept" if node in kept else "fresh", "max_calls": 1 if node in capped else 50}
        for node in "abc"
    }

    first, second = (
        run_team(ONE_SAVE, team(*edges, **nodes), [*steps(plan), *[wait(100)] * 5], time="measured") for _ in range(2)
    )

    assert first.stop_reason == "script_ended"
    assert all(each.outcome != "unfinished" for each in first.delegations)
    assert (first.delegations, first.tool_calls, first.messages) == (
        second.delegations,
        second.tool_calls,
        second.messages,
    )


def test_a_capped_sub_agent_says_so_and_says_what_it_had_done():
    busy = delegate("hand", save("castle"), save("loft"), *[call("RentAFlat__list_saved_apartments")] * 60)

    trace = run_team(ONE_SAVE, BOSS_AND_HAND, [busy, say("Done.")])

    answer = trace.tool_calls[0].result
    assert (trace.status, len(requests_of(trace, "hand"))) == ("passed", 50)
    assert "hand was stopped at its limit of 50 model calls" in answer
    assert '{"apartment_id":"loft"}' in answer
    assert "castle" not in answer


@pytest.mark.parametrize(
    ("limits", "reason", "calls"),
    [
        ({"team_model_calls": 4}, "model_call_limit", 4),
        ({"model_calls": 2}, "model_call_limit", 6),
        ({"tokens": 1}, "token_limit", 1),
    ],
)
def test_limits_cover_the_whole_team(limits, reason, calls):
    trace = run_team(ONE_SAVE, BOSS_AND_HAND, [save("castle")] * 5, limits=limits)

    assert (trace.status, trace.stop_reason, len(trace.model_calls)) == ("budget", reason, calls)


@pytest.mark.parametrize("framework", ADAPTERS)
@pytest.mark.parametrize("arrow", ">~")
def test_an_outage_in_a_sub_agent_is_the_episodes_infra_error(server, framework, arrow):
    server.answer = lambda body: (
        Fault(503, "outage") if body["model"] == "small" else in_dialect(delegate("hand"), body, 1)
    )
    topology = team(
        f"boss {arrow} hand", boss={"framework": framework}, hand={"framework": framework, "model": "small"}
    )

    trace = run_team(ONE_SAVE, topology, served(server), retry_seconds=0)

    assert (trace.status, trace.verdict) == ("infra_error", None)
    assert "outage" not in str(trace.messages)


def test_a_crash_in_a_sub_agent_is_an_agent_error():
    def adapters(name, _options):
        return load_adapter(name) if name == "react" else lambda *_: SimpleNamespace(respond=lambda _: 1 / 0)

    trace = run_team(ONE_SAVE, team("boss > hand", hand=FLATS | {"framework": "broken"}), "oracle", adapters)

    assert trace.status == "agent_error"
    assert "hand raised ZeroDivisionError" in trace.stop_detail


def test_each_node_reaches_its_own_model_over_http(server, monkeypatch):
    monkeypatch.setenv("STRONG_KEY", "the-strong-key")
    with ModelServer() as strong:
        nodes = {
            "boss": {"framework": "langgraph"},
            "lead": {"framework": "autogen", "model": "middle"},
            "hand": FLATS
            | {
                "framework": "smolagents",
                "model": "strong",
                "api_base": strong.url,
                "api_key_env": "STRONG_KEY",
                "temperature": 0.9,
            },
        }
        server.play([delegate("lead"), delegate("hand"), {"text": "It is saved."}, {"text": "Done."}])
        strong.play([save("loft"), {"text": "Saved."}])

        trace = run_team(
            ONE_SAVE, team("boss > lead", "lead > hand", **nodes), served(server, "light", temperature=0.1)
        )

    assert trace.status == "passed"
    sent = [(body["model"], body["temperature"]) for body in (*server.requests, *strong.requests)]
    assert sent == [("light", 0.1), ("middle", 0.1), ("middle", 0.1), ("light", 0.1), ("strong", 0.9), ("strong", 0.9)]
    assert {each["authorization"] for each in strong.headers} == {"Bearer the-strong-key"}
    assert "the-strong-key" not in str(server.headers) + trace.to_json().decode()
