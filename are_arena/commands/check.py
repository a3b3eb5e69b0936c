"""`are check`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from agent2agent.mermaid import draw
from are_arena.checking import check_files
from are_arena.summary import plain


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Topology files, and scenario files or folders.")],
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Print each topology as a Mermaid flowchart.")] = False,
) -> None:
    """Check topologies and scenarios without calling a model. Exits with 2 if any is bad."""
    console = Console(stderr=mermaid, soft_wrap=True)
    findings = check_files(files)
    for finding in findings:
        for warning in finding.warnings:
            console.print(plain(f"Warning: {warning}", "yellow"))
        if finding.error:
            Console(stderr=True, soft_wrap=True).print(plain(f"Error: {finding.error}", "red"))
        else:
            console.print(plain(f"OK: {finding.path}: {finding.summary}."))
        if mermaid and finding.topology:
            typer.echo(draw(finding.topology))
    raise typer.Exit(2 if any(finding.error for finding in findings) else 0)
