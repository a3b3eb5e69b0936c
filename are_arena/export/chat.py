"""Episodes as chat conversations with rewards, for training.

Each reply is written once with weight 1, after just the messages and tools that the model saw. An agent that only adds
to its history gives one conversation; one that rewrites it, or changes its tools, starts another each time.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from are_arena.amounts import counted
from are_arena.export.destination import Exported, new_file
from are_arena.store.rows import Row
from are_arena.store.run import Run
from are_core.base.json_text import dump_json
from are_core.errors import InputError
from are_core.models.provider import Message
from are_core.trace.trace import ModelCall, Trace

_MESSAGE_FIELDS = ("name", "tool_call_id", "reasoning_content")
_ROW_FIELDS = {"scenario_id", "capability", "arm", "repeat", "status", "scoring", "scripted"}


@dataclass
class _Conversation:
    """Indexes into a trace's messages, and the positions of those that the model wrote here."""

    first_call: ModelCall
    messages: list[int] = field(default_factory=list)
    replies: set[int] = field(default_factory=set)


def export_chat(run: Run, out: Path, *, include_failed: bool = False) -> Exported:
    """Write the passed episodes, or all that were scored. Raises `InputError` if there are none."""
    rows = [row for row in run.rows if row.passed or (include_failed and row.passed is not None)]
    wanted = "scored" if include_failed else "passed"
    counts, lost = [], []
    with new_file(out) as file:
        for row in rows:
            try:
                lines = _lines(row, run.trace(row))
            except InputError as error:
                lost.append(str(error))
                continue
            file.writelines(dump_json(line) + b"\n" for line in lines)
            counts.append(len(lines))
        if not any(counts):
            reason = f"no model call of a {wanted} episode was recorded" if rows else f"no episode was {wanted}"
            raise InputError(" ".join([f"{run.folder}: there is nothing to export, because {reason}.", *lost[:1]]))
    warnings = {
        " ".join([f"Left out: {counted(len(lost), 'episode')} whose trace cannot be read.", *lost[:1]]): bool(lost),
        f"Left out: {counted(counts.count(0), 'episode')} in which no model call was recorded.": 0 in counts,
        "Some replies are a scripted model's. Their lines have `scripted` set.": any(row.scripted for row in rows),
        "Some rewards come from a rubric. Their lines have `scoring` set to that.": any(
            row.scoring == "rubric" for row in rows
        ),
        "A model trained on Gaia2's scenarios can no longer be fairly scored on them.": any(
            source.kind == "gaia2" for source in run.record.sources
        ),
    }
    episodes = counted(len(counts) - counts.count(0), f"{wanted} episode")
    return Exported(
        f"{counted(sum(counts), 'conversation')} from {episodes}", [text for text, holds in warnings.items() if holds]
    )


def _lines(row: Row, trace: Trace) -> list[dict[str, Any]]:
    messages = list(map(_standard, trace.messages))
    conversations = _conversations(trace, list(map(_meaning, messages)))
    return [
        {
            "messages": [
                messages[index]
                | ({"weight": int(position in each.replies)} if messages[index]["role"] == "assistant" else {})
                for position, index in enumerate(each.messages)
            ],
            "tools": [] if each.first_call.toolset is None else trace.toolsets[each.first_call.toolset],
            "reward": float(bool(row.passed)),
            **row.model_dump(include=_ROW_FIELDS),
            "node": each.first_call.node,
            "model": each.first_call.model,
            "part": part,
            "parts": len(conversations),
        }
        for part, each in enumerate(conversations, start=1)
    ]


def _conversations(trace: Trace, meanings: list[bytes]) -> list[_Conversation]:
    def continues(conversation: _Conversation, call: ModelCall) -> bool:
        first, so_far = conversation.first_call, conversation.messages
        return (first.node, first.model, first.toolset) == (call.node, call.model, call.toolset) and [
            meanings[index] for index in so_far
        ] == [meanings[index] for index in call.messages[: len(so_far)]]

    conversations: list[_Conversation] = []
    for call in trace.model_calls:
        if call.reply is not None:
            conversation = next((each for each in reversed(conversations) if continues(each, call)), None)
            if conversation is None:
                conversations.append(conversation := _Conversation(call))
            conversation.messages += [*call.messages[len(conversation.messages) :], call.reply]
            conversation.replies.add(len(call.messages))
    return conversations


def _standard(message: Message) -> Message:
    """Keep the fields of OpenAI's format and the reasoning, but not a provider's signatures."""
    standard = {"role": message["role"], "content": _content(message.get("content"))}
    standard |= {name: message[name] for name in _MESSAGE_FIELDS if message.get(name)}
    if calls := message.get("tool_calls"):
        standard["tool_calls"] = [
            {"id": call.get("id"), "type": "function", "function": call.get("function")} for call in calls
        ]
    return standard


def _content(content: Any) -> Any:
    """Loaders that infer a schema need one type in every message, so parts that are all text are joined."""
    if isinstance(content, list) and all(isinstance(part, dict) and part.get("type") == "text" for part in content):
        return "".join(part.get("text", "") for part in content)
    return content or ""


def _meaning(message: Message) -> bytes:
    """Frameworks send a reply back with their own spacing in its arguments, which does not make it another."""
    functions = [call["function"] or {} for call in message.get("tool_calls", ())]
    calls = [(function.get("name"), _parsed(function.get("arguments"))) for function in functions]
    return dump_json([message["role"], message["content"], message.get("tool_call_id"), calls])


def _parsed(arguments: Any) -> Any:
    try:
        return orjson.loads(arguments)
    except orjson.JSONDecodeError:
        return arguments
