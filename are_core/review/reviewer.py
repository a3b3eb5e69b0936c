"""Asking the judge model to decide a rubric."""

from typing import Any

from are_core.base.prompt_files import load_prompt
from are_core.base.seeds import digest
from are_core.errors import ContextOverflow, JudgeError
from are_core.models.provider import Message, ModelRequest
from are_core.review.answer import Unreadable, read_decisions
from are_core.review.evidence import BYTES_PER_TOKEN, Evidence, Exhibit
from are_core.scenario.rubric import Rubric
from are_core.servers.catalogue import listed_model
from are_core.trace.review import Decision, Review
from are_core.trace.trace import JudgeAnswer, StopReason, Trace
from are_core.verifier.judge import Judge, answer_in

CHECKER = "rubric"

_ASSUMED_CONTEXT_TOKENS = 100_000
_MOST_CONTEXT_TOKENS = 200_000
_SHARE_FOR_THE_REQUEST = 0.75
_ENDINGS: dict[StopReason | None, str] = {
    "last_turn_closed": "The run ended with the agent's last message to the user.",
    "gate_failed": "The run was stopped after the agent's last message. The user's later turns were never played.",
}
_UNFINISHED = "The run ended before the agent had sent its last message to the user."


def review(trace: Trace, rubric: Rubric, judge: Judge | None) -> Review:
    """Grade a finished trace. Raises `JudgeError`."""
    if judge is None:
        raise JudgeError("A rubric needs a judge model.")
    reviewing = _Reviewing(trace, rubric, judge)
    answer = judge.answer_once(reviewing.key, reviewing.ask, reviewing.is_readable)
    try:
        decisions = reviewing.read(answer.reply)
    except Unreadable as error:
        raise JudgeError(f"The judge's stored review cannot be read: {error}.") from None
    return Review(
        passed=all(decision.passed for decision in decisions),
        model=answer.model,
        decisions=decisions,
        screenshots=answer.screenshots,
        left_out=[*answer.left_out, *([reviewing.ending] if trace.stop_reason == "gate_failed" else [])],
    )


class _Reviewing:
    def __init__(self, trace: Trace, rubric: Rubric, judge: Judge) -> None:
        self._rubric = rubric
        self._judge = judge
        self._evidence = Evidence(trace)
        self.ending = _ENDINGS.get(trace.stop_reason, _UNFINISHED)
        self._instructions = load_prompt(__package__, "review").format(
            seal=self._evidence.seal,
            criteria="\n".join(f"{number}. {text}" for number, text in enumerate(rubric.criteria, start=1)),
            guidance=f"\n\nThe rubric's author adds:\n{rubric.guidance}" if rubric.guidance else "",
        )
        # Not of what was fitted, so that a stored answer is found without meeting the same overflows again.
        self.key = digest(judge.spec.model_dump(), rubric.model_dump(), self._instructions, self.ending)

    def read(self, reply: str) -> list[Decision]:
        evidence = self._evidence
        return read_decisions(answer_in(reply), evidence.seal, self._rubric.criteria, evidence.step_count)

    def is_readable(self, reply: str) -> bool:
        return not self._correction(reply)

    def ask(self) -> JudgeAnswer:
        """Send as much as should fit, and half as much each time that the provider says it does not."""
        listed = listed_model(self._judge.spec.name)
        # A model that is not listed may well see, and says so itself if it does not.
        screenshots = self._rubric.screenshots if not listed or listed.get("supports_vision") else 0
        context = min(listed.get("max_input_tokens") or _ASSUMED_CONTEXT_TOKENS, _MOST_CONTEXT_TOKENS)
        tokens = int((self._rubric.context_tokens or context) * _SHARE_FOR_THE_REQUEST)
        tokens -= len(self._instructions.encode()) // BYTES_PER_TOKEN
        while True:
            try:
                exhibit = self._evidence.fit(tokens, screenshots)
            except ContextOverflow:
                raise JudgeError("The run does not fit the judge's context, even cut down to its messages.") from None
            try:
                return self._ask_about(exhibit)
            except ContextOverflow:
                tokens = min(tokens, exhibit.tokens) // 2 - 1

    def _ask_about(self, exhibit: Exhibit) -> JudgeAnswer:
        closing = load_prompt(__package__, "closing").format(
            seal=self._evidence.seal,
            steps=self._evidence.step_count,
            ending=" ".join([self.ending, *(exhibit.left_out or ["Nothing was left out."])]),
        )
        parts: list[dict[str, Any]] = [*exhibit.parts, {"type": "text", "text": closing}]
        text = "\n\n".join(part["text"] for part in parts if "text" in part)
        messages: list[Message] = [
            {"role": "system", "content": self._instructions},
            {"role": "user", "content": parts if exhibit.screenshots else text},
        ]
        try:
            reply, usage = self._judge.usable_reply(CHECKER, ModelRequest(messages), self.is_readable, self._correction)
        except JudgeError as error:
            if exhibit.screenshots and any(word in str(error).lower() for word in ("image", "vision", "multimodal")):
                raise JudgeError(f"{error} If it takes no images, set `screenshots: 0` in the rubric.") from None
            raise
        return JudgeAnswer(
            key=self.key,
            checker=CHECKER,
            model=self._judge.spec.name,
            evidence=text,
            reply=reply,
            usage=usage,
            screenshots=exhibit.screenshots,
            left_out=exhibit.left_out,
        )

    def _correction(self, reply: str) -> str:
        try:
            self.read(reply)
        except Unreadable as error:
            return load_prompt(__package__, "correction").format(problem=error)
        return ""
