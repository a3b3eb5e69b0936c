"""What a write changed in the apps, found by comparing their records before and after it."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec
import orjson
from pydantic_core import to_jsonable_python

from are_core.apps.app import App
from are_core.apps.emails import Folder
from are_core.apps.files import SandboxLocalFileSystem
from are_core.apps.shopping import ShoppingApp
from are_core.errors import shorten
from are_core.scenario.scenario import AppTool
from are_core.trace.trace import Change

MAX_CHANGES = 100
_LONGEST_TEXT = 4000
_DEEPEST = 32
# The largest collection of all, which only a scenario's events can change.
_CATALOGUE = (ShoppingApp, "products")
# For a small record it takes a fifth of orjson's time.
_serialise_quickly = msgspec.json.Encoder(enc_hook=vars).encode

_Path = tuple[str | int, ...]


class ChangeWatcher:
    """Watches one world's apps. An app that keeps its data outside `state` gives it with a method `contents`."""

    def __init__(self, apps: Mapping[str, App[Any]]) -> None:
        self._apps = apps
        self._latest: dict[str, Any] = {}

    @contextmanager
    def watch(self, tool: AppTool, changes: list[Change] | None) -> Iterator[None]:
        """Surround every use of a tool. If it is a write and `changes` is given, add what it changed to that."""
        # Even a read may change something, so a snapshot serves only the call that follows it.
        latest, self._latest = self._latest, {}
        if changes is None or not tool.spec.writes or tool.speaks_to_user:
            yield
            return
        names = [tool.app]
        if tool.function.startswith("download"):
            names += [name for name, app in self._apps.items() if isinstance(app, SandboxLocalFileSystem)]
        before = {name: latest.get(name) or self._snapshot(name) for name in names}
        yield
        self._latest = {name: self._snapshot(name) for name in names}
        found = (change for name in names for change in _differences((name,), before[name], self._latest[name]))
        changes.extend(itertools.islice(found, MAX_CHANGES))

    def _snapshot(self, name: str) -> Any:
        app = self._apps[name]
        data = app.contents() if hasattr(app, "contents") else vars(app.state)
        snapshot = {}
        for field, value in data.items():
            if (type(app), field) == _CATALOGUE:
                continue
            try:
                snapshot[field] = _frozen(value, _serialise_quickly)
            except (TypeError, ValueError, RecursionError, msgspec.EncodeError):
                snapshot[field] = _frozen(value, _serialised_slowly)
        return snapshot


def _frozen(value: Any, serialise: Callable[[Any], bytes]) -> Any:
    """Serialise each record by itself, so that only those whose bytes differ are ever looked into."""
    if isinstance(value, dict):
        if all(isinstance(each, Folder) for each in value.values()):
            return {name: {"emails": _frozen(folder.emails, serialise)} for name, folder in value.items()}
        return dict(zip(map(str, value), map(serialise, value.values()), strict=True))
    return list(map(serialise, value)) if isinstance(value, list) else serialise(value)


def _serialised_slowly(value: Any) -> bytes:
    """A user's app may hold anything, and must not fail because it is watched."""
    try:
        return orjson.dumps(to_jsonable_python(value, bytes_mode="base64", serialize_unknown=True))
    except (TypeError, ValueError):
        return orjson.dumps(ascii(value))


def _thawed(value: Any) -> Any:
    if not isinstance(value, bytes):
        return value
    try:
        return orjson.loads(value)
    except orjson.JSONDecodeError:
        # A number too large or a nesting too deep for a trace.
        return value.decode()


def _differences(path: _Path, before: Any, after: Any) -> Iterator[Change]:
    """Yield where two snapshots, or two unequal values in them, differ."""
    before, after = _thawed(before), _thawed(after)
    if isinstance(before, list) and isinstance(after, list):
        before, after = _without_common_items(before, after)
    if len(path) > _DEEPEST or not (isinstance(before, dict) and isinstance(after, dict)):
        yield Change(kind="changed", path=list(path), before=_shown(before), after=_shown(after))
        return
    for key in before | after:
        if key not in after:
            yield Change(kind="removed", path=[*path, key], before=_shown(before[key]))
        elif key not in before:
            yield Change(kind="added", path=[*path, key], after=_shown(after[key]))
        elif before[key] != after[key]:
            yield from _differences((*path, key), before[key], after[key])


def _without_common_items(before: list[Any], after: list[Any]) -> tuple[dict[int, Any], dict[int, Any]]:
    """Return by position the items that only one list has, so that an insertion does not seem to change the rest."""
    unpaired: dict[bytes, list[int]] = {}
    for position, item in enumerate(before):
        unpaired.setdefault(_frozen_item(item), []).append(position)
    new = {}
    for position, item in enumerate(after):
        if twins := unpaired.get(_frozen_item(item)):
            twins.pop(0)
        else:
            new[position] = item
    return {position: before[position] for position in sorted(itertools.chain(*unpaired.values()))}, new


def _frozen_item(item: Any) -> bytes:
    return item if isinstance(item, bytes) else orjson.dumps(item)


def _shown(value: Any, depth: int = 0) -> Any:
    if depth > _DEEPEST:
        return "…"
    value = _thawed(value)
    if isinstance(value, dict):
        return {key: _shown(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_shown(item, depth + 1) for item in value]
    return shorten(value, _LONGEST_TEXT) if isinstance(value, str) else value
