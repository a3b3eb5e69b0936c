"""Which of a scenario's apps agents are offered, and what a run would withhold from them."""

from collections.abc import Iterable
from functools import lru_cache

from are_core.apps import ESSENTIAL_APPS
from are_core.apps.files import SandboxLocalFileSystem, StoredTree
from are_core.apps.stored_state import StoredState
from are_core.scenario.scenario import Scenario


def offered_apps(scenario: Scenario, only: Iterable[str] | None) -> list[str]:
    """List the apps that `only` names in any letter case, or all if it is None, and the essential ones."""
    wanted = {name.lower() for name in (scenario.apps if only is None else only)}
    return [name for name, app in scenario.apps.items() if name.lower() in wanted or app.kind in ESSENTIAL_APPS]


def apps_warnings(scenario: Scenario, only: Iterable[str] | None) -> list[str]:
    """Warn of each app that is left out although the solution changes something in it."""
    needed = {event.tool.app for event in scenario.events.values() if event.kind == "oracle" and event.tool.spec.writes}
    missing = sorted(needed.difference(offered_apps(scenario, only)))
    return [f"its solution needs {app}, which --apps leaves out, so no agent can pass." for app in missing]


def file_warnings(scenario: Scenario) -> list[str]:
    """Warn if a scenario's files are kept elsewhere and the run has no source for them."""
    states = (app.stored for app in scenario.apps.values() if app.kind is SandboxLocalFileSystem)
    if scenario.files is None and any(map(_needs_source, states)):
        return ["it does not hold the content of its files, so agents find them empty. Pass --files."]
    return []


@lru_cache(maxsize=32)
def _needs_source(state: StoredState) -> bool:
    tree: StoredTree = state.build()
    return tree.files.needs_source
