"""Writing a scripted step the way that the framework behind a request expects a model to."""

import re
from collections.abc import Mapping
from typing import Any

from are_core.base.json_text import json_text
from are_core.models.provider import Message, ModelRequest
from are_core.models.reply import parse_arguments
from are_core.scripted.script import Entry, Step

FINAL_ANSWER = "final_answer"
END_OF_ACTION = "<end_action>"
STOP_WORD = "TERMINATE"
_END_OF_CODE = "</code>"


def write_reply(step: Step, request: ModelRequest, reply_number: int) -> Message:
    """Return the assistant message that makes a step's calls, or gives its text as the final answer."""
    calls = [entry for entry in step if entry.tool is not None]
    text = " ".join(entry.text for entry in step if entry.text)
    answers_by_tool = is_text_dialect(request) or any(
        tool["function"]["name"] == FINAL_ANSWER for tool in request.tools
    )
    if not calls and answers_by_tool:
        calls, text = [Entry(tool=FINAL_ANSWER, args={"answer": text})], ""
    if is_code_dialect(request.options):
        return {"role": "assistant", "content": _as_code(calls, text)}
    if is_text_dialect(request):
        return {"role": "assistant", "content": _as_text_action(calls, text)}
    return {"role": "assistant", "content": text, "tool_calls": _as_tool_calls(calls, reply_number)}


def is_text_dialect(request: ModelRequest) -> bool:
    """Tell whether a request describes its tools in the system prompt, and expects calls as code or text."""
    return is_code_dialect(request.options) or END_OF_ACTION in (request.options.get("stop") or ())


def is_code_dialect(options: Mapping[str, Any]) -> bool:
    return _END_OF_CODE in (options.get("stop") or ())


def _raw_arguments(call: Entry) -> str:
    return json_text(call.args or {}) if call.raw_args is None else call.raw_args


def _as_tool_calls(calls: list[Entry], reply_number: int) -> list[dict[str, Any]]:
    return [
        {
            "id": f"call_{reply_number}_{position:02}",
            "type": "function",
            "function": {"name": call.tool, "arguments": _raw_arguments(call)},
        }
        for position, call in enumerate(calls)
    ]


def _as_text_action(calls: list[Entry], thought: str) -> str:
    actions = [f'{{"action": {json_text(call.tool)}, "action_input": {_raw_arguments(call)}}}' for call in calls]
    action = actions[0] if len(actions) == 1 else f"[{', '.join(actions)}]"
    return f"Thought: {thought or 'Next step.'}\nAction:\n{action}"


def _as_code(calls: list[Entry], thought: str) -> str:
    lines = []
    for call in calls:
        name = re.sub(r"\W", "_", call.tool or "_")
        # Escaped so that no text in an argument can end the block, or look like code to the framework's rewriting.
        arguments = repr(parse_arguments(_raw_arguments(call))).replace("<", r"\x3c").replace("=", r"\x3d")
        lines.append(f"{name}(**{arguments})" if name == FINAL_ANSWER else f"print({name}(**{arguments}))")
    return "\n".join([f"Thought: {thought.replace('<', ' ') or 'Next step.'}", "<code>", *lines, _END_OF_CODE])
