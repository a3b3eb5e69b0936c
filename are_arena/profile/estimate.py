"""What a run would use, as a range, from a scripted rehearsal of its first tasks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

from agent2agent.topology import Topology
from are_arena.arms import Arm
from are_arena.execution.job import Job
from are_arena.planning.plan import Plan
from are_arena.profile.rehearsal import is_stock
from are_arena.providers import Providers
from are_core.base.seeds import digest
from are_core.episode.episode import Episode
from are_core.episode.settings import EpisodeSettings
from are_core.models.provider import ModelSpec, ProviderFactory
from are_core.scenario.loading import Document
from are_core.servers.catalogue import cost_usd, prices_of, route
from are_core.trace.trace import Trace, Usage

TASKS_REHEARSED = 5
FURTHER_CALLS = 25
TOKENS_FOR_A_RESULT = 1000
TOKENS_FOR_A_REPLY = 1000

_ORACLE = ModelSpec(name="oracle")


@dataclass(frozen=True)
class Bound:
    """One end of the range. `usd` is None if a price is unknown."""

    input_tokens: float
    output_tokens: float
    usd: float | None


@dataclass(frozen=True)
class ArmEstimate:
    """For all of an arm's episodes.

    Attributes:
        has_stand_in: Whether `react` was rehearsed in its place, since a dry run starts none of the user's code.
    """

    arm: str
    low: Bound
    high: Bound
    has_stand_in: bool


def estimate_arms(plan: Plan) -> list[ArmEstimate]:
    """Estimate each arm that calls a real model. Empty if none of the first tasks has a solution to rehearse."""
    real = [arm for arm in plan.experiment.arms if not all(model.is_scripted for model in arm.models)]
    sample = [
        (task.capability, document) for task, document in islice(plan.documents(), TASKS_REHEARSED if real else 0)
    ]
    rehearsed: dict[str, list[list[Usage]]] = {}
    estimates = []
    for arm in real:
        settings = EpisodeSettings(time="fixed", apps=arm.settings.apps)
        own = arm if is_stock(arm) else Arm(name="react", agent="react", model=_ORACLE, settings=settings)
        scripted = own.model_copy(update={"name": "arm", "factors": {}, "model": _ORACLE, "settings": settings})
        if (key := digest(scripted.model_dump(mode="json"))) not in rehearsed:
            rehearsed[key] = list(filter(None, (_rehearse(scripted, *each) for each in sample)))
        if solutions := rehearsed[key]:
            episodes = sum(task.repeats[arm.name] for task in plan.tasks)
            low = _total([_bound(arm, _cached(calls), is_high=False) for calls in solutions], episodes)
            high = _total([_bound(arm, _prolonged(arm, calls), is_high=True) for calls in solutions], episodes)
            estimates.append(ArmEstimate(arm.name, low, high, has_stand_in=own is not arm))
    return estimates


class _Oracles:
    """The `ModelSource` of a rehearsal, in which no real model can be opened."""

    def judge(self, settings: EpisodeSettings) -> None:
        return None

    def providers(self, episode: Episode, topology: Topology | None) -> ProviderFactory:
        scripted = Providers(episode, topology)
        return lambda _spec: scripted(_ORACLE)


def _rehearse(arm: Arm, capability: str, document: Document) -> list[Usage]:
    job = Job(document, capability, arm.under(capability), 1, 1, _Oracles(), has_report=False, starts_real_apps=False)
    result = job.run(lambda _episode: None)
    return [call.usage for call in Trace.model_validate_json(result.files[result.row.trace]).model_calls]


def _cached(calls: Sequence[Usage]) -> list[Usage]:
    before = [0, *(call.input_tokens for call in calls)]
    return [
        call.model_copy(update={"cached_tokens": min(call.input_tokens, seen)})
        for call, seen in zip(calls, before, strict=False)
    ]


def _prolonged(arm: Arm, calls: Sequence[Usage]) -> list[Usage]:
    largest = max(call.input_tokens for call in calls)
    sizes = [call.input_tokens for call in calls]
    sizes += [largest + TOKENS_FOR_A_RESULT * (1 + number) for number in range(FURTHER_CALLS)]
    most = arm.model.parameters.get("max_tokens")
    reply = min(TOKENS_FOR_A_REPLY, most) if isinstance(most, int) else TOKENS_FOR_A_REPLY
    return [Usage(input_tokens=size, output_tokens=reply) for size in sizes]


def _bound(arm: Arm, calls: Sequence[Usage], *, is_high: bool) -> Bound:
    """Add up an episode's calls until it reaches a limit, at the price of the arm's dearest or cheapest model."""
    limits = arm.settings.limits
    prices = [
        prices_of(route(model.name, has_api_base=model.api_base is not None)[0], model.parameters)
        for model in arm.models
        if not model.is_scripted
    ]
    read, written, usd = 0, 0, 0.0
    for call in calls[: limits.team_model_calls if arm.team or arm.experts else limits.model_calls]:
        if (limits.tokens and read + written >= limits.tokens) or (limits.cost_usd and usd >= limits.cost_usd):
            break
        read, written = read + call.input_tokens, written + call.output_tokens
        usd += (max if is_high else min)(cost_usd(call, each) for each in prices)
    return Bound(read, written, usd if all(prices) else None)


def _total(bounds: Sequence[Bound], episodes: int) -> Bound:
    costs = [bound.usd for bound in bounds if bound.usd is not None]
    return Bound(
        episodes * fmean(bound.input_tokens for bound in bounds),
        episodes * fmean(bound.output_tokens for bound in bounds),
        episodes * fmean(costs) if costs else None,
    )
