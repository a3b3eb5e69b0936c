"""Giving a command the flags of a run's settings, and turning their values back into settings."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar, get_args, get_origin

import orjson
import typer

from are_arena.planning.options import OPTIONS, Option, nested
from are_core.base.flag import Interface
from are_core.errors import InputError

Command = TypeVar("Command", bound=Callable[..., None])


def with_flags(interface: Interface | None = None, **changes: Mapping[str, Any]) -> Callable[[Command], Command]:
    """Offer flags in place of a command's `**flags`. They are listed before its own keyword-only options.

    Args:
        interface: Offer only the flags that name this in `also`.
        **changes: By a flag's name, the fields of its `Flag` that differ in this command.
    """

    def decorate(command: Command) -> Command:
        own = [each for each in inspect.signature(command).parameters.values() if each.kind != each.VAR_KEYWORD]
        added = [
            _parameter(replace(option, flag=replace(option.flag, **changes.get(name, {}))))
            for name, option in OPTIONS.items()
            if interface is None or interface in option.flag.also
        ]
        # Typer reads a command's options from its signature.
        vars(command)["__signature__"] = inspect.Signature(sorted([*added, *own], key=lambda each: each.kind))
        return command

    return decorate


def given_settings(flags: Mapping[str, Any]) -> dict[str, Any]:
    """Keep the flags that were given, so that the rest can come from an experiment file. Raises `InputError`."""
    given = {name: value for name, value in flags.items() if value not in (None, (), [])}
    for name, value in given.items():
        if get_origin(OPTIONS[name].type) is dict:
            pairs = [_assignment(OPTIONS[name], each) for each in value]
            given[name] = dict(pairs)
            if _takes_lists(OPTIONS[name]):
                given[name] = {key: [each for other, each in pairs if other == key] for key, _ in pairs}
    return nested(given)


def _takes_lists(option: Option) -> bool:
    return get_origin(get_args(option.type)[1]) is list


def _parameter(option: Option) -> inspect.Parameter:
    default = typer.Option(
        None,
        option.spelling,
        help=f"{option.help} Repeatable." if option.is_repeatable else option.help,
        metavar=option.flag.metavar,
        rich_help_panel=option.flag.group,
        show_default=False,
    )
    read = list[str] if get_origin(option.type) is dict else option.type
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=read | None)


def _assignment(option: Option, text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        example = f", such as {option.flag.example}" if option.flag.example else ""
        raise InputError(f"{option.spelling} {name}: expected NAME=VALUE{example}.")
    try:
        return name, value if get_args(option.type)[1] is str or _takes_lists(option) else orjson.loads(value)
    except orjson.JSONDecodeError:
        return name, value
