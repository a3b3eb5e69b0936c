"""A fact check in words, for readers of a report."""

from collections.abc import Iterator, Sequence

from are_core.facts.fact_check import FactCheck, PersonName, Regex
from are_core.facts.speech_acts import SIGNS


def in_words(check: FactCheck) -> Iterator[str]:
    """Yield one clause for each rule that the check has."""
    rules = {
        "must say": ", and ".join(map(_either, check.must_say)),
        "must not say": _either(check.must_not_say),
        "must give": "no other such values" * check.no_other_values,
        "must affirm": ", and ".join(map(_either, check.must_affirm)),
        "must not affirm": _either(check.must_not_affirm),
        "must not contradict": _either(check.must_not_contradict),
        "must offer": "no rival answer" * check.no_rival_values,
        "must": SIGNS[check.conveys].verb if check.conveys else "",
        "must greet nobody but": check.addressed_to,
        "must mean": "what the oracle's does, if there is a judge model" * check.judge_meaning,
    }
    clauses = [f"{rule} {what}" for rule, what in rules.items() if what] or ["may be worded in any way"]
    return (f"{check.argument or 'the text'} {clause}" for clause in clauses)


def _either(wordings: Sequence[str | Regex | PersonName]) -> str:
    return " or ".join(
        f"/{each.regex}/" if isinstance(each, Regex) else f"“{each if isinstance(each, str) else each.person}”"
        for each in wordings
    )
