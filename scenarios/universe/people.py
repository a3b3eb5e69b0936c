"""A persona, their town and everyone they know."""

import re
import unicodedata
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from scenarios.universe.dice import Dice, words
from scenarios.universe.market import District
from scenarios.universe.records import Person, Place

_CIRCLE_SIZES = {"colleague": 30, "friend": 32, "neighbour": 10, "club": 16, "classmate": 20}
_ACQUAINTANCES = 90
_STRANGERS = 40
_LOOKALIKES = 10
_TRIES_FOR_A_NAME = 200
_LOCAL_SHARE = 0.65
_RETIREMENT_AGE = 67
_ADDRESSES_ELSEWHERE = ("{number} {street}", ("Market Street", "Lake Road", "University Avenue", "Hill Road"))
_UNACCENTED = str.maketrans({"ł": "l", "ß": "ss"})


def slug(text: str, separator: str = ".") -> str:
    """Reduce a name in the Latin script to what an address can hold."""
    plain = unicodedata.normalize("NFD", text.lower().translate(_UNACCENTED)).encode("ascii", "ignore").decode()
    return separator.join(re.findall(r"[a-z0-9]+", plain))


class Town:
    """Draws people and places, so that no name, phone number or address is given twice."""

    def __init__(self, dice: Dice, persona: Mapping[str, Any]) -> None:
        self._dice = dice
        self._persona = persona
        self._nationality: str = persona["nationality"]
        self._taken: set[str] = set()
        self.city = _seat_of(self._nationality)[0]
        self.user = self._person("user", self._nationality, age=dice.randint(31, 44))
        self._claim(self.user.first)

    def places(self) -> list[Place]:
        named = {**words("people")["places"], "office": [self._persona["employer"]]}
        return [self._place(name, kind, self._nationality) for kind, names in named.items() for name in names]

    def districts(self) -> list[District]:
        names = self._persona["districts"]
        zip_codes, violent, theft = (
            self._dice.sample(values, len(names)) for values in (range(10_000, 90_000), range(12, 95), range(110, 480))
        )
        return [
            District(name, self.city, str(zip_codes[n]), violent[n] / 10, theft[n] / 10) for n, name in enumerate(names)
        ]

    def people(self) -> list[Person]:
        """Return everyone but the user."""
        locals_ = [self._person(circle, self._nationality) for circle, n in _CIRCLE_SIZES.items() for _ in range(n)]
        mistakable = [
            person
            for circle in ("colleague", "friend")
            for person in [each for each in locals_ if each.circle == circle and each.has_latin_name][:_LOOKALIKES]
        ]
        return [
            *self._people_with_roles(),
            *locals_,
            *map(self._lookalike, mistakable),
            *(self._person("acquaintance", self._anywhere()) for _ in range(_ACQUAINTANCES)),
            *(self._person("stranger", self._nationality) for _ in range(_STRANGERS)),
        ]

    def _people_with_roles(self) -> Iterator[Person]:
        here = self._nationality
        for role, (gender, older, shares_name) in words("people")["family"].items():
            last = self.user.last if shares_name == "yes" else None
            person = self._person("family", here, role, gender=gender, age=self.user.age + int(older), last=last)
            yield replace(person, home=self.user.home) if role == "partner" else person
        for role in words("people")["trades"]:
            yield replace(self._person("trade", here, role), job=role.capitalize())
        yield replace(self._person("colleague", here, "manager"), job="Head of department")

    def _person(
        self,
        circle: str,
        lives_among: str,
        role: str = "",
        *,
        gender: str = "Any",
        age: int | None = None,
        last: str | None = None,
    ) -> Person:
        dice, lists = self._dice, words("people")
        is_native = role or circle in ("user", "acquaintance") or dice.chance(_LOCAL_SHARE)
        nationality = lives_among if is_native else self._anywhere()
        gender = dice.choice(("Female", "Male")) if gender == "Any" else gender
        first, last, latin_name = self._name(nationality, gender, last)
        if circle == "classmate":
            age = self.user.age
        age = age or (dice.randint(24, 63) if circle in ("colleague", "trade", "friend") else dice.randint(19, 84))
        status = "Retired" if age >= _RETIREMENT_AGE else "Student" if age < 24 else "Employed"
        job = dice.choice(self._persona["colleagues"] if circle == "colleague" else lists["jobs"])
        if circle == "user":
            job, description = self._persona["job"], "Works at {employer}, and belongs to a {club}."
        else:
            description = f"My {role}." if role else dice.choice(lists["introductions"][circle])
        is_at_work = circle == "colleague"
        host = f"{slug(self._persona['employer'], '')}.example" if is_at_work else dice.choice(lists["mail_hosts"])
        return Person(
            id=dice.id(),
            first=first,
            last=last,
            latin_name=latin_name,
            gender=gender,
            age=age,
            nationality=nationality,
            home=self._place("Home", "home", lives_among),
            country=_seat_of(lives_among)[1],
            status=status,
            job={"Retired": f"Retired {job.lower()}", "Student": "Student"}.get(status, job),
            description=f"{description.format_map(self._persona)} {dice.choice(lists['traits'])}",
            phone=self._phone(lives_among),
            email=f"{slug(latin_name)}@{host}",
            chat_id=str(uuid.UUID(dice.id(), version=4)),
            circle=circle,
            role=role,
        )

    def _lookalike(self, person: Person) -> Person:
        """Return an acquaintance whose name is this person's with one more letter, so that a search finds both."""
        last = person.last + ("s" if person.last[-1] != "s" else "e")
        name = f"{person.first} {last}"
        other = self._person("acquaintance", person.nationality, gender=person.gender)
        email = f"{slug(name)}@{other.email.partition('@')[2]}"
        return replace(other, first=person.first, last=last, latin_name=name, email=email, circle="lookalike")

    def _name(self, nationality: str, gender: str, surname: str | None) -> tuple[str, str, str]:
        names = words("names")[nationality]
        for _ in range(_TRIES_FOR_A_NAME):
            first = self._dice.choice(names[gender].split()).split("/")
            last = (surname or self._dice.choice(names["last"].split())).split("/")
            if first[0] not in self._taken and self._claim(latin_name := f"{first[-1]} {last[-1]}"):
                return first[0], last[0], latin_name
        return self._name(self._anywhere(), gender, None)

    def _phone(self, nationality: str) -> str:
        while True:
            phone = f"+{_seat_of(nationality)[2]}555{self._dice.randrange(10**6):06}"
            if self._claim(phone):
                return phone

    def _place(self, name: str, kind: str, nationality: str) -> Place:
        local = next((each for each in words("personas") if each["nationality"] == nationality), None)
        pattern, streets = (local["address"], local["streets"]) if local else _ADDRESSES_ELSEWHERE
        while True:
            street = pattern.format(number=self._dice.randint(10, 99), street=self._dice.choice(streets))
            if self._claim(street):
                return Place(name, kind, street, _seat_of(nationality)[0])

    def _anywhere(self) -> str:
        nationalities: list[str] = list(words("names"))
        return self._dice.choice(nationalities)

    def _claim(self, text: str) -> bool:
        is_free = text not in self._taken
        self._taken.add(text)
        return is_free


def _seat_of(nationality: str) -> list[str]:
    """Return the city, country and dialling code that stand for a nationality."""
    seat: str = words("names")[nationality]["place"]
    return seat.split(", ")
