"""`are profile`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from are_arena.commands.printing import print_tables, print_utf8
from are_arena.commands.setting_options import given_settings
from are_arena.evaluation import plan_run
from are_arena.planning.experiment_file import is_experiment_file
from are_arena.profile.measuring import measure
from are_arena.profile.probes import story
from are_arena.profile.tables import as_markdown, for_terminal
from are_arena.text import plain
from are_core.errors import InputError


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    MARKDOWN = "markdown"


def command(
    experiment: Annotated[
        Path | None, typer.Argument(metavar="[EXPERIMENT]", help="An experiment file, whose agents are profiled.")
    ] = None,
    agent: Annotated[
        list[str] | None, typer.Option(metavar="AGENT", help="Whatever `are run --agent` takes. Repeatable.")
    ] = None,
    output: Annotated[
        Format | None, typer.Option("--format", case_sensitive=False, help="What to print; tables by default.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Short for --format json.")] = False,
    brief: Annotated[bool, typer.Option("--brief", help="Show one table in place of four.")] = False,
    pass_env: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A variable that cmd: agents are given. Repeatable.")
    ] = None,
    intercept: Annotated[
        bool | None, typer.Option("--intercept", help="Capture the model clients that an agent builds itself.")
    ] = None,
) -> None:
    """Measure what each agent does to the requests, and how it takes bad replies. It needs no key.

    It says nothing about accuracy. Exits with 1 if an agent could not be measured.
    """
    if as_json and output not in (None, Format.JSON):
        raise InputError(f"--json and --format {output} ask for different things. Pass one of them.")
    if experiment and not is_experiment_file(experiment):
        raise InputError(f"{experiment}: is not an experiment file. Name an agent or a team with --agent.")
    if not (experiment or agent):
        raise InputError("name what to profile, such as --agent langgraph-native, or give an experiment file.")
    with Console(stderr=True).status("Loading the agents") as status:
        given = given_settings({"agent": agent, "pass_env": pass_env, "intercept": intercept}) | {"model": "oracle"}
        arms = plan_run([story(), *filter(None, [experiment])], given).experiment.arms
        profile = measure(arms, lambda name: status.update(plain(f"Measuring {name}")))
    if as_json or output is Format.JSON:
        print_utf8(profile.model_dump_json(indent=2) + "\n")
    elif output is Format.MARKDOWN:
        print_utf8(as_markdown(profile, brief=brief))
    else:
        print_tables(for_terminal(profile, brief=brief))
    raise typer.Exit(1 if profile.unmeasured else 0)
