"""Counting a model's replies that were cut off, filtered, unreadable or empty."""

from collections import Counter
from collections.abc import Mapping

from are_core.trace.trace import ModelCall, Trace

_BY_FINISH_REASON = {
    **dict.fromkeys(("length", "max_tokens", "model_length", "model_context_window_exceeded"), "cut_off"),
    **dict.fromkeys(("content_filter", "content_filtered", "refusal", "safety", "sensitive"), "filtered"),
    "unreadable": "unreadable",
}
_WORDS = {
    "cut_off": "cut off at the token limit (max_tokens, or the server's context)",
    "filtered": "stopped by the provider's content filter",
    "unreadable": "a tool call that the server could not read",
    "empty": "empty",
}


def bad_replies(trace: Trace) -> Counter[str]:
    """Count them by kind. A scripted model has none, though `idle` says nothing."""
    return Counter(filter(None, (_kind(trace, call) for call in trace.model_calls if not trace.scripted)))


def describe_bad_replies(counts: Mapping[str, int]) -> str:
    """Write the counts as a sentence; empty if there are none."""
    parts = [f"{count:,} {'was' if count == 1 else 'were'} {_WORDS.get(kind, kind)}" for kind, count in counts.items()]
    return f"Of the model's replies, {' and '.join(parts)}." if parts else ""


def why_bad(trace: Trace, call: ModelCall) -> str | None:
    """Say in what way one reply was bad, if it was."""
    return None if trace.scripted else _WORDS.get(_kind(trace, call) or "")


def _kind(trace: Trace, call: ModelCall) -> str | None:
    if call.reply is None or call.reply >= len(trace.messages):
        return None
    reply = trace.messages[call.reply]
    is_empty = not reply.get("tool_calls") and not str(reply.get("content") or "").strip()
    return _BY_FINISH_REASON.get((call.finish_reason or "").lower()) or ("empty" if is_empty else None)
