"""A user's smolagents agent, with any that it manages."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import smolagents
from smolagents.monitoring import LogLevel

from adapters.driver import Driver
from adapters.smolagents.gateways import GatewayModel, WorldTool, call_from_code, call_from_reply
from adapters.smolagents.internals import follow_delegations
from adapters.smolagents.limits import limit_reached
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Tool, Toolbox


class SmolDriver(Driver):
    accepted = "a smolagents agent, or a function of the message"
    framework = "smolagents"

    def native(self, tools: Toolbox, model: Gateway) -> tuple[Any, Any]:
        return [_AnyAgentsTool(tool, tools) for tool in tools], GatewayModel(model)

    def adopt(self, built: Any) -> Callable[[str], Any] | None:
        if not isinstance(built, smolagents.MultiStepAgent):
            return None
        for agent in _with_managed(built):
            # One with a model of its own would otherwise go on after the end.
            self._toolbox.on_close(agent.interrupt)
            # By default it prints every step, over the progress of the run.
            if agent.logger.level == LogLevel.INFO:
                agent.logger.level, agent.logger.console.quiet = LogLevel.OFF, True
            if isinstance(agent, smolagents.CodeAgent):
                self._adopt_code_agent(agent)
            elif isinstance(agent, smolagents.ToolCallingAgent):
                self._adopt_tool_calling_agent(agent)
            follow_delegations(agent, self._members)
        return partial(self._run, built)

    def _run(self, agent: smolagents.MultiStepAgent, message: str) -> Any:
        self._members.turn_to(agent.name)
        answer = agent.run(message, reset=False)
        self._toolbox.note_framework_limit(limit_reached(agent))
        return answer

    def text_of(self, answer: Any) -> str:
        return super().text_of(answer.output if isinstance(answer, smolagents.RunResult) else answer)

    def _adopt_code_agent(self, agent: smolagents.CodeAgent) -> None:
        executor = agent.python_executor
        if not isinstance(executor, smolagents.LocalPythonExecutor):
            raise TypeError("a CodeAgent must use the local executor, since the episode's tools are in this process")
        # The default would count the real time of waits, during which other agents run, and of managed agents.
        if agent.executor_kwargs.get("timeout_seconds") is None:
            executor.timeout_seconds = None
        for name, tool in agent.tools.items():
            if isinstance(tool, _AnyAgentsTool):
                call = partial(call_from_code, self._toolbox, executor)
                agent.tools[name] = WorldTool(tool.source.described_as(tool.description), call, spell_out_terms=True)

    def _adopt_tool_calling_agent(self, agent: Any) -> None:
        execute = agent.execute_tool_call

        def execute_tool_call(name: str, arguments: Any) -> Any:
            """Leave validation to the episode, as the stock adapter does."""
            if isinstance(agent.tools.get(name), _AnyAgentsTool):
                return call_from_reply(self._toolbox, name, arguments)
            return execute(name, arguments)

        agent.execute_tool_call, agent.max_tool_threads = execute_tool_call, 1


class _AnyAgentsTool(WorldTool):
    """Gives text to a `ToolCallingAgent`, and lists and dicts to code. A notification turns a result into text."""

    def __init__(self, tool: Tool, toolbox: Toolbox) -> None:
        super().__init__(tool, toolbox.call)
        for name, schema in self.inputs.items():
            if name not in tool.parameters["required"]:
                schema["nullable"] = True

    def __call__(self, /, *positional: Any, sanitize_inputs_outputs: bool = False, **named: Any) -> Any:
        result = super().__call__(*positional, **named)
        return result.text_with_news if sanitize_inputs_outputs or result.news else result.value


def _with_managed(agent: smolagents.MultiStepAgent) -> Iterator[smolagents.MultiStepAgent]:
    agents = [agent]
    for each in agents:
        agents += [managed for managed in each.managed_agents.values() if managed not in agents]
    return (each for each in agents if isinstance(each, smolagents.MultiStepAgent))
