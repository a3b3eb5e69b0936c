"""Reading an experiment file, and laying flags over it."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_origin

from are_arena.planning.grid import is_topology_file
from are_arena.planning.options import OPTIONS
from are_arena.planning.run_settings import RunSettings, canonical_key, canonical_keys, from_flags
from are_arena.store.source_names import parse_name
from are_core.base.agent_names import anchored
from are_core.base.config_files import Origin, read_config
from are_core.models.provider import SCRIPT_PREFIX
from scenarios.authoring.sources import YAML_SUFFIXES, is_scenario_yaml

_KEYS_OF_EXPERIMENTS = {"model", "repeats", "judge"}
_KEYS_OF_TOPOLOGIES = {"entry", "edges", "preset"}
# A flag changes one entry of these, and leaves the file's other entries.
_BLOCKS = {each.block or each.key for each in OPTIONS.values() if each.block or get_origin(each.type) is dict}
# A flag also goes before what an agent's block says of these.
_ALSO_IN_AGENTS = {"model", "a2a", "a2a_agent", "a2a_model"}
_PATHS = {each.key for each in OPTIONS.values() if each.flag.is_path}


def is_experiment_file(source: object) -> bool:
    """Tell an experiment from a scenario, which may be YAML too. Raises `InputError` for broken YAML."""
    if not isinstance(source, str | Path):
        return False
    path = Path(source).expanduser()
    if path.suffix.lower() not in YAML_SUFFIXES or not path.is_file() or is_scenario_yaml(path):
        return False
    content, _origin = read_config(path)
    keys = canonical_keys(content).keys() if isinstance(content, Mapping) else set()
    return "sources" in keys or bool(keys & _KEYS_OF_EXPERIMENTS and not keys & _KEYS_OF_TOPOLOGIES)


def read_experiment(path: Path, overrides: Mapping[str, Any]) -> RunSettings:
    """Return a file's settings, with its paths taken from its own folder and `overrides` on top."""
    content, origin = read_config(path)
    lines = {(canonical_key(first), *below): line for (first, *below), line in origin.lines.items()}
    for key in content:
        if sum(canonical_key(other) == canonical_key(key) for other in content) > 1:
            raise origin.error([key], "is given twice, in different spellings")
        if canonical_key(key).startswith("allow_"):
            raise origin.error([key], "is not for a file to say. Pass it as a flag of `are run`")
    # On its own first, so that an error points at the file only if the file is at fault.
    checked = Origin(origin.name, lines).validate(RunSettings, canonical_keys(content))
    merged = _located(checked.model_dump(exclude_unset=True), path.parent)
    for entry in merged.get("agent", ()):
        for name in overrides.keys() & _ALSO_IN_AGENTS:
            entry.pop(name, None)
    if isinstance(mapped := overrides.get("model_for"), Mapping):
        for holder, name in itertools.product((merged, *merged.get("agent", ())), mapped):
            holder.get("model_for", {}).pop(str(name).strip().casefold(), None)
    for name, value in overrides.items():
        is_block = name in _BLOCKS and isinstance(value, Mapping)
        merged[name] = merged.get(name, {}) | dict(value) if is_block else value
    return from_flags(merged)


def _located(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    def beside(path: str | Path) -> str:
        return str(folder / Path(path).expanduser())

    def source(given: Any) -> Any:
        if isinstance(given, list):
            return [source(each) for each in given]
        return given if parse_name(given) else beside(given)

    settings |= {name: source(settings[name]) for name in settings.keys() & {"sources", *_PATHS}}
    for entry in settings.get("agent", ()):
        agent = entry["agent"]
        located = beside(agent) if is_topology_file(agent) else anchored(agent, folder)
        entry.update(agent=located, name=entry.get("name") or agent)
        if entry.get("a2a_agent"):
            entry["a2a_agent"] = anchored(entry["a2a_agent"], folder)
    for holder in (settings, *settings.get("agent", ())):
        axes = [holder.get("model", ()), holder.get("a2a_model", ()), *holder.get("model_for", {}).values()]
        for entry in itertools.chain(*axes):
            if entry["model"].startswith(SCRIPT_PREFIX):
                script = SCRIPT_PREFIX + beside(entry["model"].removeprefix(SCRIPT_PREFIX))
                entry.update(model=script, name=entry.get("name") or entry["model"])
    return settings
