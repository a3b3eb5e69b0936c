"""A scripted model finding its way through an agent whose parts each have only some of the tools."""

import re
from collections import Counter
from collections.abc import Collection

from are_core.episode.context import AgentContext
from are_core.models.provider import Completion, ModelRequest
from are_core.scripted.dialects import STOP_WORD, is_text_dialect
from are_core.scripted.provider import ScriptedProvider
from are_core.scripted.script import Entry, Step

_MANAGED_AGENT_IN_CODE = re.compile(r"^def (\w+)\(task: str, additional_args.*\n\s*\"\"\"(.*)", re.MULTILINE)
_HANDOFF_PREFIX = "transfer_to_"


class HandoffRouter:
    """Keeps a step back while the requests do not offer its tools, and meanwhile hands over or says something.

    It knows the frameworks' own ways to hand over, and never calls any other tool of the user's. Each detour is a
    model call, charged and counted like any other.
    """

    def __init__(self, script: ScriptedProvider, context: AgentContext, tools: Collection[str]) -> None:
        self.spec = script.spec
        self._script = script
        self._context = context
        self._episode = context.episode
        self._tools = tools
        self._kept_back: Step | None = None
        self._kept_in_turn = 0
        self._kept_for_task: int | None = None
        self._tried: Counter[str] = Counter()

    def complete(self, request: ModelRequest) -> Completion:
        if self._kept_back and self._is_message(self._kept_back) and self._turn() > self._kept_in_turn:
            self._kept_back = None  # It has gone out as the final answer.
        if self._kept_for_task != self._context.delegation:
            self._kept_back, self._kept_for_task = None, self._context.delegation
        step, self._kept_back = self._kept_back or self._script.next_step(), None
        lacking = [each.tool for each in step if each.tool in self._tools and not _offers(request, str(each.tool))]
        if not lacking:
            self._tried.clear()
            return self._script.play(self._closed(step, request), request)
        self._kept_back, self._kept_in_turn = step, self._turn()
        if self._is_message(step):
            return self._script.play([Entry(text=str((step[0].args or {}).get("content", "")))], request)
        return self._script.play([self._detour(request, str(lacking[0]))], request)

    def _closed(self, step: Step, request: ModelRequest) -> Step:
        """End a sub-agent's answer with AutoGen's stop word if its prompt asks for that, or its team would talk on."""
        is_answer = self._context.delegation is not None and not any(each.tool for each in step)
        return [*step, Entry(text=STOP_WORD)] if is_answer and STOP_WORD in _system_prompt(request) else step

    def _detour(self, request: ModelRequest, tool: str) -> Entry:
        text = f"The next step needs {tool}."
        ways = _ways_to_hand_over(request)
        if not ways:
            return Entry(text=text)
        app = tool.partition("__")[0].lower()
        way = min(ways, key=lambda name: (self._tried[name], app not in f"{name} {ways[name]}".lower()))
        self._tried[way] += 1
        return Entry(tool=way, args={} if way.startswith(_HANDOFF_PREFIX) else {"task": text})

    def _is_message(self, step: Step) -> bool:
        return len(step) == 1 and self._speaks_to_user(step[0].tool)

    def _turn(self) -> int:
        return sum(self._speaks_to_user(call.tool) and not call.error for call in self._episode.trace.tool_calls)

    def _speaks_to_user(self, name: str | None) -> bool:
        tool = self._episode.scenario.tools.get(name or "")
        return tool is not None and tool.speaks_to_user


def _offers(request: ModelRequest, tool: str) -> bool:
    if is_text_dialect(request):
        return tool in _system_prompt(request)
    return any(each["function"]["name"] == tool for each in request.tools)


def _ways_to_hand_over(request: ModelRequest) -> dict[str, str]:
    """Return the name and description of each handoff, managed agent and agent wrapped as a tool."""
    if is_text_dialect(request):
        return dict(_MANAGED_AGENT_IN_CODE.findall(_system_prompt(request)))
    return {
        function["name"]: function.get("description", "")
        for function in (each["function"] for each in request.tools)
        if function["name"].startswith(_HANDOFF_PREFIX)
        or (function.get("parameters", {}).get("required") == ["task"] and "__" not in function["name"])
    }


def _system_prompt(request: ModelRequest) -> str:
    return str(request.messages[0].get("content")) if request.messages else ""
