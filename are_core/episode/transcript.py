"""Storing each message and each list of tool schemas once in a trace, however many requests repeat it."""

from collections.abc import Sequence
from typing import Any

import orjson
import xxhash

from are_core.base.json_text import dump_json
from are_core.models.provider import Message, Schemas
from are_core.trace.trace import Trace


class Transcript:
    """Gives messages and tool lists their index in a trace, adding the new ones."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._message_indexes: dict[str, int] = {}
        self._toolset_indexes: dict[str, int] = {}

    def message_index(self, message: Message) -> int:
        fingerprint = xxhash.xxh3_128_hexdigest(dump_json(dict(sorted(message.items()))))
        if fingerprint not in self._message_indexes:
            self._message_indexes[fingerprint] = len(self._trace.messages)
            # A copy, since the framework may go on to change its own.
            self._trace.messages.append(orjson.loads(dump_json(message)))
        return self._message_indexes[fingerprint]

    def toolset_index(self, tools: Sequence[dict[str, Any]]) -> int | None:
        if not tools:
            return None
        if (fingerprint := Schemas.of(tools).fingerprint) not in self._toolset_indexes:
            self._toolset_indexes[fingerprint] = len(self._trace.toolsets)
            self._trace.toolsets.append(list(tools))
        return self._toolset_indexes[fingerprint]
