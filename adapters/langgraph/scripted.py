"""What a scripted model must know of LangGraph's teams. This does not import the framework."""

import re
from typing import Any

from are_core.models.provider import ModelRequest
from are_core.scripted.dialect import Dialect, Handoff, functions
from are_core.scripted.script import Entry

_SUB_AGENT = re.compile(r"^- ([\w-]+): (.*)", re.MULTILINE)


class DeepAgentDialect(Dialect):
    """deepagents has one tool, `task`, whose description lists the sub-agents."""

    def recognises(self, request: ModelRequest) -> bool:
        return _task_tool(request) is not None

    def handoffs(self, request: ModelRequest, task: str) -> list[Handoff]:
        return [
            Handoff(name, about, Entry(tool="task", args={"description": task, "subagent_type": name}))
            for name, about in _SUB_AGENT.findall((_task_tool(request) or {}).get("description", ""))
        ]


def _task_tool(request: ModelRequest) -> dict[str, Any] | None:
    named = (each for each in functions(request) if each["name"] == "task")
    return next((each for each in named if "subagent_type" in each.get("parameters", {}).get("properties", ())), None)
