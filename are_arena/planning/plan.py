"""Checking an experiment and listing its episodes, before anything is spent."""

import itertools
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from adapters.intercept.importing import importing_agents
from adapters.registry import adapter_names, load_adapter
from are_arena.arms import Arm
from are_arena.planning.env_file import EnvVariables
from are_arena.planning.experiment import Experiment
from are_arena.planning.refused_rows import Identity, identify
from are_arena.planning.sources import Source
from are_arena.planning.task_choice import TaskChoice
from are_arena.store.record import RunRecord, Task, installed_versions
from are_arena.store.run_journal import reuse_warnings
from are_arena.store.stopping import StoppingRule
from are_core.apps import GAIA2_APPS
from are_core.apps.app import App
from are_core.base.user_files import within_limit
from are_core.episode.briefing import PROMPT_VERSION
from are_core.episode.episode import require_playable
from are_core.episode.mounts import require_software
from are_core.episode.offer import apps_warnings, file_warnings
from are_core.errors import InputError, unknown
from are_core.models.provider import ModelSpec
from are_core.noise.material import noise_warnings
from are_core.scenario.loading import Document, load_scenario
from are_core.scenario.scenario import Scenario
from are_core.scripted.script import script_of
from are_core.servers.catalogue import shutdown_date
from are_core.servers.real_model import RealModel
from are_core.verifier.scenario_check import check_scenario


