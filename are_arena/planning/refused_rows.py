"""A row of the Gaia2 dataset that cannot be played. Its user cannot mend it, so it stays in the plan, unscored."""

import re
from collections.abc import Container
from contextlib import suppress
from typing import NamedTuple

import orjson

from are_arena.arms import Arm
from are_arena.store.record import Task
from are_arena.store.rows import EpisodeResult, row_from
from are_core.scenario.loading import Document
from are_core.scenario.scenario import CAPABILITIES
from are_core.trace.trace import Trace


class Identity(NamedTuple):
    id: str
    capability: str
    cluster: str


def identify(document: Document, taken_ids: Container[str]) -> Identity:
    """Read what can be read of a scenario that was refused. Its place in the dataset stands in for the rest."""
    scenario_id, tags = document.origin, []
    with suppress(orjson.JSONDecodeError, LookupError, TypeError):
        definition = orjson.loads(document.content)["metadata"]["definition"]
        if isinstance(given := definition["scenario_id"], str) and given and given not in taken_ids:
            scenario_id = given
        tags = [str(tag).strip().lower() for tag in definition["tags"]]
    capability = next((word for word in [*tags, *re.findall(r"\w+", document.origin)] if word in CAPABILITIES), "other")
    universe = re.search(r"universe_\d+", scenario_id)
    return Identity(scenario_id, capability, universe.group() if universe else scenario_id)


def unplayed(task: Task, arm: Arm, repeat: int, attempt: int, reason: str) -> EpisodeResult:
    """Record an episode of such a row."""
    trace = Trace(
        prompt_version=None,
        scenario_id=task.scenario_id,
        scenario_digest=task.digest,
        capability=task.capability,
        arm=arm.name,
        repeat=repeat,
        seed=arm.settings.seed,
        scripted=arm.model.is_scripted,
        scoring="oracle" if arm.settings.rubric is None else "rubric",
        start_time=0,
        end_time=0,
        status="infra_error",
        stop_reason="infra_error",
        stop_detail=reason,
    )
    return EpisodeResult.of(trace, row_from(trace, arm, task.cluster, attempt=attempt).without_measurements())
