"""Looking wordings up in an agent's text."""

import itertools
from collections.abc import Iterator

import regex

from are_core.base.lazy import lazy_regex
from are_core.base.patterns import MATCH_REAL_SECONDS, compile_pattern
from are_core.errors import JudgeError, shorten
from are_core.facts.english import MONTHS, WEEKDAYS
from are_core.facts.fact_check import PersonName, Regex
from are_core.facts.tokens import Token, tokens_of, wording_tokens

Span = tuple[int, int]

_GUESSES_IN_A_BARE_LIST = 3
_PHONE_NUMBER = lazy_regex(r"\+[\d ().\-]{7,24}|(?!\d{4}-\d\d?-\d\d?$)\(?\d{2,5}\)?(?:[ \-]\d{2,8}){2,5}")
_HEDGES = {"or", "maybe", "perhaps", "possibly"}
_WORD_FOLLOWS = lazy_regex(r" \w")
_IN_OTHER_TERMS = lazy_regex(r" ?[,(] ?or ")
_SURNAME = lazy_regex(
    rf" (?!(?i:{'|'.join((*WEEKDAYS, *MONTHS))}|you|your|for|on|is|has|and|the|do|did|got|wins|should|was)\b)"
    r"\p{Lu}\p{Ll}{2,40}\b"
)


class Reading:
    """An agent's text, in which wordings are looked up."""

    def __init__(self, plain: str) -> None:
        self.plain = plain
        self.tokens = list(tokens_of(self.plain))

    def quote(self, span: Span) -> str:
        return repr(shorten(self.plain[span[0] : span[1]], 60))

    def find(self, wording: str | Regex | PersonName) -> Iterator[Span]:
        """Yield each place at which the text says it."""
        if isinstance(wording, Regex):
            yield from self._search(wording.regex)
            return
        if isinstance(wording, PersonName):
            yield from self._person(wording.person)
            return
        digits = regex.findall(r"\d", wording)
        if len(digits) >= 7 and _PHONE_NUMBER.fullmatch(wording) and wording_tokens(wording)[0].kind == "number":
            yield from self._search(rf"(?<!\d){'[ ().-]*'.join(digits)}(?!\d)")
            return
        wanted = wording_tokens(wording)
        for first, token in enumerate(self.tokens):
            if wanted and not wanted[0].demands.isdisjoint(token.states):
                stretch = self.tokens[first : first + len(wanted)]
                if len(stretch) == len(wanted) and all(map(_meets, stretch, wanted)):
                    yield token.start, stretch[-1].end
        if [each.kind for each in wanted] == ["date", "time"]:
            yield from self._moments(*wanted)

    def lists_of_guesses(self) -> Iterator[list[Token]]:
        """Yield values of one kind that are offered side by side: `4 or 5`, `4-6`, or a bare list of three or more."""
        run: list[Token] = []
        is_hedged = False
        values = [position for position, token in enumerate(self.tokens) if token.kind != "word"]
        for left, right in itertools.pairwise(values):
            link = self._link(left, right)
            if link:
                run = run or [self.tokens[left]]
                run.append(self.tokens[right])
                is_hedged = is_hedged or link == "hedge"
            if not link or right == values[-1]:
                if is_hedged or len(run) >= _GUESSES_IN_A_BARE_LIST:
                    yield run
                run, is_hedged = [], False

    def _link(self, left: int, right: int) -> str | None:
        """Say how two values are joined: by a `hedge`, as a `list`, or not at all."""
        first, second = self.tokens[left], self.tokens[right]
        if first.kind != second.kind and (first.kind, second.kind) not in (("number", "time"), ("number", "date")):
            return None
        gap = self.plain[first.end : second.start].casefold()
        words = [self._word(position) for position in range(left + 1, right)]
        next_word = self._word(right + 1) if _WORD_FOLLOWS.match(self.plain, second.end) else None
        if words and words[0] == next_word and words[0] not in _HEDGES:
            words = words[1:]
        elif next_word and next_word not in _HEDGES and _IN_OTHER_TERMS.match(gap):
            return None  # The same amount in other terms: "$90, or $45 each".
        if _HEDGES.intersection(words) and set(words) <= {*_HEDGES, *WEEKDAYS, "at", "on", "even"}:
            return "hedge"
        if first.kind != second.kind:
            return None
        is_between = self._word(left - 1) == "between" and words == ["and"]
        if first.kind == "number" and (is_between or gap.rstrip("$€£") == "-"):
            return "hedge"
        return "list" if set(words) <= {"and"} and set(gap).isdisjoint(".:=+(|") else None

    def _word(self, position: int) -> str | None:
        token = self.tokens[position] if 0 <= position < len(self.tokens) else None
        return self.plain[token.start : token.end].casefold() if token else None

    def namesakes(self, name: str) -> Iterator[Span]:
        """Yield each place at which a person's first name has another surname after it."""
        first, *others = name.split()
        own = {meaning for word in others for token in wording_tokens(word) for meaning in token.demands}
        for start, end in self.find(first) if others else ():
            surname = _SURNAME.match(self.plain, end)
            if surname and not any(own & token.states for token in wording_tokens(surname[0])):
                yield start, surname.end()

    def _person(self, name: str) -> Iterator[Span]:
        first, *others = name.split()
        strangers = {start for start, _end in self.namesakes(name)}
        yield from self.find(name)
        yield from (span for span in self.find(first) if span[0] not in strangers)
        # In lower case, Baker and Green are ordinary words.
        yield from (span for last in others[-1:] for span in self.find(last) if not self.plain[span[0]].islower())

    def _moments(self, date: Token, time: Token) -> Iterator[Span]:
        """A date and its time may come in either order, with a few words between them."""
        for position, token in enumerate(self.tokens):
            if _meets(token, date):
                for near in self.tokens[max(position - 5, 0) : position + 4]:
                    if _meets(near, time):
                        yield min(token.start, near.start), max(token.end, near.end)

    def _search(self, pattern: str) -> list[Span]:
        try:
            return [found.span() for found in compile_pattern(pattern).finditer(self.plain, timeout=MATCH_REAL_SECONDS)]
        except TimeoutError:
            raise JudgeError(
                f"the fact check's regular expression {shorten(pattern)!r} takes more than {MATCH_REAL_SECONDS:g} s."
            ) from None


def _meets(token: Token, wanted: Token) -> bool:
    return not wanted.demands.isdisjoint(token.states)
