"""Everything that relies on LangGraph's private or undocumented parts. No other module may.

tests/adapters/test_internals.py fails, naming the part, when a new release of the framework moves one.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache, partial, wraps
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.runnables import ensure_config
from langchain_core.tools import StructuredTool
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
_REMEMBERED = 256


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
        original = getattr(holder, name)
        setattr(holder, name, wraps(original)(wrap(original)))


@cache
def remember_tool_analysis() -> None:
    """Have LangChain analyse each tool once for the process, and not again for every agent and request.

    Requests stay the same. With a hundred tools and five agents, this is a third of an episode's CPU.
    """

    def of_subset(name: str, model: type, fields: Sequence[str], **more: Any) -> Hashable:
        # With descriptions it is given a model that was made just now.
        return None if "descriptions" in more else (name, model, *fields, *more.items())

    def of_tool(tool: Any, **more: Any) -> Hashable:
        schema = getattr(tool, "args_schema", None)
        is_plain = type(tool) is StructuredTool and isinstance(schema, type) and not tool.metadata
        return (tool.name, tool.description, schema, *more.items()) if is_plain else None

    def of_declaration(tool: Any) -> Hashable:
        return getattr(getattr(tool, "func", None), "declaration", None)

    for module, name, key in (
        ("langchain_core.tools.base", "_create_subset_model", of_subset),
        ("langchain_openai.chat_models.base", "convert_to_openai_tool", of_tool),
        ("langgraph.prebuilt.tool_node", "_get_all_injected_args", of_declaration),
    ):
        names = vars(import_module(module))
        names[name] = _remembering(names[name], key)


def _remembering(function: Callable[..., Any], key_of: Callable[..., Hashable]) -> Callable[..., Any]:
    """Keep a function's results by a key of its arguments, unless that key is None."""
    slot: Callable[[Hashable], list[Any]] = lru_cache(_REMEMBERED)(lambda _key: [])

    @wraps(function)
    def remembered(*arguments: Any, **options: Any) -> Any:
        results = [] if (key := key_of(*arguments, **options)) is None else slot(key)
        if not results:
            results.append(function(*arguments, **options))
        return results[0]

    return remembered


@cache
def build_sub_agents_on_first_use() -> None:
    """deepagents builds every sub-agent twice for each episode, used or not. Only `Members.active` is affected."""
    names = vars(import_module("deepagents.middleware.subagents"))
    create = names["create_sub_agent"]

    @wraps(create)
    def create_later(*arguments: Any, **options: Any) -> Any:
        built = cache(partial(create, *arguments, **options))
        if active_members() is None:
            return built()
        return SimpleNamespace(
            invoke=lambda *given: built().invoke(*given), ainvoke=lambda *given: built().ainvoke(*given)
        )

    names["create_sub_agent"] = create_later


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
