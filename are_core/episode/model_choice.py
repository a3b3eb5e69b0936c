"""What an agent may decide about a model call. The rule is the same for agents in this process and outside it."""

import logging
from collections.abc import Mapping
from functools import cache
from typing import Any

from are_core.base.json_text import encodable
from are_core.errors import shorten
from are_core.models.provider import Provider
from are_core.trace.trace import Trace

SHAPES_THE_REPLY = frozenset({"stop", "tool_choice", "parallel_tool_calls", "response_format"})
"""The options that an agent needs in order to read the reply. All others are the run's to set."""

UNMAPPED = "model="
"""Among the settings that were overruled, this comes before a model's name that the run does not map."""

_MOST_NOTED = 50


class ModelChoice:
    """Gives an episode's agents the models that they ask for by name, and notes all that they ask for in vain."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._named: dict[str, Provider | None] = {}

    def offer(self, name: str, provider: Provider | None) -> None:
        """Map a name, given in lower case and asked for in any. None stands for the asking agent's own model."""
        self._named[name] = provider

    def provider(self, asked: str | None, own: Provider) -> Provider:
        """Return the model that answers a call, given the agent's own."""
        if not asked:
            return own
        if (name := asked.casefold()) in self._named:
            mapped = self._named[name] or own
            self._trace.asked_models[name] = mapped.spec.name
            return mapped
        if asked not in (own.spec.name, own.spec.name.partition("/")[2]):
            self.overrule(UNMAPPED + asked)
        return own

    def allowed(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Return the options that are sent on, and overrule the others."""
        for name, value in options.items():
            if name not in SHAPES_THE_REPLY and value is not None and value is not False:
                self.overrule(name)
        return {name: value for name, value in options.items() if name in SHAPES_THE_REPLY}

    def overrule(self, setting: str) -> None:
        """Record that an agent does not get a setting, and warn of it."""
        setting, noted = shorten(encodable(setting), 100), self._trace.overruled
        if setting not in noted and len(noted) < _MOST_NOTED:
            noted.append(setting)
            warn_once(self._trace.arm.partition("@")[0], setting)


@cache
def warn_once(agent: str, setting: str) -> None:
    if setting.startswith(UNMAPPED):
        text = "%r asks for the model %r, which is not mapped, so the run's model answers. Pass --model-for NAME=MODEL."
    else:
        text = "%r asks for its own %r, which is ignored: the run's sampling holds, as for any other arm."
    logging.getLogger("are_arena").warning(f"Warning: {text}", agent, setting.removeprefix(UNMAPPED))
