"""What a scripted model must know of smolagents. This does not import the framework."""

import re

from adapters.final_answer import FINAL_ANSWER, FinalAnswerDialect
from are_core.models.provider import Message, ModelRequest
from are_core.models.reply import parse_arguments
from are_core.scripted.dialect import Handoff, system_prompt
from are_core.scripted.script import Entry, Step

_END_OF_CODE = "</code>"
_MANAGED_AGENT = re.compile(r"^def (\w+)\(task: str, additional_args.*\n\s*\"\"\"(.*)", re.MULTILINE)


class CodeDialect(FinalAnswerDialect):
    """A `CodeAgent` describes its tools and managed agents in the system prompt, and expects Python."""

    def recognises(self, request: ModelRequest) -> bool:
        return _END_OF_CODE in (request.options.get("stop") or ())

    def offers(self, request: ModelRequest, tool: str) -> bool:
        return tool in system_prompt(request)

    def handoffs(self, request: ModelRequest, task: str) -> list[Handoff]:
        managed = _MANAGED_AGENT.findall(system_prompt(request))
        return [Handoff(name, about, Entry(tool=name, args={"task": task})) for name, about in managed]

    def write(self, step: Step, request: ModelRequest, reply_number: int) -> Message:
        calls, thought = self.calls_and_text(step)
        lines = [f"Thought: {thought.replace('<', ' ') or 'Next step.'}", "<code>"]
        for call in calls:
            name = re.sub(r"\W", "_", call.tool or "_")
            # Escaped so that no text in an argument can end the block, or look like code to the framework's rewriting.
            arguments = repr(parse_arguments(call.arguments_text)).replace("<", r"\x3c").replace("=", r"\x3d")
            lines.append(f"{name}(**{arguments})" if name == FINAL_ANSWER else f"print({name}(**{arguments}))")
        return {"role": "assistant", "content": "\n".join([*lines, _END_OF_CODE])}
