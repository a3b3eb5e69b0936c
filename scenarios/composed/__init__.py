"""The composed suite: 800 scenarios at each of five levels, each generated from a small program."""

import hashlib
from collections.abc import Iterator
from functools import lru_cache

import orjson

from are_core.errors import InputError, unknown
from are_core.scenario.loading import Document
from scenarios.composed.levels import DEFAULT_LEVEL, LEVELS
from scenarios.composed.tasks import Slot, draw_task
from scenarios.composed.world.setting import setting
from scenarios.suite import SUBSETS

__all__ = ["DEFAULT_LEVEL", "LEVELS", "SUBSETS", "SUITE_VERSION", "documents", "suite_digest"]

SUITE_VERSION = "1"
"""Raised with any change to what a seed generates."""


def documents(subset: str, suite_seed: int, level: int = DEFAULT_LEVEL) -> Iterator[Document]:
    """Generate a subset's scenarios one at a time. Any first few are spread evenly over what the subset holds."""
    if subset not in SUBSETS:
        raise InputError(unknown("composed subset", subset, SUBSETS))
    _require_level(level)
    slots = (Slot(suite_seed, level, position) for position in SUBSETS[subset])
    return (draw_task(slot).script.to_document(slot.id) for slot in slots)


@lru_cache
def suite_digest(suite_seed: int, level: int = DEFAULT_LEVEL) -> str:
    """Digest the version, the level's settings, the first universe and a task of each capability in it.

    Drawing all 800 would hold up every run. A test sees to it that any other change raises the version.
    """
    _require_level(level)
    base = setting(suite_seed, 0).base
    digest = hashlib.sha256(orjson.dumps([SUITE_VERSION, repr(LEVELS[level]), base.states, base.augmentation]))
    slots = (Slot(suite_seed, level, position) for position in range(50))
    for slot in (each for each in slots if each.universe == 0):
        digest.update(orjson.dumps(draw_task(slot).script.outline()))
    return digest.hexdigest()


def _require_level(level: int) -> None:
    if level not in LEVELS:
        raise InputError(f"there is no level {level!r}. The composed suite has levels {min(LEVELS)} to {max(LEVELS)}.")
