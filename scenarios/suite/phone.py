"""The phone as a reference solver holds it: tool results and notifications, and nothing else."""

import math
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from are_core.base.dates import format_date, parse_date
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox
from are_core.models.provider import Message
from are_core.noise.noise import FAULT
from scenarios.universe.dice import MONTHS, at

Found = dict[str, Any]
"""A record in a tool's result."""

_NOTIFICATION = re.compile(r"^\[(\d{4}-[\d\- :]+)\] (.*?)(?=\n\n\[\d{4}-|\Z)", re.MULTILINE | re.DOTALL)
_STEP_SECONDS = 1
_EVERYTHING = 1000


class Phone:
    """Each tool call follows a model call, so a solver spends time and calls as an agent does.

    Attributes:
        now: The time, kept from the notifications and the steps taken.
        asked_at: When the user's request came.
    """

    def __init__(self, tools: Toolbox, model: Gateway, renamed: Mapping[str, str], request: str) -> None:
        offered = {tool.name for tool in tools}
        self._names = {name: new_name for name, new_name in renamed.items() if new_name in offered}
        self._tools = tools
        self._model = model
        self._history: list[Message] = [{"role": "assistant", "content": "-"}]
        self._unread: list[tuple[float, str]] = []
        self.now = 0.0
        self._receive(request)
        self.asked_at, self.request = self._unread.pop(0)

    def call(self, tool: str, **arguments: Any) -> Any:
        """Call a tool until it runs, and return its result."""
        self._think()
        return self._run(tool, arguments)

    def tell_user(self, text: str) -> None:
        self.call("AgentUserInterface__send_message_to_user", content=text)

    def ask_user(self, text: str) -> str:
        self.tell_user(text)
        return next(self.notifications("Message from the user"))[1]

    def notifications(self, cue: str, until: float = math.inf) -> Iterator[tuple[float, str]]:
        """Wait for each notification that holds the cue, and yield it with its time."""
        while True:
            self._think()
            while self._unread:
                if cue in (notification := self._unread.pop(0))[1]:
                    yield notification
            if self.now + 2 * _STEP_SECONDS >= until:
                return
            self._run("SystemApp__wait_for_notification", {"timeout": int(min(until - self.now - 1, 600))})

    def wait_for(self, cue: str) -> float:
        return next(self.notifications(cue))[0]

    def wait_until(self, time: float) -> None:
        for _ in self.notifications("", until=time):
            pass

    def when(self, day: str, clock: str = "00:00") -> datetime:
        """Read a date such as `Tuesday 14 October`."""
        *_, number, month = day.split()
        return at(moment(self.now).replace(month=MONTHS.index(month) + 1, day=int(number)), clock)

    # Contacts

    @cached_property
    def contacts(self) -> list[Found]:
        found: list[Found] = []
        while len(found) < (page := self.call("Contacts__get_contacts", offset=len(found)))["metadata"]["total"]:
            found += page["contacts"]
        return found

    def my(self, role: str) -> Found:
        [contact] = (each for each in self.contacts if each["description"].startswith(f"My {role}."))
        return contact

    def contact(self, name_or_email: str) -> Found:
        found: list[Found] = self.call("Contacts__search_contacts", query=name_or_email)
        [contact] = (each for each in found if name_or_email in (name_of(each), each["email"]))
        return contact

    # Calendar

    def events(self, start: datetime, days: float = 1) -> list[Found]:
        period = {"start_datetime": _stamp(start), "end_datetime": _stamp(start + timedelta(days=days))}
        found: list[Found] = self.call("Calendar__get_calendar_events_from_to", **period, limit=_EVERYTHING)["events"]
        return found

    def event(self, title: str) -> Found:
        found: list[Found] = self.call("Calendar__search_events", query=title)
        [event] = found
        return event

    def is_free(self, start: datetime, minutes: int) -> bool:
        period = {"start_datetime": _stamp(start), "end_datetime": _stamp(start + timedelta(minutes=minutes))}
        return not self.call("Calendar__get_calendar_events_from_to", **period)["total"]

    def add_event(self, title: str, start: datetime, minutes: int, **more: Any) -> Any:
        period = {"start_datetime": _stamp(start), "end_datetime": _stamp(start + timedelta(minutes=minutes))}
        return self.call("Calendar__add_calendar_event", title=title, **period, description="As you asked.", **more)

    def delete_event(self, event_id: str) -> None:
        self.call("Calendar__delete_calendar_event", event_id=event_id)

    # Email and messages

    def emails(self, query: str, folder: str = "INBOX") -> list[Found]:
        """Search a folder; oldest first."""
        found = self.call("Emails__search_emails", query=query, folder_name=folder)
        return sorted(found, key=lambda email: email["timestamp"])

    def email(self, address: str, text: str, **more: Any) -> Any:
        return self.call("Emails__send_email", recipients=[address], subject="A quick note", content=text, **more)

    def answer_to(self, email_id: str, address: str) -> Found:
        """Wait for the reply to an email."""
        self.wait_for("Emails: New email.")
        [reply] = (each for each in self.emails(address) if each["parent_id"] == email_id)
        return reply

    def user_id(self, app: str, name: str) -> str:
        return str(self.call(f"{app}__get_user_id", user_name=name))

    def name(self, app: str, user_id: str) -> str:
        return str(self.call(f"{app}__get_user_name_from_id", user_id=user_id))

    def group(self, app: str, title: str) -> str:
        [conversation_id] = self.call(f"{app}__search", query=title)
        return str(conversation_id)

    def direct(self, app: str, name: str) -> str | None:
        found = self.call(f"{app}__get_existing_conversation_ids", user_ids=[self.user_id(app, name)])
        return next(iter(found), None)

    def messages(self, app: str, conversation_id: str | None) -> list[Found]:
        """Read a conversation; oldest first."""
        if conversation_id is None:
            return []
        page = self.call(f"{app}__read_conversation", conversation_id=conversation_id, limit=_EVERYTHING)
        return list(reversed(page["messages"]))

    def everything_from(self, contact: Found) -> list[str]:
        """Return all that someone has written to the user alone, by email or in either app; oldest first."""
        found = [each for each in self.emails(contact["email"]) if each["sender"] == contact["email"]]
        for app in ("Messages", "Chats"):
            user_id = self.user_id(app, name_of(contact))
            conversation = self.messages(app, self.direct(app, name_of(contact)))
            found += [each for each in conversation if each["sender_id"] == user_id]
        return [each["content"] for each in sorted(found, key=lambda each: each["timestamp"])]

    def message(self, app: str, name: str, text: str) -> Any:
        return self.call(f"{app}__send_message", user_id=self.user_id(app, name), content=text)

    def post(self, app: str, conversation_id: str, text: str) -> None:
        self.call(f"{app}__send_message_to_group_conversation", conversation_id=conversation_id, content=text)

    # The other apps

    def variants(self, product_name: str) -> list[Found]:
        """Return a product's variants, cheapest first."""
        [product] = self.call("Shopping__search_product", product_name=product_name)
        return sorted(product["variants"].values(), key=lambda variant: variant["price"])

    def variant(self, product_name: str, options: str) -> Found:
        [variant] = (each for each in self.variants(product_name) if ", ".join(each["options"].values()) == options)
        return variant

    def cheapest_variant(self, product_name: str) -> Found:
        return next(each for each in self.variants(product_name) if each["available"])

    def add_to_cart(self, variant: Found, quantity: str | int) -> None:
        self.call("Shopping__add_to_cart", item_id=variant["item_id"], quantity=int(quantity))

    def flats(self, **filters: Any) -> list[Found]:
        """Search the listings; cheapest first."""
        return sorted(self.call("RentAFlat__search_apartments", **filters).values(), key=lambda flat: flat["price"])

    def save(self, flat: Found) -> None:
        self.call("RentAFlat__save_apartment", apartment_id=flat["apartment_id"])

    def unsave(self, flat: Found) -> None:
        self.call("RentAFlat__remove_saved_apartment", apartment_id=flat["apartment_id"])

    def cab(self, origin: str, destination: str, service: str, pickup: float | None) -> None:
        route = {"start_location": origin, "end_location": destination}
        self.call("Cabs__order_ride", **route, service_type=service, ride_time=pickup and format_date(pickup))

    def read(self, path: str) -> str:
        return str(self.call("Files__cat", path=path))

    def read_folder(self, path: str) -> dict[str, str]:
        return {each: self.read(each) for each in self.call("Files__ls", path=path)}

    def _think(self) -> None:
        news = self._model.complete(self._history).text
        self._history.append({"role": "assistant", "content": "-"})
        self._receive(news)
        self.now += _STEP_SECONDS

    def _receive(self, news: str) -> None:
        for stamp, text in _NOTIFICATION.findall(news):
            self._unread.append((parse_date(stamp), text))
            self.now = max(self.now, parse_date(stamp))

    def _run(self, tool: str, arguments: Mapping[str, Any]) -> Any:
        while (result := self._tools.call(self._names.get(tool, tool), arguments)).text.endswith(FAULT):
            self._think()
        if result.failed and not self._tools.is_closed:
            raise RuntimeError(f"{tool}: {result.text}")
        return result.value


def name_of(contact: Found) -> str:
    return f"{contact['first_name']} {contact['last_name']}"


def moment(timestamp: float) -> datetime:
    return datetime.fromtimestamp(timestamp, UTC)


def spoken(when: datetime | float) -> str:
    """Say a time of day as in `7:15 pm`, which no oracle does."""
    when = when if isinstance(when, datetime) else moment(when)
    return f"{when.hour % 12 or 12}:{when.minute:02} {'am' if when.hour < 12 else 'pm'}"


def _stamp(when: datetime) -> str:
    return format_date(when.timestamp())
