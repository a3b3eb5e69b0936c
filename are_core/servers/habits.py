"""What a run has learned of its servers, shared by all its arms and processes."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import orjson

from are_core.base.json_text import dump_json
from are_core.models.provider import ModelSpec


class ServerHabits:
    """Names of habits for each model and server, kept in a JSON Lines file that is only added to.

    Args:
        path: None keeps them in this object alone.
    """

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._size_read = 0
        self._known: defaultdict[tuple[str, str | None], set[str]] = defaultdict(set)

    def of(self, spec: ModelSpec) -> frozenset[str]:
        """Return what any episode has learned so far."""
        # If the file cannot be read or written, each episode learns for itself.
        with suppress(OSError):
            if self._path and (size := self._path.stat().st_size) != self._size_read:
                for line in self._path.read_bytes().splitlines():
                    with suppress(orjson.JSONDecodeError, KeyError, TypeError):
                        entry = orjson.loads(line)
                        self._known[entry["model"], entry["api_base"]].add(entry["habit"])
                self._size_read = size
        return frozenset(self._known[spec.name, spec.api_base])

    def learn(self, spec: ModelSpec, habit: str, evidence: str) -> None:
        if habit in self.of(spec):
            return
        self._known[spec.name, spec.api_base].add(habit)
        entry = {"version": 1, "model": spec.name, "api_base": spec.api_base, "habit": habit, "evidence": evidence}
        if self._path:
            with suppress(OSError), self._path.open("ab") as file:
                file.write(dump_json(entry) + b"\n")
