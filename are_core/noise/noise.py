"""The noise that one episode meets."""

import re
from collections import Counter
from dataclasses import dataclass

from are_core.base.seeds import Seed
from are_core.noise.background import background_events
from are_core.noise.material import Material
from are_core.scenario.scenario import AppTool, Event, Scenario


@dataclass(frozen=True)
class Level:
    failure_probability: float
    events_per_minute: int


FAULT = "is unavailable just now, and nothing was done. Try again."
"""How the error of an injected failure ends, after the tool's name."""

LEVELS = {"low": Level(0.05, 5), "medium": Level(0.1, 10), "high": Level(0.2, 20)}


class Noise:
    """All of it follows from the seed, so every arm meets the same. Without a level it changes nothing.

    Attributes:
        tool_names: The names that agents see, by the tools' own, for those that are renamed.
        events: The background events.
    """

    def __init__(self, scenario: Scenario, seed: Seed, level: str | None) -> None:
        self.tool_names: dict[str, str] = {}
        self.events: list[Event] = []
        self._seed = seed
        self._descriptions: dict[str, str] = {}
        self._failure_probability = 0.0
        self._calls: Counter[str] = Counter()
        if level is not None:
            material = Material(scenario)
            self.tool_names, self._descriptions = material.names, material.descriptions
            self.events = background_events(material.pools, seed, LEVELS[level].events_per_minute, scenario.duration)
            self._failure_probability = LEVELS[level].failure_probability

    def description(self, tool: AppTool) -> str:
        """Return what agents are told of a tool. Where it points to another of its app, that has its new name."""
        text = self._descriptions.get(tool.name, tool.spec.signature.description)
        if not self.tool_names:
            return text
        return re.sub(r"\b[a-z]+_\w+", lambda word: self.tool_names.get(f"{tool.app}__{word[0]}", word[0]), text)

    def fails_next(self, tool: AppTool) -> bool:
        """Count a call and tell whether it fails. Each tool has its own count, so calls to others shift nothing."""
        if not self._failure_probability or tool.speaks_to_user:
            return False
        self._calls[tool.name] += 1
        return self._seed.random("fault", tool.name, self._calls[tool.name]).random() < self._failure_probability
