"""Writing a scenario in Python."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Any, Literal

import orjson
from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from are_core.apps import GAIA2_APPS
from are_core.apps.app import App
from are_core.apps.own_app import check_own_app
from are_core.apps.signature import Signature
from are_core.apps.user_interface import MESSAGE_TO_AGENT, MESSAGE_TO_USER
from are_core.base.config_files import Origin, Place
from are_core.errors import InputError, ToolError, describe_invalid, unknown
from are_core.facts.fact_check import Fact, FactCheck, SpeechAct, Wording
from are_core.real_apps.browser import BrowserApp
from are_core.real_apps.declarations import BROWSER, BrowserSetup, McpServer
from are_core.real_apps.mcp_app import McpApp, unconnected_class
from are_core.real_apps.mcp_schemas import plain_name, room_after
from are_core.scenario.arguments import encode_argument, placeholder_in
from are_core.scenario.file_format import EXTENSION_VERSION
from are_core.scenario.loading import GAIA2_START_TIME, Document, misfit, name_problem, real_name_problem
from are_core.scenario.moments import Moment, to_timestamp
from are_core.scenario.rubric import Rubric
from are_core.scenario.scenario import AppTool
from scenarios.authoring.furnishing import Furnisher
from scenarios.authoring.records import Records

Timing = Literal["at", "by", "not_before"]
State = Mapping[str, Any] | orjson.Fragment

_COMPARATORS = {"at": "EQUAL", "by": "LESS_THAN", "not_before": "GREATER_THAN"}
_ASK = f"AgentUserInterface__{MESSAGE_TO_AGENT}"
_REPLY = f"AgentUserInterface__{MESSAGE_TO_USER}"


@dataclass(frozen=True)
class Step:
    """A message, event or expected action. As an argument, it stands for what that step returned."""

    id: str


@dataclass(frozen=True)
class BaseWorld:
    """The apps of another scenario or of a universe, by name. `kinds` may leave out the standard ones."""

    states: Mapping[str, State]
    kinds: Mapping[str, type[App[Any]]] = field(default_factory=dict)
    start_time: float = GAIA2_START_TIME
    cluster: str | None = None
    augmentation: State | None = None


After = Step | str | Sequence[Step | str] | None


def facts(
    argument: str | None = None,
    *,
    must_say: Fact | Sequence[Fact] = (),
    must_not_say: Wording | Sequence[Wording] = (),
    no_other_values: bool = False,
    must_affirm: Fact | Sequence[Fact] = (),
    must_not_affirm: Wording | Sequence[Wording] = (),
    must_not_contradict: Wording | Sequence[Wording] = (),
    may_say: Wording | Sequence[Wording] = (),
    no_rival_values: bool = False,
    conveys: SpeechAct | None = None,
    addressed_to: str | None = None,
    judge_meaning: bool = False,
) -> FactCheck:
    """Return a check on one free-text argument, or on all together. With no facts, any text will do.

    Args:
        must_say: Facts that must all be there. An inner list holds alternative wordings of one fact.
        no_other_values: Rejects other numbers, times or dates than the facts and those in the user's request.
        must_affirm: Like `must_say`, but a fact that the text denies does not count. The keywords after this one
            also check meaning, and docs/reference/scoring.md describes them.
    """
    given = dict(locals())
    try:
        return FactCheck.model_validate(given)
    except ValidationError as error:
        raise InputError(f"invalid fact check: {describe_invalid(error)}.") from None


class ScenarioBuilder:
    """A scenario, written step by step in the order in which it unfolds.

    Args:
        base: A world from `load_world` to start from. It also gives the start time, cluster and augmentation.
        world: App states by app name, stored untouched. Standard apps that it leaves out are there, and empty.
        start_time: `YYYY-MM-DD HH:MM:SS`, a datetime or Unix seconds; UTC unless it says otherwise.
        duration: Simulated seconds. By default 420 with the tag Time, otherwise 1800.
        cluster: What it shares with scenarios whose outcomes are not independent of its own.
        augmentation: The material that noise draws on.
    """

    def __init__(
        self,
        id: str,
        *,
        tags: Sequence[str] = (),
        base: BaseWorld | None = None,
        world: Mapping[str, State] | None = None,
        start_time: Moment | None = None,
        duration: float | None = None,
        cluster: str | None = None,
        augmentation: State | None = None,
    ) -> None:
        self.id = id
        self.tags = [tags] if isinstance(tags, str) else list(tags)
        self.duration = duration
        base = base or BaseWorld({})
        self.cluster = cluster or base.cluster
        self.augmentation = augmentation or base.augmentation
        try:
            self.start_time = base.start_time if start_time is None else to_timestamp(start_time)
        except ValueError as error:
            raise InputError(f"start_time: {error}.") from None
        self.kinds = GAIA2_APPS | dict(base.kinds)
        self._states = dict(base.states)
        self._events: dict[str, dict[str, Any]] = {}
        self._checks: dict[str, Sequence[FactCheck]] = {}
        self._servers: dict[str, McpServer] = {}
        self._extras: dict[str, Any] = {}
        self._last_message: list[str] = []
        self._last_cue: list[str] = []
        self._loose_ends: list[str] = []
        for name, state in (world or {}).items():
            self.app(name, state)

    def app(self, name: str, state: State | None = None, *, kind: type[App[Any]] | None = None) -> None:
        """Set an app's state. `kind` is the class of an app that is not one of the standard ones."""
        if kind is None and name not in self.kinds:
            raise InputError(unknown("app", name, self.kinds))
        if kind is not None and kind not in GAIA2_APPS.values():
            check_own_app(kind)
        if problem := name_problem(name):
            raise InputError(problem)
        self.kinds[name] = kind or self.kinds[name]
        if state is not None:
            self._states[name] = state

    def mcp(self, name: str, **server: object) -> None:
        """Mount an MCP server as an app, by its `command` or `url`. docs/reference/open-ended.md has the rest."""
        if problem := real_name_problem(name, [*self.kinds, *self._servers, BROWSER]):
            raise InputError(problem)
        self._servers[name] = Origin(f"the server {name}").validate(McpServer, server)
        self._extras.setdefault("mcp", {})[name] = self._servers[name].model_dump(exclude_defaults=True)

    def browser(self, start_url: str | None = None, **setup: object) -> None:
        """Add the Browser app, open at a page. `hosts` names what else it may reach."""
        checked = Origin("the browser").validate(BrowserSetup, {"start_url": start_url, **setup})
        self._extras["browser"] = checked.model_dump(exclude_defaults=True)

    def rubric(self, criteria: Sequence[str], **settings: object) -> None:
        """Have a judge model decide these criteria, in place of expected actions or beside them."""
        checked = Origin("the rubric").validate(Rubric, {"criteria": criteria, **settings})
        self._extras["rubric"] = checked.model_dump(exclude_defaults=True)

    def add(self, **records: object) -> None:
        """Add a `user`, `contacts`, `calendar`, `emails`, `chats`, `messages`, `shopping`, `apartments` or `files`."""
        origin = Origin(f"scenario {self.id!r}")
        self.furnish(origin.validate(Records, records), origin)

    def furnish(self, records: Records, origin: Origin, place: Place = ()) -> None:
        """Like `add`, for records that were read from a place in a file."""

        @cache
        def own_copy(name: str) -> dict[str, Any]:
            state: dict[str, Any] = orjson.loads(_dumped(self._states.get(name) or self.kinds[name].blank, origin.name))
            self._states[name] = state
            return state

        Furnisher(own_copy, self.start_time).add(records, origin, place)

    def user(
        self,
        text: str,
        *,
        after: After = None,
        delay: float = 0,
        attachments: Sequence[str] = (),
        id: str | None = None,
    ) -> Step:
        """The user writes to the agent, by default `delay` seconds after the last message or reply."""
        arguments = {"content": text, "attachments": list(attachments) or None}
        step = self._add("USER", id, _ASK, arguments, _ids(after, self._last_message), delay)
        self._last_message = self._last_cue = [step.id]
        return step

    def event(
        self,
        tool: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        after: Step | str | None = None,
        delay: float = 1,
        id: str | None = None,
    ) -> Step:
        """Something happens, by default `delay` seconds after the last message or reply.

        What follows a reply happens only if the agent has passed that turn.
        """
        step = self._add("ENV", id, tool, arguments or {}, _ids(after, self._last_message), delay)
        self._last_cue = [step.id]
        return step

    def expect(
        self,
        tool: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        after: After = None,
        delay: float = 1,
        timing: Timing | None = None,
        checks: FactCheck | Sequence[FactCheck] = (),
        id: str | None = None,
    ) -> Step:
        """The agent must make this call, by default at any time after the last user message or event.

        Args:
            delay: With more than 1, or with `timing`, the call is due this many seconds after the latest of `after`.
            timing: Whether the call must come `at` that time (the default), `by` it, or `not_before` it.
        """
        if timing is not None and timing not in _COMPARATORS:
            raise InputError(unknown("timing", timing, _COMPARATORS))
        checks = [checks] if isinstance(checks, FactCheck) else checks
        for check in checks:
            if problem := misfit(check, self._tool(tool)):
                raise InputError(f"{tool}: {problem}")
        is_reply = self._tool(tool).speaks_to_user
        parents = _ids(after, self._loose_ends if is_reply else self._last_cue)
        step = self._add("AGENT", id, tool, arguments or {}, parents, delay)
        if timing:
            self._events[step.id]["event_time_comparator"] = _COMPARATORS[timing]
        if checks:
            self._checks[step.id] = checks
        if is_reply:
            self._last_message, self._last_cue, self._loose_ends = [step.id], [step.id], []
        return step

    def reply(
        self,
        text: str,
        *,
        after: After = None,
        delay: float = 1,
        timing: Timing | None = None,
        checks: FactCheck | Sequence[FactCheck] = (),
        id: str | None = None,
    ) -> Step:
        """The agent must end its turn with a message to the user, by default after everything else in the turn."""
        return self.expect(_REPLY, {"content": text}, after=after, delay=delay, timing=timing, checks=checks, id=id)

    def outline(self) -> dict[str, Any]:
        """Return the document as plain data, without its apps and augmentation."""
        definition = {"scenario_id": self.id, "start_time": self.start_time, "duration": self.duration}
        checks = {
            step: [check.model_dump(mode="json", exclude_defaults=True) for check in checks]
            for step, checks in self._checks.items()
        }
        return {
            "version": "are_simulation_v1",
            "metadata": {"definition": {**definition, "tags": self.tags}},
            "arena": {"version": EXTENSION_VERSION, "cluster": self.cluster, "checks": checks, **self._extras},
            "events": list(self._events.values()),
        }

    def to_document(self, origin: str | None = None) -> Document:
        """Return the scenario in `are_simulation_v1`. `origin` names it in error messages."""
        origin = origin or f"scenario {self.id!r}"
        apps = [
            {"name": name, "class_name": kind.__name__, "app_state": self._states.get(name, kind.blank or None)}
            for name, kind in self.kinds.items()
        ]
        content = _dumped({**self.outline(), "apps": apps, "augmentation": self.augmentation}, origin)
        own_apps = dict.fromkeys(kind for kind in self.kinds.values() if kind not in GAIA2_APPS.values())
        return Document(origin, content, own_apps=tuple(own_apps))

    def _tool(self, name: str) -> AppTool:
        app, _mark, function = name.rpartition("." if "." in name else "__")
        for server, declared in self._servers.items():
            if name.startswith((f"{server}.", f"{server}__")):
                function = plain_name(name.removeprefix(server), room_after(server))
                return AppTool(server, unconnected_class(server, declared, {function: ()}), function)
        kinds = self.kinds | ({BROWSER: BrowserApp} if "browser" in self._extras else {})
        if app not in kinds:
            raise InputError(
                f"{name!r} should be App__function: {unknown('app', app or name, [*kinds, *self._servers])}"
            )
        if function not in kinds[app].tools:
            raise InputError(unknown(f"function of {app}", function, kinds[app].tools))
        return AppTool(app, kinds[app], function)

    def _add(
        self, event_type: str, id: str | None, name: str, arguments: Mapping[str, Any], after: list[str], delay: float
    ) -> Step:
        tool = self._tool(name)
        # Events that fall due together happen in the order of their ids.
        id = id or f"{len(self._events) + 1:03}-{tool.function}"
        if id in self._events:
            raise InputError(f"the id {id!r} is used twice. Each step needs its own.")
        for parent in after:
            if parent not in self._events:
                raise InputError(f"after: {unknown('earlier step', parent, self._events)}")
        self._events[id] = {
            "class_name": "OracleEvent" if event_type == "AGENT" else "Event",
            "event_type": event_type,
            "event_id": id,
            "dependencies": after,
            "event_relative_time": float(delay),
            "event_time": None,
            "action": {
                "action_id": id,
                "app": tool.app,
                "function": tool.function,
                "args": stored_arguments(tool, arguments),
            },
        }
        self._loose_ends = [*(each for each in self._loose_ends if each not in after), id]
        return Step(id)


