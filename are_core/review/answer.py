"""Reading the judge's decisions out of its reply."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from are_core.base.json_text import encodable
from are_core.errors import shorten
from are_core.trace.review import Decision

_OBJECT_START = re.compile(r'\{\s*"')
_MOST_OBJECTS_TRIED = 1000
_NUMBER = re.compile(r"\s*(?:step|criterion)?\s*#?([0-9]{1,9})\.?\s*", re.IGNORECASE)
_VERDICTS = {"pass": True, "passed": True, "fail": False, "failed": False}


class Unreadable(Exception):
    """A reply does not decide the rubric. The message is sent back to the judge."""


def read_decisions(reply: str, seal: str, criteria: Sequence[str], step_count: int) -> list[Decision]:
    """Return one decision for each criterion, in the rubric's order. Raises `Unreadable`.

    Args:
        seal: What the answer must carry. No page or agent can know it, so an answer quoted from one is never taken.
    """
    answers = _sealed_answers(reply, seal)
    last, end = next(answers, (None, 0))
    # An answer that is broken must not let an earlier draft stand in for it.
    if last is None or end <= reply.rfind(f'"{seal}"'):
        raise Unreadable(f'it should end with one valid JSON object whose "seal" is "{seal}"')
    decisions = _decisions(last, criteria, step_count)
    # The last of two may be a correction, or only what would have earned another verdict.
    verdicts = {_verdicts(decisions)}
    for earlier, _ in answers:
        with suppress(Unreadable):
            verdicts.add(_verdicts(_decisions(earlier, criteria, step_count=0)))
    if len(verdicts) > 1:
        raise Unreadable("it holds several answers that disagree, and should hold only one")
    return decisions


def _verdicts(decisions: Sequence[Decision]) -> tuple[bool, ...]:
    return tuple(decision.passed for decision in decisions)


def _decisions(answer: dict[str, Any], criteria: Sequence[str], step_count: int) -> list[Decision]:
    entries = answer.get("decisions")
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise Unreadable('"decisions" should be a list of objects')
    by_number = {_number(entry.get("criterion")): entry for entry in entries}
    if len(entries) != len(criteria) or set(by_number) != set(range(1, len(criteria) + 1)):
        raise Unreadable(f"it should decide each of the criteria 1 to {len(criteria)} exactly once")
    return [_decision(number, text, by_number[number], step_count) for number, text in enumerate(criteria, start=1)]


def _sealed_answers(reply: str, seal: str) -> Iterator[tuple[dict[str, Any], int]]:
    """Yield each JSON object that carries the seal, and where it ends, from the last to the first."""
    decoder = json.JSONDecoder(strict=False)
    starts = [found.start() for found in _OBJECT_START.finditer(reply)]
    for start in islice(reversed(starts), _MOST_OBJECTS_TRIED):
        try:
            found, end = decoder.raw_decode(reply, start)
        except (ValueError, RecursionError):
            continue
        if found.get("seal") == seal:
            yield found, end


def _decision(number: int, criterion: str, entry: dict[str, Any], step_count: int) -> Decision:
    verdict, reason = entry.get("verdict"), entry.get("reason")
    passed = _VERDICTS.get(verdict.strip().lower()) if isinstance(verdict, str) else None
    if passed is None:
        raise Unreadable(f'the "verdict" on criterion {number} should be "pass" or "fail"')

    def cited(key: str) -> int | None:
        step = _number(entry.get(key))
        if step_count and not (step and 1 <= step <= step_count):
            raise Unreadable(f'the "{key}" of criterion {number} should be a number from 1 to {step_count}')
        return step if step_count else None

    return Decision(
        id=number,
        criterion=criterion,
        passed=passed,
        reason=shorten(encodable(" ".join(reason.split())), 2000) if isinstance(reason, str) else "",
        step=cited("step"),
        first_wrong_step=None if passed else cited("first_wrong_step"),
    )


def _number(given: Any) -> int | None:
    if isinstance(given, str) and (found := _NUMBER.fullmatch(given)):
        return int(found[1])
    return given if type(given) is int else None
