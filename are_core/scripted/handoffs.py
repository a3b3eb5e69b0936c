"""A scripted model finding its way through an agent whose members each have only some of the tools."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Protocol

from are_core.episode.episode import Episode
from are_core.models.provider import ModelRequest, ScriptEnded
from are_core.scripted.dialect import Dialect
from are_core.scripted.script import Entry, Step
from are_core.trace.trace import FRAMEWORK_MODE


class Router(Protocol):
    """Decides which member of an agent plays each step."""

    def next_step(self, request: ModelRequest, dialect: Dialect) -> Step:
        """Return what to answer a request with. Raises `ScriptEnded`."""


class HandoffRouter:
    """Holds a step back while requests do not offer its tools, and meanwhile hands over or says something.

    It uses only the handoffs that a dialect knows, and never calls any other tool of the user's. Each one is a model
    call, charged and counted like any other.
    """

    def __init__(self, steps: Iterator[Step], episode: Episode, tools: Collection[str]) -> None:
        self._steps = steps
        self._episode = episode
        self._tools = tools
        self._held: Step | None = None
        self._held_in_turn = 0
        self._held_for_task: int | None = None
        self._tried: Counter[str] = Counter()

    def next_step(self, request: ModelRequest, dialect: Dialect) -> Step:
        """Return what to answer a request with. Raises `ScriptEnded`."""
        step = self._take_held(request) or next(self._steps, None)
        if step is None:
            raise ScriptEnded
        names = self._episode.noise.tool_names
        needed = [each.tool for each in step if each.tool and each.tool in self._tools]
        lacking = [tool for tool in needed if not dialect.offers(request, names.get(tool, tool))]
        if not lacking:
            self._tried.clear()
            is_answer_to_caller = self._task(request) is not None and not any(each.tool for each in step)
            return dialect.answer_to_caller(step, request) if is_answer_to_caller else step
        self._held, self._held_in_turn, self._held_for_task = step, self._turn(), self._task(request)
        if not self._is_message(step):
            return [self._hand_over(request, dialect, lacking[0], f"The next step needs {lacking[0]}.")]
        answer = str((step[0].args or {}).get("content", ""))
        if dialect.takes_answer(request):
            return [Entry(text=answer)]
        return [dialect.wrap_up(request, answer) or self._hand_over(request, dialect, lacking[0], answer)]

    def _take_held(self, request: ModelRequest) -> Step | None:
        step, self._held = self._held, None
        if step is None or self._held_for_task != self._task(request):
            return None
        has_gone_out_as_answer = self._is_message(step) and self._turn() > self._held_in_turn
        return None if has_gone_out_as_answer else step

    def _task(self, request: ModelRequest) -> int | None:
        """Return the task that the agent as a whole works on. What its members give each other does not count."""
        task = request.delegation
        return None if task is None or self._episode.trace.delegations[task].mode == FRAMEWORK_MODE else task

    def _hand_over(self, request: ModelRequest, dialect: Dialect, tool: str, task: str) -> Entry:
        ways = dialect.handoffs(request, task)
        if not ways:
            return Entry(text=task)
        app = tool.partition("__")[0].lower()
        way = min(
            ways, key=lambda each: (self._tried[each.target], app not in f"{each.target} {each.description}".lower())
        )
        self._tried[way.target] += 1
        return way.reply

    def _is_message(self, step: Step) -> bool:
        return len(step) == 1 and self._speaks_to_user(step[0].tool)

    def _turn(self) -> int:
        return sum(self._speaks_to_user(call.tool) and not call.error for call in self._episode.trace.tool_calls)

    def _speaks_to_user(self, name: str | None) -> bool:
        tool = self._episode.scenario.tools.get(name or "")
        return tool is not None and tool.speaks_to_user
