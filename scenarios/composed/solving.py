"""The reference solver: a task's program, run through tools and notifications alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from are_core.episode.episode import Episode
from are_core.episode.gateway import Gateway
from are_core.episode.play import play_alone
from are_core.episode.settings import EpisodeSettings
from are_core.episode.toolbox import Toolbox
from are_core.facts.fact_check import FactCheck
from are_core.models.provider import SCRIPT_PREFIX, Completion, ModelRequest, ModelSpec
from are_core.scenario.scenario import Scenario
from are_core.trace.trace import Trace, Usage
from scenarios.composed.language.writes import EMAIL, FIRST_RESULT, Write
from scenarios.composed.program.player import Arrival, Due
from scenarios.composed.program.program import Program
from scenarios.composed.world.tables import Tables
from scenarios.suite.augmentation import tool_names
from scenarios.suite.phone import Phone, name_of

_NEW = re.compile(r"(?P<channel>\w+): New (?:email from|message in conversation) (?P<source>\S+)\.")


def solve(scenario: Scenario, program: Program, settings: EpisodeSettings, seconds_per_call: int = 1) -> Trace:
    """Return the solver's trace. Holding the program stands in for understanding the user's words."""
    episode = Episode(scenario, settings.model_copy(update={"time": "measured"}), arm="solver", repeat=1)
    model = _Relay(seconds_per_call)
    return play_alone(episode, lambda tools, gateway, _: _Solver(program, tools, gateway, seconds_per_call), model)


class PhonePlayer(Phone):
    """Plays a program on the phone, at one step a call."""

    def __init__(self, tools: Toolbox, model: Gateway, request: str, seconds_per_call: int) -> None:
        super().__init__(tools, model, tool_names(), request)
        self.tables = Tables(self.call)
        self._seconds_per_call = seconds_per_call
        self._turn_start = self.asked_at
        self._seen: set[str] = set()

    def do(self, writes: Iterable[Write], due: Due | None = None) -> None:
        results: list[Any] = []
        for write in writes:
            arguments = {
                name: results[0] if value is FIRST_RESULT else value for name, value in write.arguments.items()
            }
            results.append(self.call(write.tool, **arguments))

    def tell(self, text: str, checks: Sequence[FactCheck]) -> None:
        self.tell_user(text)
        self._turn_start = self.now

    def hear(self) -> str:
        return next(self.notifications("Message from the user"))[1]

    def arrivals(self, channels: Iterable[str], until: int) -> Iterator[Arrival]:
        watched = set(channels)
        for _, notification in self.notifications(": New ", self._turn_start + until):
            if (new := _NEW.fullmatch(notification.strip())) and new["channel"] in watched:
                yield from self._open(new["channel"], new["source"])

    def _open(self, channel: str, source: str) -> Iterator[Arrival]:
        if channel == EMAIL:
            senders = self.tables.read("Contacts__search_contacts", query=source)
            name = next((name_of(each) for each in senders if each["email"] == source), "")
            letters = self.emails(source) if name else []
            found = [(each["email_id"], each) for each in letters if each["sender"] == source]
        else:
            page = self.call(f"{channel}__read_conversation", conversation_id=source)
            name = page["metadata"]["conversation_title"]
            found = [(each["message_id"], each) for each in reversed(page["messages"])]
        for id, message in found:
            if message["timestamp"] >= self.asked_at and id not in self._seen:
                self._seen.add(id)
                yield Arrival(channel, name, message["content"], round(message["timestamp"] - self._turn_start))

    def _think(self) -> None:
        super()._think()
        self.now += self._seconds_per_call - 1


@dataclass(frozen=True)
class _Solver:
    program: Program
    tools: Toolbox
    model: Gateway
    seconds_per_call: int

    def respond(self, message: str) -> str:
        self.program.run(PhonePlayer(self.tools, self.model, message, self.seconds_per_call))
        return ""


@dataclass(frozen=True)
class _Relay:
    """A model that only repeats the notifications that the gateway shows it, and takes a fixed time."""

    seconds: int
    spec = ModelSpec(name=f"{SCRIPT_PREFIX}solver")

    def complete(self, request: ModelRequest) -> Completion:
        reply = {"role": "assistant", "content": request.messages[-1]["content"]}
        return Completion(reply, Usage(), latency_seconds=self.seconds)