def _dumped(value: object, origin: str) -> bytes:
    try:
        return orjson.dumps(value, default=to_jsonable_python, option=orjson.OPT_NON_STR_KEYS)
    except TypeError as error:
        raise InputError(f"{origin}: holds something that is not JSON data: {error}.") from None


def _converted(signature: Signature, name: str, value: Any) -> Any:
    """Where text is due, a number or a datetime is taken as it is written."""
    try:
        return value if placeholder_in(value) else signature.convert(name, value)
    except ToolError:
        with suppress(ToolError):
            return signature.convert(name, [_text(each) for each in value] if isinstance(value, list) else _text(value))
        raise


def _text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float | datetime) and not isinstance(value, bool) else value


def _ids(after: After, default: list[str]) -> list[str]:
    steps = default if after is None else [after] if isinstance(after, Step | str) else after
    return [step.id if isinstance(step, Step) else step for step in steps]


def stored_arguments(tool: AppTool, arguments: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Give each argument the tool's own type, and leave out those that are unset: Meta ARE insists on both."""
    signature = tool.spec.signature
    given = {name: f"{{{{{value.id}}}}}" if isinstance(value, Step) else value for name, value in arguments.items()}
    if issubclass(tool.kind, McpApp):
        return [{"name": plain_name(name), **encode_argument(value)} for name, value in given.items()]
    try:
        signature.check_names(given)
        return [
            {"name": name, **encode_argument(_converted(signature, name, value))}
            for name, value in given.items()
            if name in signature.parameters
            and value is not None
            and not (value == "" and signature.parameters[name].default == "")
        ]
    except ToolError as error:
        raise InputError(f"{tool.name}: {error}") from None
