"""The settings of a model that runs, arms and a team's nodes all have."""

from typing import Annotated, Any, Self

from pydantic import Field, JsonValue, field_serializer, model_validator

from are_core.base.config_files import Settings
from are_core.base.flag import Flag
from are_core.base.redaction import without_secrets
from are_core.models.provider import ModelSpec

_SAMPLING = ("temperature", "top_p", "max_tokens", "reasoning_effort")
_UNSET = "the provider's"


class ModelSettings(Settings):
    """Where a model is served and what is sent with each request. A narrower block adds to a wider one."""

    api_base: Annotated[str | None, Flag("Arms", "The URL of an OpenAI-style server", "URL", also=("serve",))] = None
    api_key_env: str | None = Field(default=None, description="The environment variable that holds the model's key.")
    temperature: Annotated[float | None, Field(ge=0), Flag("Sampling", "Sampling temperature", default=_UNSET)] = None
    top_p: Annotated[float | None, Field(ge=0, le=1), Flag("Sampling", "Nucleus sampling", default=_UNSET)] = None
    max_tokens: Annotated[
        int | None, Field(ge=1), Flag("Sampling", "The most tokens in one reply", "N", default=_UNSET)
    ] = None
    reasoning_effort: Annotated[str | None, Flag("Sampling", "Such as `low`, `medium` or `high`", default=_UNSET)] = (
        None
    )
    parameters: Annotated[
        dict[str, JsonValue],
        Flag(
            "Sampling",
            "Anything else to send with every request, as `NAME=JSON`",
            "NAME=JSON",
            spelling="--param",
            example="seed=7",
        ),
    ] = Field(default_factory=dict)

    @property
    def own_parameters(self) -> dict[str, JsonValue]:
        """The model parameters that this block sets, sampling included."""
        return {name: getattr(self, name) for name in _SAMPLING if getattr(self, name) is not None} | self.parameters

    def applied_to(self, model: ModelSpec) -> ModelSpec:
        """Return the model with what this block sets."""
        own = self.model_dump(include={"api_base", "api_key_env"}, exclude_unset=True)
        return model.model_copy(update=own | {"parameters": model.parameters | self.own_parameters})

    @field_serializer("parameters", when_used="json")
    def _storable(self, parameters: dict[str, JsonValue]) -> Any:
        return without_secrets(parameters)

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        ModelSpec(name="any", api_base=self.api_base, api_key_env=self.api_key_env, parameters=self.parameters)
        return self
