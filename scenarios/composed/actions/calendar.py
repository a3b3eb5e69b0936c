"""What can be done in and about the calendar."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from are_core.base.dates import format_date
from scenarios.authoring.builder import facts
from scenarios.composed.actions.action import Action, Props
from scenarios.composed.actions.records import DeleteEvent
from scenarios.composed.language.chain import Chain
from scenarios.composed.language.selectors import Them
from scenarios.composed.language.writes import EMAIL, Text, Write, send, sending
from scenarios.composed.world.readers import Row, spelt
from scenarios.composed.world.tables import Tables
from scenarios.universe.dice import clock, day, words


@dataclass(frozen=True)
class Postpone(Action):
    kinds = ("plan",)
    is_final = True
    most = 4
    weeks: int

    @classmethod
    def draw(cls, props: Props, chain: Chain, rows: list[Row]) -> Self:
        return cls(props.dice.randint(7, 9))

    def say(self, them: Them) -> str:
        return f"[move|push] {them.each} to exactly {self.weeks} weeks later, with the same details and attendees"

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        yield from DeleteEvent().writes(rows, tables)
        for row in rows:
            start = row["time"] + self.weeks * 7 * 86_400
            yield add_event(row["title"], start, row["minutes"], list(row["person"]), row["venue"])


def add_event(title: str, start: float, minutes: int, attendees: list[str], venue: str | None = None) -> Write:
    period = {"start_datetime": format_date(start), "end_datetime": format_date(start + 60 * minutes)}
    checks = [facts("title", must_say=title)]
    if venue:
        checks.append(facts("location", must_say=venue.removeprefix("The ")))
    arguments = {"title": title, **period, "attendees": attendees, "location": venue}
    return Write("Calendar__add_calendar_event", arguments, checks)


@dataclass(frozen=True)
class Meet(Action):
    kinds = ("person",)
    is_favour = True
    title: str
    start: datetime
    minutes: int

    @classmethod
    def draw(cls, props: Props, chain: Chain, rows: list[Row]) -> Self:
        title = props.dice.choice(words("tasks", "scenarios.suite")["meetings"])
        return cls(title, props.free_time(), props.dice.choice((30, 45, 90)))

    def say(self, them: Them) -> str:
        when = f"on {day(self.start)} at {clock(self.start)} for {self.minutes} minutes"
        return f'[put "{self.title}" in|add "{self.title}" to] my calendar {when}, with {them} attending'

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        yield add_event(self.title, self.start.timestamp(), self.minutes, [row["id"] for row in rows])


@dataclass(frozen=True)
class AskGuests(Action):
    kinds = ("plan",)
    most = 3
    channel: str

    @classmethod
    def draw(cls, props: Props, chain: Chain, rows: list[Row]) -> Self:
        return cls(props.dice.choice((EMAIL, props.app())))

    def say(self, them: Them) -> str:
        to = f"each attendee of {them}"
        return f"{sending(self.channel, to)}, one at a time, asking if they can still come and giving the event's date"

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        for row in rows:
            date = spelt(*row["day"])
            text = Text(f"Can you still come on {date}?", {"must_say": [date], "conveys": "request"})
            yield from (send(self.channel, name, text, tables) for name in row["person"])


@dataclass(frozen=True)
class Cab(Action):
    kinds = ("plan",)
    most = 1
    is_final = True
    service: str
    minutes: int

    @classmethod
    def draw(cls, props: Props, chain: Chain, rows: list[Row]) -> Self:
        return cls(props.dice.choice(("Default", "Premium", "Van")), props.dice.choice((25, 35, 40, 50)))

    def say(self, them: Them) -> str:
        return (
            f"book a {self.service} cab from my home to {them}, picking me up {self.minutes} minutes before it starts"
        )

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        home = tables.read("Contacts__get_current_user_details")["address"]
        for row in rows:
            [address], pickup = row["place"], format_date(row["time"] - 60 * self.minutes)
            checks = [
                facts("start_location", must_say=[["home", home.partition(",")[0]]]),
                facts("end_location", must_say=[[row["venue"].removeprefix("The "), address.partition(",")[0]]]),
            ]
            ride = {"start_location": home, "end_location": address, "service_type": self.service, "ride_time": pickup}
            yield Write("Cabs__order_ride", ride, checks)
