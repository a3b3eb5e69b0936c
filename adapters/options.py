"""A framework's own options, which an adapter declares as a pydantic model named `Options`."""

from collections.abc import Mapping
from functools import partial

from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError

from are_core.episode.agent import Adapter
from are_core.errors import InputError, describe_invalid, unknown


class FrameworkOptions(BaseModel):
    """Only what is listed can be set: a framework's limits, retries and threads would make arms unequal."""

    model_config = ConfigDict(frozen=True, extra="forbid")


def with_options(name: str, adapter: Adapter, options: Mapping[str, JsonValue]) -> Adapter:
    """Return an adapter that is given these options as keyword arguments. Raises `InputError`."""
    if not options:
        return adapter
    accepted: type[BaseModel] = getattr(adapter, "Options", FrameworkOptions)
    for option in options:
        if option not in accepted.model_fields:
            raise InputError(f"the agent {name!r}: {unknown('option', option, accepted.model_fields)}")
    try:
        checked = accepted.model_validate(options)
    except ValidationError as error:
        raise InputError(f"the agent {name!r}: {describe_invalid(error, ['options'])}.") from None
    return partial(adapter, **checked.model_dump(exclude_unset=True))
