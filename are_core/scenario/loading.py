"""From an `are_simulation_v1` document to a `Scenario`."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, get_args

import xxhash
from pydantic import ValidationError

from are_core.apps import APP_CLASSES
from are_core.apps.app import App
from are_core.apps.file_source import FileSource
from are_core.apps.system import SystemApp
from are_core.apps.user_interface import AgentUserInterface
from are_core.base.user_files import decode_text
from are_core.errors import InputError, ToolError, describe_invalid, suggest, unknown
from are_core.facts.fact_check import FactCheck
from are_core.real_apps.browser import BrowserApp
from are_core.real_apps.declarations import BROWSER, BrowserSetup, Declaration
from are_core.real_apps.mcp_app import unconnected_class
from are_core.real_apps.real_app import RealApp
from are_core.scenario.arguments import decode_argument, placeholder_in
from are_core.scenario.file_format import StoredApp, StoredEvent, StoredScenario
from are_core.scenario.graph import arrange
from are_core.scenario.scenario import CAPABILITIES, AppTool, Comparator, Event, EventKind, InstalledApp, Scenario
from are_core.scenario.splitting import split_document

GAIA2_START_TIME = 1_728_975_600.0
OWN_APP_ADVICE = "For an app of your own, pass its file with --own-app."
_DURATION_SECONDS = 1800.0
_TIME_DURATION_SECONDS = 420.0
_EVENT_KINDS: dict[str, EventKind] = {"USER": "user", "ENV": "env", "AGENT": "oracle"}
_OTHER_TAGS = (
    *("Universe", "Planning", "Memory", "Collaboration", "Exploration"),
    *("UnitTest", "PromptInjection", "Safety", "Security"),
)
GAIA2_TAGS = {tag.lower(): tag for tag in (*map(str.title, CAPABILITIES), *_OTHER_TAGS)}
"""The tags that Meta ARE knows, by their lower case."""
_REMEMBERED_DIGESTS = 20_000
_digests: dict[int, str] = {}


@dataclass(frozen=True)
class Document:
    """A scenario as stored, not yet parsed, and the place it came from.

    Attributes:
        files: Gives the content of the files that it only names.
        own_apps: The user's app classes, which it may name beside Gaia2's.
    """

    origin: str
    content: bytes = field(hash=False)  # Hashing megabytes would slow down every cache of documents.
    files: FileSource | None = None
    own_apps: tuple[type[App[Any]], ...] = ()

    @cached_property
    def digest(self) -> str:
        # A run reads each document twice, and the quick hash takes a thirtieth of the time.
        quick_hash = xxhash.xxh3_128_intdigest(self.content)
        digest = _digests.get(quick_hash) or hashlib.sha256(self.content).hexdigest()
        if len(_digests) < _REMEMBERED_DIGESTS:
            _digests[quick_hash] = digest
        return digest

    def with_content(self, content: bytes) -> "Document":
        """Take the content out or put it back, to send it apart from the rest. The digest stays that of the whole."""
        document = replace(self, content=content)
        vars(document)["digest"] = self.digest
        return document


def load_scenario(document: Document) -> Scenario:
    """Parse a document and check its events. App states stay unread until used; see `check_app_states`."""
    parsed, states = split_document(document.content, document.origin)
    try:
        stored = StoredScenario.model_validate(parsed)
        apps = _install(stored.apps, states, document.own_apps)
        real_apps = _install_real_apps(stored, apps)
        checks = stored.arena.checks
        events = arrange([_event(event, apps, checks.get(event.event_id, ())) for event in stored.events])
        for event_id in checks.keys() - events.keys():
            raise InputError(f"arena.checks: {unknown('event_id', event_id, events)}")
    except ValidationError as error:
        decode_text(document.content, document.origin)
        raise InputError(f"{document.origin}: not a valid scenario: {describe_invalid(error)}.") from None
    except InputError as error:
        raise InputError(f"{document.origin}: {error}") from None
    definition = stored.metadata.definition
    tags = tuple(tag.strip() for tag in definition.tags or ())
    return Scenario(
        id=definition.scenario_id,
        origin=document.origin,
        digest=document.digest,
        start_time=GAIA2_START_TIME if definition.start_time is None else definition.start_time,
        duration=definition.duration or default_duration(tags),
        tags=tags,
        apps=apps,
        events=events,
        cluster=stored.arena.cluster or universe_in(definition.scenario_id) or definition.scenario_id,
        augmentation=stored.augmentation,
        files=document.files,
        warnings=tuple(_oddities(stored, tags, events)),
        real_apps=real_apps,
        rubric=stored.arena.rubric,
        difficulty=stored.arena.difficulty,
    )


def default_duration(tags: tuple[str, ...]) -> float:
    """Return the simulated seconds that Gaia2 allows."""
    return _TIME_DURATION_SECONDS if any(tag.lower() == "time" for tag in tags) else _DURATION_SECONDS


def check_app_states(scenario: Scenario) -> None:
    """Read every app's state once, so that a broken record is found before any episode is paid for."""
    for position, app in enumerate(scenario.apps.values()):
        try:
            app.stored.validate()
        except ValidationError as error:
            decode_text(app.stored.json, f"{scenario.origin}: the state of {app.name}")
            problem = describe_invalid(error, ["apps", position, "app_state"])
            raise InputError(f"{scenario.origin}: the state of {app.name} is invalid: {problem}.") from None


