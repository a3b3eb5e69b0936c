"""Scenario files of every kind, and the worlds that a new scenario can start from."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from are_core.apps.app import App
from are_core.base.config_files import SCENARIO_YAML, read_config
from are_core.base.user_files import read_document
from are_core.errors import InputError
from are_core.scenario.loading import Document, check_app_states, load_scenario
from are_core.scenario.sources import documents_at
from scenarios.authoring.builder import BaseWorld
from scenarios.authoring.yaml_scenario import yaml_document
from scenarios.universe.generate import UNIVERSE_COUNT, generate_universe
from scenarios.universe.states import serialise

YAML_SUFFIXES = (".yaml", ".yml")

_MAX_BASE_DEPTH = 16
_KEY = re.compile(rb"""^( *)(?:\{ *)?["']?([\w-]+)["']? *:""", re.MULTILINE)
_SCENARIO_KEYS = {b"steps", b"world", b"base", b"start_time"}

OwnApps = Sequence[type[App[Any]]]


def scenario_documents(path: Path, own_apps: OwnApps = ()) -> Iterator[Document]:
    """Yield the scenarios of a file or folder. In a folder, YAML files that are no scenarios are passed over."""
    return _documents(path, own_apps, dependants=())


def is_scenario_yaml(path: Path) -> bool:
    """Tell a YAML scenario from a topology or an experiment by its top-level keys, even if it is broken."""
    if path.suffix.lower() not in YAML_SUFFIXES:
        return False
    try:
        content = read_document(path, SCENARIO_YAML.max_bytes).replace(b"\r", b"\n")
    except InputError:
        # Only scenarios can be too large to read.
        return path.is_file() and path.stat().st_size > SCENARIO_YAML.max_bytes
    if content.lstrip().startswith(b"{"):
        return re.search(rb"""\bsteps["']? *: *\[""", content) is not None
    keys = _KEY.findall(content)
    return any(indent == keys[0][0] and key.lower() in _SCENARIO_KEYS for indent, key in keys)


def load_world(source: str | os.PathLike[str], own_apps: OwnApps = ()) -> BaseWorld:
    """Return the world of `builtin:1` to `builtin:10`, or of the one scenario in a file, as a builder's `base`."""
    return _world(os.fspath(source), Path(), own_apps, dependants=())


def _documents(path: Path, own_apps: OwnApps, dependants: tuple[Path, ...]) -> Iterator[Document]:
    def read_yaml(file: Path) -> Iterator[Document]:
        if file == path or is_scenario_yaml(file):
            open_base = partial(_world, folder=file.parent, own_apps=own_apps, dependants=(*dependants, file.resolve()))
            yield yaml_document(*read_config(file, SCENARIO_YAML), own_apps, open_base)

    for document in documents_at(path, dict.fromkeys(YAML_SUFFIXES, read_yaml)):
        yield replace(document, own_apps=tuple(own_apps))


def _world(source: str, folder: Path, own_apps: OwnApps, dependants: tuple[Path, ...]) -> BaseWorld:
    if source.lower().startswith("builtin:"):
        return _universe(source.partition(":")[2].strip())
    path = folder / Path(source).expanduser()
    if "\0" in source or not path.is_file():
        raise InputError(f"{path}: no such file. A base is a scenario file, or builtin:1 to builtin:10.")
    if path.resolve() in dependants or len(dependants) > _MAX_BASE_DEPTH:
        raise InputError(f"{path}: its bases form a cycle, or a chain of more than {_MAX_BASE_DEPTH}.")
    documents = list(islice(_documents(path, own_apps, dependants), 2))
    if len(documents) != 1:
        raise InputError(f"{path}: a base must hold exactly one scenario.")
    scenario = load_scenario(documents[0])
    check_app_states(scenario)
    simulated = [app for app in scenario.apps.values() if app.name not in scenario.real_apps]
    return BaseWorld(
        # A copy, since `stored_state` is shared by every scenario with an equal state.
        states={app.name: orjson.loads(app.stored.json) for app in simulated},
        kinds={app.name: app.kind for app in simulated},
        start_time=scenario.start_time,
        cluster=scenario.cluster,
        augmentation=scenario.augmentation,
    )


def _universe(number: str) -> BaseWorld:
    if number not in map(str, range(1, UNIVERSE_COUNT + 1)):
        raise InputError(f"builtin:{number} is no universe. Accepted: builtin:1 to builtin:{UNIVERSE_COUNT}.")
    universe = generate_universe(seed=0, number=int(number) - 1)
    return BaseWorld(serialise(universe), start_time=universe.now.timestamp(), cluster=f"universe_{number}")
