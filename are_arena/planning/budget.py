"""One budget for every arm, whoever in a team spends it."""

import re

from are_core.episode.settings import Limits
from are_core.errors import InputError, shorten

_BUDGET = re.compile(r"(\d{1,15}) ?(call|token)s?|(\d{1,9}(?:\.\d+)?|\.\d+) ?(usd)", re.IGNORECASE)
_LIMITED = {"call": "team_model_calls", "token": "tokens", "usd": "cost_usd"}


def parse_budget(text: str) -> tuple[str, float]:
    """Return the field of `Limits` that a budget sets, and its value. Raises `ValueError`."""
    found = _BUDGET.fullmatch(text.strip())
    amount, unit = filter(None, found.groups()) if found else ("0", "")
    if not float(amount):
        raise ValueError(
            f"should be an amount above 0 and its unit, such as '150 calls', '2000000 tokens' or '0.50 usd', "
            f"got {shorten(text)!r}"
        )
    return _LIMITED[unit.lower()], float(amount)


def within_budget(limits: Limits, budget: str | None) -> Limits:
    """Return limits under which one agent may make as many calls as a whole team. Raises `InputError`."""
    if budget is None:
        return limits
    field, amount = parse_budget(budget)
    if clash := next((name for name in ("model_calls", field) if name in limits.model_fields_set), None):
        raise InputError(f"the budget sets limits.{clash}, which is given too. Leave out one of the two.")
    values = limits.model_dump() | {field: amount}
    return Limits(**values | {"model_calls": values["team_model_calls"]})
