"""The player that writes a program's run down as a scenario's events and expected actions."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from are_core.facts.fact_check import FactCheck
from scenarios.authoring.builder import ScenarioBuilder, Step
from scenarios.composed.language.writes import FIRST_RESULT, Write
from scenarios.composed.program.player import Arrival, Due
from scenarios.composed.world.tables import Tables
from scenarios.suite.task import When, require, within
from scenarios.universe.records import MESSAGING_APPS
from scenarios.universe.universe import Universe, letter

CORRECTION_SECONDS = 75


class Oracle:
    """It is given what the user and others will write, and hands that to the program when the time comes.

    Attributes:
        writes: Everything that the program has written, apart from its messages to the user.
    """

    def __init__(
        self, script: ScenarioBuilder, world: Universe, tables: Tables, said: Iterable[str], arrivals: Iterable[Arrival]
    ) -> None:
        self.tables = tables
        self.writes: list[Write] = []
        self._script = script
        self._world = world
        self._said = deque(said)
        self._coming = deque(arrivals)
        self._arrived: dict[Arrival, Step] = {}
        self._turn_start = script.user(self._said.popleft())
        self._cue: Step | None = self._turn_start

    def do(self, writes: Iterable[Write], due: Due | None = None) -> None:
        when = When(after=self._cue)
        if due:
            anchor = self._arrived[due.after] if due.after else self._turn_start
            when = within(due.seconds, anchor) if due.timing == "by" else When(after=anchor, delay=due.seconds)
        steps: list[Step] = []
        for write in writes:
            # Two calls that differ only in their words could be matched the wrong way round, or fairly be merged.
            require(all(write.target != each.target for each in self.writes) and not (due and write.follows))
            arguments = {name: steps[0] if value is FIRST_RESULT else value for name, value in write.arguments.items()}
            timing = When(after=list(steps)) if write.follows else when
            steps.append(self._script.expect(write.tool, arguments, checks=write.checks, **timing))
            self.writes.append(write)

    def tell(self, text: str, checks: Sequence[FactCheck]) -> None:
        self._turn_start, self._cue = self._script.reply(text, checks=checks), None

    def hear(self) -> str:
        text = self._said.popleft()
        if self._cue:
            self._script.user(text, after=self._turn_start, delay=CORRECTION_SECONDS)
        else:
            self._turn_start = self._cue = self._script.user(text, delay=5)
        return text

    def arrivals(self, channels: Iterable[str], until: int) -> Iterator[Arrival]:
        while self._coming and self._coming[0].seconds < until:
            arrival = self._coming.popleft()
            self._arrived[arrival] = step = self._send(arrival)
            self._cue = self._cue or step
            yield arrival

    def _send(self, arrival: Arrival) -> Step:
        world, tool = self._world, "Emails__send_email_to_user_only"
        sender = next(each for each in world.people if each.name == arrival.sender)
        arguments = {
            "sender": sender.email,
            "subject": "Hello",
            "content": letter(sender, world.user.first, arrival.text),
        }
        for app in (each for each in MESSAGING_APPS if each == arrival.channel):
            tool, conversation = f"{app}__create_and_add_message", world.direct(app, sender)
            arguments = {"conversation_id": conversation.id, "sender_id": sender.id_in(app), "content": arrival.text}
        return self._script.event(tool, arguments, after=self._turn_start, delay=arrival.seconds)
