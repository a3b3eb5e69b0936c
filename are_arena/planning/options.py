"""The flags of a run's settings as one list, which the commands, the Gymnasium environment and the manual read."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from are_arena.planning.run_settings import RunSettings
from are_core.base.flag import Flag, Group, flags_of


@dataclass(frozen=True)
class Option:
    """A flag, with the field that it sets.

    Attributes:
        block: The key that the field lies under, such as `limits`; None at the top.
    """

    flag: Flag
    field: FieldInfo
    key: str
    block: str | None

    @property
    def type(self) -> Any:
        return self.flag.type or plain_type(self.field.annotation)

    @property
    def is_repeatable(self) -> bool:
        return get_origin(self.type) in (list, dict)

    @property
    def spelling(self) -> str:
        dashed = self.key.replace("_", "-")
        return self.flag.spelling or (f"--{dashed}/--no-{dashed}" if self.field.default is True else f"--{dashed}")

    @property
    def name(self) -> str:
        """The flag as a Python name."""
        return self.spelling.partition("/")[0].removeprefix("--").replace("-", "_")

    @property
    def default(self) -> str:
        """The default in Markdown; empty if there is none to speak of."""
        if self.flag.default:
            return self.flag.default
        match self.field.default:
            case bool(is_on):
                return "on" if is_on else "off"
            case int(number) | float(number):
                return str(number).removesuffix(".0")
            case str(word) | [str(word)] if word:
                return f"`{word}`"
        return ""

    @property
    def help(self) -> str:
        """The help and the default, as plain text."""
        text = f"{self.flag.help} (default: {self.default})." if self.default else f"{self.flag.help}."
        return re.sub(r"\[(.*?)\]\(.*?\)", r"\1", text).replace("`", "")


def plain_type(annotation: Any) -> Any:
    """Reduce a field's type to `bool`, `int`, `float` or `str`, a list of one of those, or a dict."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Annotated, Union, UnionType):
        return plain_type(arguments[0])
    if origin is list:
        return list[plain_type(arguments[0])]  # type: ignore[misc]
    return annotation if origin is dict or annotation in (bool, int, float) else str


def nested(given: Mapping[str, Any]) -> dict[str, Any]:
    """Turn values by their flags' names into settings, in which `max_calls` is `model_calls` under `limits`."""
    settings: dict[str, Any] = {}
    for name, value in given.items():
        option = OPTIONS[name]
        holder = settings.setdefault(option.block, {}) if option.block else settings
        holder[option.key] = value
    return settings


def _options(model: type[BaseModel], block: str | None = None) -> Iterator[Option]:
    # Inherited fields go last, so that a group opens with `--agent` and not with `--api-base`.
    for name, field in sorted(model.model_fields.items(), key=lambda item: item[0] not in model.__annotations__):
        yield from (Option(flag, field, flag.key or name, block) for flag in flags_of(field))
        if isinstance(field.default, BaseModel):
            yield from _options(type(field.default), name)


OPTIONS = {
    option.name: option
    for option in sorted(_options(RunSettings), key=lambda option: get_args(Group).index(option.flag.group))
}
