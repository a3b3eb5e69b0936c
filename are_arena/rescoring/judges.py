"""The judge that a command's flags name, and the one that a saved trace remembers."""

from collections.abc import Iterable
from dataclasses import dataclass

from are_core.errors import JudgeError
from are_core.models.provider import Completion, ModelRequest, ModelSpec, real_model_spec
from are_core.trace.trace import JudgeAnswer
from are_core.verifier.judge import Judge


def judge_spec(name: str, api_base: str | None) -> ModelSpec | None:
    """Read `--judge` and `--judge-api-base`. None is the exact judge. Raises `InputError`."""
    is_exact = name.strip().lower() == "exact"
    return None if is_exact else real_model_spec(name, api_base, "the judge", "exact or a real model")


def stored_judge(spec: ModelSpec | None, answers: Iterable[JudgeAnswer]) -> Judge | None:
    """Return a judge that gives a trace's stored answers, and raises `JudgeError` at any other question."""
    if spec is None:
        return None
    judge = Judge(_Silent(spec), None)
    judge.recall(answers)
    return judge


@dataclass
class _Silent:
    spec: ModelSpec

    def complete(self, request: ModelRequest) -> Completion:
        raise JudgeError(
            f"The verdict needs an answer of {self.spec.name} that the trace lacks. "
            "`are judge` asks for it if --judge is given."
        )
