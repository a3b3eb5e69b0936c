"""`ToolCallingAgent` and `CodeAgent`, levelled: the episode validates their calls and sets their limits."""

import sys
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from itertools import groupby
from typing import Any

import smolagents
from pydantic import Field, field_validator
from smolagents.models import tool_role_conversions
from smolagents.utils import AgentToolCallError

from adapters.final_answer import FINAL_ANSWER
from adapters.options import FrameworkOptions
from adapters.smolagents.gateways import GatewayModel, WorldTool, call_from_code, call_from_reply
from adapters.smolagents.stock import SilentLogger, StockAgent, stock_templates
from adapters.wording import answer_text
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox
from are_core.models.provider import Message
from are_core.models.reply import UNPARSED_ARGUMENTS


class SmolAgent:
    """Runs the agent once for each message, without resetting its memory."""

    _agent: smolagents.MultiStepAgent

    def respond(self, message: str) -> str:
        return answer_text(self._agent.run(message, reset=False))


class SmolToolCallingAgent(SmolAgent):
    class Options(FrameworkOptions):
        planning_interval: int | None = Field(default=None, ge=1)

    def __init__(self, tools: Toolbox, model: Gateway, instructions: str, **given: Any) -> None:
        settings = _settings(model, instructions, self.Options(**given).planning_interval)
        wrapped = [WorldTool(tool, partial(call_from_reply, tools)) for tool in tools]
        self._agent = _ToolCallingAgent(tools, tools=wrapped, **settings)


class SmolCodeAgent(SmolAgent):
    class Options(SmolToolCallingAgent.Options):
        additional_authorized_imports: list[str] = Field(default_factory=list)

        @field_validator("additional_authorized_imports")
        @classmethod
        def _installed(cls, modules: list[str]) -> list[str]:
            for module in modules:
                package = module.partition(".")[0]
                if module != "*" and not (package.isidentifier() and find_spec(package)):
                    raise ValueError(f"{module!r} is not an installed module")
            return modules

    def __init__(self, tools: Toolbox, model: Gateway, instructions: str, **given: Any) -> None:
        options = self.Options(**given)
        imports = ["json", *options.additional_authorized_imports]
        # The default timeout does not stop the code, yet tells the model that it failed. The wall limit covers it.
        executor = smolagents.LocalPythonExecutor(imports, max_print_outputs_length=sys.maxsize, timeout_seconds=None)
        self._agent = smolagents.CodeAgent(
            tools=[WorldTool(tool, partial(call_from_code, tools, executor), spell_out_terms=True) for tool in tools],
            prompt_templates=stock_templates(smolagents.CodeAgent),
            logger=SilentLogger(),
            executor=executor,
            additional_authorized_imports=imports,
            **_settings(model, instructions, options.planning_interval),
        )


class _ToolCallingAgent(StockAgent):
    """Leaves validation to the episode.

    The stock method refuses bad calls in its own words, and then drops the results of the reply's other calls from
    the history although they took effect.
    """

    def __init__(self, toolbox: Toolbox, **settings: Any) -> None:
        super().__init__(**settings)
        self._toolbox = toolbox

    def execute_tool_call(self, tool_name: str, arguments: Any) -> Any:
        if tool_name != FINAL_ANSWER:
            return call_from_reply(self._toolbox, tool_name, arguments)
        if isinstance(arguments, dict) and UNPARSED_ARGUMENTS in arguments:
            raise AgentToolCallError("The arguments are not a valid JSON object.", self.logger)
        return super().execute_tool_call(tool_name, arguments)


class _TextModel(GatewayModel):
    """For a memory that holds only text, which smolagents would deep-copy for every request."""

    def as_history(self, messages: list[smolagents.ChatMessage], **_options: Any) -> list[Message]:
        runs: Iterator[tuple[Any, Iterator[Any]]] = groupby(
            messages, lambda each: tool_role_conversions.get(each.role, each.role)
        )
        return [
            {"role": role.value, "content": "\n".join(each.content[0]["text"] for each in run)} for role, run in runs
        ]


def _settings(model: Gateway, instructions: str, planning_interval: int | None) -> dict[str, Any]:
    return {
        "model": _TextModel(model),
        "instructions": instructions,
        "max_steps": sys.maxsize,
        "planning_interval": planning_interval,
    }
