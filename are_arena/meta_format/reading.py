"""Reading a trace that Meta ARE wrote as one of ours, and the scenario that it holds."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import orjson
from pydantic import BaseModel, Field, ValidationError
from pydantic_core import to_jsonable_python

from are_arena.meta_format.writing import EMPTY_TEXT_TYPE
from are_core.base.json_text import dump_json
from are_core.base.seeds import digest
from are_core.episode.episode import blank_trace
from are_core.episode.settings import EpisodeSettings
from are_core.errors import InputError, ToolError, describe_invalid
from are_core.scenario.arguments import decode_argument
from are_core.scenario.file_format import StoredAction, StoredArgument
from are_core.scenario.loading import Document
from are_core.scenario.scenario import AppTool, Scenario
from are_core.trace.trace import StopReason, ToolCall, Trace, WorldEvent

_GATE = re.compile(r"condition_turn_(\d+)(-CHECK_\d+)?")
_NOISE_MARK = "env_expansion"
_LONGEST_PARSED_RESULT = 100_000
# What our own exports give as `exception_type`.
_OUR_EXCEPTIONS: dict[str, StopReason] = {"agent_error": "agent_error", "infra_error": "infra_error"}
_SCENARIO_FIELDS = ("scenario_id", "start_time", "duration", "tags")


class _Result(BaseModel):
    return_value: str | None = None
    return_value_type: str | None = None
    exception: str | None = None


class _LoggedAction(StoredAction):
    operation_type: str | None = None


class _Completed(BaseModel):
    event_type: str
    event_id: str
    event_time: float = Field(allow_inf_nan=False)
    action: _LoggedAction | None = None
    metadata: _Result | None = None


class _Definition(BaseModel):
    scenario_id: str = Field(min_length=1)
    run_number: int | None = Field(default=None, ge=1)
    has_a2a_augmentation: bool = False
    has_tool_augmentation: bool = False
    has_env_events_augmentation: bool = False
    has_exception: bool = False
    exception_type: str | None = None
    exception_message: str | None = None
    hf_metadata: dict[str, str | None] | None = None


class _Simulation(BaseModel):
    agent_id: str | None = None
    model_id: str | None = None


class _Annotation(BaseModel):
    validation_decision: str | None = None


class _Metadata(BaseModel):
    definition: _Definition
    simulation: _Simulation | None = None
    annotation: _Annotation | None = None


class _GraphEvent(BaseModel, extra="allow"):
    event_type: str
    event_id: str
    dependencies: list[str] | None = None
    action: dict[str, Any] | None = None


class _StoredTrace(BaseModel):
    version: Literal["are_simulation_v1"]
    metadata: _Metadata
    events: list[_GraphEvent] = Field(default_factory=list)
    completed_events: list[_Completed]


@dataclass(frozen=True)
class PeerTrace:
    """A parsed trace file. Its properties raise `InputError` if it is not a full trace."""

    origin: str
    parsed: Any

    def validate(self) -> None:
        """Raises `InputError` if it is not a full trace."""
        _ = self._stored

    @property
    def definition(self) -> _Definition:
        return self._stored.metadata.definition

    @property
    def player(self) -> tuple[str, str]:
        """The agent and the model. Oracle mode names neither."""
        simulation = self._stored.metadata.simulation or _Simulation()
        return simulation.agent_id or "oracle", simulation.model_id or ("unknown" if simulation.agent_id else "oracle")

    @property
    def passed(self) -> bool | None:
        """Meta ARE's own verdict, if it gave one."""
        annotation = self._stored.metadata.annotation or _Annotation()
        return {"Valid": True, "Invalid": False}.get(annotation.validation_decision or "")

    @property
    def condition(self) -> str | None:
        """The phase of the full protocol that it belongs to; None for the standard one."""
        definition = self.definition
        has_noise = definition.has_tool_augmentation or definition.has_env_events_augmentation
        return "agent2agent" if definition.has_a2a_augmentation else "noise" if has_noise else None

    @property
    def graph_digest(self) -> str:
        """The same for all traces of one scenario."""
        return digest(sorted(_original_graph(self._stored.events), key=lambda event: event["event_id"]))

    def document(self) -> Document | None:
        """Return the scenario in the file; None if its apps or its oracle have been left out."""
        events = self._stored.events
        if not self.parsed.get("apps") or all(event.event_type != "AGENT" for event in events):
            return None
        definition = {key: self.parsed["metadata"]["definition"].get(key) for key in _SCENARIO_FIELDS}
        kept = {key: self.parsed[key] for key in ("version", "apps", "arena") if key in self.parsed}
        stored = kept | {"metadata": {"definition": definition}, "events": _original_graph(events)}
        return Document(self.origin, dump_json(stored))

    def to_trace(self, scenario: Scenario, settings: EpisodeSettings, arm: str, repeat: int) -> Trace:
        """Return the log as a trace that has its stop reason and is yet to be judged."""
        trace = blank_trace(scenario, settings, arm, repeat)
        trace.prompt_version = None
        trace.unmetered = True
        logged = [each for each in self._stored.completed_events if each.event_type in ("USER", "ENV", "AGENT")]
        for sequence, completed in enumerate(sorted(logged, key=lambda each: each.event_time)):
            try:
                action = _action(completed, sequence, scenario)
            except (ValueError, ToolError) as error:
                trace.stop_reason = "infra_error"
                trace.stop_detail = f"{self.origin}: the logged event {completed.event_id!r} cannot be read: {error}"
                return trace
            if isinstance(action, ToolCall):
                trace.tool_calls.append(action)
            else:
                trace.events.append(action)
            trace.end_time = action.time
        trace.stop_reason, trace.stop_detail = self._ending(trace, scenario)
        return trace

    @cached_property
    def _stored(self) -> _StoredTrace:
        if isinstance(self.parsed, dict) and self.parsed.get("format") == "are-arena-trace":
            raise InputError(f"{self.origin}: is one trace of a run. Give the run's folder, which has its scenario.")
        if isinstance(self.parsed, dict) and "per_agent_interaction_histories" in self.parsed:
            raise InputError(f"{self.origin}: is a lite trace, which holds no actions. Give the full one, from hf/.")
        try:
            return _StoredTrace.model_validate(self.parsed)
        except ValidationError as error:
            raise InputError(f"{self.origin}: not a trace of Meta ARE: {describe_invalid(error)}.") from None

    def _ending(self, trace: Trace, scenario: Scenario) -> tuple[StopReason, str | None]:
        """The file does not say why the episode ended, so that is read from how far it got."""
        messages = [
            call
            for call in trace.tool_calls
            if call.write and not call.error and scenario.tools[call.tool].speaks_to_user
        ]
        definition = self.definition
        if own := _OUR_EXCEPTIONS.get(definition.exception_type or ""):
            return own, definition.exception_message
        if len(messages) >= scenario.turn_count:
            return "last_turn_closed", None
        if definition.has_exception:
            cause = ": ".join(filter(None, [definition.exception_type, definition.exception_message]))
            return (
                "infra_error",
                f"An exception ended the episode, and the trace does not say whose fault it was: {cause}",
            )
        turns = {scenario.events[each.event_id].turn for each in trace.events if each.event_id in scenario.events}
        is_held_at_gate = bool(messages) and len(messages) not in turns
        return "gate_failed" if is_held_at_gate and not self.passed else "duration", None


