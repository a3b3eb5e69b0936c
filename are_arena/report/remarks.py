"""What the steps of an episode do not show, in sentences: how hard it is, and how its agent and model got along."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from are_arena.amounts import counted
from are_arena.store.bad_replies import bad_replies, describe_bad_replies, why_bad
from are_arena.store.model_use import describe_requests
from are_core.servers.accommodations import ACCOMMODATIONS
from are_core.servers.repairs import REPAIRS
from are_core.trace.trace import ModelCall, Trace


def episode_remarks(trace: Trace) -> Iterator[str]:
    """Yield what a reader should know about the episode as a whole."""
    if trace.difficulty:
        yield _difficulty(trace.difficulty)
    if trace.unmetered:
        yield "The agent used a model that the gateway did not see, so some requests, tokens and cost are missing."
    if trace.protocols:
        apis = " and ".join(f"the {title} API" for title in trace.protocols)
        yield f"The agent called its model through {apis}. Requests are shown as they were passed on, in chat format."
    for name, model in trace.asked_models.items():
        yield f"The agent asked for the model {name}, and {model} answered."
    for remark in describe_requests(set(trace.overruled), set()):
        yield f"Overruled: {remark}"
    for name, count in Counter(name for call in trace.model_calls for name in call.repairs).items():
        yield f"Repaired: {count:,} of {len(trace.model_calls):,} replies {REPAIRS.get(name, name)}."
    yield from map(_accommodation, dict.fromkeys(name for call in trace.model_calls for name in call.accommodations))
    if bad := describe_bad_replies(bad_replies(trace)):
        yield bad


def request_remarks(trace: Trace, call: ModelCall) -> Iterator[tuple[str, str]]:
    """Yield a label and a sentence for each thing that was out of the ordinary in a model call."""
    for name in call.repairs:
        yield "repaired", f"This reply {REPAIRS.get(name, name)}."
    for name in call.accommodations:
        yield "adapted", _accommodation(name)
    if bad := why_bad(trace, call):
        yield "bad reply", f"This reply was {bad}."


def _difficulty(measures: Mapping[str, float]) -> str:
    wordings: dict[str, Callable[[float], str]] = {
        "level": "level {:g}".format,
        "writes": lambda writes: counted(int(writes), "expected write"),
        "apps": lambda apps: f"{counted(int(apps), 'app')} to write to",
        "hops": lambda hops: f"{counted(int(hops), 'hop')} in the longest chain of lookups",
        "reading_tokens": "{:,.0f} tokens to read".format,
        "parallel_share": "{:.0%} of the reading could be done in parallel".format,
    }
    return f"Difficulty: {'; '.join(word(measures[name]) for name, word in wordings.items() if name in measures)}."


def _accommodation(name: str) -> str:
    effect = ACCOMMODATIONS[name].effect if name in ACCOMMODATIONS else name
    return f"Adapted to what the server accepts: {effect}."
