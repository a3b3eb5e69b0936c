"""`are serve`."""

import shlex
import sys
import threading
import time as clock
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console

from are_arena.text import plain
from are_core.base.extras import require_extra
from are_core.base.redaction import redact
from are_core.errors import InputError

if TYPE_CHECKING:
    from are_arena.serving import Service

# For a client's last calls, which are told that the episode is over.
_LINGER_SECONDS = 1.0
_NOT_SETTINGS = ("source", "scenario_id", "stdio", "port", "max_calls", "wall_limit")


def _option(panel: str, description: str, metavar: str | None = None, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, help=description, rich_help_panel=panel, metavar=metavar, show_default=False, **limits)


def command(
    context: typer.Context,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A scenario file, or any source of `are run`.")],
    scenario_id: Annotated[str | None, typer.Argument(metavar="ID", help="Which one, if it has several.")] = None,
    stdio: Annotated[bool, _option("Server", "Use standard input and output, not HTTP.", None, "--stdio")] = False,
    port: Annotated[int, _option("Server", "On 127.0.0.1 (default: any free one).", "N", min=0, max=65535)] = 0,
    model: Annotated[str | None, _option("Server", "Also serve this model, as an OpenAI-style endpoint.")] = None,
    api_base: Annotated[str | None, _option("Server", "The URL of that model's server.", "URL")] = None,
    out: Annotated[str | None, _option("Server", "The run's folder (default: one in runs/).", "DIR")] = None,
    suite_seed: Annotated[int | None, _option("Scenario", "Generates the built-in suite (default 0).", "N")] = None,
    files: Annotated[str | None, _option("Scenario", "The folder with the content of its files.", "DIR")] = None,
    own_app: Annotated[list[str] | None, _option("Scenario", "Your own apps. Repeatable.", "FILE.py")] = None,
    judge: Annotated[str | None, _option("Scoring", "exact (default), or a model.")] = None,
    judge_api_base: Annotated[str | None, _option("Scoring", "The URL of the judge's server.", "URL")] = None,
    rules: Annotated[str | None, _option("Scoring", "gaia2 (default) or strict.")] = None,
    time: Annotated[str | None, _option("World", "A step's time: measured (default) or fixed (1 s).")] = None,
    noise: Annotated[bool, _option("World", "Failing and renamed tools, and other events.", None, "--noise")] = False,
    noise_level: Annotated[str | None, _option("World", "off, low, medium (default) or high.")] = None,
    notifications: Annotated[str | None, _option("World", "low, medium (default) or high.")] = None,
    apps: Annotated[list[str] | None, _option("World", "Offer only these apps' tools.", "APP,APP")] = None,
    seed: Annotated[int | None, _option("World", "Seeds new ids, prices and noise (default 0).", "N")] = None,
    max_calls: Annotated[int | None, _option("Limits", "The client's steps (default 200).", "N")] = None,
    wall_limit: Annotated[float | None, _option("Limits", "Real seconds from its first call (default 1860).")] = None,
) -> None:
    """Serve one scenario over MCP to a client that you start, such as a desktop or coding agent, and score it.

    Exits with 0 if the episode was scored, whatever the score; 1 if it was not; 2 for bad input.
    """
    require_extra("mcp", "adapters.external.server", "are serve")
    from are_arena.serving import Service

    if stdio and (port or model):
        raise InputError("--port and --model are for HTTP, so they cannot be used with --stdio.")
    given = {name: value for name, value in context.params.items() if name not in _NOT_SETTINGS and value != ()}
    limits = {"model_calls": max_calls, "wall_seconds": wall_limit}
    limits = {name: value for name, value in limits.items() if value is not None}
    service = Service(source, scenario_id, given | {"limits": limits})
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
    from adapters.external.server import LoopbackServer

    try:
        server = LoopbackServer(port)
    except OSError as error:
        raise InputError(f"--port {port}: cannot be used: {error.strerror}.") from None
    with closing(server), server.serving(service.queue, has_model=service.has_model) as token:
        variables = {"ARE_MCP_URL": server.mcp_url, "ARE_MCP_TOKEN": token}
        variables |= model_variables(server.model_url, token) if service.has_model else {}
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
