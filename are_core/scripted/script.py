"""Script files: JSON Lines of the calls that a scripted model makes in each scenario."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator

from are_core.base.json_text import json_text
from are_core.base.seeds import digest
from are_core.base.user_files import read_json_lines
from are_core.errors import InputError, describe_invalid, suggest
from are_core.models.provider import SCRIPT_PREFIX, ModelSpec
from are_core.scenario.arguments import placeholder_in
from are_core.trace.trace import ToolCall

DEFAULT_LATENCY_SECONDS = 1.0

_EVERY_STEP_A_LIST = BeforeValidator(
    lambda steps: [each if isinstance(each, list) else [each] for each in steps] if isinstance(steps, list) else steps
)


class Entry(BaseModel):
    """A tool call, or text. Text alone is a final answer, and otherwise stands beside the step's calls.

    Attributes:
        steps: For a delegation, what the sub-agent's model then plays.
    """

    tool: str | None = None
    args: dict[str, Any] | None = None
    raw_args: str | None = None
    text: str | None = None
    latency: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    steps: Annotated[list[list["Entry"]], _EVERY_STEP_A_LIST] = Field(default_factory=list)

    @property
    def arguments_text(self) -> str:
        """The call's arguments as a model would write them."""
        return json_text(self.args or {}) if self.raw_args is None else self.raw_args

    @model_validator(mode="before")
    @classmethod
    def _catch_misspelled_keys(cls, entry: Any) -> Any:
        """Other keys are the author's own notes, but a near miss would silently drop the arguments."""
        for key in entry.keys() - cls.model_fields.keys() if isinstance(entry, dict) else ():
            if hint := suggest(key, cls.model_fields):
                raise ValueError(f"unknown key {key!r}.{hint.rstrip('?')}")
        return entry

    @model_validator(mode="after")
    def _has_content(self) -> "Entry":
        if self.tool is None and self.text is None:
            raise ValueError('needs "tool" or "text"')
        return self


Step = list[Entry]
"""One reply of the model."""


class _Row(BaseModel):
    version: Literal[1] = 1
    scenario_id: str
    calls: Annotated[list[Step], _EVERY_STEP_A_LIST]

    @model_validator(mode="after")
    def _placeholders_point_back(self) -> "_Row":
        earlier = 0
        for position, step in enumerate(self.calls):
            for value in (value for entry in step for value in (entry.args or {}).values()):
                target = (placeholder_in(value) or "").partition(".")[0]
                if target.startswith("call:") and target not in (f"call:{index}" for index in range(earlier)):
                    raise ValueError(f"calls[{position}]: {value} should name a call of an earlier step, from 0")
            earlier += len(step)
        return self


@dataclass(frozen=True)
class Script:
    """The runs that a file holds for each scenario, and a digest of its rows."""

    digest: str
    runs: dict[str, list[list[Step]]]

    def steps(self, scenario_id: str, repeat: int) -> list[Step]:
        """Return the steps for a repeat, counted from 1. With more repeats than rows, the rows come round again."""
        runs = self.runs.get(scenario_id) or [[]]
        return runs[(repeat - 1) % len(runs)]


def load_script(path: Path) -> Script:
    """Read a script file, once for as long as it is unchanged."""
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"{path}: the script cannot be read: {error.strerror}.") from None
    return _read_script(path, (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=8)
def _read_script(path: Path, _file_identity: tuple[int, ...]) -> Script:
    runs: dict[str, list[list[Step]]] = {}
    rows = list(read_json_lines(path))
    for place, stored in rows:
        try:
            row = _Row.model_validate(stored)
        except ValidationError as error:
            raise InputError(f"{place}: not a valid script row: {describe_invalid(error)}.") from None
        runs.setdefault(row.scenario_id, []).append(row.calls)
    return Script(digest([stored for _, stored in rows]), runs)


def script_of(spec: ModelSpec) -> Script | None:
    """Return the script that a `script:FILE` model plays."""
    is_script = spec.name.startswith(SCRIPT_PREFIX)
    return load_script(Path(spec.name.removeprefix(SCRIPT_PREFIX)).expanduser()) if is_script else None


def calls_made_for(step: Step, logged: Sequence[ToolCall]) -> Iterator[ToolCall | None]:
    """Yield, for each entry of a step, the call that it led to among those logged since; None if it led to none."""
    unclaimed = list(logged)
    for entry in step:
        call = next((each for each in unclaimed if entry.tool in (each.tool, each.called_as or each.tool)), None)
        if call is not None:
            unclaimed.remove(call)
        yield call