class Plan:
    """The tasks of an experiment. Raises `InputError` if any part of it cannot be run.

    It keeps no scenario in memory: a real one is megabytes, so the sources are read again as episodes start.

    Attributes:
        variables: What its `.env` files add to the environment while it runs.
        refusals: What scenarios would start or reach without the user's leave. Such a plan can be shown, but not run.
        unplayable: The tasks whose row of the Gaia2 dataset was refused, each with the reason. They are among `tasks`.
        stopping: The rule of `--stop-when-clear`.
    """

    def __init__(self, experiment: Experiment, variables: EnvVariables) -> None:
        self.variables = variables
        self.experiment = experiment
        self.warnings: list[str] = []
        self.refusals: list[str] = []
        self.unplayable: list[tuple[Task, str]] = []
        self._settings = experiment.settings
        self._choice = TaskChoice(self._settings.scenario, self._settings.failed_in)
        self._origins: dict[tuple[str, str | None], str] = {}
        self._apps: dict[str, type[App[Any]]] = {}
        self._remarks: Counter[str] = Counter()
        self._playable: list[tuple[Task, int]] = []
        # The mistakes that show at once come first, before the time goes into reading every scenario.
        for arm in experiment.arms:
            self._check_agents_and_models(arm)
        self._check_judge(experiment.arms[0].settings.judge)
        if self._settings.reuse:
            self.warnings += reuse_warnings(self._settings.reuse)
        for source in experiment.sources[1:]:
            next(source.documents(), None)
        self.tasks = list(itertools.islice(self._checked_tasks(), experiment.task_limit))
        self._explain_gaps()
        self._explain_unplayable()
        self.warnings += [f"{count} of the tasks: {remark}" for remark, count in self._remarks.items()]
        self._check_app_names()
        self.stopping = self._stopping_rule() if self._settings.stop_when_clear else None

    @property
    def episode_count(self) -> int:
        return sum(sum(task.repeats.values()) for task in self.tasks)

    def record(self, concurrency: int, command: str | None) -> RunRecord:
        return RunRecord(
            wall_started_at=datetime.now(UTC).isoformat(timespec="seconds"),
            command=command,
            versions=installed_versions(),
            prompt_versions=[PROMPT_VERSION],
            sources=[source.record for source in self.experiment.sources],
            own_apps=self.experiment.own_app_digests,
            arms=list(self.experiment.arms),
            concurrency=concurrency,
            warnings=list(dict.fromkeys(self.warnings)),
            tasks=self.tasks,
            stopping=self.stopping,
            failed_in=str(self._settings.failed_in.resolve()) if self._settings.failed_in else None,
        )

    def documents(self) -> Iterator[tuple[Task, Document]]:
        """Read the scenario of each task that can be played again."""
        numbered = enumerate(self._entries())
        for task, position in self._playable:
            document = next((document for number, (_, document, _) in numbered if number == position), None)
            if document is None or document.digest != task.digest:
                raise InputError(f"{task.origin}: was changed or removed during the run.")
            yield task, document

    def _entries(self) -> Iterator[tuple[Source, Document, str | None]]:
        return ((source, *entry) for source in self.experiment.sources for entry in source.entries())

    def _stopping_rule(self) -> StoppingRule | None:
        from are_arena.planning.looks import plan_looks, require_rivals  # It imports scipy, which is slow.

        require_rivals(self.experiment.arms)
        rule = plan_looks(self.tasks, len(self.experiment.arms), self._settings.seed)
        if rule is None:
            self.warnings.insert(0, "--stop-when-clear has too few clusters for an early look, so all are played.")
        return rule

    def _checked_tasks(self) -> Iterator[Task]:
        for position, (source, document, condition) in enumerate(self._entries()):
            reason = None
            try:
                scenario = self._load(document, condition)
                task = self._task(scenario, source, document, condition)
                if any(task.repeats.values()) and self._choice.takes(task):
                    self.warnings += check_scenario(scenario, self._settings.seed)
            except InputError as error:
                if source.record.kind != "gaia2":
                    raise
                taken = {name for name, under in self._origins if under == condition}
                task = self._task(identify(document, taken), source, document, condition)
                reason = str(error)
            self._origins[task.scenario_id, condition] = document.origin
            if not (self._choice.takes(task) and any(task.repeats.values())):
                continue
            if reason is None:
                self._check_real_apps_and_rubric(scenario)
                self._remarks.update(self._remarks_on(scenario, condition))
                self._apps |= {app.name: app.kind for app in scenario.apps.values()}
                self._playable.append((task, position))
            else:
                self.unplayable.append((task, reason))
            yield task
        self.warnings += self._choice.check_all_found()

    def _load(self, document: Document, condition: str | None) -> Scenario:
        within_limit(document.content, document.origin)
        scenario = load_scenario(document)
        if earlier := self._origins.get((scenario.id, condition)):
            raise InputError(
                f"{scenario.origin}: the scenario_id {scenario.id!r} is also in {earlier}. "
                "Each scenario needs its own; use repeats to run one several times."
            )
        return scenario

    def _task(self, scenario: Scenario | Identity, source: Source, document: Document, condition: str | None) -> Task:
        return Task(
            scenario_id=scenario.id,
            capability=condition or scenario.capability,
            cluster=scenario.cluster,
            source=self.experiment.sources.index(source),
            origin=document.origin,
            digest=document.digest,
            repeats={arm.name: self._repeats(arm, scenario.id, source) for arm in self.experiment.arms},
        )

    def _explain_unplayable(self) -> None:
        if self.unplayable and not self._playable:
            raise InputError(f"none of the scenarios can be played. {self.unplayable[0][1]}")
        # First, since only the first few warnings are printed.
        self.warnings[:0] = [f"A scenario cannot be played, and stays unscored. {why}" for _, why in self.unplayable]

    def _check_real_apps_and_rubric(self, scenario: Scenario) -> None:
        settings = self.experiment.arms[0].settings
        require_playable(scenario, has_judge=settings.judge is not None, can_mount=True)
        if refusal := settings.allow.refusal(scenario.real_apps, scenario.origin):
            self.refusals.append(refusal)
            self.warnings.append(refusal)
        else:
            require_software(scenario)
        if not scenario.has_oracle and any(arm.model.name == "oracle" for arm in self.experiment.arms):
            self._remarks["it has a rubric and no oracle, so the oracle model has nothing to play."] += 1

    def _remarks_on(self, scenario: Scenario, condition: str | None) -> list[str]:
        """Say what the run's settings mean for a scenario. The same remark tends to hold for many."""
        is_noisy = condition == "noise" or self._settings.noise != ["off"]
        remarks = apps_warnings(scenario, self._settings.apps or None) + file_warnings(scenario)
        return remarks + (noise_warnings(scenario) if is_noisy else [])

    def _repeats(self, arm: Arm, scenario_id: str, source: Source) -> int:
        script = script_of(arm.model)
        rows = len(script.runs.get(scenario_id, ())) if script else 1
        return (self._settings.repeats or source.default_repeats or rows) if rows else 0

    def _explain_gaps(self) -> None:
        ids = list(self._choice.taken_ids)
        if not ids:
            sources = ", ".join(source.record.name for source in self.experiment.sources)
            raise InputError(f"no scenarios in {sources}. Expected scenario files, or .jsonl or .parquet rows.")
        scripts = {arm.model.name: script for arm in self.experiment.arms if (script := script_of(arm.model))}
        for name, script in scripts.items():
            absent = [scenario_id for scenario_id in ids if scenario_id not in script.runs]
            if len(absent) == len(ids):
                raise InputError(f"{name}: no row has the scenario_id of any of the scenarios, such as {absent[0]!r}.")
            if absent:
                self.warnings.append(f"{name} has no row for {len(absent)} of the scenarios, so it does not run those.")

    def _check_app_names(self) -> None:
        known = {**GAIA2_APPS, **self._apps}
        for app in self._settings.apps:
            if app.lower() not in map(str.lower, known):
                raise InputError(f"apps: {unknown('app', app, known)}")
        for arm in self.experiment.arms:
            if arm.team:
                arm.team.check_names(adapter_names(), self._apps)
                for name, node in () if arm.team.topology.orchestrator else arm.nodes.items():
                    try:
                        with importing_agents(intercept=arm.settings.intercept):
                            load_adapter(node.framework, node.options)
                    except InputError as error:
                        raise arm.team.origin.error(["agents", name], str(error)) from None

    def _check_agents_and_models(self, arm: Arm) -> None:
        played = arm.under("agent2agent") if arm.experts else arm
        if arm.team:
            self.warnings += arm.team.warnings
        elif arm.adapter is None:
            for node in played.nodes.values():
                with importing_agents(intercept=arm.settings.intercept):
                    load_adapter(node.framework, node.options)
        named = {node.model for node in played.nodes.values() if node.model}
        named |= {model.name for model in arm.model_for.values()}
        if replaced := sorted(named - {model.name for model in played.models}):
            self.warnings.append(f"{arm.model.name} plays {arm.agent} in place of {', '.join(replaced)}.")
        for model in played.models:
            is_real = not model.is_scripted
            has_price = is_real and self._opened(model).has_price
            if not has_price and (arm.settings.limits.cost_usd or (self._settings.max_cost and is_real)):
                raise _unpriced(model)

    def _check_judge(self, judge: ModelSpec | None) -> None:
        if judge is not None and judge.is_scripted:
            raise InputError(f"the judge must be exact or a real model, not {judge.name}.")
        if judge is not None and not self._opened(judge).has_price and self._settings.max_cost:
            self.warnings.append(f"the price of the judge {judge.name} is unknown, so the money limit leaves it out.")

    def _opened(self, spec: ModelSpec) -> RealModel:
        model = RealModel(spec)
        if (day := shutdown_date(spec.name)) and day <= datetime.now(UTC).date():
            self.warnings.append(f"litellm lists {spec.name} as shut down on {day}, so its provider may refuse it.")
        return model


def _unpriced(model: ModelSpec) -> InputError:
    return InputError(
        f"the price of {model.name} is unknown, so a money limit cannot be kept. A real model can be given "
        "one in the parameters input_cost_per_token and output_cost_per_token."
    )
