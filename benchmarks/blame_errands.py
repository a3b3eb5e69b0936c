"""Small errands for a team, in which every task and answer is prose. `blame_accuracy.py` injects faults into them.

Each text draws its own wording, so a value is seldom written the same way twice on its way through the team.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any

START = datetime(2030, 3, 18, 8, tzinfo=UTC)
_FIRST_NAMES = ("Ada", "Tom", "Noor", "Léa", "Kenji", "Marta", "Omar", "Priya", "Sven", "Zoë")
_SURNAMES = ("Okafor", "Reed", "Haddad", "Müller", "Sato", "Baker", "Novak", "Iyer", "Lund", "Green")
_FLATS = ("Harbour Loft", "Mill Cottage", "Garden Studio", "Harbour View", "The Old Bakery", "Canal House", "Elm Court")
_PRODUCTS = ("teapot", "notebook", "candle", "towel", "lantern")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905


@dataclass(frozen=True)
class Job:
    """One use of a tool, with the task that asks for it and the answer that reports it. Each depends on a value."""

    tool: str
    arguments: Callable[[Any], dict[str, Any]]
    task: Callable[[Any], str]
    answer: Callable[[Any], str]


@dataclass(frozen=True)
class Errand:
    """Something that the user wants, and a wrong value that could be mistaken for the right one.

    Attributes:
        delay: The seconds after the request at which the write is due.
    """

    request: str
    right: Any
    wrong: Any
    write: Job
    lookup: Job | None = None
    delay: int = 0


class Errands:
    """A drawn world, and errands in it."""

    def __init__(self, random: Random) -> None:
        self._random = random
        names = list(zip(random.choices(_FIRST_NAMES, k=6), random.sample(_SURNAMES, 6), strict=True))
        self._people = [
            {"first_name": first, "last_name": last, "email": f"{random.choice('abcdefg')}{70 + n}@example.com"}
            for n, (first, last) in enumerate(names)
        ]
        prices = sorted(random.sample(range(700, 2400, 25), 5))
        self._flats = [
            {"apartment_id": self._id(), "name": name, "price": price, "location": "Quayside", "zip_code": "100"}
            | {"bedrooms": 2, "bathrooms": 1, "property_type": "Condo", "square_footage": 500}
            for name, price in zip(random.sample(_FLATS, 5), prices, strict=True)
        ]
        self._items = {name: self._id() for name in _PRODUCTS}

    def apps(self) -> list[dict[str, Any]]:
        user = {"first_name": "Ines", "last_name": "Valcourt", "is_user": True}
        products = {
            name: {"name": name, "product_id": name, "variants": {item: {"price": 20, "item_id": item}}}
            for name, item in self._items.items()
        }
        states = {
            "AgentUserInterface": None,
            "Contacts": {"contacts": {f"c{n}": each for n, each in enumerate([user, *self._people])}},
            "Calendar": None,
            "Emails": {"user_email": "ines@example.com", "folders": {}},
            "RentAFlat": {"apartments": {each["apartment_id"]: each for each in self._flats}},
            "Shopping": {"products": products},
        }
        classes = {"Emails": "EmailClientV2"}
        return [{"name": name, "class_name": classes.get(name), "app_state": state} for name, state in states.items()]

    def draw(self) -> list[Errand]:
        """Return two errands that write to different apps. The first may be timed."""
        kinds = [self._pick(self._email, self._rent), self._meeting, self._flat, self._cart]
        first, second = (kind() for kind in self._random.sample(kinds, 2))
        if self._random.random() < 0.15:
            delay = self._pick(120, 180, 300)
            first = replace(first, request=f"In exactly {delay // 60} minutes: {first.request}", delay=delay)
        return [first, second]

    def _meeting(self) -> Errand:
        start = START + timedelta(days=self._random.randint(1, 12), minutes=30 * self._random.randint(2, 18))
        guests = self._random.sample(self._people, 3)
        later = start + self._pick(timedelta(days=1), timedelta(days=7), timedelta(hours=1), timedelta(minutes=-30))
        wrong = self._pick((later, guests[:2]), (later, guests[:2]), (start, guests[1:]), (start, guests[:1]))

        def details(value: Any) -> str:
            day, time, who = self._day(value[0]), self._time(value[0]), " and ".join(map(self._person, value[1]))
            return self._pick(
                f"with {who} {day} at {time}", f"at {time} {day}, with {who}", f"for {who}, {day}, {time}"
            )

        def arguments(value: Any) -> dict[str, Any]:
            begin, end = (f"{value[0] + timedelta(hours=hours):%Y-%m-%d %H:%M:%S}" for hours in (0, 1))
            return {
                "title": "Review",
                "start_datetime": begin,
                "end_datetime": end,
                "attendees": [*map(_name, value[1])],
            }

        asking = (
            "Book a one-hour Review {}.",
            "Please put an hour's Review in the calendar {}.",
            "Set up a Review {}.",
        )
        asking += ("Could you schedule a Review {}? It lasts an hour.", "We need a Review on the calendar {}.")
        write = Job(
            "Calendar__add_calendar_event",
            arguments,
            lambda value: self._pick(*asking).format(details(value)),
            lambda value: self._done(f"I booked the Review {details(value)}.", "The meeting is in the calendar."),
        )
        return Errand(write.task((start, guests[:2])), (start, guests[:2]), wrong, write)

    def _email(self) -> Errand:
        right, wrong = self._random.sample(self._people, 2)
        asking = ("What is {}'s email address?", "Look up the email of {}.", "Find {} in the contacts, with address.")
        saying = ("{0} can be reached at {1}.", "The address is {1}.", "Found it: **{1}** ({0}).", "{1}")
        query = self._pick(lambda person: {"query": person["last_name"]}, lambda _person: {"query": "example.com"})
        lookup = Job(
            "Contacts__search_contacts",
            query,
            lambda person: self._pick(*asking).format(self._person(person)),
            lambda person: self._pick(*saying).format(self._person(person), person["email"]),
        )
        sending = ("Email {1} to say that the keys are ready.", "Tell {0} ({1}) by mail that the keys are ready.")
        sending += ("Send a short note to {1}: the keys are ready.", "Let {0} know the keys are ready; use {1}.")
        write = Job(
            "Emails__send_email",
            lambda person: {"recipients": [person["email"]], "subject": "Keys", "content": "The keys are ready."},
            lambda person: self._pick(*sending).format(self._person(person), person["email"]),
            lambda person: self._done(f"Sent to {person['email']}.", "The email went out."),
        )
        return Errand(f"Email {_name(right)} that the keys are ready.", right, wrong, write, lookup)

    def _rent(self) -> Errand:
        """The deciding value is a figure inside free text."""
        right, wrong = self._random.sample(self._flats, 2)
        asking = ("How much is the rent for {}?", "Look up the monthly price of {}.", "Check what {} costs.")
        saying = ("{0} costs {1} a month.", "The rent is {1}.", "It is listed at {1} per month.")
        lookup = Job(
            "RentAFlat__list_all_apartments",
            lambda _flat: {},
            lambda flat: self._pick(*asking).format(self._place(flat)),
            lambda flat: self._pick(*saying).format(self._place(flat), self._money(flat["price"])),
        )
        sending = ("Email pat@example.com that the rent is {}.", "Write to pat@example.com: it comes to {} monthly.")
        write = Job(
            "Emails__send_email",
            lambda flat: {"recipients": ["pat@example.com"], "content": f"The rent is ${flat['price']} a month."},
            lambda flat: self._pick(*sending).format(self._money(flat["price"])),
            lambda _flat: self._done("I sent the figure to Pat."),
        )
        return Errand(f"Email pat@example.com the rent of {right['name']}.", right, wrong, write, lookup)

    def _flat(self) -> Errand:
        """One in three names its flat only by a comparison, which no task or answer spells out as a value."""
        is_compared = self._random.random() < 1 / 3
        right, wrong = (self._flats[0], self._flats[-1]) if is_compared else self._random.sample(self._flats, 2)

        def described(flat: Any) -> str:
            return f"the {'cheapest' if flat is right else 'dearest'} flat" if is_compared else self._place(flat)

        saying = ("That is {0}, id {1}.", "Its id is `{1}`.", "{0} ({1}) is the one.")
        lookup = Job(
            "RentAFlat__list_all_apartments",
            lambda _flat: {},
            lambda flat: self._pick("Find the id of {}.", "Which listing is {}?").format(described(flat)),
            lambda flat: self._pick(*saying).format(self._place(flat), flat["apartment_id"]),
        )
        saving = ("Save the flat {1}.", "Add {0} to the favourites.", "Please bookmark {0} (id {1}).", "Shortlist {0}.")
        write = Job(
            "RentAFlat__save_apartment",
            lambda flat: {"apartment_id": flat["apartment_id"]},
            lambda flat: self._pick(*saving).format(self._place(flat), flat["apartment_id"]),
            lambda flat: self._done(f"{flat['name']} is saved.", "It is now among the favourites."),
        )
        return Errand(f"Save {described(right)} for me.", right, wrong, write, lookup)

    def _cart(self) -> Errand:
        (product, other), (count, miscount) = self._random.sample(_PRODUCTS, 2), self._random.sample(range(2, 13), 2)
        asking = ("Put {} {}s in the cart.", "Add {} of the {}s to the basket.", "Please get {} {}s into my cart.")
        write = Job(
            "Shopping__add_to_cart",
            lambda value: {"item_id": self._items[value[0]], "quantity": value[1]},
            lambda value: self._pick(*asking).format(self._count(value[1]), value[0]),
            lambda value: self._done(f"Added {self._count(value[1])} to the cart.", "They are in the basket."),
        )
        wrong = self._pick((product, miscount), (product, miscount), (other, count))
        return Errand(write.task((product, count)), (product, count), wrong, write)

    def _day(self, moment: datetime) -> str:
        day, ahead = moment.day, (moment.date() - START.date()).days
        nth = f"{day}{'th' if 10 < day < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"
        forms = [f"on {moment:%B} {nth}", f"on {moment:%A} {day} {moment:%B}", f"on {moment:%Y-%m-%d}"]
        forms += [f"on {moment:%a}, {moment:%b} {day}", f"on the {nth}", f"on {moment:%m/%d/%Y}"]
        relative = "tomorrow" if ahead == 1 else f"this {moment:%A}" if ahead < 6 else f"in {ahead} days"
        return self._pick(*forms, relative)

    def _time(self, moment: datetime) -> str:
        hour, half = moment.hour % 12 or 12, "am" if moment.hour < 12 else "pm"
        spoken = f"half past {_NUMBERS[hour]}" if moment.minute else f"{_NUMBERS[hour]} o'clock"
        short = f"{hour}.30{half}" if moment.minute else "noon" if hour == 12 else f"{hour} {half}"
        return self._pick(f"{moment:%H:%M}", f"{hour}:{moment:%M} {half.upper()}", spoken, short)

    def _person(self, person: Any) -> str:
        is_unique = sum(each["first_name"] == person["first_name"] for each in self._people) == 1
        short = person["first_name"] if is_unique else f"{person['first_name'][0]}. {person['last_name']}"
        return self._pick(_name(person), _name(person), short, f"Dr {person['last_name']}")

    def _place(self, flat: Any) -> str:
        return self._pick(flat["name"], f'"{flat["name"]}"', f"the {flat['name'].lower().removeprefix('the ')} flat")

    def _money(self, amount: int) -> str:
        return self._pick(f"${amount:,}", f"{amount} dollars", f"USD {amount:,}.00", f"${amount}")

    def _count(self, count: int) -> str:
        idiom = {2: "a pair of", 6: "half a dozen", 12: "a dozen"}.get(count, f"{count} x")
        return self._pick(str(count), _NUMBERS[count], idiom)

    def _done(self, *own: str) -> str:
        return self._pick(*own, *own, "Done.", "All set, that is taken care of.", "OK, that went through.")

    def _id(self) -> str:
        return f"{self._random.getrandbits(40):010x}"

    def _pick(self, *choices: Any) -> Any:
        return self._random.choice(choices)


def _name(person: Any) -> str:
    return f"{person['first_name']} {person['last_name']}"
