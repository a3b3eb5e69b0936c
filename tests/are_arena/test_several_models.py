"""One agent with several models. Each model is a loopback server."""

import asyncio
import json

import pytest
import smolagents
from autogen_agentchat.agents import AssistantAgent
from autogen_core.models import UserMessage
from autogen_ext.models.openai import OpenAIChatCompletionClient

from adapters.registry import load_adapter
from are_arena.agents import agent_factory, episode_model
from are_arena.commands.setting_options import given_settings
from are_arena.evaluation import plan_run
from are_arena.providers import open_provider
from are_core.episode.episode import Episode
from are_core.episode.model_choice import warn_once
from are_core.episode.play import play_alone
from are_core.episode.settings import EpisodeSettings
from are_core.errors import InputError
from tests.support.episodes import served
from tests.support.model_server import ModelServer, in_dialect
from tests.support.scenarios import SAY, expect, scenario
from tests.support.shared import ROOT

ANSWER = scenario(expect("answer", SAY, content="Done."))
HELLO = [{"role": "user", "content": "Hello."}]
SCENARIO = ROOT / "examples/scenarios/search_print_run.json"
SUPERVISOR = f"{ROOT / 'examples/agents/light_supervisor.py'}:build"


@pytest.fixture
def strong():
    with ModelServer() as running:
        yield running


def play(adapter, server, strong):
    episode = Episode(ANSWER, EpisodeSettings(time="fixed"), arm="arm", repeat=1)
    episode.model_choice.offer("strong", open_provider(served(strong, "big"), episode))
    return play_alone(episode, adapter, open_provider(served(server, "small"), episode))


def asking(framework, ask):
    return load_adapter(agent_factory(framework)(lambda _tools, model: lambda _message: ask(model) and "Done."))


def create(client, **options):
    return asyncio.run(client.create([UserMessage(content="Hello.", source="user")], **options))


