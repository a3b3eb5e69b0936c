"""The ways to write an agent: an adapter's name, `FILE.py:FACTORY`, `module:factory`, `cmd:COMMAND` or `a2a:URL`."""

import inspect
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

COMMAND_PREFIX = "cmd:"
A2A_PREFIX = "a2a:"
REFERENCE = re.compile(
    r"(?P<file>.+\.(?:py|json))(?::(?P<name>[\w.-]*))?|(?P<module>[\w.]+):(?P<member>[\w.]+)", re.IGNORECASE
)


def is_command(agent: object) -> bool:
    return isinstance(agent, str) and agent.lower().startswith(COMMAND_PREFIX)


def is_a2a(agent: object) -> bool:
    """Tell whether an agent is behind the A2A protocol. `a2a:build` is a factory in a user's module of that name."""
    return isinstance(agent, str) and re.match(rf"{A2A_PREFIX}(?![a-z_][\w.]*$)", agent, re.IGNORECASE) is not None


def is_external(agent: object) -> bool:
    """Tell whether an agent runs in a process of its own."""
    return is_command(agent) or is_a2a(agent)


def is_named(agent: object) -> bool:
    """Tell whether an agent is given by an adapter's name, not as a user's factory, command or server."""
    return isinstance(agent, str) and not is_external(agent) and not REFERENCE.fullmatch(agent)


def is_reference(agent: object) -> bool:
    """Tell whether an agent is given by the file or module that defines it."""
    return isinstance(agent, str) and not is_external(agent) and bool(REFERENCE.fullmatch(agent))


def anchored(agent: str, folder: Path) -> str:
    """Return `FILE.py:FACTORY` with its path taken from a folder. Any other agent is returned as it is."""
    parts = REFERENCE.fullmatch(agent)
    if parts is None or not parts["file"] or is_external(agent):
        return agent
    return f"{(folder / Path(parts['file']).expanduser()).absolute()}{agent[parts.end('file') :]}"


def agent_label(agent: str | Callable[..., Any]) -> str:
    """Return what an agent is called in results: text as it was typed, and a function by its name."""
    return agent if isinstance(agent, str) else str(underlying(agent).__name__).strip("<>")


def underlying(factory: Callable[..., Any]) -> Any:
    """Return the function or class that holds a factory's code."""
    inner = inspect.unwrap(factory)
    if isinstance(inner, partial):
        return underlying(inner.func)
    return inner if inspect.isroutine(inner) or inspect.isclass(inner) else type(inner)
