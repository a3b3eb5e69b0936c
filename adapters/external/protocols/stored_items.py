"""What a server keeps for clients that send only the new part of a conversation."""

from collections.abc import Iterable
from typing import Any

import orjson

from are_core.base.json_text import dump_json
from are_core.errors import shorten


class StoredItems:
    """Lists of JSON values, by id. Conversations repeat their beginnings, so equal values share one copy."""

    def __init__(self) -> None:
        self._lists: dict[str, list[bytes]] = {}
        self._copies: dict[bytes, bytes] = {}

    def keep(self, key: str, items: Iterable[Any]) -> None:
        self._lists[key] = [self._copies.setdefault(item, item) for item in map(dump_json, items)]

    def recall(self, key: object, field: str) -> list[Any]:
        """Return what the id in a request's field stands for. Raises `ValueError`."""
        if str(key) not in self._lists:
            raise ValueError(
                f"{field}: {shorten(str(key), 60)!r} is not stored for this agent. Send the history instead"
            )
        return [orjson.loads(item) for item in self._lists[str(key)]]
