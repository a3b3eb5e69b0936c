"""Prompts are data files beside the code that sends them."""

from functools import cache
from importlib.resources import files


@cache
def load_prompt(package: str, name: str) -> str:
    """Return the text of `prompts/<name>.md` in a package."""
    return (files(package) / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()
