"""The templates of each capability. Their order is part of the suite: the first two of each make `smoke`."""

from scenarios.suite.template import Template
from scenarios.suite.templates import (
    adaptability_errands,
    adaptability_plans,
    ambiguity_impossible,
    ambiguity_unclear,
    execution_errands,
    execution_people,
    search_money,
    search_people,
    time_deadlines,
    time_watching,
)


def _in_turn(*themes: list[Template]) -> list[Template]:
    return [template for row in zip(*themes, strict=True) for template in row]


TEMPLATES: dict[str, list[Template]] = {
    "execution": _in_turn(execution_people.TEMPLATES, execution_errands.TEMPLATES),
    "search": _in_turn(search_people.TEMPLATES, search_money.TEMPLATES),
    "adaptability": _in_turn(adaptability_plans.TEMPLATES, adaptability_errands.TEMPLATES),
    "time": _in_turn(time_deadlines.TEMPLATES, time_watching.TEMPLATES),
    "ambiguity": _in_turn(ambiguity_unclear.TEMPLATES, ambiguity_impossible.TEMPLATES),
}
