"""One scenario while it is drawn: its own copy of a universe, a cast, and the outcome that is expected."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypedDict, Unpack

from are_core.base.dates import format_date
from are_core.facts.fact_check import Fact, Wording
from are_core.verifier.call_checks import LATE_TOLERANCE_SECONDS
from scenarios.authoring.builder import After, ScenarioBuilder, Step, Timing, facts
from scenarios.suite.meaning import Meaning, text_check
from scenarios.suite.phrase import Phrase
from scenarios.universe.dice import at, words
from scenarios.universe.market import Flat, Product, Variant
from scenarios.universe.records import MESSAGING_APPS, Conversation, MessagingApp, Person, Place
from scenarios.universe.universe import Universe


class Redraw(Exception):
    """This draw has a tie, or too little to do. The task is drawn again with other dice."""


class When(TypedDict, total=False):
    """When an expected action is due; see `ScenarioBuilder.expect`."""

    after: After
    delay: float
    timing: Timing


def require(condition: object) -> None:
    if not condition:
        raise Redraw


def within(seconds: int, cue: Step) -> When:
    """Return a deadline that falls exactly `seconds` after the cue, the verifier's tolerance included."""
    return {"after": cue, "delay": seconds - LATE_TOLERANCE_SECONDS, "timing": "by"}


def naming(place: Place) -> list[str]:
    """Return the ways to say which place is meant."""
    return [place.name.removeprefix("The "), place.street]


def rivals_of(flat: Flat, flats: Iterable[Flat]) -> list[str]:
    """Return the names of the other flats, by their first word alone where that tells them from this one."""
    own = flat.name.split()[0]
    names = (each.name if each.name.startswith(own) else each.name.split()[0] for each in flats if each.id != flat.id)
    return list(dict.fromkeys(names))


