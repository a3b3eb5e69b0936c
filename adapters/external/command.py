"""`cmd:COMMAND`: an agent that is a program, in any language."""

import os
import re
import shlex
import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from adapters.external.environment import checked_names
from are_core.base.extras import require_extra
from are_core.episode.agent import Adapter
from are_core.errors import InputError, shorten, unknown

_SHELL_SYNTAX = re.compile(r"\|\|?|&&?|;|<|\d?>>?(&\d|/.*)?")
_INTERPRETER = re.compile(r"python[\d.]*|node")
_SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts")
_NO_SHELL = "No shell reads the command: put variables, pipes and redirections in a script."


def command_adapter(command: str, options: Mapping[str, Any]) -> Adapter:
    """Check a command and its options, and start the servers. Raises `InputError`."""
    for name in options:
        if name != "pass_env":
            raise InputError(f"the agent {f'cmd:{command}'!r} has an {unknown('option', name, ['pass_env'])}")
    words, pass_env = split_command(command), checked_names(options.get("pass_env") or [])
    require_extra("mcp", "adapters.external.server", "a cmd: agent")
    from adapters.external.command_agent import Command, CommandAgent
    from adapters.external.server import shared_server

    return partial(CommandAgent, Command(f"cmd:{command}", words, pass_env, shared_server()))


def split_command(command: str) -> list[str]:
    """Split a command as a shell would, and find its program. Raises `InputError`."""
    place = f"the agent {shorten(f'cmd:{command}')!r}"
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":
        lexer.escape = ""
    try:
        words = [os.path.expanduser(word) for word in lexer]  # noqa: PTH111 - most words are not paths
    except ValueError as error:
        raise InputError(f"{place} cannot be split into words: {str(error).lower()}.") from None
    if not words or "\0" in command:
        raise InputError(f'{place} has no command. Write it as in "cmd:python agent.py".')
    if any(map(_SHELL_SYNTAX.fullmatch, command.split() if command.split() == words else ())):
        raise InputError(f"{place} would not work as written. {_NO_SHELL}")
    program = shutil.which(words[0])
    if program is None:
        raise InputError(f"{place} cannot be started: {_why_not_found(words[0])}")
    script = words[1] if words[1:] and _INTERPRETER.fullmatch(Path(program).name.removesuffix(".exe")) else ""
    if script.endswith(_SCRIPT_SUFFIXES) and not script.startswith("-") and not Path(script).exists():
        raise InputError(f"{place} cannot be started: there is no file {script} in {Path.cwd()}.")
    return [program, *words[1:]]


def _why_not_found(name: str) -> str:
    if os.path.isfile(name):  # noqa: PTH113 - this does not raise for a name that is too long
        return f"{name} is not a program on PATH. Put its interpreter first, or make it executable and give its path."
    return f"there is no program {shorten(name)!r}. {_NO_SHELL if '=' in name else ''}".strip()
