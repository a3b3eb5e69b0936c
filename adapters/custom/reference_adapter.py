"""The adapter of an agent that is given by its file or module."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass

from pydantic import JsonValue

from adapters.custom.factory import custom_adapter
from adapters.custom.project import Project
from adapters.custom.source import Reference, imported, load_factory
from are_core.episode.agent import Adapter, Agent
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox


def reference_adapter(text: str, options: Mapping[str, JsonValue]) -> Adapter:
    """Import an agent and check it. Raises `InputError`."""
    with imported(Reference.parse(text)) as (project, _):
        return _InProject(project, custom_adapter(text, load_factory(text), options))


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
