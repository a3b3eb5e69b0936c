"""How a scripted model writes a step, so that the agent behind a request can read it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from are_core.models.provider import Message, ModelRequest
from are_core.scripted.script import Entry, Step


@dataclass(frozen=True)
class Handoff:
    """A reply by which one part of an agent passes work to another, its `target`."""

    target: str
    description: str
    reply: Entry


class Dialect:
    """Native tool calls, and plain text as the final answer.

    An adapter whose agents expect anything else has a subclass. A dialect is chosen by the request alone, since the
    agent may be a user's own or run in another process, so a subclass must not import its framework.
    """

    def recognises(self, request: ModelRequest) -> bool:
        """Tell whether a request expects this dialect."""
        return True

    def offers(self, request: ModelRequest, tool: str) -> bool:
        """Tell whether a request lets the model call a tool."""
        return any(each["name"] == tool for each in functions(request))

    def handoffs(self, request: ModelRequest, task: str) -> list[Handoff]:
        """List the ways in which a request lets the model pass a task on: here, agents that are wrapped as tools."""
        return [
            Handoff(each["name"], each.get("description", ""), Entry(tool=each["name"], args={"task": task}))
            for each in functions(request)
            if each.get("parameters", {}).get("required") == ["task"] and "__" not in each["name"]
        ]

    def takes_answer(self, request: ModelRequest) -> bool:
        """Tell whether a reply in text is an agent's answer. An orchestrator may be asking for something else."""
        return True

    def wrap_up(self, request: ModelRequest, answer: str = "") -> Entry | None:
        """Return the reply that tells an orchestrator that the work is done, if a request allows one."""
        return None

    def answer_to_caller(self, step: Step, request: ModelRequest) -> Step:
        """Return a final answer, with whatever its framework needs to see in order to stop."""
        return step

    def write(self, step: Step, request: ModelRequest, reply_number: int) -> Message:
        """Return the assistant message that makes a step's calls, or gives its text as the final answer."""
        calls, text = self.calls_and_text(step)
        written = [
            {
                "id": f"call_{reply_number}_{position:02}",
                "type": "function",
                "function": {"name": call.tool, "arguments": call.arguments_text},
            }
            for position, call in enumerate(calls)
        ]
        return {"role": "assistant", "content": text, "tool_calls": written}

    def calls_and_text(self, step: Step) -> tuple[list[Entry], str]:
        """Split a step into its calls and the text beside them."""
        return [each for each in step if each.tool is not None], " ".join(each.text for each in step if each.text)


def dialect_of(request: ModelRequest, dialects: Iterable[Dialect]) -> Dialect:
    """Return the first dialect that recognises a request, or else native tool calls."""
    return next((each for each in dialects if each.recognises(request)), Dialect())


def functions(request: ModelRequest) -> list[dict[str, Any]]:
    """Return the name, description and parameters of each tool in a request."""
    return [each["function"] for each in request.tools]


def system_prompt(request: ModelRequest) -> str:
    return str(request.messages[0].get("content")) if request.messages else ""
