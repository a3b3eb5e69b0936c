"""Finding an adapter by its name or from a user's code, and importing its framework only then."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module, metadata
from pathlib import Path
from typing import TypeAlias, cast

from pydantic import JsonValue

from adapters.custom.code_files import command_files, function_files, reference_files, source_digest
from adapters.custom.factory import custom_adapter
from adapters.custom.reference_adapter import reference_adapter
from adapters.custom.source import Factory, Reference
from adapters.frameworks import BUILT_IN_AGENTS, BUILT_IN_TEAMS, FRAMEWORKS
from adapters.options import with_options
from are_core.base.agent_names import (
    A2A_PREFIX,
    COMMAND_PREFIX,
    agent_label,
    is_a2a,
    is_command,
    is_external,
    is_named,
    is_reference,
)
from are_core.base.extras import load_from_extra
from are_core.episode.agent import Adapter
from are_core.episode.team_plan import Orchestrator
from are_core.errors import InputError, unknown

__all__ = [
    "AgentSpec",
    "adapter_names",
    "agent_digest",
    "agent_files",
    "agent_label",
    "load_adapter",
    "load_orchestrator",
    "runs_foreign_code",
]

ENTRY_POINT_GROUP = "are_arena.adapters"

AgentSpec: TypeAlias = str | Factory
"""An adapter's name, `FILE.py:FACTORY`, `package.module:factory`, `cmd:COMMAND`, `a2a:URL`, or a factory itself."""


def adapter_names() -> list[str]:
    """List the built-in agents, then those that installed packages add."""
    return list(dict.fromkeys([*BUILT_IN_AGENTS, *sorted(metadata.entry_points(group=ENTRY_POINT_GROUP).names)]))


def runs_foreign_code(agent: AgentSpec) -> bool:
    """Tell whether an agent runs code that we did not write, and so needs a process that can be killed."""
    if not isinstance(agent, str):
        return True
    if agent.lower() in BUILT_IN_TEAMS:
        return False
    built_in = BUILT_IN_AGENTS.get(agent.lower())
    return built_in.runs_generated_code if built_in else not is_external(agent)


def agent_digest(agent: AgentSpec) -> str | None:
    """Return a digest of the source of a user's factory; None for any other agent. Raises `InputError`."""
    if not isinstance(agent, str):
        return source_digest(agent)
    return source_digest(Reference.parse(agent)) if is_reference(agent) else None


def agent_files(agent: AgentSpec) -> list[Path]:
    """List the user's files of code that an agent runs, as far as they can be seen. Raises `InputError`."""
    if not isinstance(agent, str):
        return function_files(agent)
    if is_command(agent):
        # Loading its adapter says what is wrong with a command, and where it was given.
        with suppress(InputError):
            return command_files(import_module("adapters.external.command").split_command(agent[len(COMMAND_PREFIX) :]))
    return reference_files(Reference.parse(agent)) if is_reference(agent) else []


def load_adapter(agent: AgentSpec, options: Mapping[str, JsonValue] | None = None) -> Adapter:
    """Import an agent and check its options. Raises `InputError`."""
    options = options or {}
    if isinstance(agent, str) and is_command(agent):
        command_adapter = import_module("adapters.external.command").command_adapter
        return cast(Adapter, command_adapter(agent[len(COMMAND_PREFIX) :], options))
    if isinstance(agent, str) and is_a2a(agent):
        a2a_adapter = import_module("adapters.external.a2a.adapter").a2a_adapter
        return cast(Adapter, a2a_adapter(agent[len(A2A_PREFIX) :], options))
    if isinstance(agent, str) and is_named(agent):
        return with_options(agent, _load_named(agent), options)
    if isinstance(agent, str):
        return reference_adapter(agent, options)
    return custom_adapter(agent_label(agent), agent, options)


def load_orchestrator(name: str, options: Mapping[str, JsonValue] | None = None) -> Orchestrator:
    """Import one of `BUILT_IN_TEAMS` and check its options. Raises `InputError`."""
    framework = next(each for each in FRAMEWORKS.values() if name in each.teams)
    builder: Orchestrator = load_from_extra(framework.extra, framework.teams[name].builder, f"the team {name!r}")
    return with_options(name, builder, options or {})


@cache
def _load_named(typed: str) -> Adapter:
    # Listing what installed packages add reads every package's metadata.
    names = BUILT_IN_AGENTS if typed.lower() in BUILT_IN_AGENTS else adapter_names()
    name = next((each for each in names if each.lower() == typed.lower()), None)
    if name is None and typed.lower() in BUILT_IN_TEAMS:
        raise InputError(
            f"{typed} is a team, and a single agent is needed here. Give it as --agent or as orchestrator."
        )
    if name is None:
        others = "For your own agent, give FILE.py:FACTORY, package.module:factory, cmd:COMMAND or a2a:URL."
        raise InputError(f"{unknown('agent', typed, [*adapter_names(), *BUILT_IN_TEAMS])} {others}")
    try:
        for framework in FRAMEWORKS.values():
            if name in framework.agents:
                return cast(
                    Adapter, load_from_extra(framework.extra, framework.agents[name].adapter, f"the agent {name!r}")
                )
        return cast(Adapter, metadata.entry_points(group=ENTRY_POINT_GROUP)[name].load())
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"the agent {name!r} cannot be loaded: {error!r}") from error
