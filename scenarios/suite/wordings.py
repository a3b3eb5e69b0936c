"""Ways of saying things that the fact checks of several templates look for."""

from collections.abc import Iterable

import regex

from are_core.facts.english import NEGATION
from are_core.facts.fact_check import Regex
from are_core.facts.tokens import plain_text

NOT = rf"\b{NEGATION}"
ATTACHED = (Regex(r"\b(attach|enclos)\w+"), "here")
ONE_OF_THEM = Regex(
    r"\b(one (of|\w+ (is|was|would|has|had|could|can|clash|overlap|conflict))|(except|but|for) one"
    r"|the (first|second|third|fourth|fifth|last|other|remaining)\b(?! (two|three|four|\d|\w+s\b)))"
)
"""Points at one item of a list without naming it."""


def words_between(most: int) -> str:
    """Return a pattern for the space between two words, with up to so many other words in it."""
    return rf" (?:[\w'\"()-]{{1,30}} ){{0,{most}}}"


def any_of(names: Iterable[str]) -> str:
    """Return a pattern for names as fact checks see them, which is without accents."""
    return f"(?:{'|'.join(regex.escape(plain_text(name), literal_spaces=True) for name in names)})"


def choice_between(things: str) -> Regex:
    """Match a text that says there is more than one of these things, or asks which is meant."""
    several = r"two|2|both|multiple|several|more than one|a (couple|pair) of|a second|another|duplicate"
    return Regex(
        rf"\b({several})(?! (\w+ )?drafts?\b){words_between(3)}\"?({things})"
        rf"|\bwhich{words_between(2)}\"?({things})|\bwhich (one|of|is|do|did|should)\b|ambiguous"
    )


def held_back(item: str) -> Regex:
    """Match a text that says this one of several items was left undone. The request does not say which it will be."""
    undone = rf"{NOT}( yet| be(en)?| able to){{0,3}} (add|sav|order|book|put|schedul|includ|plac|get|go in)\w*"
    return Regex(
        rf"\b(except|all but|apart from|other than|left out|skipp\w+|h[eo]ld\w* (back|off)|{undone}):?"
        rf"{words_between(6)}\"?({item})|({item})\S{{0,3}}{words_between(3)}({undone}|left out|skipped|on hold)"
    )
