"""Asking a model whether free text is acceptable."""

import re
from collections.abc import Callable, Mapping

from are_core.errors import ContextOverflow, InfraError, JudgeError, shorten
from are_core.models.provider import ModelRequest, Provider
from are_core.prompt_files import load_prompt
from are_core.seeds import digest
from are_core.trace import JudgeAnswer, Usage
from are_core.verifier.judge_cache import JudgeCache

VERDICT_MARKER = re.compile(r"\[\[\s*(success|failure|true|false)\s*\]\]", re.IGNORECASE)
_SUBTASK = re.compile(r"<subtask>((?:(?!<subtask>).)*?)</subtask>", re.IGNORECASE | re.DOTALL)
_ATTEMPTS_FOR_A_VERDICT = 3


class Judge:
    """One episode's use of the judge model.

    Attributes:
        answers: Every answer that a verdict rested on, for the trace.
        spent: The usage of the calls that this episode paid for, which leaves out cached answers.
    """

    def __init__(self, provider: Provider, cache: JudgeCache) -> None:
        self.answers: dict[str, JudgeAnswer] = {}
        self.spent: list[Usage] = []
        self._provider = provider
        self._cache = cache

    def decide(self, checker: str, evidence: Mapping[str, str]) -> tuple[bool, str]:
        """Return whether the text passes a check, and the judge's reasons. Raises `JudgeError`."""
        criteria = load_prompt(__package__, checker)
        instructions = load_prompt(__package__, "frame").format(criteria=criteria)
        reply = self._ask(checker, instructions, evidence, is_usable=lambda text: parse_verdict(text) is not None)
        return bool(parse_verdict(reply)), " ".join(VERDICT_MARKER.sub("", reply).split())

    def subtask(self, request: str, tool: str, reference: str) -> str:
        """Return the part of the user's request that one expected call serves; empty if the model does not say."""
        if not request.strip():
            return ""
        evidence = {"request": request, "tool": tool, "reference": reference}
        reply = self._ask("subtask", load_prompt(__package__, "subtask"), evidence, is_usable=lambda _text: True)
        return str(["", *_SUBTASK.findall(reply)][-1].strip())

    def _ask(
        self, checker: str, instructions: str, evidence: Mapping[str, str], is_usable: Callable[[str], bool]
    ) -> str:
        question = _delimited(evidence)
        key = digest(self._provider.spec.model_dump(), instructions, question)
        answer = self.answers.get(key) or self._cache.get(key)
        if answer is None:
            messages = [{"role": "system", "content": instructions}, {"role": "user", "content": question}]
            reply, usage = self._usable_reply(checker, ModelRequest(messages), is_usable)
            model = self._provider.spec.name
            fresh = JudgeAnswer(key=key, checker=checker, model=model, evidence=question, reply=reply, usage=usage)
            answer = self._cache.keep_first(fresh)
        self.answers[key] = answer
        return answer.reply

    def _usable_reply(self, checker: str, request: ModelRequest, is_usable: Callable[[str], bool]) -> tuple[str, Usage]:
        for _attempt in range(_ATTEMPTS_FOR_A_VERDICT):
            try:
                completion = self._provider.complete(request)
            except (InfraError, ContextOverflow) as error:
                raise JudgeError(f"The judge failed: {error}") from None
            self.spent.append(completion.usage)
            if is_usable(completion.text):
                return completion.text, completion.usage
        raise JudgeError(
            f"The judge gave no verdict on the {checker} check in {_ATTEMPTS_FOR_A_VERDICT} replies. "
            f"The last was {shorten(completion.text)!r}."
        )


def parse_verdict(reply: str) -> bool | None:
    """Read the last verdict marker, in any letter case. None if there is none."""
    markers = VERDICT_MARKER.findall(reply)
    return markers[-1].lower() in ("success", "true") if markers else None


def _delimited(evidence: Mapping[str, str]) -> str:
    """Wrap each text in tags whose suffix is a digest of all the texts, so that none can contain its own end tag."""
    suffix = digest(evidence)[:16]
    return "\n\n".join(f"<{name}-{suffix}>\n{text}\n</{name}-{suffix}>" for name, text in evidence.items())
