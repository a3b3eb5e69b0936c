"""One persona's world, and the ways to change a copy of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any, TypeVar

from scenarios.universe.dice import Dice
from scenarios.universe.market import District, Flat, Order, Product
from scenarios.universe.records import (
    MESSAGING_APPS,
    Appointment,
    Conversation,
    Email,
    File,
    Message,
    MessagingApp,
    Person,
    Place,
    Record,
    Ride,
)

RecordT = TypeVar("RecordT", bound=Record)
Line = tuple[Person, str]


@dataclass(eq=False)
class Universe:
    """A world as it stands at `now`.

    Attributes:
        dice: Draws the ids of new records.
        persona: Its entry in `words/personas.yaml`.
        tables: The records by table and id.
        changes: In a fork, each record put or dropped since, in order.
    """

    dice: Dice
    persona: Mapping[str, Any]
    now: datetime
    user: Person
    places: Sequence[Place]
    districts: Sequence[District]
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)
    changes: list[tuple[str, Record]] = field(default_factory=list)

    def fork(self, dice: Dice) -> "Universe":
        """Return a copy to change. The records are shared."""
        return replace(self, dice=dice, tables={name: dict(table) for name, table in self.tables.items()}, changes=[])

    def put(self, record: RecordT) -> RecordT:
        """Add a record, or replace the one with its id."""
        self.tables.setdefault(record.table, {})[record.id] = record
        self.changes.append(("put", record))
        return record

    def drop(self, record: Record) -> None:
        del self.tables[record.table][record.id]
        self.changes.append(("drop", record))

    @property
    def people(self) -> list[Person]:
        return self._all(Person)

    @property
    def contacts(self) -> list[Person]:
        """Everyone in Contacts but the user."""
        return [each for each in self.people if each.circle not in ("user", "stranger")]

    @property
    def appointments(self) -> list[Appointment]:
        return self._all(Appointment)

    @property
    def emails(self) -> list[Email]:
        return self._all(Email)

    @property
    def products(self) -> list[Product]:
        return self._all(Product)

    @property
    def orders(self) -> list[Order]:
        return self._all(Order)

    @property
    def rides(self) -> list[Ride]:
        return self._all(Ride)

    @property
    def flats(self) -> list[Flat]:
        return self._all(Flat)

    @property
    def files(self) -> list[File]:
        return self._all(File)

    def conversations(self, app: MessagingApp) -> list[Conversation]:
        return list(self.tables.get(app, {}).values())

    def circle(self, name: str) -> list[Person]:
        return [each for each in self.people if each.circle == name]

    def the(self, role: str) -> Person:
        """Return the user's `sister`, `dentist` and so on."""
        return next(each for each in self.people if each.role == role)

    def places_of(self, kind: str) -> list[Place]:
        return [place for place in self.places if place.kind == kind]

    def during(self, start: datetime, end: datetime) -> list[Appointment]:
        return [each for each in self.appointments if each.start < end and each.end > start]

    def clear(self, start: datetime, end: datetime) -> None:
        """Free a period, and take away the emails and messages that arranged what was in it."""
        for appointment in self.during(start, end):
            self.drop(appointment)
            for email in self.emails:
                if email.about == appointment.id:
                    self.drop(email)
            for app in MESSAGING_APPS:
                conversation = self._find_direct(app, appointment.guests[0]) if appointment.guests else None
                if conversation and any(each.about == appointment.id for each in conversation.messages):
                    kept = tuple(each for each in conversation.messages if each.about != appointment.id)
                    self.put(replace(conversation, messages=kept))

    def book(
        self, title: str, start: datetime, minutes: int, tag: str, place: Place, guests: Iterable[Person] = ()
    ) -> Appointment:
        """Put an appointment in the calendar, in place of any that it would overlap."""
        end = start + timedelta(minutes=minutes)
        self.clear(start, end)
        return self.put(Appointment(self.dice.id(), title, start, end, tag, place, tuple(guests)))

    def receive(self, sender: Person | str, subject: str, body: str, sent: datetime, **more: Any) -> Email:
        """Put an email in the inbox: a letter from a person, or the bare text from an address."""
        if isinstance(sender, Person):
            body = letter(sender, self.user.first, body)
            sender = sender.email
        return self.put(Email(self.dice.id(), "INBOX", sender, (self.user.email,), subject, body, sent, **more))

    def send(self, recipients: Sequence[Person], subject: str, body: str, sent: datetime, **more: Any) -> Email:
        """Put an email from the user among the sent ones."""
        content = letter(self.user, recipients[0].first if len(recipients) == 1 else "all", body)
        addresses = tuple(each.email for each in recipients)
        return self.put(Email(self.dice.id(), "SENT", self.user.email, addresses, subject, content, sent, **more))

    def direct(self, app: MessagingApp, person: Person) -> Conversation:
        """Return the conversation with one person, which is started if there is none."""
        return self._find_direct(app, person) or self.group(app, person.name, [person])

    def group(self, app: MessagingApp, title: str, others: Iterable[Person]) -> Conversation:
        return self.put(Conversation(self.dice.id(), app, title, (self.user, *others)))

    def say(self, conversation: Conversation, start: datetime, lines: Iterable[Line], about: str = "") -> None:
        """Add messages, a few minutes apart."""
        timestamp, added = start.timestamp(), []
        for sender, text in lines:
            added.append(Message(self.dice.id(), sender, timestamp, text, about))
            timestamp += self.dice.randint(20, 300)
        current = self.tables[conversation.app][conversation.id]
        self.put(replace(current, messages=(*current.messages, *added)))

    def _find_direct(self, app: MessagingApp, person: Person) -> Conversation | None:
        return next(
            (each for each in self.conversations(app) if len(each.members) == 2 and each.members[1].id == person.id),
            None,
        )

    def _all(self, kind: type[RecordT]) -> list[RecordT]:
        return list(self.tables.get(kind.__name__, {}).values())


def letter(sender: Person, addressee: str, body: str) -> str:
    return f"Hi {addressee},\n\n{body}\n\n{sender.first}"
