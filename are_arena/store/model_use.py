"""What each model of an episode was used for, and what an agent asked of its models in vain."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from are_core.episode.model_choice import UNMAPPED
from are_core.trace.trace import Trace, Usage


class ModelUse(BaseModel):
    """One model's calls. `asked_as` has the mapped names that led to it, and `sim_seconds` the time of its calls."""

    asked_as: list[str]
    model_calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None
    sim_seconds: float


def use_by_model(trace: Trace) -> dict[str, ModelUse]:
    """Return the use of each model that answered, in the order of their first calls."""
    answered, uses = [call for call in trace.model_calls if call.error is None], {}
    for model in dict.fromkeys(call.model for call in answered):
        usages: list[Usage] = [call.usage for call in answered if call.model == model]
        uses[model] = ModelUse(
            asked_as=[name for name, mapped in trace.asked_models.items() if mapped == model],
            model_calls=len(usages),
            input_tokens=sum(usage.input_tokens for usage in usages),
            output_tokens=sum(usage.output_tokens for usage in usages),
            cost_usd=None if trace.scripted else total_cost([usage.cost_usd for usage in usages]),
            sim_seconds=round(sum(call.sim_seconds for call in answered if call.model == model), 3),
        )
    return uses


def total_cost(costs: Sequence[float | None]) -> float | None:
    """Add up costs. If one is unknown, so is the total."""
    known = [cost for cost in costs if cost is not None]
    return round(sum(known), 10) if len(known) == len(costs) else None


def describe_requests(overruled: set[str], unused_names: set[str]) -> Iterator[str]:
    """Say where an arm's agents and its settings did not meet."""
    unmapped = {each for each in overruled if each.startswith(UNMAPPED)}
    if unmapped:
        names = ", ".join(sorted(each.removeprefix(UNMAPPED) for each in unmapped))
        yield f"the run's model answered in place of {names}. --model-for NAME=MODEL maps a name."
    if unused_names:
        yield f"never asked for {', '.join(sorted(unused_names))}, which --model-for maps."
    if ignored := sorted(overruled - unmapped):
        yield f"asked for its own {', '.join(ignored)}, which the run does not send."
