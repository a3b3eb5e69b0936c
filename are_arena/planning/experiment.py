"""A run's settings, resolved into sources and arms."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from adapters.intercept.importing import importing_agents
from are_arena.arms import Arm
from are_arena.planning.grid import build_arms
from are_arena.planning.own_apps import load_own_apps
from are_arena.planning.run_settings import RunSettings
from are_arena.planning.sources import Source, SourceOptions, open_source
from are_arena.store.source_names import GENERATED_SUITES
from are_core.base.user_files import read_document
from are_core.errors import InputError, describe_invalid


@dataclass(frozen=True)
class Experiment:
    """Every arm on every scenario."""

    settings: RunSettings
    sources: Sequence[Source]
    arms: Sequence[Arm]

    @classmethod
    def from_settings(cls, settings: RunSettings) -> "Experiment":
        """Build the grid and open the sources, without reading them yet. Raises `InputError`."""
        try:
            with importing_agents(intercept=settings.for_episodes["intercept"]):
                arms = build_arms(settings)
        except ValidationError as error:
            raise InputError(f"{describe_invalid(error)}.") from None
        options = SourceOptions(settings.suite_seed, settings.files, load_own_apps(settings.own_app), settings.level)
        sources = [open_source(source, options) for source in settings.sources]
        if settings.level and not any(source.record.levels for source in sources):
            raise InputError("--level is for the composed suite. Give a source such as composed:mini.")
        return cls(settings, sources, arms)

    @property
    def task_limit(self) -> int | None:
        """How many tasks to take. Levels take turns, so each gets the limit that the user gave."""
        return self.settings.limit and self.settings.limit * max(len(self.sources[0].record.levels), 1)

    @property
    def waits_for_models(self) -> bool:
        """Whether any arm has a real model. A scripted one answers at once."""
        return not all(arm.model.is_scripted for arm in self.arms)

    @property
    def own_app_digests(self) -> dict[str, str]:
        return {path.name: hashlib.sha256(read_document(path)).hexdigest() for path in self.settings.own_app}


def judge_warnings(experiment: Experiment) -> list[str]:
    """Return a warning if no judge was chosen, unless all scenarios are generated and so need none."""
    if experiment.settings.judge is not None or all(
        each.record.kind in GENERATED_SUITES for each in experiment.sources
    ):
        return []
    return [
        "no judge was chosen, so free text passes only if it equals the oracle's or meets the scenario's fact checks. "
        "Give a model as the judge, or exact to accept this."
    ]
