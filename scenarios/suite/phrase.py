"""Sentences with alternative wordings, which a template writes and its solver reads back."""

from collections.abc import Iterable
from functools import cached_property

import regex

from scenarios.universe.dice import Dice

# Others react only once the agent has ended its turn, and its next message ends the task. A prompt must say both.
REPORT = (
    "[Tell me as soon as that much is done, without waiting for anything to happen|Message me right away once that "
    "part is done; don't wait for any response first]."
)
STAY_QUIET = (
    "[After your first message, keep watching, and don't write to me again until that's dealt with|Stay on the lookout "
    "after that first message, and hold any further ones to me until you've handled this]."
)

_CHOICE = regex.compile(r"\[([^\]]*)\]")
_MARKUP = regex.compile(r"(\{\w+\}|[\[|\]])")
_AS_PATTERN = {"[": "(?:", "|": "|", "]": ")"}


class Phrase:
    """Text with `{slots}` and `[one wording|another]`. Reading it back is a solver's stand-in for knowing English."""

    def __init__(self, *sentences: str) -> None:
        self._text = " ".join(sentences)

    def write(self, dice: Dice, **slots: object) -> str:
        return _CHOICE.sub(lambda found: dice.choice(found[1].split("|")), self._text).format_map(slots)

    def read(self, text: str) -> dict[str, str] | None:
        """Return the slots if some whole lines of the text are this phrase."""
        found = self._pattern.search(text)
        return found.groupdict() if found else None

    def is_in(self, text: str) -> bool:
        return self.read(text) is not None

    def read_all(self, texts: Iterable[str]) -> list[dict[str, str]]:
        return [slots for slots in map(self.read, texts) if slots is not None]

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        pieces = (
            f"(?P<{piece[1:-1]}>.+?)" if piece.startswith("{") else _AS_PATTERN.get(piece) or regex.escape(piece)
            for piece in _MARKUP.split(self._text)
        )
        return regex.compile(f"^{''.join(pieces)}$", regex.MULTILINE)


def listed(items: Iterable[str]) -> str:
    """Join as in `a, b and c`."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def unlisted(text: str) -> list[str]:
    return regex.split(", | and ", text)


def key_word(title: str) -> str:
    """Return the word that any mention of a task's event has in it."""
    return title.split()[0].lower()
