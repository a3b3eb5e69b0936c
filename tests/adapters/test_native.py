"""The native agents: what they keep of the contract, where they depart from it, and that they are the real thing."""

import asyncio
import inspect
import json

import pytest
import smolagents
from autogen_agentchat.agents import AssistantAgent
from autogen_ext.models.openai import OpenAIChatCompletionClient
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

from adapters.registry import load_adapter
from adapters.typed_functions import typed_functions
from are_arena import InputError
from are_arena.contract import CASES, check_adapter
from are_arena.contract.cases import BY_NAME
from are_arena.contract.phone import SAVE, answer, call, one_save, save, say, two_turns
from are_core.episode.toolbox import Tool, ToolResult
from are_core.scenario.loading import load_scenario
from are_core.scripted.script import Entry
from scenarios.suite import SUBSETS
from scenarios.suite.drawing import Slot, document_of
from tests.support.episodes import run, served, text_of, writes
from tests.support.http_player import HttpPlayer
from tests.support.sampling import in_turn, share_of

LANGGRAPH, AUTOGEN, SMOLAGENTS = NATIVE = ["langgraph-native", "autogen-native", "smolagents-native"]
OWN_SCHEMAS_AND_VALIDATION = {
    "the_tools_are_offered_unchanged",
    "a_bad_call_costs_one_step_and_gets_the_episodes_error",
    "an_invented_tool_costs_one_step",
    "numbers_as_strings_are_left_to_the_episode",
}
DEPARTURES = {
    LANGGRAPH: {"the_calls_of_a_reply_run_in_order_whatever_fails", "calls_after_the_message_are_refused"},
    AUTOGEN: set(),
    SMOLAGENTS: {
        "the_calls_of_a_reply_run_in_order_whatever_fails",
        "only_the_episodes_limit_binds_and_then_nothing_is_sent",
    },
}
DEPARTS = [(agent, case) for agent in NATIVE for case in sorted(OWN_SCHEMAS_AND_VALIDATION | DEPARTURES[agent])]
KEEPS = [(agent, case) for agent in NATIVE for case in CASES if (agent, case) not in DEPARTS]
SMOKE = [Slot(0, position) for position in SUBSETS["smoke"]]
LOOK = call("Contacts__get_contacts")
BROKEN = Entry(tool=SAVE, raw_args='{"apartment_id": loft')


def as_script(steps):
    return [[each.model_dump() for each in (step if isinstance(step, list) else [step])] for step in steps]


def play(agent, *steps, scenario=None, **options):
    return run(scenario or one_save(), as_script(steps), load_adapter(agent, options))


def last_request(trace):
    return text_of(trace.request(trace.model_calls[-1]))


@pytest.mark.parametrize(("agent", "case"), KEEPS)
def test_the_contract_holds_over_http(agent, case, server):
    BY_NAME[case](HttpPlayer(agent, server))


@pytest.mark.parametrize("agent", NATIVE)
def test_the_contract_holds_scripted(agent):
    for case in share_of([case for kept_by, case in KEEPS if kept_by == agent], agent, NATIVE):
        check_adapter(agent, case)


@pytest.mark.parametrize(("agent", "case"), DEPARTS)
def test_each_listed_departure_is_one(agent, case):
    with pytest.raises(AssertionError):
        check_adapter(agent, case)


@pytest.mark.parametrize(
    ("agent", "bad_call", "reaches_the_world", "shown"),
    [
        (LANGGRAPH, call("Flats__save"), False, "Flats__save is not a valid tool, try one of ["),
        (LANGGRAPH, save(7), False, "Input should be a valid string"),
        (LANGGRAPH, call("Contacts__get_contacts", offset="0"), True, "Valcourt"),
        (AUTOGEN, call("Flats__save"), False, "tool 'Flats__save' not found in any workbench"),
        (AUTOGEN, save(7), False, "Input should be a valid string"),
        (AUTOGEN, BROKEN, False, "Error: Expecting value: line 1 column 18"),
        (AUTOGEN, save("castle"), True, "\nthere is no apartment with the id 'castle'."),
        (AUTOGEN, LOOK, True, "'is_user': True"),
        (SMOLAGENTS, call("Flats__save"), False, "Unknown tool Flats__save, should be one of"),
        (SMOLAGENTS, save(7), False, "has type 'integer' but should be 'string'"),
        (SMOLAGENTS, BROKEN, True, "no apartment with the id '{\"apartment_id\": loft'"),
        (SMOLAGENTS, save("castle"), True, "ToolError: there is no apartment with the id 'castle'."),
    ],
)
def test_the_framework_validates_and_words_the_outcome(agent, bad_call, reaches_the_world, shown):
    trace = play(agent, bad_call, save("loft"), say("Saved."))

    assert (trace.status, len(trace.tool_calls)) == ("passed", 2 + reaches_the_world)
    assert shown in last_request(trace)


