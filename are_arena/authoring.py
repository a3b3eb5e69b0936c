"""Writing scenarios and apps. docs/authoring.md is the guide."""

from are_arena.export.scenario_export import export_scenarios
from are_arena.planning.own_apps import load_own_apps
from are_core.apps.app import App, Record
from are_core.apps.checks import FreeText, equal, same_set, same_time, same_trimmed
from are_core.apps.tool import Notice, environment, read, write
from are_core.errors import ToolError
from are_core.facts.fact_check import PersonName, Regex
from scenarios.authoring.builder import ScenarioBuilder, Step, facts
from scenarios.authoring.sources import load_world

__all__ = [
    "App",
    "FreeText",
    "Notice",
    "PersonName",
    "Record",
    "Regex",
    "ScenarioBuilder",
    "Step",
    "ToolError",
    "environment",
    "equal",
    "export_scenarios",
    "facts",
    "load_own_apps",
    "load_world",
    "read",
    "same_set",
    "same_time",
    "same_trimmed",
    "write",
]
