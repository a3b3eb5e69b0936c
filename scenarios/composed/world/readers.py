"""From tool results to rows. The oracle and the reference solver both see the world through these."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Protocol

from are_core.base.json_text import json_text
from scenarios.composed.world.enrichment import (
    CLAIM,
    CLAIM_SUBJECT,
    GRANTS_FOLDER,
    LEDGERS,
    PAYMENT,
    RECEIPT,
    RECEIPTS_FOLDER,
    SHIFTS_FOLDER,
)
from scenarios.suite.phone import moment
from scenarios.universe.dice import MONTHS, clock

Row = dict[str, Any]
"""A record's fields. Amounts are whole cents, and distances tenths. These have the same meaning in every table:

id: What a tool takes to name it.
size: The characters that it fills in a tool's result.
via: Something that takes a call of its own to learn, such as the file that holds it.
person, day, place: What it can be joined by; each is a tuple.
label: How the user would name it.
names: The words of which any would tell it from a few others.
"""

SAVED = "saved"
_EVERYTHING = 1000
_RIDES_PER_PAGE = 100


class Call(Protocol):
    def __call__(self, tool: str, **arguments: Any) -> Any: ...


@dataclass(frozen=True)
class Period:
    """Whole days, both included."""

    first: date
    last: date

    def __str__(self) -> str:
        return f"from {spelt(self.first)} to {spelt(self.last)} inclusive"

    @property
    def bounds(self) -> tuple[str, str]:
        return f"{self.first} 00:00:00", f"{self.last} 23:59:59"


def spelt(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]}"


def cents(amount: str | float) -> int:
    return round(float(amount) * 100)


def _row(id: str, record: object, day: date | None = None, **fields: Any) -> Row:
    dated = {"day": (day,), "weekend": "a Saturday or Sunday" if day.weekday() > 4 else ""} if day else {}
    return {"id": id, "size": len(json_text(record)), **dated, **fields}


def _events(call: Call, tag: str, period: Period) -> Iterator[Row]:
    start, end = period.bounds
    found = call("Calendar__get_calendar_events_from_to", start_datetime=start, end_datetime=end, limit=_EVERYTHING)
    for event in (each for each in found["events"] if tag in ("", each["tag"])):
        # An event that the task itself has added may have no location.
        begins, (venue, _, address) = moment(event["start_datetime"]), (event["location"] or "").partition(", ")
        day = spelt(begins.date())
        yield _row(
            event["event_id"],
            event,
            begins.date(),
            person=tuple(event["attendees"]),
            place=(address,),
            venue=venue,
            title=event["title"],
            tag=event["tag"],
            time=round(event["start_datetime"]),
            hour=begins.hour,
            minutes=round(event["end_datetime"] - event["start_datetime"]) // 60,
            headcount=len(event["attendees"]),
            label=f"{event['title']} on {day} at {clock(begins)}",
            names=(day, event["title"], clock(begins)),
        )


def _claims(call: Call, project: str, _period: Period) -> Iterator[Row]:
    for email in call("Emails__search_emails", query=f"{CLAIM_SUBJECT} for {project}"):
        [claim], sent = CLAIM.read_all([email["content"]]), moment(email["timestamp"]).date()
        about, _, name = email["subject"].partition(" from ")
        yield _row(
            email["email_id"],
            email,
            sent,
            person=(name,),
            project=about.split()[-1],
            item=claim["item"],
            amount=cents(claim["amount"]),
            time=round(email["timestamp"]),
            label=f"claim {claim['number']}",
            names=(claim["number"], claim["amount"], spelt(sent), *name.split()),
        )


def _payments(call: Call, title: str, period: Period) -> Iterator[Row]:
    app, (start, end) = LEDGERS["kitties"][title][0], period.bounds
    [group] = call(f"{app}__search", query=title)
    found = call(f"{app}__read_conversation", conversation_id=group, limit=_EVERYTHING, min_date=start, max_date=end)
    for message in found["messages"]:
        if payment := PAYMENT.read(message["content"]):
            sent = moment(message["timestamp"]).date()
            yield _row(
                message["message_id"],
                message,
                sent,
                via=message["sender_id"],
                person=(call(f"{app}__get_user_name_from_id", user_id=message["sender_id"]),),
                item=payment["item"],
                amount=cents(payment["amount"]),
                label=f'payment of {payment["amount"]} in "{title}" on {spelt(sent)}',
            )


def _shifts(call: Call, _scope: str, period: Period) -> Iterator[Row]:
    for path in call("Files__ls", path=SHIFTS_FOLDER):
        if f"{period.first:%Y-%m}" <= path.removesuffix(".csv")[-7:] <= f"{period.last:%Y-%m}":
            for line in call("Files__cat", path=path).splitlines()[1:]:
                text, name, duty, minutes = line.split(",")
                day = date.fromisoformat(text)
                label = f"volunteer shift on {spelt(day)}"
                yield _row(line, line, day, via=path, person=(name,), duty=duty, minutes=int(minutes), label=label)


def _receipts(call: Call, _scope: str, period: Period) -> Iterator[Row]:
    for path in call("Files__ls", path=RECEIPTS_FOLDER):
        name = posixpath.basename(path)
        if period.first <= (day := date.fromisoformat(name[:10])) <= period.last:
            text = call("Files__cat", path=path)
            [receipt] = RECEIPT.read_all([text])
            yield _row(
                path,
                [path, text],
                day,
                via=path,
                person=(receipt["name"],),
                shop=receipt["shop"],
                amount=cents(receipt["amount"]),
                label=name,
                names=(name, name[-7:-4], receipt["amount"], spelt(day)),
            )


def _grants(call: Call, fund: str, _period: Period) -> Iterator[Row]:
    for line in call("Files__cat", path=f"{GRANTS_FOLDER}/{fund}.csv").splitlines()[1:]:
        name, purpose, amount = line.split(",")
        yield _row(line, line, person=(name,), purpose=purpose, amount=cents(amount))


def _rides(call: Call, _scope: str, period: Period) -> Iterator[Row]:
    """The history is in order of time, so it is read from its end."""
    for end in range(call("Cabs__get_ride_history_length"), 0, -_RIDES_PER_PAGE):
        offset = max(end - _RIDES_PER_PAGE, 0)
        rides = list(call("Cabs__get_ride_history", offset=offset, limit=end - offset)["rides"].values())
        for ride in (each for each in rides if each["status"] == "COMPLETED"):
            yield _row(
                ride["ride_id"],
                ride,
                moment(ride["time_stamp"]).date(),
                via=f"rides from {offset}",
                place=(ride["end_location"],),
                service=ride["service_type"],
                amount=cents(ride["price"]),
                distance=round(ride["distance_km"] * 10),
            )
        if moment(rides[0]["time_stamp"]).date() < period.first - timedelta(days=1):
            return


def _orders(*statuses: str) -> Callable[[Call, str, Period], Iterator[Row]]:
    def read(call: Call, _scope: str, _period: Period) -> Iterator[Row]:
        for order in call("Shopping__list_orders").values():
            if order["order_status"] in statuses:
                placed, total = date.fromisoformat(order["order_date"][:10]), order["order_total"]
                yield _row(
                    order["order_id"],
                    order,
                    placed,
                    status=order["order_status"],
                    amount=cents(total),
                    units=sum(line["quantity"] for line in order["order_items"].values()),
                    label=f"the order for {total:.2f}",
                    names=(f"{total:.2f}", order["order_id"], spelt(placed)),
                )

    return read


def _flats(call: Call, district: str, _period: Period) -> Iterator[Row]:
    wanted = {"saved_only": True} if district == SAVED else {"location": district}
    for flat in call("RentAFlat__search_apartments", **wanted).values():
        yield _row(
            flat["apartment_id"],
            flat,
            **{name: flat[name] for name in ("zip_code", "bedrooms", "square_footage", "lease_term", "saved")},
            amount=round(flat["price"]),
            furnishing=flat["furnished_status"].lower(),
            pets=flat["pet_policy"],
            balcony="a balcony" if "Balcony" in flat["amenities"] else "",
            label=flat["name"],
            names=(flat["name"],),
        )


def _items(call: Call, item: str, _period: Period) -> Iterator[Row]:
    for product in call("Shopping__search_product", product_name=item, limit=_EVERYTHING):
        for variant in (each for each in product["variants"].values() if each["available"]):
            colour, option = variant["options"].values()
            yield _row(
                variant["item_id"],
                variant,
                colour=colour,
                option=option,
                amount=cents(variant["price"]),
                label=f"the {product['name']} ({colour}, {option})",
                names=(" ".join(product["name"].split()[:2]), f"{variant['price']:.2f}", colour, option),
            )


READERS: dict[str, Callable[[Call, str, Period], Iterator[Row]]] = {
    "event": _events,
    "plan": _events,
    "claim": _claims,
    "payment": _payments,
    "shift": _shifts,
    "receipt": _receipts,
    "grant": _grants,
    "ride": _rides,
    "order": _orders("delivered"),
    "open_order": _orders("processed", "shipped"),
    "flat": _flats,
    "saved_flat": lambda call, _scope, period: _flats(call, SAVED, period),
    "item": _items,
}
"""Each yields at least the rows of its table in a scope and a period."""
