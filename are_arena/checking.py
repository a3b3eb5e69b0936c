"""Checking topology and scenario files without running anything."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from adapters.registry import adapter_names, load_adapter
from agent2agent.loading import TOPOLOGY_SUFFIXES, load_topology
from agent2agent.topology import Topology
from are_core.apps.app import App
from are_core.errors import InputError
from are_core.scenario.loading import load_scenario
from are_core.scenario.sources import documents_at
from are_core.user_files import parse_json, read_document
from are_core.verifier.scenario_check import check_scenario

_TOPOLOGY_KEYS = {"agents", "entry", "edges", "preset"}


@dataclass
class Finding:
    """What checking one file or folder showed. Exactly one of `summary` and `error` is set."""

    path: Path
    summary: str | None = None
    error: str | None = None
    warnings: list[str] = field(default_factory=list)
    topology: Topology | None = None


def check_files(paths: Sequence[Path]) -> list[Finding]:
    """Check each file. A topology may name the apps of any scenario that is checked with it."""
    findings = [Finding(path) for path in paths]
    scenario_apps: dict[str, type[App[Any]]] = {}
    for finding in sorted(findings, key=lambda each: _is_topology(each.path)):
        try:
            (_check_topology if _is_topology(finding.path) else _check_scenarios)(finding, scenario_apps)
        except InputError as error:
            finding.error = str(error)
    return findings


def _is_topology(path: Path) -> bool:
    if path.suffix.lower() != ".json":
        return path.suffix.lower() in TOPOLOGY_SUFFIXES
    try:
        content = parse_json(read_document(path), str(path))
    except InputError:
        return False
    return isinstance(content, dict) and any(key.lower() in _TOPOLOGY_KEYS for key in content)


def _check_topology(finding: Finding, scenario_apps: dict[str, type[App[Any]]]) -> None:
    loaded = load_topology(finding.path)
    loaded.check_names(adapter_names(), scenario_apps)
    finding.topology = topology = loaded.topology
    size = f"{_counted(len(topology.agents), 'agent')} and {_counted(len(topology.edges), 'edge')}"
    finding.summary = f"{size}, entered at {topology.entry}"
    for framework in dict.fromkeys(node.framework for node in topology.agents.values()):
        try:
            load_adapter(framework)
        except InputError as error:
            finding.warnings.append(str(error))


def _check_scenarios(finding: Finding, scenario_apps: dict[str, type[App[Any]]]) -> None:
    count = 0
    for document in documents_at(finding.path):
        scenario = load_scenario(document)
        finding.warnings += check_scenario(scenario, run_seed=0)
        scenario_apps |= {app.name: app.kind for app in scenario.apps.values()}
        count += 1
    if not count:
        raise InputError(f"{finding.path}: holds no scenarios.")
    finding.summary = _counted(count, "scenario")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