def test_a_tools_error_crashes_langgraph_unless_it_is_told_to_handle_it():
    steps = save("castle"), save("loft"), say("Saved.")
    crashed, handled = play(LANGGRAPH, *steps), play(LANGGRAPH, *steps, handle_tool_errors=True)

    assert (crashed.status, handled.status) == ("agent_error", "passed")
    assert "ToolError: there is no apartment" in crashed.stop_detail
    assert "Error: there is no apartment" in last_request(handled)


def test_broken_json_ends_langgraphs_turn_in_silence():
    trace = play(LANGGRAPH, BROKEN, save("loft"), say("Saved."))

    assert (trace.stop_reason, len(trace.model_calls), trace.tool_calls) == ("duration", 1, [])


def test_broken_json_goes_back_to_the_server_as_valid_json():
    trace = play(AUTOGEN, BROKEN, say("Saved."))
    (sent,) = trace.request(trace.model_calls[-1])[2]["tool_calls"]

    assert json.loads(sent["function"]["arguments"]) == {"_unparsed_arguments": BROKEN.raw_args}


def test_smolagents_forgets_the_results_beside_a_failed_call():
    trace = play(SMOLAGENTS, [save("castle"), save("loft")], say("Saved."))

    assert trace.status == "passed"
    assert "Saved apartment loft." not in last_request(trace)


def test_autogens_stop_word_is_not_sent_to_the_user():
    assert writes(play(AUTOGEN, save("loft"), answer("Saved.\nTERMINATE")))[-1][2] == "Saved."


@pytest.mark.parametrize("agent", NATIVE)
def test_a_replys_calls_run_in_order_past_one_that_the_framework_rejects(agent):
    flats = ["barn", "attic", "loft"] * 4

    assert [each[2] for each in writes(play(agent, [save(7), *map(save, flats)]))] == flats


@pytest.mark.parametrize(
    ("agent", "options", "tool_calls"),
    [
        (LANGGRAPH, {"recursion_limit": 6}, 3),
        (AUTOGEN, {"max_tool_iterations": 3}, 4),
        (SMOLAGENTS, {"max_steps": 3}, 4),
        (SMOLAGENTS, {}, 21),
    ],
)
def test_step_limits(agent, options, tool_calls):
    """LangGraph raises at its limit. The others then give an answer, which is one more call."""
    assert len(play(agent, *[LOOK] * 25, **options).tool_calls) == tool_calls


@pytest.mark.parametrize(
    ("agent", "options", "results_kept", "shown"),
    [
        (LANGGRAPH, {"clear_tool_results_after_tokens": 10}, 3, "[cleared]"),
        (LANGGRAPH, {"summarize_after_tokens": 1500}, 10, "summary of the conversation"),
        (AUTOGEN, {"buffer_size": 4}, 2, "helpful AI assistant"),
        (AUTOGEN, {"buffer_size": 4, "head_size": 1}, 2, "Please see to it."),
    ],
)
def test_managing_a_long_context(agent, options, results_kept, shown):
    trace = play(agent, *[LOOK] * 14, say("Saved."), **options)

    assert last_request(trace).count("Valcourt") == results_kept
    assert shown in last_request(trace)


def test_a_head_alone_is_refused():
    with pytest.raises(InputError, match="head_size needs buffer_size"):
        load_adapter(AUTOGEN, {"head_size": 1})


@pytest.mark.parametrize(("slot", "agent"), in_turn(SMOKE, NATIVE), ids=lambda each: getattr(each, "id", each))
def test_the_oracle_passes_the_smoke_suite(slot, agent):
    assert run(load_scenario(document_of(slot)), "oracle", agent).status == "passed"


