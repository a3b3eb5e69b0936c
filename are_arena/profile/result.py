"""What a profile holds, and `are profile --json` prints. Tokens are input tokens, estimated at four bytes each."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Fault = Literal["unknown_tool", "broken_json", "wrong_type", "tool_error", "huge_result", "empty_reply", "plain_text"]
Outcome = Literal["told", "runs", "whole", "cut", "answer", "untold", "handed_on", "stall", "crash", "not_reached"]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Tokens(_Frozen):
    """The input of all of an episode's requests, by where it stands in them."""

    system_prompt: int
    schemas: int
    history: int
    total: int


class Solution(_Frozen):
    """What the same six steps take. The `added` figures are beyond `react`'s."""

    completed: bool
    tokens: Tokens
    added_tokens: Tokens
    model_calls: int
    added_model_calls: int
    sim_seconds: float
    added_sim_seconds: float


class LongEpisode(_Frozen):
    """An episode of `planned_steps`, of which the arm made `steps`.

    Attributes:
        growth_per_step: By how much the longest history exceeds the shortest, over the steps made.
        cacheable_share: The share of the tokens with which some earlier request began, too.
    """

    steps: int
    planned_steps: int
    tokens: int
    largest_request: int
    growth_per_step: int
    cacheable_share: float


class Schemas(_Frozen):
    """How the `tools` that were seen as schemas differ from the episode's own. The counts are of arguments.

    Attributes:
        lost: By the keyword of JSON Schema, such as `default`.
        moved_descriptions: Those that stand in the tool's description instead.
        made_nullable: Those that now invite a null.
    """

    tools: int
    lost: dict[str, int]
    moved_descriptions: int
    made_nullable: int


class Reaction(_Frozen):
    """What an arm did about a fault. `detail` is the start of what the model read next, or of the crash."""

    outcome: Outcome
    detail: str = ""
    tokens_shown: int = 0


class ArmProfile(_Frozen):
    """One arm. `same_as` names an earlier one whose every request was identical."""

    name: str
    same_as: str | None
    solution: Solution
    long_episode: LongEpisode
    schemas: Schemas
    faults: dict[Fault, Reaction]


class Profile(_Frozen):
    """The arms, with `react` first, and why any other could not be measured."""

    format: Literal["are-arena-profile"] = "are-arena-profile"
    version: Literal[1] = 1
    caveat: str = "Measured from real requests under a scripted model. It says nothing about accuracy."
    arms: list[ArmProfile]
    unmeasured: dict[str, str] = Field(default_factory=dict)
