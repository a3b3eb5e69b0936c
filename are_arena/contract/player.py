"""Playing a script with the adapter under test, and saying what differs from the contract."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from adapters.frameworks import DIALECTS
from are_core.episode.agent import Adapter
from are_core.episode.episode import Episode
from are_core.episode.play import play_alone
from are_core.episode.settings import EpisodeSettings, Limits
from are_core.models.provider import Message, ModelSpec, Provider
from are_core.scenario.scenario import Scenario
from are_core.scripted.provider import ScriptedProvider
from are_core.scripted.script import Entry, Step
from are_core.scripted.steps import script_steps
from are_core.trace.trace import Trace

_WALL_SECONDS = 60.0


def require(holds: object, otherwise: str) -> None:
    """Like `assert`, but `python -O` keeps it."""
    if not holds:
        raise AssertionError(otherwise)


def require_equal(what: str, found: object, expected: object) -> None:
    require(found == expected, f"{what} should be {expected!r}, not {found!r}.")


@dataclass(frozen=True)
class Outcome:
    """An episode's trace, and the messages of each request that the model received."""

    trace: Trace
    requests: Sequence[Sequence[Message]]

    @property
    def writes(self) -> list[tuple[float, Any]]:
        """The successful writes, each as its seconds from the start and its first argument."""
        made = [call for call in self.trace.tool_calls if call.write and call.error is None]
        return [(call.time - self.trace.start_time, next(iter(call.arguments.values()))) for call in made]

    def text(self, request: int) -> str:
        require(-len(self.requests) <= request < len(self.requests), f"only {len(self.requests)} requests were made.")
        return "\n".join(str(message.get("content")) for message in self.requests[request])

    def ended(self, status: str, stop_reason: str = "last_turn_closed") -> None:
        require_equal("the ending", (self.trace.status, self.trace.stop_reason), (status, stop_reason))

    def wrote(self, *writes: tuple[float, str]) -> None:
        require_equal("the writes, with their times,", self.writes, list(writes))

    def asked(self, times: int) -> None:
        require_equal("the number of model calls", len(self.requests), times)

    def showed(self, request: int, *texts: str) -> None:
        """Require that a request holds these texts, and that they first appear in this order."""
        positions = [self.text(request).find(text) for text in texts]
        for text, position in zip(texts, positions, strict=True):
            require(position >= 0, f"request {request % len(self.requests) + 1} should show {text!r}.")
        require(positions == sorted(positions), f"the model should see these in order: {texts}.")

    def counted(self, request: int, text: str, times: int) -> None:
        found = self.text(request).count(text)
        require_equal(f"the count of {text!r} in request {request % len(self.requests) + 1}", found, times)


class Player:
    """Plays episodes with one adapter and a scripted model."""

    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter

    def __call__(self, scenario: Scenario, script: Sequence[Entry | Step], model_calls: int = 200) -> Outcome:
        limits = Limits(model_calls=model_calls, wall_seconds=_WALL_SECONDS)
        episode = Episode(scenario, EpisodeSettings(time="fixed", limits=limits), arm="contract", repeat=1)
        steps = [step if isinstance(step, list) else [step] for step in script]
        threads_before = set(threading.enumerate())
        trace = play_alone(episode, self._adapter, self.open_model(steps, episode))
        require(trace.status != "agent_error", f"the agent crashed.\n{trace.traceback}")
        require(not trace.unmetered, "the agent should think only through the model that it is given.")
        left = [each for each in set(threading.enumerate()) - threads_before if each.name.startswith("agent-")]
        require(not left, "the agent should stop when a model call raises, but it is still running.")
        return Outcome(trace, self.requests_of(trace))

    def open_model(self, steps: Sequence[Step], episode: Episode) -> Provider:
        played = script_steps(steps, episode.trace.tool_calls)
        return ScriptedProvider(ModelSpec(name="script:contract"), played, episode, DIALECTS)

    def requests_of(self, trace: Trace) -> list[list[Message]]:
        return [trace.request(call) for call in trace.model_calls]