SMOL_HELLO = [smolagents.ChatMessage(smolagents.MessageRole.USER, [{"type": "text", "text": "Hello."}])]
WAYS = {
    "plain": ("plain", lambda model: model.for_model("Strong").complete(HELLO, temperature=1)),
    "accessor": ("langgraph", lambda _model: episode_model("strong").invoke("Hello.", temperature=1)),
    "bind": ("langgraph", lambda model: model.bind(model="strong", temperature=1).invoke("Hello.")),
    "autogen": ("autogen", lambda model: create(model.for_model("strong"), extra_create_args={"temperature": 1})),
    "smolagents": ("smolagents", lambda model: model.for_model("strong").generate(SMOL_HELLO, temperature=1)),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_name_leads_to_its_model_and_the_run_keeps_the_sampling(way, server, strong):
    trace = play(asking(*WAYS[way]), server, strong)

    assert trace.status == "passed", trace.traceback
    assert ([body["model"] for body in strong.requests], server.requests) == (["big"], [])
    assert "temperature" not in strong.requests[0]
    assert [(call.model, call.options) for call in trace.model_calls] == [("big", {})]
    assert (trace.asked_models, trace.overruled) == ({"strong": "big"}, ["temperature"])


def test_an_autogen_component_asks_by_its_clients_model(server, strong, tmp_path):
    client = OpenAIChatCompletionClient(model="gpt-4o", api_key="k", base_url=server.url, temperature=1)
    component = AssistantAgent("helper", client).dump_component().model_dump_json()
    (tmp_path / "agent.json").write_text(component.replace('"gpt-4o"', '"strong"'), encoding="utf-8")

    trace = play(load_adapter(str(tmp_path / "agent.json")), server, strong)

    assert ([call.model for call in trace.model_calls], trace.overruled) == (["big"], ["temperature"])


def test_an_unmapped_name_goes_to_the_runs_model_with_a_warning(server, strong, caplog):
    warn_once.cache_clear()

    trace = play(asking("plain", lambda m: [m.complete(HELLO, model=name) for name in ("small", "x")]), server, strong)

    assert ([call.model for call in trace.model_calls], trace.overruled) == (["small", "small"], ["model=x"])
    assert "asks for the model 'x', which is not mapped" in caplog.text


def test_reasoning_goes_back_only_to_the_model_that_wrote_it(server, strong):
    strong.reply_with({"role": "assistant", "content": "A plan.", "reasoning_content": "Thinking."})

    def ask(model):
        history = [*HELLO, model.complete(HELLO, model="strong").as_message(), *HELLO]
        return model.complete(history), model.complete(history, model="strong")

    trace = play(asking("plain", ask), server, strong)

    assert ["Thinking." in json.dumps(trace.request(call)) for call in trace.model_calls] == [False, False, True]


def priced(model, price, **settings):
    return {"model": model, "parameters": {"input_cost_per_token": price, "output_cost_per_token": price}, **settings}


def test_a_light_supervisor_over_strong_workers_shows_each_models_cost(are, tmp_path, server, strong, monkeypatch):
    monkeypatch.setenv("LIGHT_KEY", "key-of-the-light-server")
    steps = [{"tool": "ask_worker", "args": {"task": "Look it up."}}, {"text": "Done."}]
    server.answer = lambda body: in_dialect(steps[len(server.requests) > 1], body, 1)
    study = {
        "sources": str(SCENARIO),
        "agent": {"name": "mine", "agent": SUPERVISOR},
        "intercept": True,
        "judge": "exact",
        "model": priced("small", 1e-6, api_base=server.url, api_key_env="LIGHT_KEY"),
        "model_for": {"gpt-5.4": priced("big", 1e-5, api_base=strong.url), "typo": "small"},
    }
    (tmp_path / "study.yaml").write_text(json.dumps(study), encoding="utf-8")

    status, output = are("run", "study.yaml", "--out", "run", "--no-report")

    assert status == 0, output
    row = json.loads((tmp_path / "run/results.jsonl").read_text(encoding="utf-8"))
    uses = {name: (use["asked_as"], use["model_calls"], use["cost_usd"]) for name, use in row["models"].items()}
    assert uses == {"small": ([], 2, 0.00024), "big": (["gpt-5.4"], 1, 0.0012)}
    assert row["cost_usd"] == 0.00144
    assert ["key-of-the-light" in str(each.headers) for each in (server, strong)] == [True, False]
    text = " ".join(output.split())
    assert "big (as gpt-5.4) 1.0 100 20 $0.0012" in text
    assert "in place of gpt-5.4-mini" in text
    assert "never asked for typo" in text
    assert are("replay", "run", "--run-code")[0] == 0
    assert (len(server.requests), len(strong.requests)) == (2, 1)


@agent_factory("plain")
def mine(_tools, model):
    return lambda _message: model.complete(HELLO, model="worker").text


def plan(**settings):
    return plan_run(SCENARIO, {"agent": mine, "judge": "exact"} | settings)


def test_names_are_axes_for_the_agents_that_can_ask():
    flags = given_settings({"model_for": ["worker=a", "worker=b", "critic=4"]})

    planned = plan(agent=[{"agent": mine, "name": "mine"}, "react"], model="oracle", **flags)

    arms = planned.experiment.arms
    assert [arm.name for arm in arms] == ["mine@worker=a", "mine@worker=b", "react"]
    assert {name: spec.name for name, spec in arms[1].model_for.items()} == {"worker": "b", "critic": "4"}
    assert arms[1].factors["model_for.worker"] == "b"
    assert "model_for" not in arms[2].model_dump()
    assert any("in place of 4, b." in warning for warning in planned.warnings)


def test_a_flag_goes_before_the_same_name_in_a_file(tmp_path):
    study = {"sources": str(SCENARIO), "model": "oracle", "model_for": {"a": "run", "b": "run", "c": "run"}}
    study["agent"] = {"agent": "cmd:true", "model_for": {"B": "block", "C": "block"}}
    (tmp_path / "study.yaml").write_text(json.dumps(study), encoding="utf-8")

    (arm,) = plan_run(tmp_path / "study.yaml", {"model_for": {"C": "flag"}}).experiment.arms

    assert {name: spec.name for name, spec in arm.model_for.items()} == {"a": "run", "b": "block", "c": "flag"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model_for": {"worker": "big"}, "max_cost": 1}, "the price of big is unknown"),
        ({"model_for": {"worker": "oracle"}}, "oracle plays a whole agent"),
        ({"model_for": {"worker": "big", "Worker": "big"}}, "each name should be given once"),
        ({"model_for": {"worker": "big"}, "agent": "react"}, "is for your own agents"),
        ({"model_for": {"worker": "big"}, "model": []}, "has no model. Pass --model"),
    ],
)
def test_mistakes_stop_the_run_before_it_spends(settings, message, server):
    with pytest.raises(InputError, match=message):
        plan(**{"model": priced("small", 1e-6), "api_base": server.url} | settings)
