"""The simulated phone: its clock, its apps and the scenario's events. It knows nothing of agents or models."""

import base64
import heapq
import itertools
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from are_core.apps import READS_CHANGE_NOTHING
from are_core.apps.app import App
from are_core.apps.files import SandboxLocalFileSystem
from are_core.base.seeds import Seed
from are_core.errors import InfraError, ToolError, describe_invalid, shorten
from are_core.scenario.arguments import fill_placeholders
from are_core.scenario.scenario import AppTool, Event, EventKind, Scenario
from are_core.trace.trace import Action, ToolCall, WorldEvent
from are_core.world.changes import ChangeWatcher


class World:
    """One play of a scenario. Time moves only through `advance_to`.

    Args:
        background: Noise, in order of the delays, which count from the user's first message.
        on_outage: Hears when an event fails through no fault of the scenario's, as when a file cannot be fetched.

    Attributes:
        now: Simulated time, in Unix seconds.
        log: The scenario's events that have happened.
        happened_at: When each event happened, by id. A turn's closing message is here once its gate has opened.
    """

    def __init__(
        self,
        scenario: Scenario,
        seed: Seed,
        *,
        plays_oracle: bool = False,
        background: Sequence[Event] = (),
        on_event: Callable[[WorldEvent], None] = lambda _event: None,
        on_outage: Callable[[str], None] = lambda _reason: None,
    ) -> None:
        self.scenario = scenario
        self.seed = seed
        self.start_time = self.now = scenario.start_time
        self.apps = {name: app.kind(name, app.stored, self) for name, app in scenario.apps.items()}
        for app in self.apps.values():
            if isinstance(app, SandboxLocalFileSystem) and (not plays_oracle or _reads_files(scenario)):
                app.source = scenario.files
        self.log: list[WorldEvent] = []
        self.happened_at: dict[str, float] = {}
        self._plays_oracle = plays_oracle
        self._on_event = on_event
        self._on_outage = on_outage
        self._watcher = ChangeWatcher(self.apps)
        self._results: dict[str, Any] = {}
        self._queue: list[tuple[float, str]] = []
        self._background = deque(background)
        self._background_start = float("inf")
        self._background_apps: dict[str, App[Any]] = {}
        self._sequence = itertools.count()
        for event in scenario.events.values():
            if not event.dependencies:
                self._schedule(event)

    @property
    def next_event_time(self) -> float:
        """When the next event of any kind falls due; infinity if none is scheduled."""
        background_time = self._background_start + self._background[0].delay if self._background else float("inf")
        return min(self.next_scenario_event_time, background_time)

    @property
    def next_scenario_event_time(self) -> float:
        """The same, without background events."""
        return self._queue[0][0] if self._queue else float("inf")

    def stamp(self) -> dict[str, Any]:
        """Return the `sequence` and `time` of a record made now."""
        return {"sequence": next(self._sequence), "time": self.now}

    def advance_to(self, time: float) -> None:
        """Move the clock forward, playing every event due on the way at its own time."""
        while self.next_event_time <= time:
            self.now = self.next_event_time
            # Events due together run by id, and only then the ones that they release.
            batch = []
            while self.next_scenario_event_time == self.now:
                batch.append(self.scenario.events[heapq.heappop(self._queue)[1]])
            for event in batch:
                self._play(event)
            if not batch:
                self._play_in_background(self._background.popleft())
        self.now = max(self.now, time)

    def release(self) -> None:
        """Let go of the states and the scenario. Apps and world form a cycle, which would keep them for long."""
        for app in (*self.apps.values(), *self._background_apps.values()):
            vars(app).pop("state", None)
            vars(app).pop("_stored", None)
        del self.scenario
        self._watcher = ChangeWatcher(self.apps)

    def open_gate(self, turn: int, results: Mapping[str, Any]) -> None:
        """Release what follows a turn's closing message.

        Args:
            turn: The turn that the agent has passed.
            results: What the agent's calls returned, by the id of the oracle action that each one matched.
        """
        self._results.update(results)
        for event in self.scenario.events.values():
            if event.closes_turn and event.turn == turn:
                self._release_successors(event)

    def perform(self, tool: AppTool, action: Action, *, strict: bool) -> Any:
        """Run a tool, completing `action` with its full arguments and its result or error. Returns the raw result."""
        return self._perform_on(self._app_for(tool), tool, action, strict=strict)

    def _app_for(self, tool: AppTool) -> App[Any]:
        """Until this world has a state of its own for an app, a read can use one that other worlds share."""
        app = self.apps[tool.app]
        if tool.spec.writes or tool.kind not in READS_CHANGE_NOTHING or "state" in vars(app):
            return app
        try:
            shared = self.scenario.apps[tool.app].stored.shared()
        except ValidationError:
            return app
        return app if shared is None else app.twin(app.name, shared)

    def _perform_on(self, app: App[Any], tool: AppTool, action: Action, *, strict: bool) -> Any:
        try:
            arguments = tool.spec.signature.bind(action.arguments, strict=strict)
            action.arguments = to_jsonable_python(arguments)
            _require_state(app, self.scenario)
            with self._watcher.watch(tool, action.changes if isinstance(action, ToolCall) else None):
                returned = tool.spec.method(app, **arguments)
        except ToolError as error:
            action.error = str(error)
        except ValidationError as error:
            action.error = f"invalid {describe_invalid(error)}."
        except (ArithmeticError, RecursionError, ValueError) as error:
            action.error = f"the arguments are out of range: {error}."
        except InfraError:
            raise
        except Exception as error:
            raise _app_fault(tool, error) from error
        else:
            action.result = _as_recorded(tool, returned)
            return returned
        return None

    def _schedule(self, event: Event) -> None:
        if event.kind != "oracle" or self._plays_oracle:
            heapq.heappush(self._queue, (event.due_after(self.now), event.id))

    def _play(self, event: Event) -> None:
        self.log.append(self._happen(event, self.apps[event.tool.app], event.kind))
        if event.tool.speaks_to_agent:
            self._background_start = min(self._background_start, self.now)
        self._release_successors(event)

    def _play_in_background(self, event: Event) -> None:
        """Act through a twin of the app that shares its state but not its ids, which therefore stay as they were."""
        app = self.apps[event.tool.app]
        if app.name not in self._background_apps:
            _require_state(app, self.scenario)
            self._background_apps[app.name] = app.twin(f"{app.name} in the background", app.state)
        self._happen(event, self._background_apps[app.name], "noise")

    def _happen(self, event: Event, app: App[Any], kind: EventKind | Literal["noise"]) -> WorldEvent:
        parameters = event.tool.spec.signature.parameters
        # Files mark an unset argument as null even where the tool takes none, and mean its default.
        arguments = {
            name: value
            for name, value in fill_placeholders(event.arguments, self._results).items()
            if value is not None or (name in parameters and parameters[name].default is parameters[name].empty)
        }
        record = WorldEvent(**self.stamp(), tool=event.tool.name, arguments=arguments, event_id=event.id, kind=kind)
        try:
            self._perform_on(app, event.tool, record, strict=False)
        except InfraError as error:
            # Raised, it would pass through whichever framework happens to be moving the clock.
            record.error = str(error)
            self._on_outage(record.error)
        if record.error is None:
            self._results[event.id] = record.result
        self._on_event(record)
        return record

    def _release_successors(self, event: Event) -> None:
        self.happened_at[event.id] = self.now
        for successor in self.scenario.successors[event.id]:
            if all(dependency in self.happened_at for dependency in successor.dependencies):
                self._schedule(successor)


def _as_recorded(tool: AppTool, returned: Any) -> Any:
    try:
        return base64.b64encode(returned).decode() if isinstance(returned, bytes) else to_jsonable_python(returned)
    except (TypeError, ValueError) as error:
        raise _app_fault(tool, error) from error


def _app_fault(tool: AppTool, error: Exception) -> InfraError:
    """A bug in an app, such as a user's own, must not count against the agent."""
    return InfraError(f"the app's own code failed in {tool.name}: {type(error).__name__}: {shorten(str(error), 300)}")


def _reads_files(scenario: Scenario) -> bool:
    """No verdict depends on what an attachment holds, so the oracle's own run needs content only to read it."""
    tools = (event.tool for event in scenario.events.values())
    return any(tool.kind is SandboxLocalFileSystem and not tool.spec.writes for tool in tools)


def _require_state(app: Any, scenario: Scenario) -> None:
    """Build the state first, so that a broken file is never shown to the agent as its own mistake."""
    try:
        _ = app.state
    except ValidationError as error:
        raise InfraError(f"{scenario.origin}: the state of {app.name} is invalid: {describe_invalid(error)}.") from None
