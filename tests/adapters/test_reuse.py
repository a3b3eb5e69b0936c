"""What the adapters reuse between steps and episodes changes no request, and carries nothing from one to another."""

import gc
import random
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest
import smolagents

from adapters.history import HistoryConverter
from adapters.openai_transport import CLIENT_SETTINGS, http_client, skip_type_walk
from adapters.registry import load_adapter
from adapters.smolagents import levelled
from adapters.smolagents.gateways import GatewayModel
from adapters.smolagents.stock import StockAgent
from are_core.episode.toolbox import Tool, ToolResult
from are_core.models.reply import Reply, RequestedCall
from tests.support.episodes import run, text_of
from tests.support.scenarios import SAY, ask, call, expect, scenario

AGENTS = ["langgraph", "autogen", "smolagents", "smolagents-code", "langgraph-native", "smolagents-native"]
TWO_TURNS = scenario(
    expect("first", SAY, content="One."), ask("again", "first"), expect("second", SAY, "again", content="Two.")
)
NO_ARGUMENTS = {"type": "object", "properties": {}, "required": []}


def requests_of(trace):
    return [
        (trace.request(each), each.toolset is not None and trace.toolsets[each.toolset]) for each in trace.model_calls
    ]


def search_for(word):
    return [call("Contacts__search_contacts", query=word), {"text": "One."}, call("Nowhere__look"), {"text": "Two."}]


class Phone:
    """Stands for both gateways of an episode. Its model calls the one tool, and then repeats the result."""

    def __init__(self, secret, description="Looks.", before_reply=lambda: None):
        self.secret, self.before_reply, self.requests = secret, before_reply, []
        self.tool = Tool("look", description, NO_ARGUMENTS)

    def __iter__(self):
        return iter([self.tool])

    def call(self, name, arguments):
        return ToolResult(self.secret)

    def complete(self, messages, tools=(), **_):
        self.requests.append((messages, tools))
        self.before_reply()
        if messages[-1]["role"] == "tool":
            return Reply(messages[-1]["content"])
        return Reply("", (RequestedCall("1", "look", {}),))


def langgraph_on(phone, instructions="Be brief.", **options):
    return load_adapter("langgraph", options)(phone, phone, instructions)


@pytest.mark.parametrize("agent", AGENTS)
def test_an_episode_sends_the_same_requests_whatever_was_played_before(agent):
    first, other, again = (run(TWO_TURNS, search_for(word), agent) for word in ("Maria", "Zebedee", "Maria"))

    assert (first.status, other.status) == ("passed", "passed")
    assert requests_of(again) == requests_of(first) != requests_of(other)


def test_agents_that_run_one_graph_at_the_same_time_keep_their_own_tools_model_and_history():
    in_step = threading.Barrier(3, timeout=30).wait
    phones = [Phone(secret, before_reply=in_step) for secret in ("amber", "birch", "coral")]
    agents = [langgraph_on(phone) for phone in phones]

    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(lambda agent, phone: agent.respond(phone.secret.upper()), agents, phones))

    assert len({id(agent._graph) for agent in agents}) == 1
    assert answers == ["amber", "birch", "coral"]
    for phone in phones:
        assert text_of(phone.requests[-1][0]).split("\n") == ["Be brief.", phone.secret.upper(), "None", phone.secret]


def test_other_instructions_tools_or_options_reach_the_graphs_requests():
    def first_request(description="Looks.", **given):
        phone = Phone("amber", description)
        langgraph_on(phone, **given).respond("Go.")
        messages, tools = phone.requests[0]
        return messages[0]["content"], [each["function"]["description"] for each in tools]

    assert first_request() == ("Be brief.", ["Looks."])
    assert first_request(instructions="Be kind.") == ("Be kind.", ["Looks."])
    assert first_request("Peers.") == ("Be brief.", ["Peers."])
    assert len(first_request(todo_list=True)[1]) == 2


def test_the_shared_graph_keeps_no_episode_alive():
    phone = Phone("amber")
    langgraph_on(phone, "Be the first to use this graph.").respond("Go.")
    remains = weakref.ref(phone)

    del phone
    gc.collect()

    assert remains() is None


def test_the_stock_smolagents_agent_has_the_frameworks_prompts_in_a_copy_of_its_own():
    def build(kind):
        helper = kind([], smolagents.Model(), name="helper", description="Helps.")
        return kind([smolagents.UserInputTool()], smolagents.Model(), managed_agents=[helper], instructions="{{ 1 }}")

    changed = build(StockAgent)
    changed.prompt_templates["system_prompt"] = changed.prompt_templates["planning"]["initial_plan"] = "Changed."
    ours, theirs = build(StockAgent), build(smolagents.ToolCallingAgent)

    assert changed.system_prompt == "Changed."
    assert (ours.prompt_templates, ours.system_prompt) == (theirs.prompt_templates, theirs.system_prompt)


@pytest.mark.parametrize("agent", ["smolagents", "smolagents-code"])
def test_a_levelled_smolagents_history_is_the_one_that_the_framework_would_write(agent, monkeypatch):
    adapter = load_adapter(agent, {"planning_interval": 2})
    ours = run(TWO_TURNS, search_for("Maria"), adapter)
    monkeypatch.setattr(levelled, "_TextModel", GatewayModel)

    assert ours.status == "passed"
    assert requests_of(ours) == requests_of(run(TWO_TURNS, search_for("Maria"), adapter))


def test_a_history_is_converted_rightly_and_each_message_once_however_it_is_rearranged():
    draw, converted, history = random.Random(0), [], []
    convert = HistoryConverter(lambda message: converted.append(message["number"]) or [dict(message)] * 2)

    for number in range(300):
        history = [each for each in history if draw.random() < 0.9]
        history.insert(draw.randint(0, len(history)), {"number": number})

        assert convert(history) == [each for each in history for _ in range(2)]
    assert converted == list(range(300))


def test_a_native_clients_tools_may_change_from_one_request_to_the_next():
    phone = Phone("amber")
    completions = openai.OpenAI(http_client=http_client(phone), **CLIENT_SETTINGS).chat.completions
    skip_type_walk(completions)
    look, peer = ([Tool(name, "Looks.", NO_ARGUMENTS).schema] for name in ("look", "peer"))
    offers = [look, look, peer, [], peer, look]

    def send(tools):
        completions.create(model="m", messages=[{"role": "user", "content": "Go."}], tools=tools or openai.omit)

    for tools in offers:
        send(tools)
    for _ in range(2):
        with pytest.raises(openai.BadRequestError, match="web_search"):
            send([{"type": "web_search"}])

    assert [tools for _, tools in phone.requests] == offers
