"""A rubric, as a scenario or a file of its own gives it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from are_core.base.config_files import MAX_CONFIG_BYTES, SCENARIO_YAML, Dialect, Origin, Settings, read_config
from are_core.errors import InputError

MAX_CRITERIA = 50

_RUBRIC_YAML = Dialect(SCENARIO_YAML.loader, MAX_CONFIG_BYTES, 1000)


def _sentence(given: Any) -> Any:
    if isinstance(given, Mapping):
        raise ValueError("should be a sentence. Put one that holds `: ` in quotes")
    return given


_Criterion = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000), BeforeValidator(_sentence)
]


class Rubric(Settings):
    """What a run must achieve. It passes if it meets every criterion. Agents see none of this.

    Attributes:
        guidance: What the judge should know besides, such as the right answer.
        screenshots: The most that the judge is shown.
        context_tokens: The judge's context, for a model that litellm does not list.
    """

    version: Annotated[Literal[1], BeforeValidator(lambda given: 1 if given == "1" else given)] = 1
    criteria: list[_Criterion] = Field(min_length=1, max_length=MAX_CRITERIA)
    guidance: Annotated[str, StringConstraints(strip_whitespace=True, max_length=20_000)] = ""
    screenshots: int = Field(default=20, ge=0, le=100)
    context_tokens: int | None = Field(default=None, ge=4000, le=10_000_000)

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, given: Any) -> Any:
        if isinstance(given, str):
            raise ValueError("should be a list of criteria, each on a line that starts with `- `")
        if isinstance(given, Mapping):
            return {key: value for key, value in given.items() if value is not None}
        return {"criteria": given} if isinstance(given, list | tuple) else given


def is_rubric_file(path: Path) -> bool:
    """Tell a rubric from the other files that users write."""
    if path.suffix.lower() not in (".yaml", ".yml", ".json"):
        return False
    try:
        content, _origin = _read(path)
    except InputError:
        return False
    if isinstance(content, Mapping):
        return any(str(key).lower() == "criteria" for key in content)
    return isinstance(content, list) and any(isinstance(each, str) for each in content)


def read_rubric(path: Path) -> Rubric:
    """Read a YAML or JSON file. Raises `InputError`."""
    content, origin = _read(path)
    if isinstance(content, list):
        origin = Origin(origin.name, {("criteria", *place): line for place, line in origin.lines.items()})
    return origin.validate(Rubric, content)


def _read(path: Path) -> tuple[Any, Origin]:
    """In YAML, a criterion such as `no` stays text. That parser refuses JSON's escapes for emoji."""
    return read_config(path) if path.suffix.lower() == ".json" else read_config(path, _RUBRIC_YAML)
