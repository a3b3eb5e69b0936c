"""A framework's own options, which an adapter declares as a pydantic model named `Options`."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar, cast

from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError

from are_core.errors import InputError, describe_invalid, unknown

Builder = TypeVar("Builder", bound=Callable[..., Any])
Options = TypeVar("Options", bound=BaseModel)


class FrameworkOptions(BaseModel):
    """Only what is listed can be set: a framework's limits, retries and threads would make arms unequal."""

    model_config = ConfigDict(frozen=True, extra="forbid")


def with_options(name: str, adapter: Builder, options: Mapping[str, JsonValue]) -> Builder:
    """Return an adapter that is given these options as keyword arguments. Raises `InputError`."""
    if not options:
        return adapter
    checked = checked_options(name, getattr(adapter, "Options", FrameworkOptions), options)
    return cast(Builder, partial(adapter, **checked.model_dump(exclude_unset=True)))


def checked_options(name: str, accepted: type[Options], options: Mapping[str, JsonValue]) -> Options:
    """Read the options of the agent `name`. Raises `InputError`."""
    for option in options:
        if option not in accepted.model_fields:
            raise InputError(f"the agent {name!r}: {unknown('option', option, accepted.model_fields)}")
    try:
        return accepted.model_validate(options)
    except ValidationError as error:
        raise InputError(f"the agent {name!r}: {describe_invalid(error, ['options'])}.") from None
