"""Whose mistake a team's failure was."""

from typing import Literal

from pydantic import BaseModel, Field

Cause = Literal[
    "never_asked",
    "asked_wrongly",
    "asked_too_late",
    "carried_out_wrongly",
    "misreported_fact",
    "falsely_reported_done",
    "gave_up_after_fault",
    "stopped_at_limit",
    "undetermined",
]
StepKind = Literal["request", "notification", "tool_result", "task", "answer", "message", "write", "model_call"]
Carried = Literal["right", "wrong", "both"]


class CitedStep(BaseModel):
    """A step that the blame rests on.

    Attributes:
        node: Who wrote it. For a request, a notification or a tool's result, who received it.
        sequence: Of its notification, tool call or model call. A task has that of the call that gave it, and an
            answer that of the last step taken for the task.
        delegation: The id of the task or answer, or of the task that the step was taken for.
        carries: Which form of the deciding value it holds, if any.
    """

    kind: StepKind
    node: str
    sequence: int
    delegation: int | None = None
    carries: Carried | None = None


class Blame(BaseModel):
    """The agent at which a team's episode first went wrong, and how.

    Attributes:
        node: None if the trace does not single one out.
        cause: None in traces of earlier releases, whose `node` is only the one that made or lacked the write.
        steps: In the order in which they happened.
    """

    node: str | None
    message: str
    cause: Cause | None = None
    steps: list[CitedStep] = Field(default_factory=list)
