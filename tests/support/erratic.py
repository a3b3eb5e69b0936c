"""A seeded model that does anything at all, and teams that combine every way of working together."""

import json
import random
import re
import time
from dataclasses import replace
from types import SimpleNamespace

from are_core.base.seeds import digest
from tests.support.model_server import Fault, completion, in_dialect
from tests.support.scenarios import SAY, WAIT, call, save, say, wait
from tests.support.teams import team

FLATS = {"apps": ["RentAFlat"]}
_TEAM_TOOL = re.compile(r"\b\w+__(?:expert_agent|hand_off)\b|\bteam_board__\w+")
_TEXTS = ["APPROVE", "APPROVE", "APPROVE", "REFUSE: no.", "Answer: loft", "Answer: barn", "Hard to say.", ""]
# The edges, and the nodes' settings.
_SHAPES = [
    (
        ["a => b", "b => a", "b ? c history", "a ? c", "a ~ p request", "b > p"],
        {"b": FLATS, "p": FLATS | {"panel": {"copies": 2, "rounds": 1}}},
    ),
    (
        ["a ~ b history", "a ~ c", "b ? c", "c ? c", "b ~ p", "c > b", "b > a"],
        {"b": FLATS | {"memory": "kept"}, "c": FLATS | {"memory": "kept"}, "p": FLATS | {"panel": 3}},
    ),
    (
        ["a => b task", "b => c", "c => a request", "a ~ c", "b ? b", "b ? a", "c ? p", "a ? p", "c ~ b"],
        {"b": FLATS, "c": FLATS | {"notifications": ["Chats"]}, "p": {"memory": "kept"}},
    ),
]


def mixed_team(seed, frameworks):
    draw = random.Random(seed)
    edges, settings = _SHAPES[seed % len(_SHAPES)]
    nodes = {name: settings.get(name, {}) | {"framework": draw.choice(frameworks)} for name in "abcp"}
    nodes["p"]["max_calls"] = draw.choice([2, 4])
    return team(*edges, board="abcp", **nodes)


def erratic_step(draw, body):
    """Mostly calls of what the request offers, in any number and order, and sometimes of what it does not."""
    offer = str(body.get("tools") or body["messages"][0]["content"])
    if draw.random() < (0.04 if SAY in offer else 0.45):
        return [{"text": draw.choice(_TEXTS)}]
    choices = [
        *(call(name, **_arguments(name, draw)) for name in sorted(set(_TEAM_TOOL.findall(offer))) * 4),
        *(save("loft"), save("loft"), save(draw.choice(["barn", "castle", 7])), call("RentAFlat__list_all_apartments")),
        *(say("Saved."), wait(draw.choice([0, 3, 60])), wait(5), call(WAIT), call("b__hand_off", task="Take over.")),
    ]
    return draw.choices(choices, k=draw.choice([1, 1, 2, 4]))


def _arguments(tool, draw):
    words = f"Do number {draw.randrange(3)}."
    return {"team_board__read": {}, "team_board__write": {"text": words}}.get(tool, {"task": words})


def erratic_answers(seed, *, slowest_seconds=0.0, fault_rate=0.0):
    """Return a server's `answer`. Its replies follow from the request alone; latencies and faults are luck."""

    def answer(body):
        time.sleep(random.random() * slowest_seconds)
        if random.random() < fault_rate:
            return Fault(500, headers={"retry-after-ms": "1"})
        key = digest(seed, json.dumps(body["messages"]), body.get("user"))
        draw = random.Random(key)
        message = "" if draw.random() < 0.02 else in_dialect(erratic_step(draw, body), body, key[:8])
        return completion(message, prompt_tokens=len(json.dumps(body)) // 3)

    return answer


def telling_copies_apart(provider, _episode):
    """A panel's copies send equal requests. This names each to the server, so that their replies can differ."""

    def complete(request):
        return provider.complete(replace(request, options={**request.options, "user": f"copy {request.copy}"}))

    return SimpleNamespace(spec=provider.spec, complete=complete)
