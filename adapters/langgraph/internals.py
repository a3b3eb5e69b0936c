"""Everything that relies on LangGraph's private or undocumented parts. No other module may.

tests/adapters/test_internals.py fails, naming the part, when a new release of the framework moves one.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.runnables import ensure_config
from langgraph.errors import GraphInterrupt
from langgraph.prebuilt import ToolNode, tool_node
from langgraph.pregel import Pregel
from langgraph.pregel._runner import PregelRunner
from langgraph.types import Command

from adapters.wording import task_text
from are_core.episode.members import active_members
from are_core.episode.task import Task

# What the prebuilt agents call their own nodes.
_PARTS_OF_AN_AGENT = ("model", "agent", "tools", "pre_model_hook", "post_model_hook", "generate_structured_response")


class _OneThread(int):
    """Tells our own `max_concurrency` from a user's."""


ONE_THREAD = _OneThread(1)
"""As `max_concurrency`, it keeps the framework's thread pools in order and leaves branches unlimited."""


def acting_member() -> str | None:
    """Name the agent whose node is running: by its own name, or else by the nodes that lead to it."""
    metadata = ensure_config().get("metadata", {})
    path = [part.partition(":")[0] for part in metadata.get("langgraph_checkpoint_ns", "").split("|")]
    own = [name for name in path if name not in _PARTS_OF_AN_AGENT and not (name.isdigit() or "." in name)]
    return metadata.get("lc_agent_name") or "/".join(own) or None


@cache
def overlap_parallel_work() -> None:
    """Have the tasks of a superstep, and the calls of a tool node, run as branches of simulated time.

    LangGraph has no hook that sees a whole superstep, so its methods are wrapped, once for the process. Outside
    `Members.active` the wrappers only call the originals.
    """
    for holder, name, wrap in (
        (PregelRunner, "tick", _tick),
        (PregelRunner, "atick", _atick),
        (ToolNode, "_run_one", _run_one),
        (ToolNode, "_arun_one", _arun_one),
        (tool_node, "get_executor_for_config", _executor),
    ):
        setattr(holder, name, wrap(getattr(holder, name)))


def _tick(original: Callable[..., Any]) -> Callable[..., Any]:
    def tick(runner: PregelRunner, tasks: Iterable[Any], **options: Any) -> Iterator[None]:
        tasks, members = tuple(tasks), active_members()
        if members is None or len(tasks) < 2 or options.get("timeout"):
            yield from original(runner, tasks, **options)
            return
        yield
        # A step of one task runs in the calling thread.
        steps: list[Callable[[], Any]] = [
            partial(list, original(runner, [task], **options | {"get_waiter": None})) for task in tasks
        ]
        outcomes = members.branches.overlap(steps, _limit(tasks[0].config))
        yield
        _raise_first([outcome.exception() for outcome in outcomes])

    return tick


def _atick(original: Callable[..., Any]) -> Callable[..., Any]:
    async def atick(runner: PregelRunner, tasks: Iterable[Any], **options: Any) -> AsyncIterator[None]:
        async def step(task: Any) -> None:
            async for _ in original(runner, [task], **options | {"get_waiter": None}):
                pass

        tasks, members = tuple(tasks), active_members()
        if members is None or len(tasks) < 2 or options.get("timeout") or (limit := _limit(tasks[0].config)) == 1:
            async for _ in original(runner, tasks, **options):
                yield
            return
        yield
        steps = (members.branches.as_branch(partial(step, task), limit) for task in tasks)
        errors = await asyncio.gather(*steps, return_exceptions=True)
        yield
        _raise_first(errors)

    return atick


def _raise_first(errors: Sequence[BaseException | None]) -> None:
    """As LangGraph does, let an error come before interrupts, and merge those."""
    interrupts = [each for each in errors if isinstance(each, GraphInterrupt)]
    for error in errors:
        if error is not None and error not in interrupts:
            raise error
    if interrupts:
        raise GraphInterrupt([each for error in interrupts for each in error.args[0]])


def _executor(original: Callable[..., Any]) -> Callable[..., Any]:
    @contextmanager
    def executor(config: Mapping[str, Any]) -> Iterator[Any]:
        if (members := active_members()) is None:
            with original(config) as pool:
                yield pool
            return

        def overlap(function: Callable[..., Any], *columns: Iterable[Any]) -> list[Any]:
            calls = [partial(function, *row) for row in zip(*columns, strict=True)]
            return [outcome.result() for outcome in members.branches.overlap(calls, _limit(config))]

        yield SimpleNamespace(map=overlap)

    return executor


def _run_one(original: Callable[..., Any]) -> Callable[..., Any]:
    def run_one(node: ToolNode, call: Any, *further: Any) -> Any:
        if (members := active_members()) is None:
            return original(node, call, *further)
        with members.task(task_text(call["args"]), _addressee(call)) as task:
            output = original(node, call, *further)
            task.answer = _text_of(output)
        return _cut_short(task, call) if task.is_capped else output

    return run_one


def _arun_one(original: Callable[..., Any]) -> Callable[..., Any]:
    async def arun_one(node: ToolNode, call: Any, input_type: Any, runtime: Any) -> Any:
        if (members := active_members()) is None:
            return await original(node, call, input_type, runtime)

        async def run() -> Any:
            with members.task(task_text(call["args"]), _addressee(call)) as task:
                output = await original(node, call, input_type, runtime)
                task.answer = _text_of(output)
            return _cut_short(task, call) if task.is_capped else output

        return await members.branches.as_branch(run, _limit(runtime.config))

    return arun_one


def _limit(config: Mapping[str, Any]) -> int | None:
    limit: int | None = config.get("max_concurrency")
    return None if isinstance(limit, _OneThread) else limit


def _addressee(call: Mapping[str, Any]) -> str:
    """deepagents has one tool for all its sub-agents."""
    return str(call["args"].get("subagent_type") or call["name"])


def _text_of(output: Any) -> str:
    if isinstance(output, Command) and isinstance(output.update, dict) and output.update.get("messages"):
        output = output.update["messages"][-1]
    return str(output.text) if isinstance(output, ToolMessage) else ""


def _cut_short(task: Task, call: Mapping[str, Any]) -> ToolMessage:
    return ToolMessage(task.answer, name=call["name"], tool_call_id=call["id"])


def needs_event_loop(graph: Pregel[Any, Any, Any, Any]) -> bool:
    """Tell whether any part is only async. Neither way of running suits every graph."""
    if type(graph.checkpointer).__name__.startswith("Async"):
        return True
    return any(map(_is_only_async, _parts(graph)))


def _parts(graph: Pregel[Any, Any, Any, Any]) -> Iterator[Any]:
    for node in graph.nodes.values():
        yield node.bound
        yield from getattr(node.bound, "tools_by_name", {}).values()
        for subgraph in node.subgraphs:
            if isinstance(subgraph, Pregel):
                yield from _parts(subgraph)
    for branches in getattr(getattr(graph, "builder", None), "branches", {}).values():
        yield from (branch.path for branch in branches.values())


def _is_only_async(part: Any) -> bool:
    has_async = getattr(part, "afunc", None) or getattr(part, "coroutine", None)
    return bool(has_async) and getattr(part, "func", None) is None
