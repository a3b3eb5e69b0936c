"""Putting an author's records into the states of the standard apps."""

import base64
import itertools
import re
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from are_core.apps.checks import normalise
from are_core.apps.file_tree import split_path
from are_core.base.config_files import Origin, Place
from are_core.errors import ToolError, suggest
from scenarios.authoring.records import Apartment, Appointment, Conversation, Email, Person, Records, ShopItem

_HOUR_SECONDS = 3600
_MINUTE_SECONDS = 60

_State = dict[str, Any]


class Furnisher:
    """Adds records to a world that may have some already.

    Args:
        state_of: Gives an app's state by the app's name, to be changed in place.
    """

    def __init__(self, state_of: Callable[[str], _State], start_time: float) -> None:
        self._state_of = state_of
        self._start_time = start_time
        self._contacts: dict[str, _State] = state_of("Contacts")["contacts"]
        self._by_name: dict[str, list[_State]] = {}
        for contact in self._contacts.values():
            self._by_name.setdefault(_full_name(contact).casefold(), []).append(contact)

    def add(self, records: Records, origin: Origin, place: Place = ()) -> None:
        """Raises the `InputError` of the first record that does not fit."""

        @contextmanager
        def at(*steps: str | int) -> Iterator[None]:
            try:
                yield
            except (ValueError, ToolError) as error:
                raise origin.error([*place, *steps], str(error)) from None

        with at("user"):
            self._set_user(records.user)
        tables: dict[str, tuple[Sequence[Any], Callable[[Any], None]]] = {
            "contacts": (records.contacts, self._add_person),
            "calendar": (records.calendar, self._add_appointment),
            "emails": (records.emails, self._add_email),
            "chats": (records.chats, lambda conversation: self._add_conversation("Chats", conversation)),
            "messages": (records.messages, lambda conversation: self._add_conversation("Messages", conversation)),
            "shopping": (records.shopping, self._add_item),
            "apartments": (records.apartments, self._add_apartment),
        }
        for name, (table, add) in tables.items():
            for position, record in enumerate(table):
                with at(name, position):
                    add(record)
        for path, text in records.files.items():
            with at("files", path):
                self._add_file(path, text)

    def _set_user(self, person: Person | None) -> None:
        present = next((contact for contact in self._contacts.values() if contact.get("is_user")), None)
        if present and person:
            raise ValueError(f"this world has a user already, {_full_name(present)}. Leave the key out")
        if present:
            self._user = present
            return
        self._user = self._add_person(person or Person(name="Phone Owner"), is_user=True)
        name = _full_name(self._user)
        self._state_of("Emails")["user_email"] = self._user["email"]
        for app, mode in (("Chats", "NAME"), ("Messages", "PHONE_NUMBER")):
            state = self._state_of(app)
            state |= {"mode": mode, "current_user_id": state["name_to_id"][name], "current_user_name": name}

    def _add_person(self, person: Person, *, is_user: bool = False) -> Any:
        name = " ".join(person.name.split())
        first, _space, last = name.partition(" ")
        key = _new_id(person.id, name, self._contacts)
        contact = self._contacts[key] = {
            **person.model_dump(exclude={"name", "id"}),
            **{"contact_id": key, "first_name": first, "last_name": last, "is_user": is_user},
            "email": person.email or f"{key.replace('-', '.')}@example.com",
            "phone": person.phone or f"+1555{len(self._contacts):07}",
        }
        self._by_name.setdefault(name.casefold(), []).append(contact)
        for app, account in (("Chats", key), ("Messages", contact["phone"])):
            self._state_of(app)["name_to_id"].setdefault(name, account)
            self._state_of(app)["id_to_name"][account] = name
        return contact

    def _contact(self, name: str | None) -> _State:
        """Find someone by id or full name. Nobody is the user."""
        if name is None or name in self._contacts:
            return self._user if name is None else self._contacts[name]
        found = self._by_name.get(" ".join(name.split()).casefold(), [])
        if len(found) != 1:
            advice = " Give the id." if found else suggest(name, map(_full_name, self._contacts.values()))
            raise ValueError(f"{len(found) or 'no'} contacts have the name or id {name!r}.{advice}")
        return found[0]

    def _address(self, name: str | None) -> str:
        return name if name and "@" in name else str(self._contact(name).get("email"))

    def _account(self, app: str, name: str | None) -> str:
        state, contact = self._state_of(app), self._contact(name)
        own = (contact.get("contact_id"), contact.get("phone"))
        account = next((each for each in own if each in state["id_to_name"]), None)
        account = account or state["name_to_id"].get(_full_name(contact))
        if account is None:
            raise ValueError(f"{_full_name(contact)} has no account on {app}")
        return str(account)

    def _add_appointment(self, appointment: Appointment) -> None:
        events = self._state_of("Calendar")["events"]
        end = appointment.start + _HOUR_SECONDS if appointment.end is None else appointment.end
        if end < appointment.start:
            raise ValueError("its end is before its start")
        key = _new_id(appointment.id, appointment.title, events)
        details = appointment.model_dump(exclude={"id", "start", "end"})
        events[key] = {"event_id": key, "start_datetime": appointment.start, "end_datetime": end, **details}

    def _add_email(self, email: Email) -> None:
        folders = self._state_of("Emails")["folders"]
        sender, user = self._address(email.sender), self._address(None)
        name = email.folder or ("SENT" if sender == user else "INBOX")
        taken = {each.get("email_id") for folder in folders.values() for each in folder["emails"]}
        emails = folders.setdefault(name, {"folder_name": name, "emails": []})["emails"]
        emails.append(
            {
                **email.model_dump(include={"subject", "content", "is_read"}),
                "email_id": _new_id(email.id, email.subject or "email", taken),
                "sender": sender,
                "recipients": [self._address(each) for each in email.to] or [user],
                "cc": [self._address(each) for each in email.cc],
                "timestamp": self._start_time - _HOUR_SECONDS if email.time is None else email.time,
                "attachments": {
                    file: base64.b64encode(text.encode()).decode() for file, text in email.attachments.items()
                },
            }
        )
        emails.sort(key=lambda each: -float(each["timestamp"]))

    def _add_conversation(self, app: str, conversation: Conversation) -> None:
        state = self._state_of(app)
        others = [self._account(app, name) for name in conversation.others]
        members = list(dict.fromkeys([state["current_user_id"], *others]))
        title = conversation.title or ", ".join(sorted(state["id_to_name"].get(each, each) for each in members[1:]))
        conversations = state["conversations"]
        same = (
            key
            for key, each in conversations.items()
            if each.get("title") == title and set(each["participant_ids"]) == set(members)
        )
        key = (not conversation.id and next(same, None)) or _new_id(conversation.id, title, conversations)
        stored = conversations.setdefault(key, {"conversation_id": key, "title": title, "participant_ids": members})
        messages = stored.setdefault("messages", [])
        time = self._start_time - (len(conversation.messages) + 1) * _MINUTE_SECONDS
        for message in conversation.messages:
            sender = self._account(app, message.sender) if message.sender else members[0]
            if sender not in members:
                raise ValueError(f"{message.sender} is not in this conversation. Add them to `with`")
            time = time + _MINUTE_SECONDS if message.time is None else message.time
            message_id = f"{key}-{len(messages) + 1}"
            messages.append(
                {"message_id": message_id, "sender_id": sender, "timestamp": time, "content": message.content}
            )
        stored["last_updated"] = max((each["timestamp"] for each in messages), default=time)

    def _add_item(self, item: ShopItem) -> None:
        shop = self._state_of("Shopping")
        products = shop["products"]
        product: _State | None = next((each for each in products.values() if each["name"] == item.product), None)
        if product is None:
            key = _new_id(None, f"product {item.product}", products)
            product = products[key] = dict[str, Any](name=item.product, product_id=key)
        taken = {key for each in products.values() for key in each.get("variants", ())}
        key = _new_id(item.id, " ".join([item.product, *map(str, item.options.values())]), taken)
        details = item.model_dump(include={"price", "available", "options"})
        product.setdefault("variants", {})[key] = {"item_id": key, **details}
        if item.discount_codes:
            shop.setdefault("discount_codes", {})[key] = item.discount_codes

    def _add_apartment(self, apartment: Apartment) -> None:
        listings = self._state_of("RentAFlat")
        key = _new_id(apartment.id, apartment.name, listings["apartments"])
        listings["apartments"][key] = {"apartment_id": key, **apartment.model_dump(exclude={"id", "saved"})}
        if apartment.saved:
            listings.setdefault("saved_apartments", []).append(key)

    def _add_file(self, path: str, text: str | None) -> None:
        node, parts = self._state_of("Files")["files"], split_path(path)
        for depth, name in enumerate(parts, start=1):
            kind = "file" if depth == len(parts) and not path.endswith("/") else "directory"
            children = node["children"] = node.get("children") or []
            node = next((child for child in children if child["name"] == name), None)
            if node is None:
                children.append(node := {"name": name, "type": kind})
            if node["type"] != kind:
                raise ValueError(f"{name!r} is a {node['type']} already")
        if node["type"] == "file":
            node["content"] = text or ""
        elif text:
            raise ValueError("a directory has no text. Leave its value empty")


def _full_name(contact: _State) -> str:
    return f"{contact['first_name']} {contact['last_name']}".strip()


def _new_id(given: str | None, name: str, taken: Container[str]) -> str:
    """Return the author's id, or one made from a name, as in `leo-marchetti` and then `leo-marchetti-2`."""
    if given in taken:
        raise ValueError(f"the id {given!r} is used twice. Each record needs its own")
    stem = "-".join(filter(None, map(normalise, re.split(r"[\s\-/]+", name))))[:60] or "record"
    candidates = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return given or next(each for each in candidates if each not in taken)
