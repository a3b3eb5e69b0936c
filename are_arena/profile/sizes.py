"""How large an episode's requests are, and how much of each a prompt cache has seen before."""

from rapidfuzz.distance import Prefix

from are_arena.profile.probes import LONG_STEPS, READ_EMAIL
from are_arena.profile.result import LongEpisode, Solution, Tokens
from are_core.base.json_text import dump_json
from are_core.episode.timeline import SYSTEM_ROLES
from are_core.trace.trace import ModelCall, Trace

_BYTES_PER_TOKEN = 4


def tokens_in(content: bytes) -> int:
    return round(len(content) / _BYTES_PER_TOKEN)


def solution_of(trace: Trace, reference: Trace) -> Solution:
    tokens, own = _tokens(trace, trace.model_calls), _tokens(reference, reference.model_calls)
    return Solution(
        completed=trace.status == "passed",
        tokens=tokens,
        added_tokens=Tokens(**{part: count - getattr(own, part) for part, count in tokens}),
        model_calls=len(trace.model_calls),
        added_model_calls=len(trace.model_calls) - len(reference.model_calls),
        sim_seconds=_seconds(trace),
        added_sim_seconds=_seconds(trace) - _seconds(reference),
    )


def long_episode_of(trace: Trace) -> LongEpisode:
    sizes = [_tokens(trace, [call]) for call in trace.model_calls]
    histories = [each.history for each in sizes] or [0]
    steps = LONG_STEPS if trace.status == "passed" else sum(call.tool == READ_EMAIL for call in trace.tool_calls)
    return LongEpisode(
        steps=steps,
        planned_steps=LONG_STEPS,
        tokens=sum(each.total for each in sizes),
        largest_request=max((each.total for each in sizes), default=0),
        growth_per_step=round((max(histories) - min(histories)) / max(steps, 1)),
        cacheable_share=round(cacheable_share(trace), 4),
    )


def cacheable_share(trace: Trace) -> float:
    """A provider's cache reuses the start that a request shares with an earlier one: tools first, then messages."""
    requests = [b"".join(_parts(trace, call)) for call in trace.model_calls]
    reused = sum(
        max((Prefix.similarity(request, earlier) for earlier in requests[:position]), default=0)
        for position, request in enumerate(requests)
    )
    return reused / max(sum(map(len, requests)), 1)


def _parts(trace: Trace, call: ModelCall) -> tuple[bytes, bytes, bytes]:
    """Return a request's schemas, system prompt and history."""
    messages = trace.request(call)
    opening = next((at for at, each in enumerate(messages) if each["role"] not in SYSTEM_ROLES), len(messages))
    return (
        b"" if call.toolset is None else dump_json(trace.toolsets[call.toolset]),
        b"".join(map(dump_json, messages[:opening])),
        b"".join(map(dump_json, messages[opening:])),
    )


def _tokens(trace: Trace, calls: list[ModelCall]) -> Tokens:
    parts = [_parts(trace, call) for call in calls]
    schemas, system_prompt, history = (sum(tokens_in(each[part]) for each in parts) for part in range(3))
    return Tokens(
        system_prompt=system_prompt, schemas=schemas, history=history, total=system_prompt + schemas + history
    )


def _seconds(trace: Trace) -> float:
    """Up to the last reply, since an arm that stalls sleeps until the scenario's end."""
    return max(call.time + call.sim_seconds for call in trace.model_calls) - trace.start_time
