"""The templates of each capability. Their order is part of the suite: the first two of each make `smoke`."""

from functools import cache
from importlib import import_module

from scenarios.suite.template import Template

_THEMES = {
    "execution": ("people", "errands"),
    "search": ("people", "money"),
    "adaptability": ("plans", "errands"),
    "time": ("deadlines", "watching"),
    "ambiguity": ("unclear", "impossible"),
}


@cache
def templates_of(capability: str) -> list[Template]:
    """Import a capability's modules, one for each theme. Their templates take turns."""
    themes = [import_module(f"{__name__}.{capability}_{theme}").TEMPLATES for theme in _THEMES[capability]]
    return [template for row in zip(*themes, strict=True) for template in row]