def _original_graph(events: list[_GraphEvent]) -> list[dict[str, Any]]:
    """Meta ARE exports the graph as it ran: with its noise, and with gates in place of the turns' closing messages."""
    graph = {
        each.event_id: each for each in events if each.event_type != "CONDITION" and _NOISE_MARK not in each.event_id
    }
    children: dict[str | int, list[_GraphEvent]] = {}
    for event in graph.values():
        for parent in event.dependencies or ():
            gate = _GATE.fullmatch(parent)
            children.setdefault(int(gate[1]) if gate else parent, []).append(event)

    closing: dict[int, str] = {}
    for turn in sorted(key for key in children if isinstance(key, int)):
        opening = children.get(turn - 1, []) if turn > 1 else [each for each in graph.values() if not each.dependencies]
        reached = {event.event_id: event for event in opening}
        queue = list(opening)
        for event in queue:
            if event.event_type == "AGENT" and (event.action or {}).get("function") == "send_message_to_user":
                closing[turn] = event.event_id
                break
            fresh = {each.event_id: each for each in children.get(event.event_id, ()) if each.event_id not in reached}
            reached |= fresh
            queue += fresh.values()

    def restored(parent: str) -> str:
        gate = _GATE.fullmatch(parent)
        return closing.get(int(gate[1]), parent) if gate else parent

    # Action ids are drawn anew in each run, and would make each repeat look like another scenario.
    return [
        event.model_dump()
        | {
            "dependencies": list(map(restored, event.dependencies or ())),
            "action": (event.action or {}) | {"action_id": ""},
        }
        for event in graph.values()
    ]


def _action(completed: _Completed, sequence: int, scenario: Scenario) -> ToolCall | WorldEvent:
    action, result = completed.action or _LoggedAction(), completed.metadata or _Result()
    name = f"{action.app}__{action.function}"
    tool = scenario.tools.get(name)
    is_agents = completed.event_type == "AGENT"
    is_noise = _NOISE_MARK in completed.event_id
    # Meta ARE also logs its apps' inner calls and its delegations, which we do not have and which are never scored.
    is_scored = result.exception is None and (action.operation_type == "WRITE" if is_agents else not is_noise)
    if tool is None and is_scored:
        raise ValueError(f"the scenario has no tool {name}.")
    is_write = tool is not None and tool.spec.writes and tool.spec.for_agent
    arguments = {each.name: each.value for each in action.args or ()}
    try:
        arguments = {each.name: _value(each) for each in action.args or ()}
        if tool is not None:
            arguments = _with_defaults(arguments, tool)
    except (ValueError, ToolError):
        if is_agents and is_write and result.exception is None:
            raise
    fields = {"sequence": sequence, "time": completed.event_time, "tool": name, "arguments": arguments}
    fields |= {"result": _result(result), "error": result.exception}
    if is_agents:
        return ToolCall(**fields, write=is_write)
    kind = "noise" if is_noise else completed.event_type.lower()
    return WorldEvent(**fields, event_id=completed.event_id, kind=kind)


def _value(argument: StoredArgument) -> Any:
    if argument.value == "" and argument.value_type == EMPTY_TEXT_TYPE:
        return ""
    return decode_argument(argument.value, argument.value_type)


def _with_defaults(arguments: dict[str, Any], tool: AppTool) -> dict[str, Any]:
    """A null that the tool does not take stands for the default, as in a scenario's events."""
    signature = tool.spec.signature
    try:
        bound = signature.bind(arguments, strict=False)
    except ToolError:
        bound = signature.bind({name: value for name, value in arguments.items() if value is not None}, strict=False)
    return dict(to_jsonable_python(bound))


def _result(result: _Result) -> Any:
    """Results are stored as Python prints them. Placeholders need the plain ones back."""
    text = result.return_value
    if (
        text
        and result.return_value_type in ("int", "float", "bool", "list", "dict")
        and len(text) < _LONGEST_PARSED_RESULT
    ):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return orjson.loads(orjson.dumps(ast.literal_eval(text)))
    return text
