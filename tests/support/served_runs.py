"""A noisy run of priced models on a loopback server. After a fault, arms retry, go on or crash; a team errs."""

import itertools
from unittest.mock import patch

from are_arena import evaluate
from are_core.base.seeds import Seed
from are_core.noise.noise import FAULT, Noise
from tests.support.model_server import ModelServer, in_dialect
from tests.support.noisy import NEW_NAMES, noisy_document
from tests.support.scenarios import SAY, ask, call, expect, expect_save, load, say, write_json

SAVE, LOOK = "RentAFlat__save_apartment", "RentAFlat__list_all_apartments"
_SAVING = [call(LOOK), call(NEW_NAMES[SAVE], apartment_id="loft"), say("Saved.")]
_STEPS = {
    "careful": _SAVING,
    "hasty": _SAVING,
    "planner": [
        call("scout__expert_agent", task="Which is best?"),
        call("keeper__expert_agent", task="Save barn."),
        say("Saved."),
    ],
    "scout": [call(LOOK), {"text": "The loft."}],
    "keeper": [call(NEW_NAMES[SAVE], apartment_id="barn"), {"text": "Saved barn."}],
}
_PRICES = {"input_cost_per_token": 1e-6, "output_cost_per_token": 4e-6}
_TEAM = {
    "entry": "planner",
    "agents": {
        name: {"framework": "react", "model": name, "parameters": _PRICES, **tools}
        for name, tools in {"planner": {}, "scout": {"tools": [LOOK]}, "keeper": {"tools": [SAVE]}}.items()
    },
    "edges": [{"from": "planner", "to": "scout"}, {"from": "planner", "to": "keeper"}],
}


def _scenario():
    """Name it so that noise makes the first save fail, and neither the second nor the look."""
    events = ask(content="Save my flat."), expect_save("save", "loft"), expect("done", SAY, "save", content="Saved.")
    scenario = load(noisy_document(*events))

    def fails_as_wanted(name):
        noise = Noise(scenario, Seed(0, name, 1), "high")
        return [noise.fails_next(scenario.tools[tool]) for tool in (LOOK, SAVE, SAVE)] == [False, True, False]

    return noisy_document(*events, scenario_id=next(filter(fails_as_wanted, map("loft_{}".format, itertools.count()))))


def _answer(body):
    """`hasty` goes on after a fault. `careful` leaves its reasoning in the text, as a badly set-up server does."""
    model, messages = body["model"], body["messages"]
    replies = sum(each["role"] == "assistant" for each in messages)
    faults = sum(FAULT in str(each["content"]) for each in messages if each["role"] == "tool")
    reply = in_dialect(_STEPS[model][replies - (0 if model == "hasty" else faults)], body, replies)
    return reply | {"content": "<think>One step at a time.</think>"} if model == "careful" else reply


def served_run(folder):
    scenario, team = write_json(folder / "loft.json", _scenario()), write_json(folder / "team.yaml", _TEAM)
    with ModelServer() as server, patch("are_arena.report.figures.draw_figures", return_value=[]):
        server.answer = _answer
        agents = [{"name": name, "agent": "react", "model": name} for name in ("careful", "hasty")]
        agents.append({"name": "brittle", "agent": "langgraph-native", "model": "hasty"})
        agents.append({"name": "team", "agent": str(team), "model": "planner"})
        settings = {"api_base": server.url, "parameters": _PRICES, "judge": "exact", "noise": "high", "time": "fixed"}
        return evaluate(scenario, out=folder / "run", progress=False, agent=agents, **settings)