def universe_in(scenario_id: str) -> str | None:
    """Gaia2's ids name the universe."""
    found = re.search(r"universe_\d+", scenario_id)
    return found.group() if found else None


def _install(
    stored_apps: list[StoredApp], states: list[memoryview | None], own_apps: tuple[type[App[Any]], ...]
) -> dict[str, InstalledApp]:
    classes = APP_CLASSES | {kind.__name__: kind for kind in own_apps}
    apps: dict[str, InstalledApp] = {}
    for position, stored in enumerate(stored_apps):
        class_name = stored.class_name or stored.name
        if class_name not in classes:
            raise InputError(f"apps[{position}]: {unknown('app class', class_name, classes)} {OWN_APP_ADVICE}")
        if problem := name_problem(stored.name):
            raise InputError(f"apps[{position}]: {problem}")
        if stored.name in apps:
            raise InputError(f"apps[{position}]: the name {stored.name!r} is used twice. Each app needs its own.")
        kind = classes[class_name]
        apps[stored.name] = InstalledApp.of(stored.name, kind, states[position])
    for required in (AgentUserInterface, SystemApp):
        if all(app.kind is not required for app in apps.values()):
            apps[required.__name__] = InstalledApp.of(required.__name__, required)
    return apps


def _install_real_apps(stored: StoredScenario, apps: dict[str, InstalledApp]) -> dict[str, Declaration]:
    """Add a class for each that is connected to nothing, and return how they would be started."""
    browser = [(BROWSER, stored.arena.browser)] if stored.arena.browser else []
    real_apps: list[tuple[str, Declaration]] = [*browser, *stored.arena.mcp.items()]
    for name, declared in real_apps:
        if problem := real_name_problem(name, apps):
            raise InputError(f"arena: {problem}")
        expected: dict[str, list[str]] = {}
        for action in (event.action for event in stored.events):
            if action and action.app == name and action.function:
                expected.setdefault(action.function, []).extend(argument.name for argument in action.args or ())
        kind = BrowserApp if isinstance(declared, BrowserSetup) else unconnected_class(name, declared, expected)
        apps[name] = InstalledApp.of(name, kind)
    return dict(real_apps)


def real_name_problem(name: str, taken: Iterable[str]) -> str | None:
    """Say why a real app cannot have a name, if it cannot. Teams and `--apps` name apps in any letter case."""
    if name.lower() in map(str.lower, taken):
        return f"the name {name!r} is taken by another app. Each needs its own."
    return name_problem(name)


def name_problem(name: str) -> str | None:
    """Say why an app cannot be installed under a name, if it cannot."""
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,24}", name):
        return None
    return (
        f"the name {name!r} cannot be part of a tool's name. "
        "Use up to 25 letters, digits and underscores, starting with a letter."
    )


