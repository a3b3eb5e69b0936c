"""Making an adapter of a user's factory."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import JsonValue

from adapters.custom.declaration import Declaration, declaration_of
from adapters.custom.source import Factory
from adapters.driver import Driver
from adapters.frameworks import FRAMEWORKS
from are_core.base.extras import load_from_extra
from are_core.episode.agent import Adapter, Agent
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox
from are_core.errors import InputError, unknown

_INSTRUCTIONS = "instructions"


@dataclass(frozen=True)
class _CustomAdapter:
    label: str
    factory: Factory
    driver: type[Driver]
    declaration: Declaration
    takes_instructions: bool
    options: Mapping[str, JsonValue]

    def __call__(self, tools: Toolbox, model: Gateway, instructions: str, /) -> Agent:
        tools.allow_own_model()
        keywords: dict[str, Any] = dict(self.options)
        if not self.declaration.briefing:
            model.decline_briefing()
        elif not self.takes_instructions:
            model.add_briefing(instructions)
        if self.takes_instructions:
            keywords[_INSTRUCTIONS] = instructions if self.declaration.briefing else ""
        build = partial(self.driver, tools, model, lambda *native: self.factory(*native, **keywords))
        from adapters.intercept.own_clients import WatchedAgent  # It imports every wire protocol.

        return WatchedAgent(self.label, tools, model, build)


def custom_adapter(label: str, factory: Factory, options: Mapping[str, JsonValue]) -> Adapter:
    """Check a factory, whose further keyword arguments are its options. Raises `InputError`."""
    signature = inspect.signature(factory)
    takes_instructions = _INSTRUCTIONS in signature.parameters
    further = list(signature.parameters.values())[2:]
    takes_any = any(each.kind is each.VAR_KEYWORD for each in further)
    accepted = [each.name for each in further if each.name != _INSTRUCTIONS]
    for option in options:
        if option == _INSTRUCTIONS or not (takes_any or option in accepted):
            raise InputError(f"{label}: {unknown('option', option, accepted)}")
    try:
        signature.bind(None, None, **options, **({_INSTRUCTIONS: ""} if takes_instructions else {}))
    except TypeError as error:
        raise InputError(
            f"{label} cannot be called with (tools, model): {error}. Give a function that takes these two, "
            "and optionally instructions, and returns the agent."
        ) from None
    declaration = declaration_of(label, factory)
    framework = FRAMEWORKS[str(declaration.framework)]
    driver = load_from_extra(framework.extra, framework.driver, label)
    return _CustomAdapter(label, factory, driver, declaration, takes_instructions, options)