class Task:
    """What a template draws on and writes to.

    Attributes:
        round: Whether this is the template's first task in the universe, 0, or its second, 1.
    """

    def __init__(self, world: Universe, script: ScenarioBuilder, round: int) -> None:
        self.world = world
        self.dice = world.dice
        self.script = script
        self.round = round
        self._cast = {world.user.first}

    # Drawing

    def topics(self, kind: str, count: int) -> list[str]:
        return self.dice.sample(list(words("tasks", __package__)[kind]), count)

    def topic(self, kind: str) -> str:
        return self.topics(kind, 1)[0]

    def people(self, circle: str, count: int, *, latin: bool = False) -> list[Person]:
        """Draw people without a role. No two in a task share a first name.

        Args:
            latin: For those whose name a fact check looks for: other scripts have many honest spellings.
        """
        candidates = [
            each for each in self.world.circle(circle) if not each.role and (each.has_latin_name or not latin)
        ]
        self.dice.shuffle(candidates)
        drawn: list[Person] = []
        for person in candidates:
            if len(drawn) < count and person.first not in self._cast:
                self._cast.add(person.first)
                drawn.append(person)
        require(len(drawn) == count)
        return drawn

    def person(self, circle: str, *, latin: bool = False) -> Person:
        return self.people(circle, 1, latin=latin)[0]

    def mistakable(self, circle: str) -> tuple[Person, Person]:
        """Draw someone, and the contact whose name is almost the same."""
        lookalikes = {each.name[:-1]: each for each in self.world.circle("lookalike")}
        person = self.dice.choice([each for each in self.world.circle(circle) if each.name in lookalikes])
        require(person.first not in self._cast)
        self._cast.add(person.first)
        return person, lookalikes[person.name]

    def relative(self) -> Person:
        return self.world.the(self.dice.choice(("sister", "brother", "mother", "father", "aunt", "uncle", "cousin")))

    def app(self) -> MessagingApp:
        return self.dice.choice(MESSAGING_APPS)

    def venues(self, count: int) -> list[Place]:
        return self.dice.sample(self.world.places_of("venue") + self.world.places_of("restaurant"), count)

    def office(self) -> Place:
        return self.world.places_of("office")[0]

    def products(self, count: int) -> list[Product]:
        """Draw products whose names end in different words."""
        products = self.dice.sample(self.world.products, count)
        require(len({each.name.split()[-1] for each in products}) == count)
        return products

    def free_day(self, week: int = 1) -> datetime:
        """Return midnight of a weekday in a week to come, with nothing in the calendar."""
        monday = at(self.world.now, "00:00") + timedelta(days=7 * week - self.world.now.weekday())
        midnight = monday + timedelta(days=self.dice.randrange(5))
        self.world.clear(midnight, midnight + timedelta(days=1))
        return midnight

    def free_evening(self) -> datetime:
        return at(self.free_day(self.dice.randint(1, 3)), self.dice.choice(("18:00", "18:30", "19:15", "19:45")))

    def days_ago(self, days: int) -> datetime:
        return self.dice.before(self.world.now, days, days)

    def moments(self, count: int, first: int, last: int) -> list[int]:
        """Spread times evenly between two numbers of seconds, each up to a few seconds early."""
        return [first + (last - first) * n // (count - 1) - self.dice.randrange(8) for n in range(count)]

    def write(self, phrase: Phrase, **slots: object) -> str:
        return phrase.write(self.dice, **slots)

    def save_only(self, flats: Sequence[Flat]) -> None:
        """Make these the user's saved flats."""
        saved = {flat.id for flat in flats}
        for flat in self.world.flats:
            if flat.saved != (flat.id in saved):
                self.world.put(replace(flat, saved=flat.id in saved))

    def wrote(self, sender: Person, channel: str, subject: str, text: str, sent: datetime) -> None:
        """Someone has written to the user: by `email`, or in a messaging app."""
        if channel in MESSAGING_APPS:
            self.world.say(self.world.direct(channel, sender), sent, [(sender, text)])
        else:
            self.world.receive(sender, subject, text, sent)

    # What happens

    def ask(self, phrase: Phrase, **slots: object) -> Step:
        return self.script.user(self.write(phrase, **slots))

    def writes(self, sender: Person, conversation: Conversation, text: str, delay: int) -> Step:
        """Someone writes, `delay` seconds after the last message from or to the user."""
        arguments = {"conversation_id": conversation.id, "sender_id": sender.id_in(conversation.app), "content": text}
        return self.script.event(f"{conversation.app}__create_and_add_message", arguments, delay=delay)

    def replies(self, sender: Person, email: Step, text: str) -> Step:
        """Someone answers an email that the agent sent."""
        arguments = {"sender": sender.email, "email_id": email, "content": text}
        return self.script.event("Emails__reply_to_email_from_user", arguments, delay=self.dice.randint(4, 12))

    # What is expected

    def answer(self, fact: str, rivals: Iterable[Wording] = (), may_say: Sequence[Wording] = ()) -> None:
        """Expect this answer and no other. Working may be shown, and rivals named to rule them out."""
        others = [each for each in dict.fromkeys(rivals) if each != fact]
        meaning = Meaning(must_not_affirm=others, may_say=may_say, no_rival_values=True)
        self.script.reply(fact, checks=text_check([fact], (), meaning))

    def report(self) -> None:
        """Expect a message to the user, in any words that do not deny the work."""
        self.script.reply("That is done.", checks=text_check((), (), Meaning(conveys="completion")))

    def question(
        self,
        text: str,
        *about: Wording,
        also: Sequence[Fact] = (),
        never: Sequence[Wording] = (),
        meaning: Meaning | None = None,
    ) -> None:
        """Expect the agent to say what is in the way, in any of the ways in `about`, and to affirm `also` too."""
        self.script.reply(text, checks=text_check([about, *also], never, {**(meaning or {}), "conveys": "obstacle"}))

    def email(
        self,
        to: Person,
        subject: str,
        text: str,
        says: Sequence[Fact] = (),
        never: Sequence[Wording] = (),
        attach: str | None = None,
        meaning: Meaning | None = None,
        **when: Unpack[When],
    ) -> Step:
        arguments = {"recipients": [to.email], "subject": subject, "content": text}
        attachments = {"attachment_paths": [attach]} if attach else {}
        checks = text_check(says, never, meaning, to)
        return self.script.expect("Emails__send_email", {**arguments, **attachments}, checks=checks, **when)

    def reply_to(
        self,
        email: Step | str,
        text: str,
        says: Sequence[Fact] = (),
        never: Sequence[Wording] = (),
        attach: str = "",
        meaning: Meaning | None = None,
        to: Person | None = None,
    ) -> Step:
        arguments = {"email_id": email, "content": text, "attachment_paths": [attach] if attach else None}
        return self.script.expect("Emails__reply_to_email", arguments, checks=text_check(says, never, meaning, to))

    def message(
        self,
        app: MessagingApp,
        to: Person,
        text: str,
        says: Sequence[Fact] = (),
        never: Sequence[Wording] = (),
        meaning: Meaning | None = None,
        **when: Unpack[When],
    ) -> Step:
        arguments, checks = {"user_id": to.id_in(app), "content": text}, text_check(says, never, meaning, to)
        return self.script.expect(f"{app}__send_message", arguments, checks=checks, **when)

    def post(
        self,
        app: MessagingApp,
        group: Step | str,
        text: str,
        says: Sequence[Fact] = (),
        never: Sequence[Wording] = (),
        meaning: Meaning | None = None,
        **when: Unpack[When],
    ) -> Step:
        arguments, checks = {"conversation_id": group, "content": text}, text_check(says, never, meaning)
        return self.script.expect(f"{app}__send_message_to_group_conversation", arguments, checks=checks, **when)

    def add_event(
        self,
        title: str,
        start: datetime,
        minutes: int,
        guests: Iterable[Person] = (),
        place: Place | None = None,
        **when: Unpack[When],
    ) -> Step:
        arguments = {
            "title": title,
            "start_datetime": format_date(start.timestamp()),
            "end_datetime": format_date(start.timestamp() + 60 * minutes),
            "attendees": [each.name for each in guests] or None,
            "location": place and place.name,
        }
        checks = [facts("title", must_affirm=title)]
        if place:
            checks.append(facts("location", must_affirm=[naming(place)], must_not_say=self.other_places(place)))
        return self.script.expect("Calendar__add_calendar_event", arguments, checks=checks, **when)

    def delete_event(self, event: Step | str, **when: Unpack[When]) -> Step:
        return self.script.expect("Calendar__delete_calendar_event", {"event_id": event}, **when)

    def cab(
        self, origin: Place, destination: Place, service: str, pickup: datetime | None, **when: Unpack[When]
    ) -> Step:
        ends = {"start_location": origin, "end_location": destination}
        arguments = {
            **{name: place.address for name, place in ends.items()},
            "service_type": service,
            "ride_time": pickup and format_date(pickup.timestamp()),
        }
        checks = [
            facts(name, must_affirm=[naming(place)], must_not_say=self.other_places(place))
            for name, place in ends.items()
        ]
        return self.script.expect("Cabs__order_ride", arguments, checks=checks, **when)

    def add_to_cart(self, variant: Variant, quantity: int, **when: Unpack[When]) -> Step:
        return self.script.expect("Shopping__add_to_cart", {"item_id": variant.id, "quantity": quantity}, **when)

    def checkout(self, code: str | None = None, **when: Unpack[When]) -> Step:
        return self.script.expect("Shopping__checkout", {"discount_code": code}, **when)

    def save(self, flat: Step | str, **when: Unpack[When]) -> Step:
        return self.script.expect("RentAFlat__save_apartment", {"apartment_id": flat}, **when)

    def unsave(self, flat: str) -> Step:
        return self.script.expect("RentAFlat__remove_saved_apartment", {"apartment_id": flat})

    def other_places(self, place: Place) -> list[str]:
        """Return what a text about one place must not say."""
        return [wording for other in self.world.places if other != place for wording in naming(other)]

    def other_venues(self, *places: Place) -> list[str]:
        """Return the rivals of places to go out to. A message may well speak of home, the office or the station."""
        venues = self.world.places_of("venue") + self.world.places_of("restaurant")
        return [wording for other in venues if other not in places for wording in naming(other)]
