"""What `are list` shows, as rows of plain data."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from adapters.frameworks import BUILT_IN_TEAMS
from adapters.registry import adapter_names, load_adapter, load_orchestrator
from are_arena.planning.sources import FULL
from are_arena.store.source_names import GENERATED_SUITES
from are_core.apps.app import App
from are_core.errors import InputError
from are_core.scenario.loading import Document, load_scenario
from are_core.verifier.scenario_check import unchecked_text

Row = dict[str, Any]

_FULL_PROTOCOL = "the five capabilities, and mini under Agent2Agent and under noise: 1,120 tasks"


def scenario_rows(documents: Iterable[Document]) -> Iterator[Row]:
    for scenario in map(load_scenario, documents):
        events = scenario.events.values()
        yield {
            "id": scenario.id,
            "capability": scenario.capability,
            "turns": scenario.turn_count,
            "writes": sum(event.kind == "oracle" and event.tool.spec.writes for event in events),
            "needs_judge": bool(unchecked_text(scenario)),
            "request": next((event.arguments.get("content") for event in events if event.tool.speaks_to_agent), None),
        }


def tool_rows(apps: Mapping[str, type[App[Any]]]) -> Iterator[Row]:
    """Yield the tools that agents are offered, and those that only a scenario's events can call."""
    for app, kind in apps.items():
        for function, spec in kind.tools.items():
            if spec.for_agent or spec.writes:
                yield {
                    "tool": f"{app}__{function}",
                    "kind": "event" if not spec.for_agent else "write" if spec.writes else "read",
                    "signature": spec.signature.spelled,
                    "checked": list(spec.checks or ()),
                    "free_text": list(spec.free_text.arguments) if spec.free_text else [],
                    "description": spec.signature.description,
                }


def agent_rows() -> Iterator[Row]:
    for name in (*adapter_names(), *BUILT_IN_TEAMS):
        problem = installation_problem(name)
        yield {"agent": name, "installed": problem is None, "problem": problem}


def installation_problem(agent: str) -> str | None:
    """Import a named agent, and say what stops that, if anything."""
    try:
        (load_orchestrator if agent in BUILT_IN_TEAMS else load_adapter)(agent)
    except InputError as error:
        return str(error)
    return None


def subset_rows() -> Iterator[Row]:
    """Yield the sources that have a name."""
    from scenarios.gaia2.dataset import CONFIGS
    from scenarios.suite import SUBSETS

    for suite in GENERATED_SUITES:
        for subset, positions in SUBSETS.items():
            yield {"source": f"{suite}:{subset}", "holds": f"{len(positions)} generated scenarios"}
        yield {"source": f"{suite}:{FULL}", "holds": _FULL_PROTOCOL}
    for config in CONFIGS:
        yield {"source": f"gaia2:{config}", "holds": "160 scenarios from the Hugging Face Hub"}
    yield {"source": f"gaia2:{FULL}", "holds": _FULL_PROTOCOL}
