"""`are serve`."""

import shlex
import sys
import threading
import time as clock
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console

from are_arena.commands.setting_options import given_settings, with_flags
from are_arena.text import plain
from are_core.base.extras import require_extra
from are_core.base.redaction import redact
from are_core.errors import InputError

if TYPE_CHECKING:
    from are_arena.serving import Service

# For a client's last calls, which are told that the episode is over.
_LINGER_SECONDS = 1.0


# One episode has one model, time policy and noise level, so those flags are not repeatable here.
@with_flags(
    "serve",
    model={
        "group": "Server",
        "type": str,
        "help": "Also serve this model, in OpenAI's, Anthropic's and Gemini's protocols",
        "default": "none",
    },
    model_for={"group": "Server"},
    api_base={"group": "Server", "help": "The URL of that model's server"},
    intercept={"group": "Server", "help": "Also print the variables of the Anthropic and Gemini SDKs"},
    out={"group": "Server"},
    judge={"default": "exact"},
    time={"type": str, "help": "A step's time: measured, or fixed at 1 s"},
    noise={"spelling": "--noise"},
    noise_level={"type": str},
    level={"type": int},
    max_calls={"help": "The client's steps"},
    wall_limit={"help": "Real seconds from its first call"},
)
def command(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A scenario file, or any source of `are run`.")],
    scenario_id: Annotated[str | None, typer.Argument(metavar="ID", help="Which one, if it has several.")] = None,
    stdio: Annotated[
        bool, typer.Option("--stdio", help="Use standard input and output, not HTTP.", rich_help_panel="Server")
    ] = False,
    port: Annotated[
        int,
        typer.Option(help="On 127.0.0.1; 0 is any free one.", metavar="N", min=0, max=65535, rich_help_panel="Server"),
    ] = 0,
    **flags: Any,
) -> None:
    """Serve one scenario over MCP to a client that you start, such as a desktop or coding agent, and score it.

    Exits with 0 if the episode was scored, whatever the score; 1 if it was not; 2 for bad input.
    """
    require_extra("mcp", "adapters.external.server", "are serve")
    from are_arena.serving import Service

    if stdio and (port or flags["model"]):
        raise InputError("--port and --model are for HTTP, so they cannot be used with --stdio.")
    service = Service(source, scenario_id, given_settings(flags))
    is_scored = _over_stdio(service) if stdio else _over_http(service, port)
    raise typer.Exit(0 if is_scored else 1)


def _over_stdio(service: "Service") -> bool:
    from adapters.external.mcp_server import serve_stdio

    server = threading.Thread(target=serve_stdio, args=(service.queue,), daemon=True)
    server.start()
    is_scored = _play(service, Console(stderr=True, soft_wrap=True))
    if not service.was_stopped:
        # A client would take our exit for a crash, and start the episode anew.
        server.join()
    return is_scored


def _over_http(service: "Service", port: int) -> bool:
    from adapters.external.environment import model_variables
    from adapters.external.server import EpisodeServer

    try:
        server = EpisodeServer(port)
    except OSError as error:
        raise InputError(f"--port {port}: cannot be used: {error.strerror}.") from None
    with closing(server), server.serving(service.queue, has_model=service.has_model) as token:
        variables = {"ARE_MCP_URL": server.mcp_url, "ARE_MCP_TOKEN": token}
        variables |= model_variables(server.origin, token, intercept=service.intercepts) if service.has_model else {}
        typer.echo("\n".join(f"{name}={value}" for name, value in variables.items()))
        typer.echo("Connect with the header `Authorization: Bearer TOKEN`. Ctrl-C scores what has been done.", err=True)
        is_scored = _play(service, Console(soft_wrap=True))
        clock.sleep(0 if service.was_stopped else _LINGER_SECONDS)
    return is_scored


def _play(service: "Service", console: Console) -> bool:
    run = service.play(redact(shlex.join(["are", *sys.argv[1:]])))
    if run is None:
        console.print("No client made a call, so nothing was played.")
        return False
    (row,) = run.rows
    label = " (scripted model)" if row.scripted else ""
    console.print(plain(f"{row.scenario_id}: {row.status}{label}", "green" if row.passed else "red"))
    if row.failure:
        console.print(plain(row.failure.message))
    console.print(plain(f"Results: {run.folder}"))
    return row.passed is not None
