"""The adapter of an agent that is given by its file or module."""

import inspect
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from pydantic import JsonValue

from adapters.custom.declaration import agent_factory
from adapters.custom.factory import custom_adapter
from adapters.custom.module_agent import asks_for_tools, module_factory
from adapters.custom.project import Project, shared_project
from adapters.custom.source import Reference, imported, is_factory
from are_core.base.extras import load_from_extra
from are_core.episode.agent import Adapter, Agent
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox


def reference_adapter(text: str, options: Mapping[str, JsonValue]) -> Adapter:
    """Import an agent and check it. Raises `InputError`."""
    reference = Reference.parse(text)
    if reference.component is not None:
        load = load_from_extra("autogen", "adapters.autogen.component:component_factory", text)
        project = shared_project(reference.folders)
        with project.entered():
            factory = agent_factory("autogen")(load(text, reference.component))
            return _InProject(project, custom_adapter(text, factory, options))
    with imported(reference) as (project, module):
        if module is not None and not _is_module_level(reference, reference.member_of(module)):
            return _InProject(project, custom_adapter(text, reference.member_of(module), options))
    factory_in = module_factory(text, reference, project.needs_episode.get(reference.key) or reference.framework)
    custom_adapter(text, factory_in(project), options)

    def build_afresh(tools: Toolbox, model: Gateway, instructions: str, /) -> Agent:
        fresh = Project(reference.folders, shares_modules=False)
        return _InProject(fresh, custom_adapter(text, factory_in(fresh), options))(tools, model, instructions)

    return build_afresh


def _is_module_level(reference: Reference, found: Any) -> bool:
    """A function with other parameters is taken for a mistaken factory, unless it has another way to the tools."""
    if is_factory(found):
        return False
    return not inspect.isroutine(found) or bool(reference.framework) or asks_for_tools(reference)


@dataclass(frozen=True)
class _InProject:
    project: Project
    adapter: Adapter

    def __call__(self, tools: Toolbox, model: Gateway, instructions: str, /) -> Agent:
        # Until the episode ends, since pydantic, pickle and typing look a class's module up by its name.
        stack = ExitStack()
        stack.enter_context(self.project.entered())
        tools.on_close(stack.close)
        return self.adapter(tools, model, instructions)
