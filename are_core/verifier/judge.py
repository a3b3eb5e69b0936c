"""Asking a model whether free text is acceptable."""

import re
from collections.abc import Callable, Iterable, Mapping

from are_core.base.prompt_files import load_prompt
from are_core.base.seeds import digest
from are_core.errors import ContextOverflow, InfraError, JudgeError, shorten
from are_core.models.provider import ModelRequest, Provider
from are_core.servers.reasoning import split_reasoning
from are_core.trace.trace import JudgeAnswer, Usage
from are_core.verifier.judge_cache import JudgeCache

# Models also set the word in bold, and escape the brackets for Markdown.
VERDICT_MARKER = re.compile(
    r"\\?\[\\?\[[\s*]*(?:(?P<passes>success|true)|failure|false)[\s*]*\\?\]\\?\]", re.IGNORECASE
)
_SUBTASK = re.compile(r"<subtask>((?:(?!<subtask>).)*?)</subtask>", re.IGNORECASE | re.DOTALL)
_ATTEMPTS_FOR_A_VERDICT = 3


class Judge:
    """One episode's use of the judge model.

    Args:
        cache: Shares answers between episodes.

    Attributes:
        answers: Every answer that a verdict rested on, for the trace.
        spent: The usage of the calls that this episode paid for, which leaves out cached answers.
        unreadable_replies: How many of those calls gave no verdict.
    """

    def __init__(self, provider: Provider, cache: JudgeCache | None) -> None:
        self.answers: dict[str, JudgeAnswer] = {}
        self.spent: list[Usage] = []
        self.unreadable_replies = 0
        self._stored: dict[str, JudgeAnswer] = {}
        self.spec = provider.spec
        self._provider = provider
        self._cache = cache

    def recall(self, answers: Iterable[JudgeAnswer]) -> None:
        """Take a saved trace's answers, so that the same model is not asked those questions again."""
        self._stored |= {answer.key: answer for answer in answers}

    def decide(self, checker: str, evidence: Mapping[str, str]) -> tuple[bool, str]:
        """Return whether the text passes a check, and the judge's reasons. Raises `JudgeError`."""
        criteria = load_prompt(__package__, checker)
        instructions = load_prompt(__package__, "frame").format(criteria=criteria)
        reply = self._ask(checker, instructions, evidence, is_usable=lambda text: parse_verdict(text) is not None)
        return bool(parse_verdict(reply)), " ".join(VERDICT_MARKER.sub("", answer_in(reply)).split())

    def subtask(self, request: str, tool: str, reference: str) -> str:
        """Return the part of the user's request that one expected call serves; empty if the model does not say."""
        if not request.strip():
            return ""
        evidence = {"request": request, "tool": tool, "reference": reference}
        reply = self._ask("subtask", load_prompt(__package__, "subtask"), evidence, is_usable=lambda _text: True)
        return str(["", *_SUBTASK.findall(answer_in(reply))][-1].strip())

    def answer_once(
        self, key: str, ask: Callable[[], JudgeAnswer], is_usable: Callable[[str], bool] = lambda _text: True
    ) -> JudgeAnswer:
        """Return the answer that stands for a question, calling `ask` only if there is none yet."""
        answer = self.answers.get(key) or self._stored.get(key) or (self._cache.get(key) if self._cache else None)
        if answer is not None and not is_usable(answer.reply):
            # An earlier release accepted this reply, so its replacement needs a key of its own in the cache.
            again = digest(key, answer.reply)
            return self.answer_once(again, lambda: ask().model_copy(update={"key": again}), is_usable)
        if answer is None:
            answer = self._cache.keep_first(ask()) if self._cache else ask()
        self.answers[key] = answer
        return answer

    def _ask(
        self, checker: str, instructions: str, evidence: Mapping[str, str], is_usable: Callable[[str], bool]
    ) -> str:
        question = _delimited(evidence)
        key = digest(self.spec.model_dump(), instructions, question)

        def ask() -> JudgeAnswer:
            messages = [{"role": "system", "content": instructions}, {"role": "user", "content": question}]
            try:
                reply, usage = self.usable_reply(checker, ModelRequest(messages), is_usable, _correction)
            except ContextOverflow as error:
                raise JudgeError(f"The judge failed: {error}") from None
            return JudgeAnswer(
                key=key, checker=checker, model=self.spec.name, evidence=question, reply=reply, usage=usage
            )

        return self.answer_once(key, ask, is_usable).reply

    def usable_reply(
        self,
        checker: str,
        request: ModelRequest,
        is_usable: Callable[[str], bool],
        correction: Callable[[str], str] | None = None,
    ) -> tuple[str, Usage]:
        """Ask until a reply can be used, saying what was wrong if `correction` tells. Raises `ContextOverflow` too."""
        asked = request
        for _attempt in range(_ATTEMPTS_FOR_A_VERDICT):
            try:
                completion = self._provider.complete(asked)
            except InfraError as error:
                raise JudgeError(f"The judge failed: {error}") from None
            if not completion.is_journalled:
                self.spent.append(completion.usage)
            # A reply that was cut off may have named a marker while it was still weighing the two.
            text = "" if completion.finish_reason == "length" else completion.text
            if is_usable(text):
                return completion.text, completion.usage
            self.unreadable_replies += 1
            if correction and text.strip():
                exchange = [{"role": "assistant", "content": text}, {"role": "user", "content": correction(text)}]
                asked = ModelRequest([*request.messages, *exchange])
        cut_off = ", cut off at its token limit" if completion.finish_reason == "length" else ""
        raise JudgeError(
            f"The judge gave no verdict on the {checker} check in {_ATTEMPTS_FOR_A_VERDICT} replies. "
            f"The last was {shorten(completion.text)!r}{cut_off}."
        )


def parse_verdict(reply: str) -> bool | None:
    """Read the verdict markers, in any letter case. None if there is none, or if they disagree.

    Their order says nothing: a judge may correct itself, or add what would have earned the other verdict.
    """
    verdicts = {marker["passes"] is not None for marker in VERDICT_MARKER.finditer(answer_in(reply))}
    return verdicts.pop() if len(verdicts) == 1 else None


def _correction(_reply: str) -> str:
    """At temperature 0, the same question would only get the same reply."""
    return load_prompt(__package__, "correction")


def answer_in(reply: str) -> str:
    """Drop the reasoning, where a marker is not yet a verdict. It can seem to end early, by quoting an end tag."""
    while (rest := split_reasoning(reply)[1]) != reply:
        reply = rest
    return reply


def _delimited(evidence: Mapping[str, str]) -> str:
    """Wrap each text in tags whose suffix is a digest of all the texts, so that none can contain its own end tag."""
    suffix = digest(evidence)[:16]
    return "\n\n".join(f"<{name}-{suffix}>\n{text}\n</{name}-{suffix}>" for name, text in evidence.items())
