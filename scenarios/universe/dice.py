"""Word lists, and seeded draws from them."""

import random
from datetime import datetime, timedelta
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from are_core.base.dates import weekday
from are_core.base.seeds import digest

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


@cache
def words(name: str, package: str = "scenarios.universe") -> Any:
    """Return `words/<name>.yaml` of a package. Every value in it is a string."""
    text = (files(package) / "words" / f"{name}.yaml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))


def day(when: datetime) -> str:
    """Spell a date as in `Tuesday 14 October`, whatever the host's locale."""
    return f"{weekday(when.timestamp())} {when.day} {month(when)}"


def month(when: datetime) -> str:
    return MONTHS[when.month - 1]


def clock(when: datetime) -> str:
    return f"{when.hour:02}:{when.minute:02}"


def at(when: datetime, time_of_day: str) -> datetime:
    """Return the same day at `HH:MM`."""
    hour, minute = map(int, time_of_day.split(":"))
    return when.replace(hour=hour, minute=minute, second=0)


def money(cents: int) -> str:
    """Amounts are whole cents everywhere, because sums of floats differ between Python versions."""
    return f"{cents // 100}.{cents % 100:02}"


class Dice(random.Random):
    """A random stream that belongs to one purpose."""

    @classmethod
    def of(cls, *purpose: object) -> "Dice":
        return cls(int(digest(*purpose), 16))

    def id(self) -> str:
        return f"{self.getrandbits(128):032x}"

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def before(self, when: datetime, fewest_days: int, most_days: int) -> datetime:
        """Return a waking hour of an earlier day. It is far from midnight, so that its date is beyond doubt."""
        midnight = when.replace(hour=0, minute=0, second=0) - timedelta(days=self.randint(fewest_days, most_days))
        return midnight + timedelta(seconds=self.randrange(8 * 3600, 19 * 3600))

    def slots(self, **given: object) -> dict[str, object]:
        """Return values for `format_map`. A slot that is not given is drawn from the fillers, once."""
        return _Slots(self, given)


class _Slots(dict[str, object]):
    def __init__(self, dice: Dice, given: dict[str, object]) -> None:
        super().__init__(given)
        self._dice = dice

    def __missing__(self, name: str) -> object:
        return self.setdefault(name, self._dice.choice(words("talk")["fillers"][name]))
