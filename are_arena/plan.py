"""Checking an experiment and listing its episodes, before anything is spent."""

import itertools
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from adapters.registry import adapter_names, load_adapter
from are_arena.arms import Arm
from are_arena.experiment import Experiment
from are_arena.job import Job
from are_arena.record import RunRecord, SourceRecord, Task, installed_versions
from are_arena.scenario_store import ScenarioStore
from are_core.apps.app import App
from are_core.episode.providers import script_of
from are_core.errors import InputError
from are_core.models.litellm_provider import LiteLLMProvider
from are_core.models.provider import ModelSpec
from are_core.models.retries import Retries
from are_core.scenario.loading import Document, load_scenario
from are_core.scenario.sources import documents_at
from are_core.verifier.scenario_check import check_scenario


class Plan:
    """The episodes of an experiment. Raises `InputError` if any part of it cannot be run.

    It keeps no scenario in memory: a real one is megabytes, so the sources are read again as episodes start.
    """

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.warnings: list[str] = []
        self._origins: dict[str, str] = {}
        self._apps: dict[str, type[App[Any]]] = {}
        _check_names_and_sources(experiment)
        self.scenarios = list(itertools.islice(self._checked_scenarios(), experiment.limit))
        self._explain_gaps()
        for arm in experiment.arms:
            self._check_arm(arm)
        _check_judge(experiment.settings.judge)

    @property
    def episode_count(self) -> int:
        return sum(sum(scenario.repeats.values()) for scenario in self.scenarios)

    def record(self) -> RunRecord:
        return RunRecord(
            wall_started_at=datetime.now(UTC).isoformat(timespec="seconds"),
            versions=installed_versions(),
            sources=[SourceRecord(name=str(source)) for source in self.experiment.sources],
            arms=self.experiment.arms,
            concurrency=self.experiment.concurrency,
            warnings=self.warnings,
            tasks=self.scenarios,
        )

    def jobs(self, folder: Path) -> Iterator[Job]:
        """Yield the episodes with the arms interleaved, so that a provider's slow hour meets them all."""
        documents = self._documents()
        for planned in self.scenarios:
            document = next((each for each in documents if each.origin == planned.origin), None)
            if document is None or document.digest != planned.digest:
                raise InputError(f"{planned.origin}: was changed or removed during the run.")
            ScenarioStore(folder).keep(document)
            for repeat in range(1, max(planned.repeats.values()) + 1):
                for arm in self.experiment.arms:
                    if repeat <= planned.repeats[arm.name]:
                        yield Job(document, arm, repeat, self.experiment.settings, folder)

    def _documents(self) -> Iterator[Document]:
        return itertools.chain.from_iterable(map(documents_at, self.experiment.sources))

    def _checked_scenarios(self) -> Iterator[Task]:
        for document in self._documents():
            scenario = load_scenario(document)
            if scenario.id in self._origins:
                raise InputError(
                    f"{scenario.origin}: the scenario_id {scenario.id!r} is also in {self._origins[scenario.id]}. "
                    "Each scenario needs its own; use repeats to run one several times."
                )
            self._origins[scenario.id] = scenario.origin
            repeats = {arm.name: self._repeats(arm, scenario.id) for arm in self.experiment.arms}
            if any(repeats.values()):
                self.warnings += check_scenario(scenario, self.experiment.settings.seed)
                self._apps |= {app.name: app.kind for app in scenario.apps.values()}
                yield Task(
                    scenario_id=scenario.id,
                    capability=scenario.capability,
                    cluster=scenario.cluster,
                    origin=scenario.origin,
                    digest=scenario.digest,
                    repeats=repeats,
                )

    def _repeats(self, arm: Arm, scenario_id: str) -> int:
        script = script_of(arm.model)
        rows = len(script.runs.get(scenario_id, ())) if script else 1
        return (self.experiment.repeats or rows) if rows else 0

    def _explain_gaps(self) -> None:
        if not self._origins:
            sources = ", ".join(map(str, self.experiment.sources))
            raise InputError(f"no scenarios in {sources}. Expected .json files, or .jsonl or .jsonl.gz rows.")
        scripts = {arm.model.name: script for arm in self.experiment.arms if (script := script_of(arm.model))}
        for name, script in scripts.items():
            absent = [scenario_id for scenario_id in self._origins if scenario_id not in script.runs]
            if len(absent) == len(self._origins):
                raise InputError(f"{name}: no row has the scenario_id of any of the scenarios, such as {absent[0]!r}.")
            if absent:
                self.warnings.append(f"{name} has no row for {len(absent)} of the scenarios, so it does not run those.")

    def _check_arm(self, arm: Arm) -> None:
        if arm.team:
            arm.team.check_names(adapter_names(), self._apps)
            named = {node.model for node in arm.team.topology.agents.values() if node.model}
            if replaced := sorted(named - {model.name for model in arm.models}):
                self.warnings.append(f"{arm.model.name} plays {arm.agent} in place of {', '.join(replaced)}.")
        for framework in arm.frameworks:
            load_adapter(framework)
        for model in arm.models:
            has_price = not model.is_scripted and LiteLLMProvider(model, Retries()).has_price
            if self.experiment.settings.limits.cost_usd is not None and not has_price:
                raise InputError(
                    f"the price of {model.name} is unknown, so a money limit cannot be kept. A real model can be given "
                    "one in the parameters input_cost_per_token and output_cost_per_token."
                )


def _check_names_and_sources(experiment: Experiment) -> None:
    """Find the mistakes that show at once, before the time goes into reading every scenario."""
    name, count = Counter(arm.name for arm in experiment.arms).most_common(1)[0]
    if count > 1:
        raise InputError(f"the arm {name!r} is given {count} times. Use repeats to run it again, or name each graph.")
    for arm in experiment.arms:
        if arm.team is None:
            load_adapter(arm.agent)
    for source in experiment.sources:
        next(documents_at(source), None)


def _check_judge(judge: ModelSpec | None) -> None:
    if judge is not None:
        if judge.is_scripted:
            raise InputError(f"the judge must be exact or a real model, not {judge.name}.")
        LiteLLMProvider(judge, Retries())
