"""Doing to a reply what a well set-up server would have done, before any framework sees it."""

from typing import Any

from are_core.models.provider import Message, ModelRequest
from are_core.servers.reasoning import split_reasoning
from are_core.servers.text_calls import lift_calls

REASONING_IN_TEXT = "reasoning_in_text"
REPAIRS = {
    REASONING_IN_TEXT: (
        "had reasoning in the text. The server lacks a reasoning parser (vLLM and SGLang: --reasoning-parser NAME; "
        "llama.cpp: --reasoning-format deepseek)"
    ),
    "calls_in_text": (
        "had tool calls in the text. The server lacks the model's tool-call parser (vLLM: --enable-auto-tool-choice "
        "--tool-call-parser NAME; SGLang: --tool-call-parser NAME; llama.cpp: --jinja and a chat template with tools)"
    ),
    "content_in_parts": "came as a list of parts, which needs no change to the server",
}
"""Each repair, with what a run's summary says of the replies that needed it."""


def repaired(message: Message, request: ModelRequest) -> tuple[Message, tuple[str, ...]]:
    """Return a reply with its reasoning and its calls out of the text, and the names of the repairs that this took."""
    repairs = ["content_in_parts"] if isinstance(message["content"], list) else []
    message = with_plain_content(message)
    # If the server has taken the reasoning out itself, a tag that is left is part of the answer.
    if message["content"] and not message.get("reasoning_content"):
        reasoning, text = split_reasoning(message["content"])
        if reasoning is not None:
            message |= {"content": text} | ({"reasoning_content": reasoning} if reasoning else {})
            repairs.append(REASONING_IN_TEXT)
    may_call = request.tools and request.options.get("tool_choice") != "none"
    if may_call and message["content"] and not message.get("tool_calls"):
        functions = [tool["function"] for tool in request.tools if "function" in tool]
        calls, text = lift_calls(message["content"], {each["name"]: each.get("parameters") or {} for each in functions})
        if calls:
            message |= {"content": text, "tool_calls": [tool_call(*each) for each in calls]}
            repairs.append("calls_in_text")
    return message, tuple(repairs)


def with_plain_content(message: Message) -> Message:
    """Return a copy whose content is text or None. No framework could take anything else."""
    content = message["content"]
    if content is None or isinstance(content, str):
        return dict(message)
    parts = content if isinstance(content, list) else [content]
    thoughts = [part for part in parts if isinstance(part, dict) and part.get("type") in ("thinking", "reasoning")]
    text = _text_of([part for part in parts if part not in thoughts])
    return message | {"content": text} | ({"reasoning_content": _text_of(thoughts)} if thoughts else {})


def tool_call(name: str, arguments: str) -> dict[str, Any]:
    """Write a call without an id, which the gateway gives it."""
    return {"type": "function", "function": {"name": name, "arguments": arguments}}


def _text_of(part: Any) -> str:
    if isinstance(part, list):
        return "".join(map(_text_of, part))
    if isinstance(part, dict):
        return _text_of(part.get("text") or part.get("thinking") or part.get("reasoning"))
    return "" if part is None else str(part)
