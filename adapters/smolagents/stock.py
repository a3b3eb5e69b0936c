"""smolagents' own agent, without the work that it would repeat for each episode or step to no effect."""

from copy import deepcopy
from functools import cache
from typing import Any

import jinja2
import smolagents
from smolagents.monitoring import AgentLogger, LogLevel


class StockAgent(smolagents.ToolCallingAgent):
    """A `ToolCallingAgent` that prints nothing, and runs a reply's calls in order on one thread."""

    def __init__(self, tools: list[smolagents.Tool], model: smolagents.Model, **settings: Any) -> None:
        templates = stock_templates(smolagents.ToolCallingAgent)
        super().__init__(tools, model, templates, max_tool_threads=1, logger=SilentLogger(), **settings)

    def initialize_system_prompt(self) -> str:
        """The inherited method compiles the template anew, at the start and for each message."""
        return _compiled(self.prompt_templates["system_prompt"]).render(
            tools=self.tools, managed_agents=self.managed_agents, custom_instructions=self.instructions
        )


class SilentLogger(AgentLogger):
    """Even at its lowest level, the stock logger builds panels for every step."""

    def __init__(self) -> None:
        super().__init__(LogLevel.OFF)

    def log(self, *_content: Any, **_style: Any) -> None: ...

    log_code = log_markdown = log_rule = log_task = log


def stock_templates(kind: type[smolagents.MultiStepAgent]) -> smolagents.PromptTemplates:
    """Return a copy of the prompts that an agent of this kind would otherwise parse from YAML."""
    return deepcopy(_read_templates(kind))


@cache
def _read_templates(kind: type[smolagents.MultiStepAgent]) -> smolagents.PromptTemplates:
    return kind([], smolagents.Model(), logger=SilentLogger()).prompt_templates


@cache
def _compiled(template: str) -> jinja2.Template:
    return jinja2.Environment(undefined=jinja2.StrictUndefined).from_string(template)
