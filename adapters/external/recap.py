"""What a command is told when it is started again, since its memory ended with its process."""

import json
import sys
from typing import Any

from are_core.base.json_text import encodable, json_text
from are_core.base.prompt_files import load_prompt
from are_core.errors import shorten

# Just below what the platform lets one environment variable hold.
_VARIABLE_BYTES = 32_000 if sys.platform == "win32" else 130_000
_SHORTEST_RESULT = 100


class Recap:
    """The messages that an agent was given, its tool calls with their results, and its answers."""

    def __init__(self) -> None:
        self._entries: list[tuple[str, str]] = []

    def add_message(self, message: str) -> None:
        self._entries.append((message, ""))

    def add_call(self, name: str, arguments: dict[str, Any], result: str, notifications: str) -> None:
        # Not orjson, which refuses some of what a client can send.
        written = json.dumps(arguments, ensure_ascii=False, separators=(",", ":"))
        self._entries.append((f"You called {name} with {written}. Result: ", result))
        if notifications:
            self.add_message(notifications)

    def add_answer(self, answer: str) -> None:
        if answer:
            self._entries.append((f"You answered: {json_text(answer)}", ""))

    def task(self, message: str, result_length: int = sys.maxsize) -> str:
        """Return a message, after all that came before it."""
        earlier = "\n\n".join(text + shorten(result, result_length) for text, result in self._entries)
        whole = load_prompt(__package__, "recap").format(earlier=earlier, message=message) if earlier else message
        return str(encodable(whole))

    def task_for_variable(self, message: str) -> str:
        """Like `task`, made to fit: first the longest results are cut, and then the middle of the text."""
        length = _VARIABLE_BYTES
        while len(task := self.task(message, length).replace("\0", "").encode()) > _VARIABLE_BYTES:
            if length <= _SHORTEST_RESULT:
                half = _VARIABLE_BYTES // 2 - 10
                return (task[:half] + b"\n...\n" + task[-half:]).decode(errors="ignore")
            length = length * 3 // 4
        return task.decode()
