import keyword
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from are_core.base.seeds import Seed
from are_core.errors import InputError
from are_core.noise.material import Material, noise_warnings
from are_core.noise.noise import FAULT, LEVELS, Noise
from are_core.trace.trace import Trace
from are_core.verifier.verify import Verifier
from are_core.world.world import World
from tests.support.episodes import ADAPTERS, run
from tests.support.noisy import NEW_NAMES, background, noisy, noisy_document, pools
from tests.support.scenarios import (
    SAY,
    START,
    WAIT,
    ask,
    call,
    expect,
    expect_save,
    happen,
    load,
    save,
    scenario,
    tom_writes,
    wait,
)
from tests.support.teams import run_team, team, tools_of

SAVE, LIST = "RentAFlat__save_apartment", "RentAFlat__list_saved_apartments"
SEED = Seed(0, "sample", 1)


def two_turns():
    return noisy(
        expect("mail", "Emails__send_email", recipients=["tom@example.com"], subject="Flat", content="Which one?"),
        expect_save("loft", "loft"),
        expect("report", SAY, ["mail", "loft"], content="Asked."),
        happen(
            "reply", "Emails__reply_to_email_from_user", "report", 20, sender="tom@example.com", email_id="{{mail}}"
        ),
        expect("bin", "Emails__delete_email", "reply", email_id="{{reply}}"),
        expect_save("attic", "attic", "reply", 60),
        expect_save("barn", "barn", "attic", 30),
        tags=["Time"],
    )


def whole_background(task, level, seed=SEED):
    events = []
    world = World(task, seed, background=Noise(task, seed, level).events, on_event=events.append)
    world.advance_to(task.deadline)
    return world, [event for event in events if event.kind == "noise"]


def faults(trace, tool):
    return [each.injected_fault for each in trace.tool_calls if each.tool == tool]


@pytest.mark.parametrize("level", LEVELS)
def test_tools_fail_at_the_rate_of_the_level_but_a_message_to_the_user_never_does(level):
    task = noisy()
    noise = Noise(task, SEED, level)

    failed = sum(noise.fails_next(task.tools[WAIT]) for _ in range(4000))

    assert failed / 4000 == pytest.approx({"low": 0.05, "medium": 0.1, "high": 0.2}[level], abs=0.015)
    assert not any(noise.fails_next(task.tools[SAY]) for _ in range(200))


def test_faults_follow_the_seed_and_repeat_and_not_the_framework_or_other_calls():
    task, saves = noisy(expect_save("save", "loft")), [save("loft")] * 30
    with_reads = [step for each in saves for step in (call(LIST), each)]

    met = faults(run(task, saves, noise="high"), SAVE)

    assert any(met)
    assert faults(run(task, with_reads, "react-text", noise="high"), SAVE) == met
    assert faults(run(task, saves, noise="high", seed=1), SAVE) != met
    assert faults(run(task, saves, noise="high", repeat=2), SAVE) != met


def test_a_failed_call_changes_nothing_and_says_to_try_again():
    steps = [call("Shopping__add_to_cart", item_id="blue")] * 30 + [call("Shopping__list_cart")] * 5
    calls = run(noisy(expect_save("save", "loft")), steps, noise="high").tool_calls

    failed = [each for each in calls[:30] if each.injected_fault]
    assert {each.error for each in failed} == {f"Shopping__add_to_cart {FAULT}"}
    assert [each.result for each in calls if each.result][-1]["blue"]["quantity"] == 30 - len(failed)


def test_without_a_level_the_block_does_nothing():
    trace = run(noisy(expect_save("save", "loft")), [*[call(LIST)] * 30, wait(600), save("loft")])

    assert (trace.status, background(trace)) == ("passed", [])
    assert not any(each.error or each.called_as for each in trace.tool_calls)


def test_agents_see_the_new_names_and_the_trace_keeps_the_old():
    steps = [*[save("loft")] * 3, {"tool": SAVE, "raw_args": "{oops"}, call(NEW_NAMES[LIST])]
    trace = run(noisy(expect_save("save", "loft")), steps, noise="low")

    offered = {tool["function"]["name"]: tool["function"] for tool in trace.toolsets[0]}
    assert set(NEW_NAMES.values()) <= offered.keys() and not NEW_NAMES.keys() & offered.keys()
    assert offered[NEW_NAMES[SAVE]]["description"] == "Shortlists a home."
    assert offered[NEW_NAMES[SAVE]]["parameters"]["properties"]["apartment_id"]["description"]
    assert "use Emails__bin_mail instead" in offered["Emails__move_email"]["description"]
    assert {(each.tool, each.called_as) for each in trace.tool_calls} == {
        (each, NEW_NAMES[each]) for each in (SAVE, LIST)
    }
    assert SAVE not in str(trace.messages)


