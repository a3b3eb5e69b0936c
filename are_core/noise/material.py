"""What a scenario's `augmentation` block gives noise to work with."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import ValidationError

from are_core.apps import ESSENTIAL_APPS
from are_core.apps.app import Record
from are_core.errors import InputError, describe_invalid, shorten
from are_core.noise.pools import Pool, read_pool
from are_core.scenario.scenario import Scenario

_MAX_NAME_LENGTH = 64
# Legal for every provider and in Python. The separator keeps it apart from keywords and the frameworks' own tools.
_LEGAL_NAME = re.compile(r"[A-Za-z]\w*__\w*[A-Za-z0-9](?<!__expert_agent)", re.ASCII)


class _StoredPool(Record):
    name: str
    app_state: dict[str, Any] | None = None


class _StoredBlock(Record):
    tool_names_mapping: dict[str, str | None] | None = None
    tool_descriptions_mapping: dict[str, str | None] | None = None
    apps: list[_StoredPool] | None = None


class Material:
    """The usable part of the block. Real files map tools that are hidden or do not exist, which is no fault.

    Attributes:
        names: The new names of tools, by their own. No new name is also a tool's own name.
        descriptions: The new descriptions of tools, by their own names.
        pools: The pools that have something to play.
        warnings: What is missing or cannot be used.
    """

    def __init__(self, scenario: Scenario) -> None:
        """Read the block of a scenario whose app states are valid. Raises `InputError`."""
        self._scenario = scenario
        self.warnings: list[str] = []
        try:
            block = _StoredBlock.model_validate(scenario.augmentation or {})
        except ValidationError as error:
            raise self._invalid(error) from None
        self.names = self._new_names(self._for_offered_tools(block.tool_names_mapping))
        self.descriptions = self._for_offered_tools(block.tool_descriptions_mapping)
        self.pools = list(self._playable(block.apps or []))
        parts = {"renames no tool": self.names, "rewords no tool": self.descriptions, "adds no events": self.pools}
        if not scenario.augmentation:
            self.warnings.append("it has no augmentation block, so its only noise is tool failures.")
        elif absent := [part for part, present in parts.items() if not present]:
            self.warnings.append(f"its augmentation block {' and '.join(absent)}, so it has only part of the noise.")

    def _for_offered_tools(self, mapping: Mapping[str, str | None] | None) -> dict[str, str]:
        tools = self._scenario.tools
        return {
            name: text.strip()
            for name, text in (mapping or {}).items()
            if text and text.strip() and name in tools and tools[name].spec.for_agent
            if tools[name].kind not in ESSENTIAL_APPS
        }

    def _new_names(self, wanted: Mapping[str, str]) -> dict[str, str]:
        names: dict[str, str] = {}
        taken = set(self._scenario.tools)
        for name, text in wanted.items():
            plain = re.sub(r"\W", "_", text, flags=re.ASCII).strip("_")
            # Two instances of one class may be given the same name.
            spellings = [plain, f"{self._scenario.tools[name].app}__{plain.rpartition('__')[2]}"]
            for spelling in (each[:_MAX_NAME_LENGTH].rstrip("_") for each in spellings):
                if spelling == name:
                    break
                if spelling not in taken and _LEGAL_NAME.fullmatch(spelling):
                    names[name] = spelling
                    taken.add(spelling)
                    break
            else:
                self.warnings.append(f"noise cannot rename {name}: {shorten(text)!r} is taken or is no legal name.")
        return names

    def _playable(self, stored_pools: list[_StoredPool]) -> Iterator[Pool]:
        for position, stored in enumerate(stored_pools):
            if any(earlier.name == stored.name for earlier in stored_pools[:position]):
                raise InputError(f"{self._scenario.origin}: augmentation.apps has two pools named {stored.name!r}.")
            app = self._scenario.apps.get(stored.name)
            try:
                pool = read_pool(app, stored.app_state or {}) if app else None
            except ValidationError as error:
                raise self._invalid(error, "apps", position, "app_state") from None
            if pool and pool.stories:
                yield pool
            else:
                self.warnings.append(
                    f"the noise pool {shorten(stored.name)!r} has nothing to play. A pool has the name of an installed "
                    "app, and holds INBOX emails, messages in the app's own conversations, new products or apartments."
                )

    def _invalid(self, error: ValidationError, *place: str | int) -> InputError:
        problem = describe_invalid(error, ["augmentation", *place])
        return InputError(f"{self._scenario.origin}: the material for noise is invalid: {problem}.")


def noise_warnings(scenario: Scenario) -> list[str]:
    """Say which noise a scenario would lack. Raises `InputError` if its block is malformed."""
    return Material(scenario).warnings