def _event(stored: StoredEvent, apps: Mapping[str, InstalledApp], fact_checks: tuple[FactCheck, ...]) -> Event:
    place = f"event {stored.event_id!r}"
    if stored.event_type == "CONDITION":
        raise InputError(
            f"{place}: CONDITION events belong to files whose oracle was removed, which cannot be scored. "
            "Use the scenario with its AGENT events."
        )
    action = stored.action
    if action is None or action.app is None or action.function is None:
        raise InputError(f"{place}: it needs an action with an app and a function.")
    if action.app not in apps:
        raise InputError(f"{place}: {unknown('app', action.app, apps)}")
    tools = apps[action.app].tools
    if action.function not in tools:
        raise InputError(f"{place}: {unknown(f'function of {action.app}', action.function, tools)}")
    tool, kind = tools[action.function], _EVENT_KINDS[stored.event_type]
    if issubclass(tool.kind, RealApp) and kind != "oracle":
        raise InputError(f"{place}: {tool.app} is a real app, which only agents act on. It cannot have events.")
    if tool.kind is BrowserApp and tool.spec.writes:
        raise InputError(
            f"{place}: an oracle cannot expect {tool.name}. Have a rubric judge what is done in the browser."
        )
    if kind == "oracle" and tool.spec.writes and not tool.spec.for_agent:
        raise InputError(f"{place}: no agent can call {tool.name}, so it cannot be an AGENT event. Make it ENV.")

    arguments: dict[str, Any] = {}
    for argument in action.args or ():
        try:
            arguments[argument.name] = decode_argument(argument.value, argument.value_type)
        except ValueError as error:
            raise InputError(f"{place}, argument {argument.name!r}: {error}.") from None
    try:
        tool.spec.signature.check_names(arguments)
    except ToolError as error:
        raise InputError(f"{place}, {tool.name}: {error}") from None
    for check in fact_checks:
        if problem := misfit(check, tool if kind == "oracle" else None):
            raise InputError(f"{place}: {problem}")

    # Real files give both times, and the absolute one is then junk.
    absolute_time = stored.event_time if stored.event_relative_time is None else None
    comparator = next((each for each in get_args(Comparator) if each == stored.event_time_comparator), None)
    return Event(
        id=stored.event_id,
        kind=kind,
        tool=tool,
        arguments=arguments,
        dependencies=tuple(dict.fromkeys(stored.dependencies or ())),
        delay=stored.event_relative_time or 0.0,
        absolute_time=absolute_time,
        comparator=comparator,
        fact_checks=fact_checks,
    )


def misfit(check: FactCheck, expected_tool: AppTool | None) -> str | None:
    """Say why an expected call cannot have a fact check, if it cannot."""
    free_text = expected_tool.spec.free_text if expected_tool else None
    if expected_tool is None or free_text is None:
        return "it cannot have fact checks. They are for expected actions with free text, such as messages."
    if check.argument is not None and check.argument.partition(".")[0] not in free_text.arguments:
        return unknown(f"free-text argument of {expected_tool.name}", check.argument, free_text.arguments)
    return None


def _oddities(stored: StoredScenario, tags: tuple[str, ...], events: Mapping[str, Event]) -> Iterator[str]:
    if stored.metadata.definition.start_time is None:
        yield "it has no start_time, so it starts at 2024-10-15 07:00:00."
    for tag in tags:
        if tag.lower() not in GAIA2_TAGS:
            yield f"the tag {tag!r} has no meaning here.{suggest(tag, map(str.title, CAPABILITIES))}"
    for stored_event in stored.events:
        event = events[stored_event.event_id]
        if stored_event.event_time_comparator and event.comparator is None:
            yield f"event {event.id!r}: its comparator is ignored. Accepted: {', '.join(get_args(Comparator))}."
        if event.kind == "oracle" and event.tool.spec.writes and event.tool.spec.checks is None:
            yield f"event {event.id!r}: Gaia2 has no check for {event.tool.name}, so no agent can pass."
        if event.arguments.get("base64_utf8_encoded_attachment_contents"):
            yield f"event {event.id!r}: its inline attachments are not shown to the agent."
        for target in filter(None, map(placeholder_in, event.arguments.values())):
            if target not in events and target.split(".")[0] not in events:
                yield f"event {event.id!r}: the placeholder {target!r} names no event, so it stays as text."