class Recorded:
    """Stands for a toolbox: it has these tools, and gives the results of these calls in turn."""

    is_closed = False

    def __init__(self, schemas, calls=()):
        self._tools, self._calls = [Tool(**each["function"]) for each in schemas], iter(calls)

    def __iter__(self):
        return iter(self._tools)

    def call(self, _name, _arguments):
        made = next(self._calls)
        return ToolResult(f"Error: {made.error}", True) if made.error else ToolResult(json.dumps(made.result))


def bare_langgraph(functions, url, tasks):
    agent, messages = create_agent(ChatOpenAI(model="m", base_url=url, api_key="none"), functions), []
    for task in tasks:
        messages = agent.invoke({"messages": [*messages, {"role": "user", "content": task}]})["messages"]


def bare_autogen(functions, url, tasks):
    async def talk():
        info = {"vision": False, "function_calling": True, "json_output": True, "structured_output": True}
        client = OpenAIChatCompletionClient(
            model="m", base_url=url, api_key="none", model_info=info | {"family": "unknown"}
        )
        agent = AssistantAgent("assistant", client, tools=functions, max_tool_iterations=99)
        for task in tasks:
            await agent.run(task=task)
        await client.close()

    asyncio.run(talk())


def bare_smolagents(functions, url, tasks):
    model = smolagents.OpenAIModel("m", api_base=url, api_key="none")
    agent = smolagents.ToolCallingAgent(list(map(smolagents.tool, functions)), model, verbosity_level=-1)
    for task in tasks:
        agent.run(task, reset=False)


def comparable(body, briefing):
    """Leave out the briefing, and the ways of writing one message that a server reads alike."""
    messages = []
    for message in body["messages"]:
        content = message.get("content") or ""
        text = content if isinstance(content, str) else "".join(part["text"] for part in content)
        if text != briefing:
            messages.append(message | {"content": text.removeprefix(f"{briefing}\n\n")})
    return {name: value for name, value in body.items() if name != "stream"} | {"messages": messages}


@pytest.mark.filterwarnings("ignore:Finish reason mismatch")
@pytest.mark.parametrize(
    ("agent", "bare"), list(zip(NATIVE, [bare_langgraph, bare_autogen, bare_smolagents], strict=True))
)
def test_the_requests_equal_those_of_the_bare_framework(agent, bare, server):
    reference = run(one_save(), "idle")
    nothing_found = call("Shopping__search_product", product_name="piano")
    mistakes = [call("Flats__save"), save(7), *([] if agent == LANGGRAPH else [save("castle")])]
    steps = [LOOK, nothing_found, *mistakes, save("loft"), answer("Saved."), save("barn"), answer("Both saved.")]
    server.play(as_script(steps))
    trace = run(two_turns(), served(server, "m"), agent)
    ours = server.requests[:]
    server.requests.clear()
    server.play(as_script(steps))
    # As OpenAI does, and the gateway for any server: no text beside a call is null, not an empty string.
    scripted = server.answer
    server.answer = lambda body: {name: value or None for name, value in scripted(body).items()}
    tasks = [f"[2030-03-17 18:00:{each.time - trace.start_time:02.0f}] {each.text}" for each in trace.notifications]
    calls = [each for each in trace.tool_calls if "send_message" not in each.tool]

    bare(typed_functions(Recorded(reference.toolsets[0], calls)), server.url, tasks)

    briefing = reference.messages[0]["content"]
    assert (trace.status, len(ours)) == ("passed", len(steps))
    assert [comparable(body, briefing) for body in ours] == [comparable(body, briefing) for body in server.requests]


def test_a_tool_becomes_the_function_that_a_user_would_write():
    properties = {
        "limit": {"type": "integer", "description": "How many.", "default": 10},
        "names": {"type": "array", "items": {"type": "string"}, "description": "Whom to\nfind."},
        "order": {"type": "string", "enum": ["new", "old"], "description": ""},
    }
    parameters = {"type": "object", "properties": properties, "required": ["names"]}

    (function,) = typed_functions(Recorded([Tool("App__find", "Find people.", parameters).schema]))

    assert f"{function.__name__}{inspect.signature(function)}" == (
        "App__find(names: list[str], limit: int = 10, order: Optional[Literal['new', 'old']] = None) -> Any"
    )
    assert function.__doc__ == "Find people.\n\nArgs:\n    names: Whom to find.\n    limit: How many.\n    order: order"