def test_essential_hidden_and_unknown_tools_keep_their_names():
    mapping = dict.fromkeys([SAY, WAIT, "InternalContacts__get_contact", "Nowhere__nothing"], "Other__name")
    task = noisy(block={"tool_names_mapping": mapping | NEW_NAMES})

    assert (Material(task).names, noise_warnings(task)) == (NEW_NAMES, [])


def test_two_instances_that_are_given_one_name_stay_apart():
    mapping = {"Messages__search": "Texts__find", "Chats__search": "Texts__find", SAVE: "keep it!", LIST: SAVE}
    material = Material(noisy(block={"tool_names_mapping": mapping}))

    assert list(material.names.values()) == ["Texts__find", "Chats__find", "RentAFlat__keep_it"]
    assert material.warnings == [f"noise cannot rename {LIST}: {SAVE!r} is taken or is no legal name."]


_AWKWARD = st.sampled_from(["class", "final_answer", SAY, SAVE, "mail__expert_agent", "__init__", "9__a", "x" * 90])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.fixed_dictionaries(dict.fromkeys(NEW_NAMES, _AWKWARD | st.text(max_size=12))))
def test_new_names_are_always_legal_and_distinct(mapping):
    task = noisy(block={"tool_names_mapping": mapping})
    names = list(Material(task).names.values())

    assert len({*names, *task.tools}) == len(names) + len(task.tools)
    for name in names:
        assert re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,63}", name) and not keyword.iskeyword(name)
        assert "__" in name and not name.endswith(("__", "__expert_agent"))


@pytest.mark.parametrize(("level", "per_minute"), [("low", 5), ("medium", 10), ("high", 20)])
@pytest.mark.parametrize(("tag", "minutes"), [("Time", 7), ("Search", 30)])
def test_every_pool_fires_and_the_rate_holds(level, per_minute, tag, minutes):
    world, events = whole_background(noisy(tags=[tag]), level)

    assert [event.error for event in events if event.error] == []
    assert Counter(event.tool.split("__")[0] for event in events) == {
        pool["name"]: per_minute * minutes // 5 for pool in pools()
    }
    assert len(world.apps["RentAFlat"].state.apartments) == 3 + per_minute * minutes // 5
    assert "MUGS" in world.apps["Shopping"].get_all_discount_codes()


def test_the_background_starts_with_the_task_and_is_the_same_whatever_the_agent_does():
    task = load(noisy_document(ask(delay=100), expect_save("save", "loft"), tags=["Time"]))
    busy = [call("Chats__send_message", user_id="tom", content="Hello"), call("Emails__send_email"), wait(400)] * 60

    traces = [run(task, model, noise="medium") for model in ("idle", busy)]

    first, second = ([(each.time, each.arguments, each.result) for each in background(trace)] for trace in traces)
    assert first == second and first[0][0] >= START + 100


def test_the_background_shifts_no_id_or_price():
    task = noisy(
        happen("mail", "Emails__send_email_to_user_only", "ask", 900, sender="tom@example.com"),
        happen("product", "Shopping__add_product", "ask", 900, name="Kettle"),
        happen("quote", "Cabs__list_rides", "ask", 900, start_location="Quay", end_location="Hill"),
        tom_writes(delay=900),
    )

    def outcome(world):
        messages = world.apps["Chats"].state.conversations["with-tom"].messages
        return [each.result for each in world.log], [each.message_id for each in messages if "attic" in each.content]

    assert outcome(whole_background(task, "high")[0]) == outcome(whole_background(task, None)[0])


@pytest.mark.parametrize(
    ("notifications", "apps"),
    [("low", set()), ("medium", {"Messages", "Chats", "Emails"}), ("high", {pool["name"] for pool in pools()})],
)
def test_the_background_notifies_as_any_event_does(notifications, apps):
    task = noisy(expect_save("save", "loft"), tags=["Time"])
    trace = run(task, "idle", noise="medium", notifications=notifications)

    assert {each.text.split(":")[0] for each in trace.notifications if each.kind == "app"} == apps


