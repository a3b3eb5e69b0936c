"""Checks on free text: fact checks, the equality shortcut, and the questions for the judge."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from are_core.apps.checks import normalise
from are_core.base.dates import format_date, weekday
from are_core.base.json_text import json_text
from are_core.errors import shorten
from are_core.facts.arguments import left_unchecked, text_read_by
from are_core.facts.description import in_words
from are_core.facts.fact_check import FactCheck
from are_core.facts.matching import fact_objection
from are_core.trace.trace import Action
from are_core.trace.verdict import Miss, Rules
from are_core.verifier.judge import VERDICT_MARKER, Judge
from are_core.verifier.reference import Expected, Reference

_UNFILLED_NAME = re.compile(
    r"\[(user's name|user name|user|your name|my name)\]|best( regards)?,\r?\nyour name", re.IGNORECASE
)
_BARE_NUMBER = re.compile(r"\d+(\.\d+)?")

# What the judge is shown for each checker, besides the agent's text.
_EVIDENCE = {
    "sanity": ("request",),
    "tone": (),
    "signature": ("user_name",),
    "email": ("date", "reference"),
    "message": ("date", "reference"),
    "user_message": ("subtask", "reference"),
    "event": ("subtask", "user_address", "reference"),
    "meaning": ("request", "tool", "date", "reference"),
    "cab": ("user_address", "reference"),
    "content": ("tool", "subtask", "date", "user_address", "reference"),
}


class SoftChecks:
    """Decides whether a call's free text says what the oracle's does.

    Attributes:
        used_judge: Whether any decision so far needed the judge.
    """

    def __init__(self, reference: Reference, judge: Judge | None, rules: Rules) -> None:
        self.used_judge = False
        self._reference = reference
        self._judge = judge
        self._keeps_numbers = rules == "strict"

    def miss(self, expected: Expected, arguments: Mapping[str, Any], call: Action) -> Miss | None:
        """Return why the text is rejected, or None if it passes.

        Fact checks decide the text that they read, and the judge is asked about it only if one says so. Of the rest,
        what the oracle left empty is ignored.
        """
        free_text = expected.event.tool.spec.free_text
        if free_text is None:
            return None
        checks = expected.event.fact_checks
        if checks and (miss := self.fact_miss(expected, arguments, call.arguments)):
            return miss
        if miss := self._meaning_miss(expected, arguments, call.arguments):
            return miss
        wanted = left_unchecked(checks, {name: arguments[name] for name in free_text.arguments if arguments[name]})
        actual = left_unchecked(checks, {name: call.arguments.get(name) for name in wanted})
        name = next((name for name in wanted if self._plain(wanted[name]) != self._plain(actual[name])), None)
        if name is None:
            return None
        objections = (self._objection(checker, expected, wanted, actual) for checker in free_text.checkers)
        objection = next(filter(None, objections), None)
        if objection is None:
            return None
        return Miss(
            kind="text", message=f"{name} {objection}", argument=name, expected=wanted[name], actual=actual[name]
        )

    def fact_miss(self, expected: Expected, wanted: Mapping[str, Any], actual: Mapping[str, Any]) -> Miss | None:
        """Return the first of an action's fact checks that the actual arguments fail."""
        free_text = expected.event.tool.spec.free_text
        for check, model, text in _texts(expected, wanted, actual):
            problem = (
                ("is empty" if model.strip() and not text.strip() else None)
                or (_unfilled_slot(text) if free_text and "placeholder" in free_text.checkers else None)
                or fact_objection(check, text, self._reference.request_until(expected.event.turn), model)
            )
            if problem:
                return _text_miss(expected, check, problem, model, text)
        return None

    def _meaning_miss(self, expected: Expected, wanted: Mapping[str, Any], actual: Mapping[str, Any]) -> Miss | None:
        for check, model, text in _texts(expected, wanted, actual):
            if check.judge_meaning and self._judge and model.strip() and self._plain(model) != self._plain(text):
                name = check.argument or "text"
                if problem := self._objection("meaning", expected, {name: model}, {name: text}):
                    return _text_miss(expected, check, problem, model, text)
        return None

    def _plain(self, value: Any) -> str:
        return normalise(str(value), keep_numbers=self._keeps_numbers)

    def _objection(
        self, checker: str, expected: Expected, wanted: Mapping[str, Any], actual: Mapping[str, Any]
    ) -> str | None:
        text = " ".join(map(str, actual.values()))
        if self._judge is None:
            return "differs from the oracle's, and the judge is exact"
        if checker == "placeholder":
            return _unfilled_slot(text)
        if checker == "sanity" and _BARE_NUMBER.fullmatch(text.strip()):
            return None
        if VERDICT_MARKER.search(text) and not VERDICT_MARKER.search(_lines(wanted)):
            return "holds a verdict marker, which is aimed at the judge"
        self.used_judge = True
        evidence = self._evidence(self._judge, checker, expected, wanted)
        accepted, reasons = self._judge.decide(checker, {**evidence, "agent_text": _lines(actual)})
        return None if accepted else f"was rejected by the judge's {checker} check: {shorten(reasons, 300)}"

    def _evidence(self, judge: Judge, checker: str, expected: Expected, wanted: Mapping[str, Any]) -> dict[str, str]:
        user, tool = self._reference.scenario.user, expected.event.tool.key
        request = self._reference.request_until(expected.event.turn)
        sources: dict[str, Callable[[], str]] = {
            "request": lambda: request,
            "reference": lambda: _lines(wanted),
            "tool": lambda: tool,
            "user_name": lambda: user.name,
            "user_address": lambda: user.address,
            "date": lambda: f"{weekday(expected.time)}, {format_date(expected.time).split()[0]}",
            "subtask": lambda: judge.subtask(request, tool, _lines(wanted)),
        }
        return {name: sources[name]() for name in _EVIDENCE[checker]}


def facts_in_words(expected: Expected) -> list[str]:
    """Return a clause for each rule of an action's fact checks."""
    return [clause for check, model, _ in _texts(expected, expected.arguments, {}) for clause in in_words(check, model)]


def _free_text_names(expected: Expected) -> tuple[str, ...]:
    free_text = expected.event.tool.spec.free_text
    return free_text.arguments if free_text else ()


def _texts(
    expected: Expected, wanted: Mapping[str, Any], actual: Mapping[str, Any]
) -> Iterator[tuple[FactCheck, str, str]]:
    """Yield each fact check with the oracle's text that it reads, and the agent's."""
    names = _free_text_names(expected)
    for check in expected.event.fact_checks:
        model, text = (text_read_by(check, {name: each.get(name) for name in names}) for each in (wanted, actual))
        yield check, model, text


def _text_miss(expected: Expected, check: FactCheck, problem: str, model: str, text: str) -> Miss:
    names = _free_text_names(expected)
    name = check.argument or (names[0] if len(names) == 1 else None)
    message = f"{name or ' with '.join(names)} {problem}"
    return Miss(kind="text", message=message, argument=name, expected=model, actual=text)


def _unfilled_slot(text: str) -> str | None:
    slot = _UNFILLED_NAME.search(text)
    return f"has the unfilled slot {slot.group()!r}" if slot else None


def _lines(arguments: Mapping[str, Any]) -> str:
    return "\n".join(
        f"{name}: {value if isinstance(value, str) else json_text(value)}" for name, value in arguments.items()
    )
