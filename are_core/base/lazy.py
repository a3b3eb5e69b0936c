"""Libraries that are imported and patterns that are compiled at their first use, so that a command starts sooner."""

import re
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar, cast

import regex

__all__ = ["LAZY_LIBRARIES", "asyncio", "fuzz", "lazy", "lazy_module", "lazy_re", "lazy_regex"]

LAZY_LIBRARIES = ("asyncio", "rapidfuzz.fuzz")

Made = TypeVar("Made")


class _StandIn:
    def __init__(self, make: Callable[[], object]) -> None:
        self._made = cache(make)

    def __getattr__(self, name: str) -> object:
        found = getattr(self._made(), name)
        # Later uses do not come here, and cost no more than those of the real object.
        vars(self)[name] = found
        return found


def lazy(make: Callable[[], Made]) -> Made:
    """Stand in for an object of which only methods and constants are used. Threads that race may each make one."""
    return cast(Made, _StandIn(make))


def lazy_module(name: str) -> Any:
    # Not importlib's LazyLoader, which before Python 3.12 lets a second thread see a half-imported module.
    return lazy(partial(import_module, name))


def lazy_re(pattern: str, flags: int = 0) -> re.Pattern[str]:
    return lazy(lambda: re.compile(pattern, flags))


def lazy_regex(pattern: str, flags: int = 0) -> regex.Pattern[str]:
    return lazy(lambda: regex.compile(pattern, flags))


if TYPE_CHECKING:
    import asyncio

    from rapidfuzz import fuzz
else:
    asyncio, fuzz = map(lazy_module, LAZY_LIBRARIES)
