"""A universe as the app states of a scenario file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import orjson

from scenarios.universe.market import Flat, Order, Product
from scenarios.universe.plans import SERVICES
from scenarios.universe.records import Email, MessagingApp, Record
from scenarios.universe.universe import Universe

State = dict[str, Any]


@dataclass(frozen=True)
class _StoredApp:
    tables: tuple[str, ...]
    render: Callable[[Universe], State]


def serialise(world: Universe, unchanged: Mapping[str, orjson.Fragment] | None = None) -> dict[str, orjson.Fragment]:
    """Return each app's state by its name. A fork reuses those of its origin, `unchanged`, wherever it can."""
    changed = {record.table for _, record in world.changes}
    return {
        name: unchanged[name]
        if unchanged and changed.isdisjoint(app.tables)
        else orjson.Fragment(orjson.dumps(app.render(world)))
        for name, app in APPS.items()
    }


def mailbox(user_email: str, emails: Iterable[Email]) -> State:
    newest_first = sorted(emails, key=lambda email: email.sent, reverse=True)
    folders = {
        name: {"folder_name": name, "emails": [email.stored for email in newest_first if email.folder == name]}
        for name in ("INBOX", "SENT", "DRAFT", "TRASH")
    }
    return {"user_email": user_email, "view_limit": 5, "folders": folders}


def messaging(app: MessagingApp, world: Universe) -> State:
    ids = {each.name: each.id_in(app) for each in sorted([world.user, *world.contacts], key=lambda each: each.name)}
    return {
        "conversations": _by_id(world.conversations(app)),
        "messages_view_limit": 10,
        "conversation_view_limit": 5,
        "mode": "PHONE_NUMBER" if app == "Messages" else "NAME",
        "name_to_id": ids,
        "id_to_name": {user_id: name for name, user_id in ids.items()},
        "current_user_id": world.user.id_in(app),
        "current_user_name": world.user.name,
    }


def shop(products: list[Product], orders: Iterable[Order]) -> State:
    return {
        "products": _by_id(products),
        "cart": {},
        "orders": {order.id: order.stored for order in sorted(orders, key=lambda order: order.placed)},
        "discount_codes": {each.id: each.codes for product in products for each in product.variants if each.codes},
    }


def listings(flats: list[Flat]) -> State:
    return {"apartments": _by_id(flats), "saved_apartments": sorted(flat.id for flat in flats if flat.saved)}


def _by_id(records: Iterable[Record]) -> dict[str, orjson.Fragment]:
    """Ids are random, so in their order a record that a task added does not stand out."""
    return {record.id: record.stored for record in sorted(records, key=lambda record: record.id)}


def _contacts(world: Universe) -> State:
    return {"contacts": _by_id([world.user, *world.contacts]), "view_limit": 10}


def _cabs(world: Universe) -> State:
    history = [ride.stored for ride in sorted(world.rides, key=lambda ride: ride.pickup)]
    return {"ride_history": history, "quotation_history": [], "d_service_config": SERVICES}


def _city(world: Universe) -> State:
    rates = {
        each.zip_code: {"violent_crime": each.violent_crime, "property_crime": each.property_crime}
        for each in world.districts
    }
    return {"api_call_limit": 100, "crime_data": rates}


def _files(world: Universe) -> State:
    directories: dict[str, State] = {}

    def directory(path: str) -> State:
        if path not in directories:
            parent, _, name = path.rpartition("/")
            directories[path] = {"name": name or "/", "type": "directory", "real_path": None, "children": []}
            if path:
                directory(parent)["children"].append(directories[path])
        return directories[path]

    for file in sorted(world.files, key=lambda file: file.id):
        directory(file.id.rpartition("/")[0])["children"].append(file.stored)
    return {"files": directory("")}


APPS = {
    "AgentUserInterface": _StoredApp((), lambda _world: {"messages": []}),
    "Files": _StoredApp(("File",), _files),
    "Contacts": _StoredApp(("Person",), _contacts),
    "InternalContacts": _StoredApp(("Person",), lambda world: {"contacts": _by_id(world.people), "view_limit": 10}),
    "Messages": _StoredApp(("Messages", "Person"), partial(messaging, "Messages")),
    "Chats": _StoredApp(("Chats", "Person"), partial(messaging, "Chats")),
    "Emails": _StoredApp(("Email",), lambda world: mailbox(world.user.email, world.emails)),
    "Calendar": _StoredApp(("Appointment",), lambda world: {"events": _by_id(world.appointments)}),
    "RentAFlat": _StoredApp(("Flat",), lambda world: listings(world.flats)),
    "City": _StoredApp((), _city),
    "Cabs": _StoredApp(("Ride",), _cabs),
    "Shopping": _StoredApp(("Product", "Order"), lambda world: shop(world.products, world.orders)),
}
