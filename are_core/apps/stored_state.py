"""An app's state as its file holds it, and building it as seldom as possible.

Building the states of a real scenario takes longer than playing it. Scenarios of one universe agree in most of their
apps byte for byte, so what is learnt about a state is remembered by its content.
"""

import threading
from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import orjson
import xxhash
from pydantic import BaseModel

# Built, a state is about six times its JSON.
_SHARED_JSON_BYTES = 20 * 2**20
_REMEMBERED_STATES = 20_000

_Key = tuple[type[BaseModel], int]

_lock = threading.Lock()
_valid: set[_Key] = set()
_asked_to_share: set[_Key] = set()
_shared: OrderedDict[_Key, tuple[BaseModel, int]] = OrderedDict()
_in_memory: WeakValueDictionary[_Key, "StoredState"] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class StoredState:
    """The methods raise pydantic's `ValidationError`."""

    model: type[BaseModel]
    json: bytes
    _key: _Key

    @classmethod
    def of(cls, model: type[BaseModel], json: bytes | memoryview) -> "StoredState":
        """Equal states are one object, or each finished episode would keep its copies until a rare collection."""
        key = model, xxhash.xxh3_128_intdigest(json)
        with _lock:
            if (stored := _in_memory.get(key)) is None:
                stored = _in_memory[key] = cls(model, bytes(json), key)
        return stored

    @cached_property
    def plain(self) -> dict[str, Any]:
        """As lists and dicts, which must not be changed."""
        parsed: dict[str, Any] = orjson.loads(self.json)
        return parsed

    def build(self) -> Any:
        """Return a state that belongs to the caller."""
        state = self.model.model_validate_json(self.json)
        _remember(self._key, _valid)
        return state

    def validate(self) -> None:
        if self._key not in _valid:
            self.build()

    def shared(self) -> BaseModel | None:
        """Return a state that others hold too and nobody may change; None the first time, as there may be no others."""
        with _lock:
            if self._key in _shared:
                _shared.move_to_end(self._key)
                return _shared[self._key][0]
        if self._key not in _asked_to_share:
            _remember(self._key, _asked_to_share)
            return None
        state: BaseModel = self.build()
        with _lock:
            _shared[self._key] = state, len(self.json)
            while sum(size for _, size in _shared.values()) > _SHARED_JSON_BYTES:
                _shared.popitem(last=False)
        return state


def forget_shared_states() -> None:
    """Free them once a run's episodes are over."""
    with _lock:
        _shared.clear()


def _remember(key: _Key, keys: set[_Key]) -> None:
    if len(keys) >= _REMEMBERED_STATES:
        keys.clear()
    keys.add(key)