def test_a_saved_trace_is_judged_without_its_background():
    task = noisy(tom_writes(delay=200), expect_save("save", "attic", "tom"))
    saved = Trace.model_validate_json(run(task, "oracle", noise="high").to_json())
    verifier = Verifier(task, SEED, None)

    assert "Chats__create_and_add_message" in {event.tool for event in background(saved)}
    assert verifier.verify(saved, "gaia2").passed and verifier.verify(saved, "strict").passed
    saved.events = [event for event in saved.events if event.event_id != "tom"]
    assert not verifier.verify(saved, "gaia2").passed


@pytest.mark.parametrize("agent", ADAPTERS)
def test_the_oracle_retries_and_is_on_time_in_every_framework(agent):
    trace = run(two_turns(), "oracle", agent, noise="high", seed=3)

    assert trace.status == "passed", (trace.stop_detail, trace.verdict)
    assert any(each.injected_fault and each.write for each in trace.tool_calls)


@pytest.mark.parametrize("edges", [["main > homes", "main > mail"], ["main ~ homes", "homes > mail"]])
def test_the_oracle_retries_and_is_on_time_in_a_team(edges):
    topology = team(*edges, homes={"tools": [SAVE]}, mail={"apps": ["Emails"]})

    traces = [run_team(two_turns(), topology, "oracle", noise="high", seed=seed) for seed in range(6)]

    assert [trace.status for trace in traces] == ["passed"] * 6
    assert any(each.injected_fault and each.node != "main" for trace in traces for each in trace.tool_calls)
    assert NEW_NAMES[SAVE] in tools_of(traces[0], "homes")
    assert NEW_NAMES[SAVE] in tools_of(traces[0], "main")["homes__expert_agent"]


def test_the_oracle_of_a_team_keeps_its_order_when_one_of_several_calls_fails():
    add = {"item_id": "blue"}
    task = noisy(
        expect("a", "Shopping__add_to_cart", **add),
        expect("b", "Shopping__add_to_cart", **add),
        expect_save("save", "loft", "b"),
        expect("c", "Files__mkdir", path="Old"),
        expect("d", "Files__mv", path1="Documents/plan.txt", path2="Old/plan.txt"),
    )
    topology = team("main > shop", shop={"apps": ["Shopping", "Files"]})

    assert {run_team(task, topology, "oracle", noise="high", seed=seed).status for seed in range(25)} == {"passed"}


def test_a_script_keeps_its_placeholders_under_new_names():
    steps = [call("Emails__send_email"), call("Emails__delete_email", email_id="{{call:0}}", folder_name="SENT")]
    sent, deleted = run(noisy(expect_save("save", "loft")), steps, noise="low").tool_calls

    assert (deleted.called_as, deleted.result) == ("Emails__bin_mail", sent.result) and sent.result


def test_missing_noise_is_reported():
    stranger = {"name": "Chats", "app_state": {"conversations": {"new": {"participant_ids": []}}}}
    twin = {"name": "Shopping", "app_state": {"products": {"other": {"name": "Teapot", "product_id": "other"}}}}
    unusable = [stranger, twin, {"name": "Calendar"}, {"name": "Absent"}]

    assert noise_warnings(noisy()) == []
    assert noise_warnings(scenario()) == ["it has no augmentation block, so its only noise is tool failures."]
    *empty_pools, overall = noise_warnings(noisy(block={"apps": unusable, "tool_names_mapping": None}))
    assert [each.split("'")[1] for each in empty_pools] == ["Chats", "Shopping", "Calendar", "Absent"]
    assert "renames no tool and adds no events" in overall


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ({"tool_names_mapping": ["a"]}, "augmentation.tool_names_mapping: should be a valid dictionary"),
        ({"apps": [{}]}, "augmentation.apps[0].name: is required"),
        ({"apps": [{"name": "RentAFlat", "app_state": {"apartments": 3}}]}, "apps[0].app_state.apartments: should be"),
        ({"apps": [{"name": "Chats"}] * 2}, "two pools named 'Chats'"),
    ],
)
def test_a_malformed_block_is_refused(block, message):
    with pytest.raises(InputError, match=f"^sample.json: .*{re.escape(message)}"):
        noise_warnings(noisy(block=block))
