"""Noticing from a server's token counts that it has dropped part of a prompt without saying so.

Some servers count only the tokens that were not cached, and some count nothing sensible. So a low count alone shows
nothing: it must also have one of the shapes that truncation gives it.
"""

from dataclasses import dataclass

from are_core.models.provider import ModelRequest, estimate_usage
from are_core.servers.faults import NO_TOOLS, TRUNCATED, SetupFault
from are_core.servers.transport import ServerReply

_SMALLEST_CONTEXT = 2000
# Real tokenizers give 0.6 to 1.4 times our estimate.
_LOWEST_HONEST_SHARE = 0.55


@dataclass(frozen=True)
class _Count:
    estimated: int
    reported: int

    @property
    def is_short(self) -> bool:
        return self.reported < _LOWEST_HONEST_SHARE * self.estimated


class TruncationCheck:
    """Watches one agent's calls to one model."""

    def __init__(self) -> None:
        self._counts: list[_Count] = []

    def finding(self, request: ModelRequest, reply: ServerReply) -> tuple[SetupFault, str] | None:
        """Return the fault that a reply's count shows, with the evidence."""
        # Templates drop earlier reasoning, and a picture's tokens have nothing to do with its bytes.
        messages = [
            {name: each.get(name) for name in ("content", "tool_calls") if each.get(name)} for each in request.messages
        ]
        if not reply.usage.input_tokens or any(map(_has_picture, request.messages)):
            return None
        count = _Count(estimate_usage(ModelRequest(messages, request.tools), {}).input_tokens, reply.usage.input_tokens)
        earlier, self._counts = self._counts, [*self._counts, count]
        evidence = f"it counted {count.reported:,} tokens in a request of about {count.estimated:,}"
        if _is_at_a_limit(count, earlier) or _has_stalled(self._counts):
            return TRUNCATED, evidence
        if not earlier and request.tools and reply.reports_cache and not reply.message.get("tool_calls"):
            without_tools = estimate_usage(ModelRequest(messages), {}).input_tokens
            if 0.7 * without_tools < count.reported < min(1.4 * without_tools, 0.6 * count.estimated):
                return NO_TOOLS, f"{evidence}, so its chat template drops the tools"
        return None


def _is_at_a_limit(count: _Count, earlier: list[_Count]) -> bool:
    """A cut prompt is as long as the context or half of it, give or take a few tokens, however long the request was."""
    if not count.is_short or count.reported < _SMALLEST_CONTEXT:
        return False
    if earlier and earlier[-1].reported == count.reported and earlier[-1].estimated != count.estimated:
        return True
    is_round = (count.reported + 8) % 2048 <= 12
    return is_round and not _may_count_only_uncached(count, earlier)


def _may_count_only_uncached(count: _Count, earlier: list[_Count]) -> bool:
    """Tell whether earlier counts were short too, or this one is about what the request has grown by."""
    if not earlier or any(each.is_short for each in earlier):
        return bool(earlier)
    growth = count.estimated - earlier[-1].estimated
    return count.reported / 2 < growth < 2 * count.reported


def _has_stalled(counts: list[_Count]) -> bool:
    """Ollama drops the oldest messages, so counts that had followed a growing history stop doing so."""
    if len(counts) < 4:
        return False
    first, second = counts[:2]
    if first.is_short or second.reported <= first.reported or min(each.reported for each in counts) < first.reported:
        return False
    # No text has fewer tokens than 0.4 times our estimate.
    return all(each.reported + 500 < first.reported + 0.4 * (each.estimated - first.estimated) for each in counts[-2:])


def _has_picture(message: dict[str, object]) -> bool:
    content = message.get("content")
    return isinstance(content, list) and any(part.get("type") != "text" for part in content if isinstance(part, dict))
