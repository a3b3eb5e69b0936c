"""The judge that a command's flags name."""

from pydantic import ValidationError

from are_core.errors import InputError, describe_invalid
from are_core.models.provider import ModelSpec


def judge_spec(name: str, api_base: str | None) -> ModelSpec | None:
    """Read `--judge` and `--judge-api-base`. None is the exact judge. Raises `InputError`."""
    if name.strip().lower() == "exact":
        return None
    try:
        spec = ModelSpec(name=name, api_base=api_base)
    except ValidationError as error:
        raise InputError(f"the judge's {describe_invalid(error)}.") from None
    if spec.is_scripted:
        raise InputError(f"the judge must be exact or a real model, not {name}.")
    return spec
