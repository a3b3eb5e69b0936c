"""A board on which a team's nodes leave notes for each other. It is no app, so the verifier never sees it."""

from typing import Any

from are_core.apps.signature import Signature
from are_core.base.dates import format_date
from are_core.episode.context import AgentContext
from are_core.episode.toolbox import BoundTool, Tool
from are_core.trace.trace import ToolCall, Trace

READ_BOARD = "team_board__read"
WRITE_BOARD = "team_board__write"


def _read(_self: Any) -> None:
    """Read the board that you share with other agents. Returns all its notes, oldest first: time, author and text."""


def _write(_self: Any, text: str) -> None:
    """Add a note to the board that you share with other agents. It notifies nobody, and the user never sees it.

    Args:
        text: What the others should know, such as a fact with its id, or a change that you have made.
    """


_READ, _WRITE = Signature(_read), Signature(_write)


def notes(trace: Trace) -> list[ToolCall]:
    """Return the calls that wrote on the board. They are all that it consists of."""
    return [call for call in trace.tool_calls if call.tool == WRITE_BOARD and call.error is None]


def board_tools(*, may_write: bool) -> list[BoundTool]:
    reading = BoundTool(Tool(READ_BOARD, _READ.description, _READ.schema), _run_read)
    writing = BoundTool(Tool(WRITE_BOARD, _WRITE.description, _WRITE.schema), _run_write)
    return [reading, writing] if may_write else [reading]


def _run_read(reader: AgentContext, call: ToolCall) -> Any:
    _READ.check_names(call.arguments)
    call.result = [
        {"time": format_date(note.time), "author": note.node, "text": note.arguments["text"]}
        for note in notes(reader.episode.trace)
    ]
    return call.result


def _run_write(_writer: AgentContext, call: ToolCall) -> Any:
    _WRITE.bind(call.arguments, strict=True)
    call.result = "The note is on the board."
    return call.result
