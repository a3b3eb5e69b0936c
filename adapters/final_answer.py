"""Agents that end a turn by calling a tool named `final_answer`, as smolagents and the ARE paper's loop do."""

from are_core.models.provider import ModelRequest
from are_core.scripted.dialect import Dialect, functions
from are_core.scripted.script import Entry, Step

FINAL_ANSWER = "final_answer"


class FinalAnswerDialect(Dialect):
    """A scripted model's text becomes a call of that tool."""

    def recognises(self, request: ModelRequest) -> bool:
        return any(each["name"] == FINAL_ANSWER for each in functions(request))

    def calls_and_text(self, step: Step) -> tuple[list[Entry], str]:
        calls, text = super().calls_and_text(step)
        return (calls, text) if calls else ([Entry(tool=FINAL_ANSWER, args={"answer": text})], "")
