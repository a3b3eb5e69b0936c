"""A loaded scenario. It is never changed, so episodes share it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from pydantic_core import to_json

from are_core.apps.app import App
from are_core.apps.contacts import ContactsApp
from are_core.apps.file_source import FileSource
from are_core.apps.stored_state import StoredState
from are_core.apps.system import WAIT_FOR_NOTIFICATION, SystemApp
from are_core.apps.tool import ToolSpec
from are_core.apps.user_interface import MESSAGE_TO_AGENT, MESSAGE_TO_USER, AgentUserInterface
from are_core.facts.fact_check import FactCheck
from are_core.real_apps.declarations import Declaration
from are_core.scenario.file_format import Difficulty
from are_core.scenario.rubric import Rubric

CAPABILITIES = ("execution", "search", "adaptability", "time", "ambiguity")

EventKind = Literal["user", "env", "oracle"]
Comparator = Literal["EQUAL", "LESS_THAN", "GREATER_THAN"]


@dataclass(frozen=True)
class InstalledApp:
    """An app instance and its initial state."""

    name: str
    kind: type[App[Any]]
    stored: StoredState

    @classmethod
    def of(cls, name: str, kind: type[App[Any]], state_json: memoryview | None = None) -> "InstalledApp":
        """Without a state, the app is blank."""
        return cls(name, kind, StoredState.of(kind.State, state_json or to_json(kind.blank)))

    @property
    def stored_state(self) -> Mapping[str, Any]:
        return self.stored.plain

    @cached_property
    def tools(self) -> dict[str, "AppTool"]:
        """Its tools by function name."""
        return {function: AppTool(self.name, self.kind, function) for function in self.kind.tools}


@dataclass(frozen=True)
class AppTool:
    """One tool of one app instance."""

    app: str
    kind: type[App[Any]]
    function: str

    @property
    def name(self) -> str:
        """What agents and traces call it."""
        return f"{self.app}__{self.function}"

    @property
    def spec(self) -> ToolSpec:
        return self.kind.tools[self.function]

    @property
    def key(self) -> str:
        """What the verifier takes it for. Two instances of one class share their keys."""
        return f"{self.kind.__name__}__{self.spec.counts_as or self.function}"

    @property
    def speaks_to_user(self) -> bool:
        return self.kind is AgentUserInterface and self.function == MESSAGE_TO_USER

    @property
    def speaks_to_agent(self) -> bool:
        return self.kind is AgentUserInterface and self.function == MESSAGE_TO_AGENT


class _Tools(dict[str, AppTool]):
    """A saved trace may name any tool of a server, which a scenario does not list until the server runs."""

    def __init__(self, apps: Mapping[str, InstalledApp], real_apps: Iterable[str]) -> None:
        super().__init__({tool.name: tool for app in apps.values() for tool in app.tools.values()})
        self._real_kinds = {name: apps[name].kind for name in real_apps}

    def __missing__(self, name: str) -> AppTool:
        app, _mark, function = name.rpartition("__")
        if app not in self._real_kinds:
            raise KeyError(name)
        return AppTool(app, self._real_kinds[app], function)


@dataclass(frozen=True)
class Event:
    """A node of the event graph: something the user or the world does, or an action the oracle expects.

    Attributes:
        delay: Simulated seconds after the latest dependency, or after the start for a root.
        absolute_time: Unix seconds; when set, it replaces the delay.
        fact_checks: What the free text of an expected action must and must not say.
    """

    id: str
    kind: EventKind
    tool: AppTool
    arguments: Mapping[str, Any]
    dependencies: tuple[str, ...] = ()
    delay: float = 0.0
    absolute_time: float | None = None
    comparator: Comparator | None = None
    fact_checks: tuple[FactCheck, ...] = ()
    turn: int = 0

    @property
    def closes_turn(self) -> bool:
        return self.kind == "oracle" and self.tool.speaks_to_user

    def due_after(self, released_at: float) -> float:
        """Return when the event falls due, given when its last dependency happened."""
        return released_at + self.delay if self.absolute_time is None else max(self.absolute_time, released_at)


@dataclass(frozen=True)
class User:
    """Whose phone it is. Both fields are empty if Contacts does not say."""

    name: str = ""
    address: str = ""


@dataclass(frozen=True, eq=False)
class Scenario:
    """A world and the events that play in it.

    Attributes:
        origin: The file, and the line if it has many, for error messages.
        digest: A digest of the whole document.
        events: By id, each after its dependencies.
        cluster: What it shares with scenarios whose outcomes are not independent of its own.
        augmentation: The file's block of that name, which noise draws on.
        warnings: Oddities that do not stop it from running.
        real_apps: How to start or reach those of its apps that are real software.
        difficulty: What makes it hard, if its file says.
    """

    id: str
    origin: str
    digest: str
    start_time: float
    duration: float
    tags: tuple[str, ...]
    apps: Mapping[str, InstalledApp]
    events: Mapping[str, Event]
    cluster: str
    augmentation: Mapping[str, Any] | None = None
    files: FileSource | None = None
    warnings: tuple[str, ...] = ()
    real_apps: Mapping[str, Declaration] = field(default_factory=dict)
    rubric: Rubric | None = None
    difficulty: Difficulty | None = None

    @property
    def deadline(self) -> float:
        return self.start_time + self.duration

    @property
    def capability(self) -> str:
        """Its Gaia2 capability in lower case, or `other`."""
        return next((tag.lower() for tag in self.tags if tag.lower() in CAPABILITIES), "other")

    @cached_property
    def has_oracle(self) -> bool:
        """Whether it expects any write of the agent."""
        return any(event.kind == "oracle" and event.tool.spec.writes for event in self.events.values())

    @cached_property
    def turn_count(self) -> int:
        return 1 + max((event.turn for event in self.events.values()), default=0)

    @cached_property
    def successors(self) -> dict[str, list[Event]]:
        """The events that depend directly on each event."""
        successors: dict[str, list[Event]] = {event_id: [] for event_id in self.events}
        for event in self.events.values():
            for dependency in event.dependencies:
                successors[dependency].append(event)
        return successors

    @cached_property
    def tools(self) -> dict[str, AppTool]:
        """Every tool by name, hidden ones included."""
        return _Tools(self.apps, self.real_apps)

    @cached_property
    def wait_tool(self) -> AppTool:
        return next(app.tools[WAIT_FOR_NOTIFICATION] for app in self.apps.values() if app.kind is SystemApp)

    @cached_property
    def user(self) -> User:
        for app in self.apps.values():
            if app.kind is ContactsApp:
                for contact in app.stored_state["contacts"].values():
                    if contact.get("is_user"):
                        return User(f"{contact['first_name']} {contact['last_name']}", contact.get("address") or "")
        return User()
