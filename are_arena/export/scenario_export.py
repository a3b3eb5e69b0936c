"""Writing scenarios as `are_simulation_v1` files that Meta ARE loads."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from are_arena.meta_format.spelling_out import spelled_out
from are_arena.planning.sources import BuiltScenario, SourceOptions, open_source
from are_arena.store.files import write_whole
from are_core.apps import APP_CLASSES
from are_core.apps.files import SandboxLocalFileSystem
from are_core.base.seeds import digest
from are_core.errors import InputError
from are_core.scenario.loading import GAIA2_TAGS, OWN_APP_ADVICE, Document, default_duration, load_scenario
from are_core.scenario.scenario import Event, Scenario
from are_core.verifier.scenario_check import check_scenario
from scenarios.authoring.builder import stored_arguments

_Source = str | os.PathLike[str] | BuiltScenario
_NO_OWN_APPS = "Meta ARE has only the standard apps, so a scenario with an app of your own cannot be exported."


@dataclass(frozen=True)
class Exported:
    """The files that were written, and notes on what Meta ARE will not make use of."""

    paths: list[Path]
    notes: list[str]


def export_scenarios(
    sources: _Source | Sequence[_Source],
    out: str | os.PathLike[str],
    *,
    suite_seed: int = 0,
    level: int | None = None,
    limit: int | None = None,
) -> Exported:
    """Write each scenario to `out/<id>.json`.

    Raises:
        InputError: A scenario is broken or has an app of your own, or a different file is in its place.
    """
    listed = sources if isinstance(sources, Sequence) and not isinstance(sources, str) else [sources]
    opened = (
        open_source(
            os.fspath(each) if isinstance(each, os.PathLike) else each,
            SourceOptions(suite_seed=suite_seed, levels=() if level is None else [level]),
        )
        for each in listed
    )
    origins: dict[Path, str] = {}
    losses: Counter[str] = Counter()
    try:
        for document in islice((document for source in opened for document in source.documents()), limit):
            scenario = load_scenario(document)
            path, content = Path(out).expanduser() / _file_name(scenario.id), _exported(document, scenario)
            if path in origins:
                raise InputError(f"{scenario.origin}: the id {scenario.id!r} is also used in {origins[path]}.")
            if path.exists() and path.read_bytes() != content:
                raise InputError(f"{path}: exists already, with other content. Remove it, or choose another folder.")
            write_whole(path, content)
            origins[path] = scenario.origin
            losses.update(_losses(scenario))
    except InputError as error:
        raise InputError(str(error).replace(OWN_APP_ADVICE, _NO_OWN_APPS)) from None
    if not origins:
        raise InputError("the sources hold no scenarios.")
    return Exported(list(origins), [f"{count} of {len(origins)}: {loss}" for loss, count in losses.items()])


def _file_name(scenario_id: str) -> str:
    """An id that some file system would not keep apart from others gets a digest."""
    safe = re.sub(r"[^a-z0-9_-]", "_", scenario_id.lower())[:120]
    return f"{safe}.json" if safe == scenario_id else f"{safe}-{digest(scenario_id)[:8]}.json"


def _exported(document: Document, scenario: Scenario) -> bytes:
    if scenario.real_apps or (scenario.rubric and not scenario.has_oracle):
        raise InputError(f"{scenario.origin}: Meta ARE has no real apps and no rubrics, so it could not play this.")
    for app in scenario.apps.values():
        if app.kind not in APP_CLASSES.values():
            raise InputError(f"{scenario.origin}: {app.name} is a {app.kind.__name__}. {_NO_OWN_APPS}")
    check_scenario(scenario, run_seed=0)
    stored = spelled_out(orjson.loads(document.content), scenario)
    # Meta ARE drops all the tags if it does not know one.
    stored["metadata"]["definition"]["tags"] = [
        GAIA2_TAGS[tag] for tag in map(str.lower, scenario.tags) if tag in GAIA2_TAGS
    ]
    stored["events"] = [_event(event, scenario.events[event["event_id"]]) for event in stored["events"]]
    return orjson.dumps(stored)


def _event(stored: dict[str, Any], event: Event) -> dict[str, Any]:
    action = stored["action"] | {"args": stored_arguments(event.tool, event.arguments)}
    return stored | {"action": action, "event_time_comparator": event.comparator}


def _losses(scenario: Scenario) -> Iterator[str]:
    if any(event.fact_checks for event in scenario.events.values()):
        yield "Meta ARE ignores fact checks. Its judge compares free text with the oracle's."
    if scenario.rubric:
        yield "Meta ARE ignores rubrics."
    trees = (app.stored_state["files"] for app in scenario.apps.values() if app.kind is SandboxLocalFileSystem)
    if any(map(_has_content, trees)):
        yield "Meta ARE ignores inline file content. A task that needs to read such a file cannot be solved there."
    if any(tag.lower() not in GAIA2_TAGS for tag in scenario.tags):
        yield "tags that Meta ARE does not know were left out."
    if scenario.duration != default_duration(scenario.tags):
        yield "Meta ARE's benchmark runs replace the duration with their own."


def _has_content(node: dict[str, Any]) -> bool:
    return bool(node.get("content") or node.get("content_base64")) or any(map(_has_content, node.get("children") or ()))
