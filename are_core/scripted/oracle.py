"""The `oracle` model: it plays a scenario's solution through the same path as any agent.

It is privileged. It reads the event graph and the world's queue, so it knows what to wait for.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from are_core.scenario.arguments import fill_placeholders
from are_core.scenario.scenario import Event
from are_core.scripted.script import DEFAULT_LATENCY_SECONDS, Entry, Step, calls_made_for
from are_core.trace.trace import Action, ToolCall
from are_core.verifier.call_checks import UNTIMED_UP_TO_SECONDS
from are_core.verifier.reference import Reference
from are_core.world.world import World


class Oracle:
    """Makes each expected call once its dependencies have happened and its time has come, and waits in between."""

    def __init__(self, reference: Reference, world: World, tool_calls: Sequence[ToolCall]) -> None:
        self._reference = reference
        self._world = world
        self._tool_calls = tool_calls
        self._made: dict[str, Action] = {}

    def steps(self, *, together: bool = False) -> Iterator[Step]:
        """Yield the steps of every turn: one call each, or with `together` all the calls that are due at once."""
        events = [self._world.scenario.events[event_id] for event_id in self._reference.played]
        while pending := [event for event in events if self._time_of(event.id) is None]:
            turn = min(event.turn for event in pending)
            in_turn = [event for event in pending if event.turn == turn]
            due_times = {event.id: self._due_time(event) for event in in_turn if self._is_ready(event, in_turn)}
            # A wait costs a step itself, so it is not worth making for less than that.
            horizon = self._world.now + 2 * DEFAULT_LATENCY_SECONDS
            due = [event for event in in_turn if due_times.get(event.id, math.inf) < horizon]
            urgent = list(filter(_has_deadline, due)) or due
            if urgent:
                yield from self._make(self._batch(urgent) if together else urgent[:1])
                continue
            wake_at = min(
                [self._world.next_scenario_event_time, *(time - DEFAULT_LATENCY_SECONDS for time in due_times.values())]
            )
            if wake_at == math.inf:
                return
            timeout = max(math.ceil(wake_at - self._world.now - DEFAULT_LATENCY_SECONDS), 0)
            yield [Entry(tool=self._world.scenario.wait_tool.name, args={"timeout": timeout})]

    def _batch(self, due: list[Event]) -> list[Event]:
        """Keep back an action's twins: the verifier gives the first such call that succeeds to the first of them."""
        distinct: dict[str, Event] = {}
        for event in due:
            distinct.setdefault(f"{event.tool.key} {self._reference.played[event.id].arguments}", event)
        return sorted(distinct.values(), key=lambda event: event.tool.app)

    def _make(self, events: list[Event]) -> Iterator[Step]:
        step = [Entry(tool=event.tool.name, args=self._arguments(event)) for event in events]
        already_logged = len(self._tool_calls)
        yield step
        logged = self._tool_calls[already_logged:]
        met_noise = any(call.injected_fault for call in logged)
        for event, call in zip(events, calls_made_for(step, logged), strict=True):
            if met_noise and call and call.error is not None:
                continue  # It stays due, whether noise failed it or a call that it needed.
            # A sub-agent may not have made the call. The oracle goes on, and the verdict will say so.
            self._made[event.id] = call or Action(sequence=0, time=self._world.now, tool=event.tool.name, arguments={})

    def _time_of(self, event_id: str) -> float | None:
        return self._made[event_id].time if event_id in self._made else self._world.happened_at.get(event_id)

    def _is_ready(self, event: Event, pending: list[Event]) -> bool:
        if event.closes_turn:
            return all(other.closes_turn for other in pending)
        return event.kind == "oracle" and all(self._time_of(parent) is not None for parent in event.dependencies)

    def _due_time(self, event: Event) -> float:
        if event.comparator == "LESS_THAN" or (event.absolute_time is None and event.delay <= UNTIMED_UP_TO_SECONDS):
            return -math.inf
        anchor = max(
            event.dependencies, key=lambda parent: (self._reference.played[parent].time, self._time_of(parent))
        )
        return event.due_after(self._time_of(anchor) or 0.0)

    def _arguments(self, event: Event) -> dict[str, Any]:
        results = {event_id: record.result for event_id, record in self._reference.played.items()}
        results |= {record.event_id: record.result for record in self._world.log}
        results |= {event_id: call.result for event_id, call in self._made.items()}
        filled = fill_placeholders(event.arguments, results)
        # The reference holds the values converted to the tool's own types, which an agent's call must have.
        converted = self._reference.played[event.id].arguments
        return {
            name: converted[name] if value is event.arguments[name] else value
            for name, value in filled.items()
            if value is not None and name in converted
        }


def _has_deadline(event: Event) -> bool:
    is_timed = event.absolute_time is not None or event.delay > UNTIMED_UP_TO_SECONDS or event.comparator is not None
    return is_timed and event.comparator != "GREATER_THAN"
