"""Reading settings from YAML or JSON, keeping where each one stood so that errors can name the line."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from are_core.base.user_files import decode_text, parse_json, read_document
from are_core.errors import InputError, describe_problem, spell_place, unknown

MAX_CONFIG_BYTES = 2**20
_MAX_EXPANDED_BYTES = 32 * 2**20
_MAX_DEPTH = 32

Place = Sequence[str | int]
ModelT = TypeVar("ModelT", bound=BaseModel)


class Misplaced(ValueError):
    """A validator's complaint about something below the value that it was given."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.place = tuple(place)


class Settings(BaseModel):
    """A block of settings. Keys may be in any letter case, and an unknown one gets the nearest as a suggestion."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        known = [info.alias or name for name, info in cls.model_fields.items()]
        settings = {}
        for key, value in given.items():
            name = str(key).strip().lower().replace("-", "_")
            if name not in known:
                raise Misplaced([str(key)], unknown("key", str(key), known))
            if name in settings:
                raise Misplaced([str(key)], "is given twice")
            settings[name] = value
        return settings


@dataclass(frozen=True)
class Origin:
    """Where settings came from.

    Attributes:
        lines: The line of each key and list item, by its place in lower case, if the format has lines.
    """

    name: str
    lines: Mapping[tuple[str, ...], int] = field(default_factory=dict)

    def error(self, place: Place, message: str) -> InputError:
        """Return an error that names the file, the nearest known line and the place."""
        steps = _folded(place)
        line = next((self.lines[steps[:size]] for size in range(len(steps), 0, -1) if steps[:size] in self.lines), None)
        where = [self.name if line is None else f"{self.name}, line {line}", spell_place(place)]
        return InputError(": ".join([*filter(None, where), message if message[-1] in ".?" else f"{message}."]))

    def validate(self, model: type[ModelT], settings: object, place: Place = ()) -> ModelT:
        """Validate settings, or raise the `InputError` of the first problem."""
        try:
            return model.model_validate(settings)
        except ValidationError as error:
            problem = error.errors()[0]
            below = getattr(problem.get("ctx", {}).get("error"), "place", ())
            steps = [step for step in problem["loc"] if step != "[key]"]
            raise self.error([*place, *steps, *below], describe_problem(problem)) from None


class _Loader(yaml.SafeLoader):
    """Reads `1e-7` as a number, as JSON and YAML 1.2 do."""


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+$"), list("-+0123456789")
)


class _LiteralLoader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Leaves as text whatever would not be written back the same: `no`, `12:30`, `02134`, `+4470`, `1.50`, dates."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}


for _tag, _pattern in {
    "null": "|~|null|Null|NULL",
    "bool": "true|false|True|False|TRUE|FALSE",
    "int": r"0|-?[1-9][0-9]{0,14}",
    "float": r"-?(0|[1-9][0-9]{0,10})\.([0-9]{0,3}[1-9]|0)",
    "merge": "<<",
}.items():
    _LiteralLoader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"({_pattern})$"), None)


@dataclass(frozen=True)
class Dialect:
    """How a kind of file is read, and how large it may be. Values are counted with aliases expanded."""

    loader: type[Any]
    max_bytes: int
    max_values: int


SETTINGS_YAML = Dialect(_Loader, MAX_CONFIG_BYTES, 100_000)
SCENARIO_YAML = Dialect(_LiteralLoader, 8 * 2**20, 500_000)


def read_config(path: Path, dialect: Dialect = SETTINGS_YAML) -> tuple[Any, Origin]:
    """Read a YAML or JSON file. A key that is given twice is an error, where the parsers would drop one silently."""
    content = read_document(path, dialect.max_bytes)
    text = decode_text(content, str(path))
    is_json = path.suffix.lower() == ".json"
    parsed = parse_json(content, str(path)) if is_json else None
    lines: dict[tuple[str, ...], int] = {}
    origin = Origin(str(path), lines)
    try:
        # Valid JSON has tabs only between values, and without them it is YAML.
        text = text.replace("\t", " ") if is_json else text
        if dialect.loader is _LiteralLoader:
            _measure(text, origin, dialect)
        loader = dialect.loader(text)
        root = loader.get_single_node()
        if root is None:
            raise origin.error((), "is empty")
        _note_lines(root, origin, lines, dialect.max_values)
        return parsed if is_json else loader.construct_document(root), origin
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: invalid YAML: {error.problem}.{_advice(error, text)}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise origin.error((), f"invalid YAML: {' '.join(str(error).split())}") from None
    except RecursionError:
        raise origin.error((), f"is nested more than {_MAX_DEPTH} levels deep") from None


def _measure(text: str, origin: Origin, dialect: Dialect) -> None:
    """Refuse a document before it is composed, which the C library does by recursion without a limit."""
    depth = values = 0
    for event in yaml.parse(text, dialect.loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        values += isinstance(event, yaml.NodeEvent)
        if depth > _MAX_DEPTH + 1:
            raise RecursionError
        if values > 2 * dialect.max_values:
            raise origin.error((), f"holds more than {dialect.max_values:,} values")


def _advice(error: yaml.MarkedYAMLError, text: str) -> str:
    lines, number = text.splitlines(), error.problem_mark.line if error.problem_mark else 0
    line = "".join(lines[number : number + 1])
    if "\\t" in str(error.problem) or "\t" in line[: len(line) - len(line.lstrip())]:
        return " Indent with spaces, not tabs."
    if line.startswith("```"):
        return " Remove the Markdown fence."
    if "\u00a0" in "".join(lines[max(number - 1, 0) : number + 1]):
        return " Replace the no-break space on or before this line with a plain one."
    if "{{" in line:
        return ' Put a placeholder in quotes, as in "{{id}}".'
    return " Put text that holds `: ` in quotes." if "mapping values" in str(error.problem) else ""


def _note_lines(root: yaml.Node, origin: Origin, lines: dict[tuple[str, ...], int], max_values: int) -> None:
    """Walk the document with its aliases expanded, which also bounds how large it can become."""
    unvisited: list[tuple[yaml.Node, tuple[str | int, ...]]] = [(root, ())]
    characters = 0
    for node, place in unvisited:
        if len(unvisited) > max_values:
            raise origin.error((), f"holds more than {max_values:,} values once its aliases are expanded")
        characters += len(str(place[-1]) if place else "") + (
            len(node.value) if isinstance(node, yaml.ScalarNode) else 0
        )
        if characters > _MAX_EXPANDED_BYTES:
            raise origin.error((), f"is larger than {_MAX_EXPANDED_BYTES // 2**20} MB once its aliases are expanded")
        if len(place) > _MAX_DEPTH:
            raise origin.error((), f"is nested more than {_MAX_DEPTH} levels deep")
        children: list[tuple[str | int, yaml.Node, yaml.Node]] = []
        if isinstance(node, yaml.MappingNode):
            children = [(key.value, key, value) for key, value in node.value if isinstance(key, yaml.ScalarNode)]
        elif isinstance(node, yaml.SequenceNode):
            children = [(index, item, item) for index, item in enumerate(node.value)]
        first_lines: dict[str | int, int] = {}
        for step, start, child in children:
            line = lines[_folded([*place, step])] = start.start_mark.line + 1
            if step in first_lines:
                raise origin.error([*place, step], f"is given twice, first on line {first_lines[step]}")
            first_lines[step] = line
            unvisited.append((child, (*place, step)))


def _folded(place: Place) -> tuple[str, ...]:
    return tuple(str(step).lower() for step in place)
