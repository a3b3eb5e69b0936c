"""The ARE paper's loop: tools are described in the prompt, and the model writes its actions as text."""

import json
import re
from dataclasses import dataclass
from typing import Any

from adapters.final_answer import FINAL_ANSWER, FinalAnswerDialect
from adapters.wording import answer_text, parameter_terms
from are_core.base.json_text import json_text
from are_core.base.prompt_files import load_prompt
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Tool, Toolbox
from are_core.models.provider import Message, ModelRequest
from are_core.models.reply import UNPARSED_ARGUMENTS, parse_arguments
from are_core.scripted.dialect import system_prompt
from are_core.scripted.script import Step

_END_OF_ACTION = "<end_action>"
_STOP = [_END_OF_ACTION, "Observation:"]
_ACTION_START = re.compile(r"\bAction\W{0,3}:[\s*]{0,99}(?:```\w{0,9}\s{0,99})?(?=[\[{])", re.IGNORECASE)
_BROKEN_ACTION = re.compile(r'"action"\s*:\s*"([^"]*)"(?:\s*,\s*"action_input"\s*:(.*))?', re.DOTALL)


@dataclass(frozen=True)
class Action:
    """A tool call read from the model's text."""

    name: str
    arguments: dict[str, Any]


class TextReactAgent:
    """Alternates the model's thought and action with an observation."""

    def __init__(self, tools: Toolbox, model: Gateway, instructions: str) -> None:
        self._tools = tools
        self._model = model
        catalogue = "\n".join(map(_describe, tools))
        prompt = load_prompt(__package__, "react_text").format(instructions=instructions, tools=catalogue)
        self._history: list[Message] = [{"role": "system", "content": prompt}]

    def respond(self, message: str) -> str:
        self._history.append({"role": "user", "content": message})
        while True:
            text = self._model.complete(self._history, stop=_STOP).text
            self._history.append({"role": "assistant", "content": text})
            observations = []
            for action in parse_actions(text):
                if action.name == FINAL_ANSWER and action.arguments.keys() == {"answer"}:
                    return answer_text(action.arguments["answer"])
                observations.append(self._observe(action))
            observations = observations or [load_prompt(__package__, "react_text_reminder")]
            self._history.append(
                {"role": "user", "content": "\n".join(f"Observation: {each}" for each in observations)}
            )

    def _observe(self, action: Action) -> str:
        if action.name == FINAL_ANSWER:
            return f'Error: {FINAL_ANSWER} takes a JSON object with the single key "answer".'
        return self._tools.call(action.name, action.arguments).text


class TextActionDialect(FinalAnswerDialect):
    """How a scripted model writes for this loop."""

    def recognises(self, request: ModelRequest) -> bool:
        return _END_OF_ACTION in (request.options.get("stop") or ())

    def offers(self, request: ModelRequest, tool: str) -> bool:
        return tool in system_prompt(request)

    def write(self, step: Step, request: ModelRequest, reply_number: int) -> Message:
        calls, thought = self.calls_and_text(step)
        actions = [f'{{"action": {json_text(call.tool)}, "action_input": {call.arguments_text}}}' for call in calls]
        action = actions[0] if len(actions) == 1 else f"[{', '.join(actions)}]"
        return {"role": "assistant", "content": f"Thought: {thought or 'Next step.'}\nAction:\n{action}"}


def parse_actions(text: str) -> list[Action]:
    """Read the action, or list of actions, that follows `Action:`. Empty if the text has none."""
    marker = _ACTION_START.search(text)
    body = text[marker.end() :] if marker else text.strip().removeprefix("```json").lstrip()
    try:
        parsed, _end = json.JSONDecoder().raw_decode(body)
        entries = parsed if isinstance(parsed, list) else [parsed]
        if all(isinstance(entry, dict) and isinstance(entry.get("action"), str) for entry in entries):
            return [_action(entry["action"], entry.get("action_input")) for entry in entries]
    except (ValueError, RecursionError):
        # If the tool's name can be made out, this is the same mistake as invalid arguments in a native call.
        if marker and (broken := _BROKEN_ACTION.search(body)) and broken[2]:
            return [Action(broken[1], {UNPARSED_ARGUMENTS: broken[2].strip().removesuffix("}")})]
    return []


def _action(name: str, given: object) -> Action:
    if name == FINAL_ANSWER and not isinstance(given, dict):
        return Action(name, {"answer": given})
    return Action(name, parse_arguments(given if isinstance(given, str) else json.dumps(given)))


def _describe(tool: Tool) -> str:
    lines = [f"{tool.name}: {tool.description}"]
    for name, schema in tool.parameters["properties"].items():
        lines.append(f"  - {name} ({parameter_terms(tool, name)}): {schema['description']}")
    return "\n".join(lines)
