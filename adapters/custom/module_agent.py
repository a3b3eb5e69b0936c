"""An agent that a module builds as it is imported. The module is run again for each episode."""

import inspect
from collections.abc import Callable
from typing import Any

from adapters.custom.code_files import reference_files
from adapters.custom.declaration import agent_factory, framework_of_files
from adapters.custom.project import Project
from adapters.custom.source import Factory, Reference, is_factory
from are_core.errors import InputError


def module_factory(label: str, reference: Reference, declared: str | None) -> Callable[[Project], Factory]:
    """Return what makes a factory that runs the module in a given project. Raises `InputError`."""
    if not asks_for_tools(reference):
        raise InputError(
            f"{label} would have none of the episode's tools. Name a function of (tools, model) that builds the agent, "
            "or add episode_tools() from are_arena.agents to its tools, as in tools = [*my_tools, *episode_tools()]."
        )
    declare = agent_factory(declared or framework_of_files(label, reference_files(reference)))

    def factory_in(project: Project) -> Factory:
        return declare(lambda tools, model: _built(reference.member_of(reference.module_in(project)), tools, model))

    return factory_in


def asks_for_tools(reference: Reference) -> bool:
    return any(b"episode_tools" in file.read_bytes() for file in reference_files(reference))


def _built(found: Any, tools: Any, model: Any) -> Any:
    """A name may also stand for a function that makes the agent, as in a `langgraph.json`."""
    if is_factory(found):
        return found(tools, model)
    if inspect.isfunction(found):
        required = [each.name for each in inspect.signature(found).parameters.values() if each.default is each.empty]
        if required in ([], ["config"]):
            return found(*({"configurable": {}} for _ in required))
    return found
