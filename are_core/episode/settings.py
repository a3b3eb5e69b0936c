"""The conditions that every arm of a run shares."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from are_core.apps.tool import NotificationLevel
from are_core.base.config_files import Settings
from are_core.base.flag import Flag, Group
from are_core.models.provider import ModelSpec
from are_core.models.time_policy import TimePolicy
from are_core.real_apps.permissions import Permissions
from are_core.scenario.rubric import Rubric
from are_core.trace.verdict import Rules

_LIMITS: Group = "Limits for each episode"
_AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)


class Limits(Settings):
    """What one episode may use. Tokens and money are checked before each call, so the last call may overshoot.

    Every limit but `model_calls` covers a whole team, and None is no limit.
    """

    model_calls: Annotated[
        int,
        Field(ge=1),
        Flag(_LIMITS, "The main agent's model calls", "N", spelling="--max-calls", also=("serve", "gym")),
    ] = 200
    team_model_calls: Annotated[
        int, Field(ge=1), Flag(_LIMITS, "A whole team's model calls", "N", spelling="--max-team-calls")
    ] = 1000
    # Far above any sound run; it ends generated code that calls tools in a loop.
    tool_calls: int = Field(default=10_000, ge=1)
    tokens: Annotated[
        int | None, Field(ge=1), Flag(_LIMITS, "Input plus output tokens", "N", spelling="--max-episode-tokens")
    ] = None
    cost_usd: Annotated[float | None, Field(gt=0), Flag(_LIMITS, "US dollars", spelling="--max-episode-cost")] = None
    wall_seconds: Annotated[
        float,
        Field(gt=0, le=1_000_000),
        Flag(
            _LIMITS,
            "Real seconds, without back-off, failed requests and judging",
            spelling="--wall-limit",
            also=("serve",),
        ),
    ] = 1860.0


class EpisodeSettings(BaseModel):
    """How episodes are played and scored.

    A field with a `Flag`, or a block with one, is also a setting of the run, which hands it to every arm as it is.

    Attributes:
        noise: The level of tool failures, renamed tools and background events; None for none.
        apps: The only apps that agents are offered; None for all.
        judge: The judge model; None for the exact judge.
        rubric: Set by `are review`: what scores every episode in place of its oracle, or `own` for its scenario's.
        allow: What the user allowed. Only a run that is being played acts on it, never one read from a folder.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    seed: Annotated[
        int,
        Field(ge=-(2**63), lt=2**63),
        Flag(
            "World",
            "Seeds new ids, cab prices and noise",
            "N",
            details="The scenario and the repeat seed them too. It is not sent to the model",
            also=("serve",),
        ),
    ] = 0
    time: str = "measured"
    notifications: Annotated[
        NotificationLevel,
        _AnyCase,
        Flag(
            "World",
            "The level of [notifications](reference/scenarios.md#notifications): `low`, `medium` or `high`",
            also=("serve", "gym"),
        ),
    ] = "medium"
    noise: Annotated[Literal["low", "medium", "high"] | None, _AnyCase] = None
    apps: list[str] | None = None
    rules: Annotated[
        Rules, _AnyCase, Flag("Scoring", "`gaia2` or [`strict`](reference/scoring.md#rules)", also=("serve", "gym"))
    ] = "gaia2"
    judge: ModelSpec | None = None
    rubric: Rubric | Literal["own"] | None = None
    allow: Permissions = Permissions()
    limits: Limits = Field(default=Limits(), description="What one episode may use.")
    retry_seconds: Annotated[
        float,
        Field(ge=0),
        Flag(
            "Run",
            "How long a provider's transient error is retried",
            details="A rate limit that lets nothing through gets five times as long",
            also=("gym",),
        ),
    ] = 60.0
    intercept: Annotated[
        bool,
        Field(exclude_if=lambda intercept: not intercept),
        Flag(
            "Arms",
            "Have the run's model answer [an agent's own clients](reference/python-agents.md#its-own-clients)",
            also=("serve",),
        ),
    ] = False

    repairs: Annotated[
        bool,
        Field(exclude_if=bool),
        Flag(
            "Run", "[Repair](reference/models.md#repairs) replies as a well set-up server would have", also=("serve",)
        ),
    ] = True
    truncation_check: Annotated[
        bool,
        Field(exclude_if=bool),
        Flag(
            "Run",
            "Stop if a server's token counts show that it "
            "[drops part of the prompt](reference/models.md#a-broken-set-up)",
            also=("serve",),
        ),
    ] = True

    @field_validator("time", mode="before")
    @classmethod
    def _known_policy(cls, policy: Any) -> str:
        return TimePolicy.parse(str(policy)).name
