"""Write what is derived from the code: the generated reference, `evaluate`'s keywords, and the README's profile."""

import inspect
import posixpath
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import Any, get_args, get_origin

import docstring_parser
import typer
from pydantic import BaseModel

from are_arena import evaluate
from are_arena.arms import Arm
from are_arena.cli import build_app
from are_arena.comparison.formats import markdown_table
from are_arena.planning.keywords import Keywords
from are_arena.planning.options import OPTIONS, Option, plain_type
from are_arena.planning.run_settings import SYNONYMS, RunSettings
from are_arena.profile.measuring import measure
from are_arena.profile.tables import summary
from are_arena.store.rows import Row
from are_core.models.provider import ModelSpec

ROOT = Path(__file__).resolve().parent.parent
_PROFILED = ("langgraph-native", "autogen-native", "smolagents-native")
_PUBLIC_MODULES = ("", ".teams", ".agents", ".adapter", ".contract", ".authoring", ".gym")
# A member that the manual shows can never be removed, so each is chosen here. "()" is the constructor.
_PUBLIC_MEMBERS = {
    "Run": "folder rows attempts spent_usd trace to_pandas",
    "Trace": "request",
    "Agent": "respond",
    "Gateway": "complete for_model",
    "Tool": "parameters schema",
    "ToolResult": "text text_with_news",
    "Toolbox": "call is_closed is_out_of_calls result_of on_close",
    "App": "new_id",
    "FreeText": "()",
    "Notice": "()",
    "ScenarioBuilder": "() add app user event expect reply mcp browser rubric outline",
    "ScenarioEnv": "() reset step snapshot restore trace",
}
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
    parts = {
        ROOT / "README.md": _profile(),
        ROOT / "docs/reference/commands.md": _for_reference(_commands()),
        ROOT / "docs/reference/settings.md": _for_reference(_settings()),
        ROOT / "docs/reference/results.md": _for_reference(_rows()),
        ROOT / "docs/reference/python.md": _for_reference(_python_api()),
    }
    pages = {path: _with_generated_part(path, part) for path, part in parts.items()}
    return pages | {ROOT / "are_arena/planning/keywords.py": _keywords_module()}


def _with_generated_part(page: Path, part: str) -> str:
    opening, closing = "<!-- written by `make docs` -->", "<!-- end of what `make docs` writes -->"
    before, rest = page.read_text(encoding="utf-8").split(opening)
    _old, after = rest.split(closing)
    return f"{before}{opening}\n\n{part}\n\n{closing}{after}"


def _for_reference(blocks: Iterable[str]) -> str:
    """Join blocks in which the code names pages, as `docs/NAME.md` or in links that start from `docs/`."""
    text = re.sub(r"docs/((?:reference/)?([\w-]+\.md))", r"[\2](\1)", "\n\n".join(filter(None, blocks)))
    return re.sub(r"(?<=\]\()[\w/-]+\.md", lambda link: posixpath.relpath(link[0], "reference"), text)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in row) + " |" for row in rows]
    return "\n".join([f"| {' | '.join(header)} |", "|---" * len(header) + "|", *lines]) if lines else ""


def _profile() -> str:
    table, key = summary(
        measure([Arm(name=each, agent=each, model=ModelSpec(name="oracle")) for each in _PROFILED]).arms
    )
    _title, rows = markdown_table(table).split("\n\n")
    return f"{rows}\n\n{textwrap.fill(key, 120)}"


def _commands() -> Iterator[str]:
    group: Any = typer.main.get_command(build_app())
    for name, command in group.commands.items():
        yield f"## are {name}"
        yield command.help
        # The flags that stand for a run's settings are described once, in settings.md.
        settings = {each.name for each in OPTIONS.values() if name == "run" or name in each.flag.also}
        rows = [(_usage(each), _meaning(each)) for each in command.params if each.name not in settings]
        if settings:
            which = "Every flag" if name == "run" else f"The flags marked `{name}`"
            rows.append(("Settings", f"{which} in docs/reference/settings.md."))
        yield _table(["Argument or flag", "Meaning"], rows)


