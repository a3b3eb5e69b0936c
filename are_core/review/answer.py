"""Reading the judge's decisions out of its reply."""

import json
import re
from collections.abc import Sequence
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
    entries = _last_answer(reply, seal).get("decisions")
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise Unreadable('"decisions" should be a list of objects')
    by_number = {_number(entry.get("criterion")): entry for entry in entries}
    if len(entries) != len(criteria) or set(by_number) != set(range(1, len(criteria) + 1)):
        raise Unreadable(f"it should decide each of the criteria 1 to {len(criteria)} exactly once")
    return [_decision(number, text, by_number[number], step_count) for number, text in enumerate(criteria, start=1)]


def _last_answer(reply: str, seal: str) -> dict[str, Any]:
    decoder = json.JSONDecoder(strict=False)
    starts = [found.start() for found in _OBJECT_START.finditer(reply)]
    # An answer that is broken must not let an earlier draft stand in for it.
    last_seal = reply.rfind(f'"{seal}"')
    for start in islice(reversed(starts), _MOST_OBJECTS_TRIED):
        try:
            found, end = decoder.raw_decode(reply, start)
        except (ValueError, RecursionError):
            continue
        if found.get("seal") == seal and end > last_seal:
            return dict(found)
    raise Unreadable(f'it should end with one valid JSON object whose "seal" is "{seal}"')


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
