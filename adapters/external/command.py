"""`cmd:COMMAND`: an agent that is a program, in any language."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from adapters.external.command_line import split_command
from adapters.external.environment import checked_names
from are_core.base.extras import require_extra
from are_core.episode.agent import Adapter
from are_core.errors import InputError, unknown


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
