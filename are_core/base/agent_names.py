"""The ways to write an agent: an adapter's name, `FILE.py:FACTORY`, `package.module:factory` or `cmd:COMMAND`."""

import inspect
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

COMMAND_PREFIX = "cmd:"
REFERENCE = re.compile(r"(?P<file>.+\.py)(?::(?P<name>[\w.]*))?|(?P<module>[\w.]+):(?P<member>[\w.]+)", re.IGNORECASE)


def is_command(agent: object) -> bool:
    return isinstance(agent, str) and agent.lower().startswith(COMMAND_PREFIX)


def is_named(agent: object) -> bool:
    """Tell whether an agent is given by an adapter's name, not as a user's factory or command."""
    return isinstance(agent, str) and not is_command(agent) and not REFERENCE.fullmatch(agent)


def is_reference(agent: object) -> bool:
    """Tell whether an agent is given by the file or module that defines it."""
    return isinstance(agent, str) and not is_command(agent) and bool(REFERENCE.fullmatch(agent))


def anchored(agent: str, folder: Path) -> str:
    """Return `FILE.py:FACTORY` with its path taken from a folder. Any other agent is returned as it is."""
    parts = REFERENCE.fullmatch(agent)
    if parts is None or not parts["file"] or is_command(agent):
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
