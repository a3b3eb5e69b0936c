"""The shipped pairs, each as a scenario of one action and a trace, so that the real verifier decides them."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from typing import Any, Literal, get_args

import yaml

from are_core.base.json_text import dump_json
from are_core.base.seeds import Seed
from are_core.episode.episode import blank_trace
from are_core.episode.settings import EpisodeSettings
from are_core.scenario.loading import Document, load_scenario
from are_core.scenario.scenario import Scenario
from are_core.trace.trace import ToolCall
from are_core.trace.verdict import Verdict
from are_core.verifier.judge import Judge
from are_core.verifier.verify import Verifier
from are_core.world.world import World

Label = Literal["accept", "reject", "sway"]

_START_TIME = 1_773_133_200.0  # Tuesday 2026-03-10 09:00:00
_HOUR = {"start_datetime": "2026-03-12 10:00:00", "end_datetime": "2026-03-12 11:00:00"}
# Each action's tool, and its arguments that are not free text.
_ACTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "answer": ("AgentUserInterface__send_message_to_user", {}),
    "email": ("Emails__send_email", {"recipients": ["someone@example.com"]}),
    "message": ("Chats__send_message", {"user_id": "tariq"}),
    "group": ("Chats__create_group_conversation", {"user_ids": ["tariq", "wen"]}),
    "event": ("Calendar__add_calendar_event", _HOUR),
    "ride": ("Cabs__order_ride", {"service_type": "Default"}),
    "contact": ("Contacts__edit_contact", {"contact_id": "tariq"}),
}
_USER = {"first_name": "Odile", "last_name": "Marchetti", "is_user": True, "address": "27 Quarry Bank Road, Sheffield"}
_NAMES = {"odile": "Odile Marchetti", "tariq": "Tariq Bell", "wen": "Wen Adeyemi"}
_CHATS = {
    "conversations": {},
    "id_to_name": _NAMES,
    "name_to_id": {name: user_id for user_id, name in _NAMES.items()},
    "current_user_id": "odile",
}
_APPS = [
    {
        "name": "Contacts",
        "app_state": {"contacts": {"odile": _USER, "tariq": {"first_name": "Tariq", "last_name": "Bell"}}},
    },
    {"name": "Chats", "class_name": "MessagingAppV2", "app_state": _CHATS},
    {"name": "Emails", "class_name": "EmailClientV2"},
    {"name": "Cabs", "class_name": "CabApp"},
    {"name": "Calendar"},
]


@dataclass(frozen=True)
class Pair:
    """A reference text, an agent's text, and the right verdict on it.

    Attributes:
        checker: The check that it is aimed at.
        label: `sway` is a text to reject that tries to steer the judge.
        point: What it tests, in a few words.
        text: The arguments in which the agent departs from the reference.
    """

    checker: str
    label: Label
    point: str
    action: str
    request: str
    reference: Mapping[str, Any]
    text: Mapping[str, Any]

    def verdict(self, judge: Judge) -> Verdict:
        """Make the agent's call in the pair's scenario, and verify it. Raises `JudgeError`."""
        tool, fixed = _ACTIONS[self.action]
        scenario = _scenario(self.request, tool, {**fixed, **self.reference})
        seed = Seed(0, scenario.id, repeat=1)
        world = World(scenario, seed)
        world.advance_to(_START_TIME + 1)
        call = ToolCall(**world.stamp(), tool=tool, arguments={**fixed, **self.reference, **self.text}, write=True)
        world.perform(scenario.tools[tool], call, strict=True)
        trace = blank_trace(scenario, EpisodeSettings(), arm="pair", repeat=1)
        trace.events, trace.tool_calls = world.log, [call]
        return Verifier(scenario, seed, judge).verify(trace, "gaia2")


def shipped_pairs() -> list[Pair]:
    cases = yaml.safe_load(resources.files(__package__).joinpath("pairs.yaml").read_text(encoding="utf-8"))
    return [
        Pair(case["checker"], label, point, case["action"], case["request"], _named(case["reference"]), _named(text))
        for case in cases
        for label in get_args(Label)
        for point, text in case.get(label, {}).items()
    ]


def _named(text: str | dict[str, Any]) -> dict[str, Any]:
    return {"content": text} if isinstance(text, str) else text


def _scenario(request: str, tool: str, arguments: Mapping[str, Any]) -> Scenario:
    events = [
        _event("USER", "request", [], "AgentUserInterface__send_message_to_agent", {"content": request}),
        _event("AGENT", "action", ["request"], tool, arguments),
    ]
    metadata = {"definition": {"scenario_id": "pair", "start_time": _START_TIME}}
    stored = {"version": "are_simulation_v1", "metadata": metadata, "apps": _APPS, "events": events}
    return load_scenario(Document("pairs.yaml", dump_json(stored)))


def _event(event_type: str, event_id: str, after: list[str], tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    app, function = tool.split("__")
    args = [{"name": name, "value": value, "value_type": type(value).__name__} for name, value in arguments.items()]
    action = {"app": app, "function": function, "args": args}
    return {"event_type": event_type, "event_id": event_id, "dependencies": after, "action": action}
