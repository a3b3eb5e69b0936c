"""The conditions that every arm of a run shares."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from are_core.apps.tool import NotificationLevel
from are_core.base.config_files import Settings
from are_core.models.provider import ModelSpec
from are_core.models.time_policy import TimePolicy
from are_core.real_apps.permissions import Permissions
from are_core.scenario.rubric import Rubric
from are_core.trace.verdict import Rules


class Limits(Settings):
    """What one episode may use. Tokens and money are checked before each call, so the last call may overshoot.

    Attributes:
        model_calls: Calls by the main agent.
        team_model_calls: Calls by all the agents of a team. Every limit below also covers the whole team.
        tool_calls: Far above any sound run; it ends generated code that calls tools in a loop.
        tokens: Input plus output. None for no limit.
        cost_usd: None for no limit.
        wall_seconds: Real time, without back-off, failed requests and judging.
    """

    model_calls: int = Field(default=200, ge=1)
    team_model_calls: int = Field(default=1000, ge=1)
    tool_calls: int = Field(default=10_000, ge=1)
    tokens: int | None = Field(default=None, ge=1)
    cost_usd: float | None = Field(default=None, gt=0)
    wall_seconds: float = Field(default=1860.0, gt=0, le=1_000_000)


class EpisodeSettings(BaseModel):
    """How episodes are played and scored.

    Attributes:
        noise: The level of tool failures, renamed tools and background events; None for none.
        apps: The only apps that agents are offered; None for all.
        judge: The judge model; None for the exact judge.
        rubric: Set by `are review`: what scores every episode in place of its oracle, or `own` for its scenario's.
        allow: What the user allowed. Only a run that is being played acts on it, never one read from a folder.
        retry_seconds: How long a provider's transient errors are retried.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    seed: int = Field(default=0, ge=-(2**63), lt=2**63)
    time: str = "measured"
    notifications: NotificationLevel = "medium"
    noise: Literal["low", "medium", "high"] | None = None
    apps: list[str] | None = None
    rules: Rules = "gaia2"
    judge: ModelSpec | None = None
    rubric: Rubric | Literal["own"] | None = None
    allow: Permissions = Permissions()
    limits: Limits = Limits()
    retry_seconds: float = Field(default=60.0, ge=0)

    @field_validator("time", mode="before")
    @classmethod
    def _known_policy(cls, policy: Any) -> str:
        return TimePolicy.parse(str(policy)).name

    @field_validator("notifications", "noise", "rules", mode="before")
    @classmethod
    def _any_letter_case(cls, word: Any) -> Any:
        return word.lower() if isinstance(word, str) else word
