"""Checking scenarios, topologies and experiments without calling a model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from adapters.json_agents import is_agent_file
from adapters.registry import adapter_names, load_adapter, load_orchestrator
from agent2agent.loading import TOPOLOGY_SUFFIXES, load_topology
from agent2agent.topology import Topology
from are_arena.arms import check_orchestrator
from are_arena.checks.listing import installation_problem
from are_arena.checks.rehearsal import rehearse
from are_arena.evaluation import plan_run
from are_arena.planning.experiment_file import is_experiment_file
from are_arena.planning.sources import SourceOptions, open_source
from are_arena.store.source_names import parse_name
from are_core.apps.app import App
from are_core.base.agent_names import is_named
from are_core.base.user_files import parse_json, read_document
from are_core.errors import InputError
from are_core.noise.material import noise_warnings
from are_core.real_apps.permissions import describe
from are_core.scenario.loading import Document, load_scenario
from are_core.scenario.rubric import is_rubric_file, read_rubric
from are_core.scenario.sources import SCENARIO_SUFFIXES, files_below
from are_core.verifier.scenario_check import check_scenario, unchecked_text
from scenarios.authoring.sources import is_scenario_yaml

_TOPOLOGY_KEYS = {"agents", "entry", "edges", "preset"}


@dataclass
class Finding:
    """What checking one source or file showed. `summary` says what it holds."""

    source: str
    summary: str = ""
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    topology: Topology | None = None


def check_sources(sources: Sequence[str], options: SourceOptions, limit: int | None = None) -> Iterator[Finding]:
    """Check each in turn. Topologies come last, since they may name the apps of any scenario checked with them."""
    scenario_apps: dict[str, type[App[Any]]] = {}
    for source in sorted(sources, key=_is_topology):
        finding = Finding(source)
        try:
            if is_rubric_file(path := Path(source).expanduser()):
                finding.summary = f"a rubric of {len(read_rubric(path).criteria)} criteria"
            elif is_agent_file(path):
                load_adapter(str(path))
                finding.summary = "an agent"
            elif _is_topology(source):
                _check_topology(finding, scenario_apps)
            elif is_experiment_file(source):
                _check_experiment(finding)
            else:
                _check_scenarios(finding, scenario_apps, options, limit)
        except InputError as error:
            finding.errors.append(str(error))
        yield finding


def _is_topology(source: str) -> bool:
    path = Path(source).expanduser()
    if path.suffix.lower() != ".json":
        return path.suffix.lower() in TOPOLOGY_SUFFIXES and not (is_scenario_yaml(path) or is_experiment_file(path))
    try:
        content = parse_json(read_document(path), str(path))
    except InputError:
        return False
    return isinstance(content, dict) and any(key.lower() in _TOPOLOGY_KEYS for key in content)


def _check_topology(finding: Finding, scenario_apps: dict[str, type[App[Any]]]) -> None:
    loaded = load_topology(Path(finding.source).expanduser())
    loaded.check_names(adapter_names(), scenario_apps)
    check_orchestrator(loaded)
    finding.warnings += loaded.warnings
    finding.topology = topology = loaded.topology
    size = f"{_counted(len(topology.agents), 'agent')} and {_counted(len(topology.edges), 'edge')}"
    finding.summary = f"{size}, entered at {topology.entry}"
    if name := topology.orchestrator:
        finding.summary += f", run by {name}"
        if problem := installation_problem(name):
            finding.warnings.append(problem)
        else:
            load_orchestrator(name, topology.orchestrator_options)
        return
    for name, node in topology.agents.items():
        try:
            load_adapter(node.framework, node.options)
        except InputError as error:
            # A file may be sound although its framework is not installed here.
            if not is_named(node.framework) or not installation_problem(node.framework_label):
                raise loaded.origin.error(["agents", name], str(error)) from None
            if str(error) not in finding.warnings:
                finding.warnings.append(str(error))


def _check_experiment(finding: Finding) -> None:
    plan = plan_run(finding.source, {})
    finding.warnings += plan.warnings
    size = f"{_counted(len(plan.experiment.arms), 'arm')} on {_counted(len(plan.tasks), 'task')}"
    finding.summary = f"{size}, {_counted(plan.episode_count, 'episode')} in all"


def _check_scenarios(
    finding: Finding, scenario_apps: dict[str, type[App[Any]]], options: SourceOptions, limit: int | None
) -> None:
    origins: dict[str, str] = {}
    judged = reviewed = 0
    for document in islice(_documents(finding, options), limit):
        try:
            scenario = load_scenario(document)
            if scenario.id in origins:
                raise InputError(f"{scenario.origin}: the id {scenario.id!r} is also used in {origins[scenario.id]}.")
            origins[scenario.id] = scenario.origin
            scenario_apps |= {app.name: app.kind for app in scenario.apps.values()}
            finding.warnings += check_scenario(scenario, run_seed=0)
            if scenario.augmentation:
                finding.warnings += [f"{scenario.origin}: {warning}" for warning in noise_warnings(scenario)]
            if scenario.real_apps:
                deeds = describe(scenario.real_apps, scenario.origin)
                finding.warnings.append(f"{scenario.origin}: was not played, since {deeds}.")
            elif scenario.has_oracle:
                finding.warnings += rehearse(replace(scenario, rubric=None))
            reviewed += scenario.rubric is not None
            judged += bool(unchecked_text(scenario))
        except InputError as error:
            finding.errors.append(str(error))
    if not origins and not finding.errors:
        raise InputError(f"{finding.source}: holds no scenarios.")
    finding.summary = _counted(len(origins), "scenario")
    if reviewed:
        finding.summary += f", {reviewed} with a rubric"
    if judged:
        finding.summary += f", {judged} with free text that no fact check reads, which needs a judge model"


def _documents(finding: Finding, options: SourceOptions) -> Iterator[Document]:
    """Read a folder file by file, so that one that cannot be read is noted and the rest are still checked."""
    parts: Iterable[str | Path] = [finding.source]
    if parse_name(finding.source) is None and (folder := Path(finding.source).expanduser()).is_dir():
        parts = (
            file
            for file in files_below(folder)
            if file.name.lower().endswith(SCENARIO_SUFFIXES) or is_scenario_yaml(file)
        )
    for part in parts:
        try:
            yield from open_source(part, options).documents()
        except InputError as error:
            finding.errors.append(str(error))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
