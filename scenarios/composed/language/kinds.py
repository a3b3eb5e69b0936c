"""The kinds of record: their attributes, what joins them, and their words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from scenarios.composed.language.attributes import Attribute, Category, Number, category, crime, personal, price
from scenarios.composed.world.enrichment import GRANTS_FOLDER, LEDGERS, RECEIPTS_FOLDER, SHIFTS_FOLDER
from scenarios.composed.world.tables import Query
from scenarios.universe.dice import words


@dataclass(frozen=True)
class Link:
    """How records of a kind belong to a person, a day or a place.

    Attributes:
        each: What that is called when records are grouped by it.
        phrase: Describes the records that belong to `{}`.
        clause: Says that there is such a record. Empty if that is not used as a condition.
        is_shared: Whether one record can belong to several people.
    """

    each: str
    phrase: str
    clause: str = ""
    is_shared: bool = False


@dataclass(frozen=True, eq=False)
class Kind:
    """A table, or the people, days or places that its rows are grouped by.

    Attributes:
        source: Names its rows, given `{scope}` and `{period}`.
        scope: The words for a scope, if it has one, and `scopes` the choices. An empty choice is the whole table.
        tense: Whether its periods lie in the past or the future; None if it has none.
    """

    name: str
    one: str
    many: str
    attributes: Sequence[Attribute] = ()
    links: Mapping[str, Link] = field(default_factory=dict)
    source: str = ""
    scope: str = "{}"
    scopes: Sequence[str] = ("",)
    tense: Literal["past", "future"] | None = None

    @property
    def numbers(self) -> list[Number]:
        return [each for each in self.attributes if isinstance(each, Number)]

    def words_for(self, query: Query, template: str = "") -> str:
        app = LEDGERS["kitties"].get(query.scope, [""])[0]
        scope = self.scope.format(query.scope, app=app) if query.scope else ""
        return (template or self.source).format(scope=scope, period=f" {query.period}" if query.period else "")


def _day(clause: str) -> Link:
    return Link("day", "falling on {}", clause)


def _age_of(who: str) -> Number:
    return Number("age", personal("age"), f"{who} whose age in Contacts is {{}}")


_WEEKEND = category("weekend", "falling on {}")
_ITEM = category("item", "for {}")
_AMOUNT = price("of {}", "amount", "largest", "smallest")
_MINUTES = Number("minutes", None, "lasting {} minutes", ("longest", "shortest"), "length in minutes", step=15)
_UNITS = Number("units", None, "with a total quantity of {}", total="quantity of items")
_BY_SIZE = ("with the most square feet", "with the fewest square feet")
_ORDER_TOTAL = price("with a total of {}", "cost")

_EVENT = Kind(
    "event",
    "event",
    "events",
    [
        _MINUTES,
        Number("headcount", None, "with {} listed attendees"),
        Number("time", None, extremes=("with the latest date and time", "with the earliest date and time")),
        category("tag", "tagged {}"),
        category("venue", "at {}"),
        _WEEKEND,
    ],
    {
        "person": Link(
            "listed attendee", "with {} among the attendees", "attended one of my events{scope}{period}", is_shared=True
        ),
        "day": _day("I had a calendar event{scope}"),
        "place": Link("location", "held at {}"),
    },
    "my calendar events{scope}{period}",
    " tagged {}",
    ("", "", "Work", "Social", "Club"),
    "past",
)
_FLAT = Kind(
    "flat",
    "flat",
    "flats",
    [
        Number("amount", None, "with a rent of {}", ("most expensive", "cheapest"), "rent", step=50),
        Number("square_footage", None, "measuring {} square feet", _BY_SIZE, "square footage", step=50),
        Number("bedrooms", None, "with {} bedrooms"),
        category("furnishing", "listed as {}"),
        category("pets", 'marked "{}"'),
        category("lease_term", "with a lease of {}"),
        category("balcony", "with {}"),
    ],
    source="the flats listed in {scope}",
    scopes=(),
)

_KINDS = [
    Kind(
        "person",
        "person",
        "people",
        [
            Number("age", personal("age"), "whose age in Contacts is {}", ("oldest", "youngest")),
            Category("job", personal("job"), 'whose job in Contacts is "{}"'),
            Category("nationality", personal("nationality"), "whose nationality is {}"),
        ],
    ),
    Kind("day", "day", "days"),
    Kind("place", "place", "places"),
    _EVENT,
    replace(
        _EVENT,
        name="plan",
        links={key: replace(_EVENT.links[key], clause="") for key in ("person", "place")},
        tense="future",
    ),
    Kind(
        "claim",
        "claim",
        "claims",
        [
            _AMOUNT,
            Number("time", None, extremes=("most recent", "earliest")),
            _ITEM,
            category("project", "for the {} project"),
            _age_of("from someone"),
        ],
        {
            "person": Link("sender", "sent by {}", "emailed me an expense claim{scope}{period}"),
            "day": Link("day", "received on {}", "an expense claim{scope} reached my inbox"),
        },
        "the expense claims{scope} that reached my inbox{period}",
        " for {}",
        ("", "", "", "", *words("talk")["fillers"]["project"]),
        "past",
    ),
    Kind(
        "payment",
        "payment",
        "payments",
        [_AMOUNT, _ITEM, _WEEKEND, _age_of("made by someone")],
        {
            "person": Link("payer", "made by {}", "reported a payment in {scope}{period}"),
            "day": _day("someone reported a payment in {scope}"),
        },
        "the payments that people reported in {scope}{period}",
        'the {app} group "{}"',
        tuple(LEDGERS["kitties"]),
        "past",
    ),
    Kind(
        "shift",
        "shift",
        "shifts",
        [_MINUTES, category("duty", "on {} duty"), _WEEKEND, _age_of("worked by someone")],
        {
            "person": Link(
                "volunteer", "worked by {}", f"worked a shift{{period}}, going by the logs in {SHIFTS_FOLDER}"
            ),
            "day": _day(""),
        },
        f"the volunteer shifts{{period}} (the logs are in {SHIFTS_FOLDER})",
        tense="past",
    ),
    Kind(
        "receipt",
        "receipt",
        "receipts",
        [_AMOUNT, category("shop", "from {}")],
        {"person": Link("payer", "paid by {}"), "day": Link("day", "dated on {}")},
        f"the receipts{{period}} in {RECEIPTS_FOLDER}",
        tense="past",
    ),
    Kind(
        "grant",
        "application",
        "applications",
        [_AMOUNT, category("purpose", "for {}")],
        {"person": Link("applicant", "made by {}")},
        f"the applications to the {{scope}} (the list is in {GRANTS_FOLDER})",
        scopes=LEDGERS["funds"],
    ),
    Kind(
        "ride",
        "ride",
        "rides",
        [
            price("with a fare of {}", "fare"),
            Number("distance", None, "covering {} km", ("with the longest distance",), "distance in km", 1, 10),
            category("service", "with the {} service"),
            _WEEKEND,
        ],
        {"day": _day("I completed a cab ride"), "place": Link("destination", "that ended at {}")},
        "my completed cab rides{period}",
        tense="past",
    ),
    Kind(
        "order",
        "order",
        "orders",
        [_ORDER_TOTAL, _UNITS, category("weekend", "placed on {}")],
        {"day": Link("day", "placed on {}", "I placed a shop order that has since been delivered")},
        "the delivered shop orders that I placed{period}",
        tense="past",
    ),
    Kind(
        "open_order",
        "order",
        "orders",
        [_ORDER_TOTAL, _UNITS, category("status", 'with the status "{}"')],
        source="my shop orders that are neither delivered nor cancelled",
    ),
    _FLAT,
    replace(
        _FLAT,
        name="saved_flat",
        attributes=[*_FLAT.attributes, crime("violent_crime"), crime("property_crime")],
        source="my saved flats",
        scopes=("",),
    ),
    Kind(
        "item",
        "version",
        "versions",
        [price("priced at {}", "price"), category("colour", "in {}"), category("option", 'with the option "{}"')],
        source="the available versions of every {scope} in the shop, whatever the brand",
        scopes=[item for goods in words("goods")["ranges"] for item in goods["items"]],
    ),
]
KINDS = {kind.name: kind for kind in _KINDS}
GROUPS = ("person", "day", "place")
"""The kinds that join tables."""
