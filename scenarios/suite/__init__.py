"""The built-in suite: 800 scenarios generated from a seed."""

import hashlib
from collections.abc import Iterator
from functools import lru_cache

import orjson

from are_core.errors import InputError, unknown
from are_core.scenario.loading import Document
from are_core.scenario.scenario import CAPABILITIES
from scenarios.suite.drawing import SUITE_SIZE, Slot, document_of, draw_task, setting
from scenarios.universe.generate import UNIVERSE_COUNT

SUITE_VERSION = "2"
"""Raised with any change to what a seed generates."""

KNOWN_DIGESTS = {("2", 0): "2d42b33c2760c775b997466032f3291681b9ab2025b6f4347d970d8c1ad5e071"}
"""By version and seed. A test holds the default seed's against what is generated."""

SUBSETS: dict[str, range] = {
    "all": range(SUITE_SIZE),
    **{name: range(first, SUITE_SIZE, len(CAPABILITIES)) for first, name in enumerate(CAPABILITIES)},
    "mini": range(160),
    "smoke": range(10),
}
"""The positions that each subset has in the whole suite."""


def documents(subset: str, suite_seed: int) -> Iterator[Document]:
    """Generate a subset's scenarios one at a time. Any first few are spread evenly over what the subset holds."""
    if subset not in SUBSETS:
        raise InputError(unknown("built-in subset", subset, SUBSETS))
    return (document_of(Slot(suite_seed, position)) for position in SUBSETS[subset])


def recorded_digest(suite_seed: int) -> str:
    """Return `suite_digest`, without the seconds that it takes if it is known already."""
    return KNOWN_DIGESTS.get((SUITE_VERSION, suite_seed)) or suite_digest(suite_seed)


@lru_cache
def suite_digest(suite_seed: int) -> str:
    """Digest all that the 800 scenarios hold: each universe once, and for each task its changes, events and checks."""
    digest = hashlib.sha256()
    for number in range(UNIVERSE_COUNT):
        shared = setting(suite_seed, number)
        digest.update(orjson.dumps([shared.states, shared.augmentation]))
    for position in SUBSETS["all"]:
        task = draw_task(Slot(suite_seed, position))
        changes = [(change, record.id, record.whole()) for change, record in task.world.changes]
        digest.update(orjson.dumps([changes, task.script.outline()]))
    return digest.hexdigest()
