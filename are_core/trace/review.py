"""What a review concludes. A step is one of the trace's tool calls, counted from 1."""

from pydantic import BaseModel, Field


class Decision(BaseModel):
    """The judge's decision on one criterion.

    Attributes:
        id: The criterion's number in the rubric, from 1.
        step: The step that shows it; None only if the run has no steps.
        first_wrong_step: For a criterion that failed, where the agent first went wrong.
    """

    id: int
    criterion: str
    passed: bool
    reason: str
    step: int | None
    first_wrong_step: int | None


class Review(BaseModel):
    """A run held against a rubric.

    Attributes:
        screenshots: How many images the judge saw.
        left_out: What the judge did not see, in sentences.
    """

    passed: bool
    model: str
    decisions: list[Decision]
    screenshots: int = 0
    left_out: list[str] = Field(default_factory=list)

    @property
    def first_failure(self) -> Decision | None:
        """The failed criterion on which the agent went wrong earliest."""
        failed = (each for each in self.decisions if not each.passed)
        return min(failed, key=lambda each: each.first_wrong_step or 0, default=None)

    @property
    def explanation(self) -> str:
        """Say why it failed; empty if it passed."""
        first = self.first_failure
        if first is None:
            return ""
        count = sum(not each.passed for each in self.decisions)
        where = f", first wrong at step {first.first_wrong_step}" if first.first_wrong_step else ""
        return (
            f"{count} of {len(self.decisions)} criteria failed. "
            f"Criterion {first.id} ({first.criterion.rstrip('.')}){where}: {first.reason}"
        )
