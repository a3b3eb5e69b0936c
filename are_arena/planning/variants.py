"""The axes that an agent's block may have for itself: its sub-agents, and the models that it asks for by name."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

from agent2agent.model_assignment import model_beside
from are_arena.arms import AppExperts
from are_arena.planning.axes import AgentEntry, ModelEntry
from are_arena.planning.run_settings import RunSettings
from are_core.errors import InputError
from are_core.models.provider import ModelSpec

NEEDS_A_RATIO = "the settings for sub-agents have no effect without --a2a RATIO. Pass it too, such as --a2a 1."


@dataclass(frozen=True)
class Variant:
    """One level on each of those axes.

    Attributes:
        levels: Those that tell it from the agent's other variants, by their factors' names.
    """

    experts: AppExperts | None
    model_for: dict[str, ModelEntry]
    levels: dict[str, str]

    def named_models(self, run_model: ModelSpec) -> dict[str, ModelSpec]:
        """Return the model for each name. Raises `InputError`."""
        for name, entry in self.model_for.items():
            if ModelSpec(name=entry.model).is_scripted and entry.model != run_model.name:
                raise InputError(f"--model-for {name}: {entry.model} plays a whole agent. Give it as --model.")
        return {name: model_beside(run_model, entry.model, entry) for name, entry in self.model_for.items()}


class Variants:
    """An agent's variants. Its own block goes before the run's settings. Raises `InputError`.

    Args:
        asks_by_name: Whether the run's `model_for` is for it. A stock agent never asks, so its arms would be equal.
    """

    def __init__(self, entry: AgentEntry, run: RunSettings, *, is_team: bool, asks_by_name: bool) -> None:
        self._entry = entry
        self._run = run
        self.ratios = [] if is_team else entry.a2a or run.a2a
        self.sub_models = [] if is_team else entry.a2a_model or run.a2a_model
        self.sub_agent = None if is_team else entry.a2a_agent or run.a2a_agent
        self.model_for = (run.model_for if asks_by_name else {}) | entry.model_for
        if (entry.a2a_model or entry.a2a_agent) and not (self.ratios or run.has_full_protocol):
            raise InputError(NEEDS_A_RATIO)

    @property
    def count(self) -> int:
        return len(list(self._experts())) * math.prod(map(len, self.model_for.values()))

    def __iter__(self) -> Iterator[Variant]:
        for (experts, levels), models in itertools.product(
            self._experts(), itertools.product(*self.model_for.values())
        ):
            chosen = dict(zip(self.model_for, models, strict=True))
            varied = {f"model_for.{name}": each.label for name, each in chosen.items() if len(self.model_for[name]) > 1}
            yield Variant(experts, chosen, varied | levels)

    def _experts(self) -> Iterator[tuple[AppExperts | None, dict[str, str]]]:
        run = self._run
        if not self.ratios and not (run.has_full_protocol and (self.sub_agent or self.sub_models or run.a2a_api_base)):
            yield None, {}
            return
        is_crossed = len(self.sub_models) > 1
        for ratio in self.ratios or [0.0]:
            levels = {"a2a": f"{ratio:g}"} if self._entry.a2a or len(self.ratios) > 1 else {}
            # With no sub-agents their model changes nothing, and one arm is the baseline of them all.
            is_baseline = is_crossed and not ratio and not run.has_full_protocol
            if is_baseline or not self.sub_models:
                yield AppExperts(a2a=ratio, agent=self.sub_agent, api_base=run.a2a_api_base), levels
                continue
            for model in self.sub_models:
                own = model.model_dump(exclude={"model", "name"}, exclude_unset=True)
                experts = AppExperts(
                    a2a=ratio, agent=self.sub_agent, model=model.model, api_base=run.a2a_api_base, model_settings=own
                )
                yield experts, ({"a2a_model": model.label} if is_crossed else {}) | levels
