"""The oracle's own run, which gives the expected actions their times and full arguments."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from are_core.base.seeds import Seed
from are_core.errors import InputError
from are_core.scenario.graph import breadth_first_order
from are_core.scenario.scenario import Event, Scenario
from are_core.trace.trace import WorldEvent
from are_core.world.world import World

_REMEMBERED_DOCUMENTS = 2048
_REMEMBERED_SEEDS = 5

OracleRuns = dict[tuple[object, ...], dict[str, WorldEvent]]
"""One document's, by what else they depend on."""

_runs: dict[str, OracleRuns] = {}


@dataclass(frozen=True)
class Expected:
    """A write or event that a correct run contains.

    Attributes:
        parents: Its direct dependencies that are themselves expected in the same turn.
    """

    event: Event
    time: float
    arguments: Mapping[str, Any]
    parents: tuple[str, ...]

    @property
    def is_agents(self) -> bool:
        return self.event.kind == "oracle"


class Reference:
    """What a correct run looks like.

    Attributes:
        played: The oracle run's events by id, in the order played.
        turns: The expected events of each turn, in the order in which they are matched.
    """

    def __init__(self, scenario: Scenario, seed: Seed) -> None:
        """Play the oracle. Raises `InputError` if the scenario cannot score an agent."""
        self.scenario = scenario
        self.played: Mapping[str, WorldEvent] = _oracle_run(scenario, seed)
        if problem := next(self._problems(), None):
            raise InputError(f"{scenario.origin}: {problem}")
        self.turns = [self._expected_in(turn) for turn in range(scenario.turn_count)]

    def request_until(self, turn: int) -> str:
        """Return everything that the user has asked up to and including a turn."""
        return "".join(
            f"{expected.arguments['content']}\n"
            for expected_in_turn in self.turns[: turn + 1]
            for expected in expected_in_turn
            if expected.event.tool.speaks_to_agent
        )

    def warnings(self) -> Iterator[str]:
        """Name timing that is accepted but probably not meant."""
        for expected_in_turn in self.turns:
            latest = max(expected_in_turn, key=lambda expected: expected.time, default=None)
            for expected in expected_in_turn:
                event = expected.event
                if event.absolute_time is not None and event.absolute_time < expected.time:
                    yield f"event {event.id!r}: its event_time has passed before it can happen, so it is delayed."
                is_timed = any(each.event.delay > 1 and each.is_agents for each in expected_in_turn)
                if event.closes_turn and latest and latest.time > expected.time and (is_timed or not latest.is_agents):
                    yield f"event {event.id!r} closes its turn before {latest.event.id!r}, which must happen first."

    def _problems(self) -> Iterator[str]:
        events = self.scenario.events.values()
        if not self.scenario.has_oracle and self.scenario.rubric is None:
            yield "no AGENT event writes anything, so there is nothing to score. Add the expected actions, or a rubric."
        if not any(event.tool.speaks_to_agent for event in events):
            yield "the agent is never given a task. Add a USER event that calls send_message_to_agent."
        for record in self.played.values():
            if record.error is not None:
                yield f"event {record.event_id!r} fails when the oracle is played: {record.tool}: {record.error}"
        for event in events:
            if event.kind == "oracle" and event.id not in self.played:
                yield (
                    f"event {event.id!r} falls due after the scenario's {self.scenario.duration:g} s are over. "
                    "Move it earlier, or raise metadata.definition.duration."
                )

    def _expected_in(self, turn: int) -> list[Expected]:
        events = (self.scenario.events[event_id] for event_id in self.played)
        kept = {
            each.id: each for each in events if each.turn == turn and (each.kind != "oracle" or each.tool.spec.writes)
        }
        parents = {each.id: tuple(parent for parent in each.dependencies if parent in kept) for each in kept.values()}
        return [
            Expected(kept[event_id], self.played[event_id].time, self.played[event_id].arguments, parents[event_id])
            for event_id in breadth_first_order(parents)
        ]


def _oracle_run(scenario: Scenario, seed: Seed) -> dict[str, WorldEvent]:
    """Play the oracle once for the plan's check and all the arms, which have the same seed."""
    key = (seed, scenario.files, *(app.kind for app in scenario.apps.values() if app.name not in scenario.real_apps))
    if (played := _runs.get(scenario.digest, {}).get(key)) is None:
        world = World(scenario, seed, plays_oracle=True)
        world.advance_to(scenario.deadline)
        world.release()
        played = {record.event_id: record for record in world.log}
        # A failure may have come from outside the scenario, such as a file that could not be fetched.
        if all(record.error is None for record in world.log):
            remember_oracle_runs(scenario.digest, {key: played})
    return played


def known_oracle_runs(digest: str) -> OracleRuns:
    """Return what this process has played of a document, so that a worker need not play it again."""
    return _runs.get(digest, {})


def remember_oracle_runs(digest: str, runs: OracleRuns) -> None:
    known = known_oracle_runs(digest) | runs
    if len(known) <= _REMEMBERED_SEEDS and (digest in _runs or len(_runs) < _REMEMBERED_DOCUMENTS):
        _runs[digest] = known
