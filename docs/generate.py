"""Write what is derived from the code: the table of flags, `evaluate`'s keywords, and the README's profile."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from are_arena.arms import Arm
from are_arena.comparison.formats import markdown_table
from are_arena.planning.options import OPTIONS, Option, plain_type
from are_arena.planning.run_settings import SYNONYMS, RunSettings
from are_arena.profile.measuring import measure
from are_arena.profile.tables import summary
from are_core.models.provider import ModelSpec

ROOT = Path(__file__).resolve().parent.parent
_TABLE = re.compile(r"(?<=<!-- flags: written by `make docs` -->\n).*(?=<!-- end of flags -->)", re.DOTALL)
_PROFILE = re.compile(r"(?<=<!-- profile: written by `make docs` -->\n).*(?=<!-- end of profile -->)", re.DOTALL)
_PROFILED = ("langgraph-native", "autogen-native", "smolagents-native")
_KEYWORDS_OPENING = '''\
"""The keywords of `evaluate`, for editors and type checkers. `make docs` writes this file, so do not edit it."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict

{imports}


class Keywords(TypedDict, total=False):
    """None stands for a setting's default."""

'''


def generated() -> dict[Path, str]:
    """Return the text that each derived file should have."""
    manual = ROOT / "docs/running.md"
    table = "\n".join(["", "| Flag | Default | Meaning | Also in |", "|---|---|---|---|", *map(_row, OPTIONS.values())])
    return {
        manual: _TABLE.sub(lambda _: f"{table}\n\n", manual.read_text(encoding="utf-8")),
        ROOT / "are_arena/planning/keywords.py": _keywords_module(),
        ROOT / "README.md": _PROFILE.sub(lambda _: _profile(), (ROOT / "README.md").read_text(encoding="utf-8")),
    }


def _profile() -> str:
    table, key = summary(
        measure([Arm(name=each, agent=each, model=ModelSpec(name="oracle")) for each in _PROFILED]).arms
    )
    _title, rows = markdown_table(table).split("\n\n")
    return f"\n{rows}\n\n{textwrap.fill(key, 120)}\n\n"


def _row(option: Option) -> str:
    spellings = ", ".join(f"`{each}`" for each in option.spelling.split("/")) + (" +" if option.is_repeatable else "")
    key = f"Key: `{option.key}`" + (f" in `{option.block}`" if option.block else "")
    is_renamed = option.block or option.key != option.name
    meaning = ". ".join(filter(None, [option.flag.help, option.flag.details, key if is_renamed else ""]))
    return f"| {spellings} | {option.default} | {meaning} | {', '.join(option.flag.also)} |"


def _keywords_module() -> str:
    keywords = {name: (kind, text) for name, kind, text in _keywords()}
    keywords |= {
        other: (keywords[name][0], f"The same as `{name}`.") for other, name in SYNONYMS.items() if name in keywords
    }
    blocks = {
        type(field.default) for field in RunSettings.model_fields.values() if isinstance(field.default, BaseModel)
    }
    imports = sorted(f"from {block.__module__} import {block.__name__}" for block in blocks)
    lines = []
    for name, (kind, text) in keywords.items():
        lines.append(f"    {name}: {kind}" + ("" if kind == "Any" else " | None"))
        lines += textwrap.wrap(f'"""{text}"""', 120, initial_indent="    ", subsequent_indent="    ") if text else []
    return _KEYWORDS_OPENING.format(imports="\n".join(imports)) + "\n".join(lines) + "\n"


def _keywords() -> Iterator[tuple[str, str, str]]:
    """Yield each keyword's name, type and description."""
    flagged = {option.key: option for option in OPTIONS.values() if not option.block}
    for name, option in flagged.items():
        yield name, option.flag.python_type or _spelled(option.type, is_path=option.flag.is_path), option.help
    for name, field in RunSettings.model_fields.items():
        if isinstance(field.default, BaseModel):
            yield name, f"{type(field.default).__name__} | Mapping[str, Any]", field.description or ""
        elif name not in (*flagged, "sources", "version"):
            yield name, _spelled(plain_type(field.annotation)), field.description or ""


def _spelled(kind: Any, *, is_path: bool = False) -> str:
    if get_origin(kind) is dict:
        return "Mapping[str, Any]"
    if get_origin(kind) is list:
        item = _spelled(get_args(kind)[0], is_path=is_path)
        return f"{item} | Sequence[{item}]"
    return "str | PathLike[str]" if is_path else str(kind.__name__)


if __name__ == "__main__":
    for path, content in generated().items():
        path.write_text(content, encoding="utf-8")
