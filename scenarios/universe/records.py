"""What a universe is made of. Each record knows its app and the form in which scenario files store it."""

import base64
import posixpath
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Literal

import msgspec
import orjson

from are_core.base.dates import format_date, weekday

MessagingApp = Literal["Messages", "Chats"]
MESSAGING_APPS: tuple[MessagingApp, ...] = ("Messages", "Chats")


@dataclass(frozen=True, eq=False)
class Record:
    """Never changed, so all the scenarios of a universe share it and its serialised form."""

    id: str

    @property
    def table(self) -> str:
        return type(self).__name__

    @cached_property
    def stored(self) -> orjson.Fragment:
        return orjson.Fragment(orjson.dumps(self.fields()))

    def fields(self) -> dict[str, Any]:
        raise NotImplementedError

    def whole(self) -> object:
        """Return the record with whatever its app stores about it elsewhere."""
        return self.stored


@dataclass(frozen=True)
class Place:
    name: str
    kind: str
    street: str
    city: str

    @property
    def address(self) -> str:
        return f"{self.street}, {self.city}"

    @property
    def location(self) -> str:
        return f"{self.name}, {self.address}"


@dataclass(frozen=True, eq=False)
class Person(Record):
    """Someone in the universe.

    Attributes:
        latin_name: The full name in the Latin script.
        circle: How the user knows them. A `stranger` is not in Contacts.
        role: What only they are to the user, such as `sister` or `dentist`.
    """

    first: str
    last: str
    latin_name: str
    gender: str
    age: int
    nationality: str
    home: Place
    country: str
    status: str
    job: str
    description: str
    phone: str
    email: str
    chat_id: str
    circle: str
    role: str = ""

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}"

    @property
    def has_latin_name(self) -> bool:
        return self.name == self.latin_name

    def id_in(self, app: MessagingApp) -> str:
        return self.phone if app == "Messages" else self.chat_id

    def fields(self) -> dict[str, Any]:
        return {
            "first_name": self.first,
            "last_name": self.last,
            "contact_id": self.id,
            "is_user": self.circle == "user",
            "gender": self.gender,
            "age": self.age,
            "nationality": self.nationality,
            "city_living": self.home.city,
            "country": self.country,
            "status": self.status,
            "job": self.job,
            "description": self.description,
            "phone": self.phone,
            "email": self.email,
            "address": self.home.address,
        }


@dataclass(frozen=True, eq=False)
class Appointment(Record):
    title: str
    start: datetime
    end: datetime
    tag: str
    place: Place
    guests: tuple[Person, ...]
    note: str = ""

    def fields(self) -> dict[str, Any]:
        start, end = self.start.timestamp(), self.end.timestamp()
        return {
            "event_id": self.id,
            "title": self.title,
            "start_datetime": start,
            "end_datetime": end,
            "tag": self.tag,
            "description": self.note,
            "location": self.place.location,
            "attendees": [guest.name for guest in self.guests],
            "start_strftime": f"{weekday(start)}, {format_date(start)}",
            "end_strftime": f"{weekday(end)}, {format_date(end)}",
        }


@dataclass(frozen=True, eq=False)
class File(Record):
    """A text file. Its id is its path."""

    content: str

    @property
    def name(self) -> str:
        return posixpath.basename(self.id)

    def fields(self) -> dict[str, Any]:
        return {"name": self.name, "type": "file", "real_path": None, "children": [], "content": self.content}


@dataclass(frozen=True, eq=False)
class Email(Record):
    """`about` is the id of the appointment that it arranges, if any."""

    folder: str
    sender: str
    recipients: tuple[str, ...]
    subject: str
    content: str
    sent: datetime
    parent_id: str | None = None
    attachments: tuple[File, ...] = ()
    about: str = ""

    def fields(self) -> dict[str, Any]:
        return {
            "sender": self.sender,
            "recipients": self.recipients,
            "subject": self.subject,
            "content": self.content,
            "email_id": self.id,
            "parent_id": self.parent_id,
            "cc": [],
            "attachments": {file.name: base64.b64encode(file.content.encode()).decode() for file in self.attachments},
            "timestamp": self.sent.timestamp(),
            "is_read": True,
        }

    def whole(self) -> object:
        return self.stored, self.folder


# A universe has thousands, and a struct is made several times as fast as a frozen dataclass.
class Message(msgspec.Struct, frozen=True):
    """`about` is the id of the appointment that it arranges, if any."""

    id: str
    sender: Person
    timestamp: float
    text: str
    about: str = ""


@dataclass(frozen=True, eq=False)
class Conversation(Record):
    """`members` starts with the user."""

    app: MessagingApp
    title: str
    members: tuple[Person, ...]
    messages: tuple[Message, ...] = ()

    @property
    def table(self) -> str:
        return self.app

    def fields(self) -> dict[str, Any]:
        messages = [
            {"sender_id": m.sender.id_in(self.app), "message_id": m.id, "timestamp": m.timestamp, "content": m.text}
            for m in sorted(self.messages, key=lambda message: message.timestamp)
        ]
        return {
            "participant_ids": sorted(member.id_in(self.app) for member in self.members),
            "messages": messages,
            "title": self.title,
            "conversation_id": self.id,
            "last_updated": messages[-1]["timestamp"] if messages else 0.0,
        }


@dataclass(frozen=True, eq=False)
class Ride(Record):
    status: str
    service: str
    origin: Place
    destination: Place
    pickup: datetime
    km: float
    cents: int

    def fields(self) -> dict[str, Any]:
        return {
            "ride_id": self.id,
            "status": self.status,
            "service_type": self.service,
            "start_location": self.origin.address,
            "end_location": self.destination.address,
            "price": self.cents / 100,
            "duration": self.km * 2,
            "time_stamp": self.pickup.timestamp(),
            "distance_km": self.km,
            "delay": 0.0,
            "delay_history": [],
        }
