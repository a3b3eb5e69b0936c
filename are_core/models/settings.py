"""The settings of a model that runs, arms and a team's nodes all have."""

from typing import Self

from pydantic import Field, JsonValue, model_validator

from are_core.base.config_files import Settings
from are_core.models.provider import ModelSpec

_SAMPLING = ("temperature", "top_p", "max_tokens", "reasoning_effort")


class ModelSettings(Settings):
    """Where a model is served and what is sent with each request. A narrower block adds to a wider one."""

    api_base: str | None = None
    api_key_env: str | None = None
    temperature: float | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=None, ge=0, le=1)
    max_tokens: int | None = Field(default=None, ge=1)
    reasoning_effort: str | None = None
    parameters: dict[str, JsonValue] = Field(default_factory=dict)

    @property
    def own_parameters(self) -> dict[str, JsonValue]:
        """The model parameters that this block sets, sampling included."""
        return {name: getattr(self, name) for name in _SAMPLING if getattr(self, name) is not None} | self.parameters

    def applied_to(self, model: ModelSpec) -> ModelSpec:
        """Return the model with what this block sets."""
        own = self.model_dump(include={"api_base", "api_key_env"}, exclude_unset=True)
        return model.model_copy(update=own | {"parameters": model.parameters | self.own_parameters})

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        ModelSpec(name="any", api_base=self.api_base, api_key_env=self.api_key_env, parameters=self.parameters)
        return self
