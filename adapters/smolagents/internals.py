"""Everything that relies on smolagents' private or undocumented parts. No other module may.

tests/adapters/test_internals.py fails, naming the part, when a new release of the framework moves one.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import smolagents

from adapters.wording import answer_text
from are_core.episode.members import Members


def follow_delegations(manager: Any, members: Members) -> None:
    """Record the tasks that an agent gives those it manages, and overlap the ones that it gives in one reply."""
    manager.managed_agents = {name: _Followed(agent, members) for name, agent in manager.managed_agents.items()}
    if not (manager.managed_agents and isinstance(manager, smolagents.ToolCallingAgent)):
        return
    process, execute = manager.process_tool_calls, manager.execute_tool_call

    def process_tool_calls(reply: smolagents.ChatMessage, step: Any) -> Iterator[Any]:
        calls = [(each.function.name, each.function.arguments or {}) for each in reply.tool_calls or ()]
        if len(calls) < 2 or not any(name in manager.managed_agents for name, _ in calls):
            yield from process(reply, step)
            return
        # The calls run here, and the stock method is handed their results in order.
        results = iter([each.result() for each in members.branches.overlap([partial(execute, *c) for c in calls])])
        vars(manager)["execute_tool_call"] = lambda _name, _arguments: next(results)
        try:
            yield from process(reply, step)
        finally:
            vars(manager)["execute_tool_call"] = execute

    vars(manager).update(process_tool_calls=process_tool_calls, max_tool_threads=1)


class _Followed:
    """A managed agent, as its manager sees it."""

    def __init__(self, agent: smolagents.MultiStepAgent, members: Members) -> None:
        self._agent = agent
        self._members = members

    def __getattr__(self, name: str) -> Any:
        return getattr(self._agent, name)

    def __call__(self, task: str, **further: Any) -> str:
        with self._members.task(answer_text(task), str(self._agent.name), self._agent) as given:
            given.answer = self._agent(task, **further)
        return given.answer


def print_for_model(executor: smolagents.LocalPythonExecutor, line: str) -> None:
    """Add a line to what the running block of code has printed."""
    executor.state["_print_outputs"] += f"{line}\n"


def request_fields(model: smolagents.Model, *arguments: Any, **options: Any) -> dict[str, Any]:
    """Return the request that smolagents' own clients would send for the arguments of `generate`."""
    fields: dict[str, Any] = model._prepare_completion_kwargs(*arguments, **options)
    return fields