def _usage(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return f"`{parameter.metavar or parameter.name.upper()}`"
    value = f" {parameter.metavar}" if parameter.metavar and not parameter.is_flag else ""
    return ", ".join(f"`{each}{value}`" for each in (*parameter.opts, *parameter.secondary_opts))


def _meaning(parameter: Any) -> str:
    kind, default, text = parameter.type_descriptor.annotation, parameter.default, parameter.help or ""
    if isinstance(kind, type) and issubclass(kind, Enum):
        text += f" One of {', '.join(f'`{each.value}`' for each in kind)}."
    if default and "default" not in text:
        text += f" Default: {'on' if default is True else default}."
    return text


def _settings() -> Iterator[str]:
    for group, options in groupby(OPTIONS.values(), key=lambda option: option.flag.group):
        yield f"### {group}"
        yield _table(["Flag", "Default", "Meaning", "Also in"], map(_setting, options))


def _setting(option: Option) -> list[str]:
    spellings = ", ".join(f"`{each}`" for each in option.spelling.split("/")) + (" +" if option.is_repeatable else "")
    key = f"Key: `{option.key}`" + (f" in `{option.block}`" if option.block else "")
    is_renamed = option.block or option.key != option.name
    meaning = ". ".join(filter(None, [option.flag.help, option.flag.details, key if is_renamed else ""]))
    return [spellings, option.default, meaning, ", ".join(option.flag.also)]


def _rows() -> Iterator[str]:
    for part in reversed(Row.__bases__):
        yield from _documentation(part, "Field")


def _python_api() -> Iterator[str]:
    for suffix in _PUBLIC_MODULES:
        module = import_module(f"are_arena{suffix}")
        yield f"## {module.__name__}"
        yield inspect.getdoc(module) or ""
        yield f"Its names: {', '.join(f'`{name}`' for name in module.__all__)}."
        for name in module.__all__:
            value = getattr(module, name)
            if callable(value) and value.__doc__:
                yield from _public_name(name, value)


def _public_name(name: str, value: Any) -> Iterator[str]:
    members = _PUBLIC_MEMBERS.get(name, "").split()
    is_called = "()" in members or not inspect.isclass(value)
    yield f"### {name}"
    if is_called:
        yield f"`{name}{_signature(value)}`"
        yield from _documentation(value, "Argument")
    else:
        yield _parsed(value)[0]
    yield _table(["Member", "Meaning"], (_member(value, each) for each in members if each != "()"))


def _member(owner: type, name: str) -> tuple[str, str]:
    if text := dict(_parsed(owner)[1]).get(name):
        return f"`{name}`", text
    member = getattr(owner, name)
    description, names, errors = _parsed(member)
    sentences = [description, *(f"`{each}`: {text}" for each, text in names), *errors]
    return f"`{name}{_signature(member) if inspect.isfunction(member) else ''}`", " ".join(sentences)


def _signature(function: Any) -> str:
    """Names and defaults only: the types name classes that users need not know."""
    # `evaluate` adds a keyword for each setting to its signature, and settings.md has those.
    settings = Keywords.__annotations__ if function is evaluate else ()
    parameters = [
        each for each in inspect.signature(function).parameters.values() if each.name not in ("self", *settings)
    ]
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def _documentation(value: Any, heading: str) -> list[str]:
    description, names, errors = _parsed(value)
    return [description, _table([heading, "Meaning"], ((f"`{name}`", text) for name, text in names)), *errors]


def _parsed(value: Any) -> tuple[str, list[tuple[str, str]], list[str]]:
    """Return a docstring's prose, its arguments or attributes, and a sentence for each error."""
    parsed = docstring_parser.parse(value.__doc__ or "", docstring_parser.DocstringStyle.GOOGLE)
    returned = f" Returns: {parsed.returns.description}" if parsed.returns else ""
    return (
        (parsed.description or "").strip() + returned,
        [(each.arg_name, each.description or "") for each in parsed.params],
        [f"Raises `{each.type_name}`: {each.description}" for each in parsed.raises],
    )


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
