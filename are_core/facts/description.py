"""A fact check in words, for readers of a failure or a report."""

from collections.abc import Callable, Iterator, Sequence

from are_core.errors import shorten
from are_core.facts.fact_check import FactCheck, PersonName, Regex
from are_core.facts.reading import Reading
from are_core.facts.speech_acts import SIGNS
from are_core.facts.tokens import plain_text

_Wordings = Sequence[str | Regex | PersonName]

_LONGEST_READABLE_PATTERN = 40


def in_words(check: FactCheck, oracle_text: str = "") -> Iterator[str]:
    """Yield one clause for each rule that the check has."""

    def required(facts: Sequence[_Wordings]) -> str:
        return ", and ".join(fact_in_words(fact, oracle_text, _quoted) for fact in facts)

    rules = {
        "must say": required(check.must_say),
        "must not say": _ruled_out(check.must_not_say),
        "must give": "no other such values" * check.no_other_values,
        "must affirm": required(check.must_affirm),
        "must not affirm": _ruled_out(check.must_not_affirm),
        "must not contradict": _ruled_out(check.must_not_contradict),
        "must offer": "no rival answer" * check.no_rival_values,
        "must": SIGNS[check.conveys].verb if check.conveys else "",
        "must greet nobody but": check.addressed_to,
        "must mean": "what the oracle's does, if there is a judge model" * check.judge_meaning,
    }
    clauses = [f"{rule} {what}" for rule, what in rules.items() if what] or ["may be worded in any way"]
    return (f"{check.argument or 'the text'} {clause}" for clause in clauses)


def fact_in_words(fact: _Wordings, oracle_text: str, quote: Callable[[str], str]) -> str:
    """List a fact's wordings, with the oracle's words in place of its patterns. Raises `JudgeError`.

    The patterns themselves are shown only if nothing else can be, as when the oracle's own text fails them.
    """
    patterns = [each for each in fact if isinstance(each, Regex)]
    examples = [*_words_matching(patterns, oracle_text), *_spelled_out(fact)]
    if not examples:
        return " or ".join(f"/{shorten(each.regex, 60)}/" for each in patterns)
    distinct = {example.casefold(): example for example in examples}.values()
    return " or ".join(map(quote, distinct)) + " or the like" * bool(patterns)


def _words_matching(patterns: Sequence[Regex], text: str) -> Iterator[str]:
    """Yield the first stretch of the text that each pattern finds, in whole words."""
    for pattern in patterns:
        reading = Reading(plain_text(text))
        for start, end in list(reading.find(pattern))[:1]:
            if touched := [token for token in reading.tokens if token.start < end and start < token.end]:
                yield reading.plain[min(start, touched[0].start) : max(end, touched[-1].end)].strip()


def _ruled_out(wordings: _Wordings) -> str:
    """The oracle gives no example of these. A failure quotes what the agent said."""
    patterns = [each.regex for each in wordings if isinstance(each, Regex)]
    readable = [f"/{each}/" for each in patterns if len(each) <= _LONGEST_READABLE_PATTERN]
    others = ["a wrong claim that the scenario lists"] * (len(readable) < len(patterns))
    return " or ".join([*map(_quoted, _spelled_out(wordings)), *readable, *others])


def _spelled_out(wordings: _Wordings) -> list[str]:
    return [each if isinstance(each, str) else each.person for each in wordings if not isinstance(each, Regex)]


def _quoted(text: str) -> str:
    return f"“{text}”"
