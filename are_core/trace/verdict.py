"""What the verifier concludes."""

from typing import Any, Literal

from pydantic import BaseModel, Field

Rules = Literal["gaia2", "strict"]


class Miss(BaseModel):
    """One way in which a call differs from the action it came closest to.

    Attributes:
        seconds: For timing, how far outside the window the call was; negative if early.
    """

    kind: Literal["argument", "text", "order", "timing"]
    message: str
    argument: str | None = None
    expected: Any = None
    actual: Any = None
    seconds: float | None = None


class Failure(BaseModel):
    """Why an episode failed.

    Attributes:
        kind: `counts` if a turn has too many or too few uses of a tool, `unmatched` if an expected action has no
            match, `turns` if a turn was never closed.
        turn: From 0.
        expected_event: The id of the oracle's action or the event that is missing.
        closest_call: The `sequence` of the agent's nearest call, or of the call that is one too many.
    """

    kind: Literal["counts", "unmatched", "turns"]
    message: str
    turn: int
    expected_event: str | None = None
    closest_call: int | None = None
    misses: list[Miss] = Field(default_factory=list)


class LostCall(BaseModel):
    """A call that failed, and that a `Failure` goes back to. It is no part of the verdict.

    Attributes:
        call: Its `sequence`.
        expected_event: The id of the oracle's write that it was a try at; None for a read or a wait.
        is_deciding: For a write, whether it had the expected arguments. A read is listed only if the mistake came next.
    """

    call: int
    expected_event: str | None = None
    injected_fault: bool
    is_deciding: bool
    message: str


class Verdict(BaseModel):
    """The outcome of verification.

    Attributes:
        matches: The `sequence` of the call or event that matched each expected event, by event id.
        used_judge: Whether any answer of a judge model was needed.
    """

    passed: bool
    rules: Rules
    failure: Failure | None = None
    matches: dict[str, int] = Field(default_factory=dict)
    used_judge: bool = False
