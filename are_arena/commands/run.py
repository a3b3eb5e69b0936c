"""`are run`."""

import shlex
import sys
from collections.abc import Mapping
from typing import Annotated, Any

import orjson
import typer
from rich.console import Console

from are_arena.commands.plan_view import describe_plan
from are_arena.comparison import compare
from are_arena.evaluation import plan_run
from are_arena.execution.runner import run_plan, show_warnings
from are_arena.report.episode_files import REPORT_FOLDER
from are_arena.text import plain
from are_core.base.redaction import redact
from are_core.errors import InputError

_LIMITS = {
    "max_calls": "model_calls",
    "max_team_calls": "team_model_calls",
    "max_episode_tokens": "tokens",
    "max_episode_cost": "cost_usd",
    "wall_limit": "wall_seconds",
}
_EACH_EPISODE = "Limits for each episode"


def _option(panel: str, description: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=description, rich_help_panel=panel, metavar=metavar, show_default=False)


def command(
    context: typer.Context,
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE",
            help="Scenario files or folders, builtin:smoke|mini|full, gaia2:CONFIG, or an experiment file.",
        ),
    ],
    suite_seed: Annotated[int | None, _option("Scenarios", "Generates the built-in suite (default 0).", "N")] = None,
    files: Annotated[str | None, _option("Scenarios", "The content of their files: a folder, or gaia2.", "DIR")] = None,
    own_app: Annotated[list[str] | None, _option("Scenarios", "Your own apps. Repeatable.", "FILE.py")] = None,
    limit: Annotated[int | None, _option("Scenarios", "Run only the first ones.", "N")] = None,
    repeats: Annotated[int | None, _option("Scenarios", "Episodes for each one and arm (default 1).", "N")] = None,
    agent: Annotated[
        list[str] | None,
        _option(
            "Arms",
            "react (default), react-text, langgraph, autogen, smolagents, smolagents-code, TEAM.yaml, "
            "FILE.py:FACTORY or cmd:COMMAND. Repeatable.",
            "AGENT",
        ),
    ] = None,
    model: Annotated[
        list[str] | None,
        _option("Arms", "A litellm name, or scripted: oracle (default), idle, script:FILE. Repeatable.", "MODEL"),
    ] = None,
    api_base: Annotated[str | None, _option("Arms", "The URL of an OpenAI-style server.", "URL")] = None,
    pass_env: Annotated[
        list[str] | None, _option("Arms", "A key that cmd: agents may see. Repeatable.", "NAME")
    ] = None,
    a2a: Annotated[
        list[float] | None, _option("Agent2Agent", "The share of apps to replace by sub-agents. Repeatable.", "RATIO")
    ] = None,
    a2a_agent: Annotated[str | None, _option("Agent2Agent", "Their framework (default: the main agent's).")] = None,
    a2a_model: Annotated[str | None, _option("Agent2Agent", "Their model (default: the main agent's).")] = None,
    a2a_api_base: Annotated[str | None, _option("Agent2Agent", "The URL of their server.", "URL")] = None,
    temperature: Annotated[float | None, _option("Sampling", "Sampling temperature.")] = None,
    top_p: Annotated[float | None, _option("Sampling", "Nucleus sampling.")] = None,
    max_tokens: Annotated[int | None, _option("Sampling", "The most tokens in one reply.", "N")] = None,
    reasoning_effort: Annotated[str | None, _option("Sampling", "Such as low, medium or high.")] = None,
    param: Annotated[list[str] | None, _option("Sampling", "Any other parameter. Repeatable.", "NAME=JSON")] = None,
    judge: Annotated[
        str | None, _option("Scoring", "exact, or a model. A real model needs one, except on the built-in suite.")
    ] = None,
    judge_api_base: Annotated[str | None, _option("Scoring", "The URL of the judge's server.", "URL")] = None,
    rules: Annotated[str | None, _option("Scoring", "gaia2 (default) or strict.")] = None,
    time: Annotated[
        list[str] | None,
        _option(
            "World", "A model call's time: measured (default), fixed (1 s), or tokens a second. Repeatable.", "POLICY"
        ),
    ] = None,
    noise: Annotated[
        bool | None, _option("World", "Failing and renamed tools, and background events.", None, "--noise/--no-noise")
    ] = None,
    noise_level: Annotated[
        list[str] | None, _option("World", "off, low, medium (default) or high. Repeatable.", "LEVEL")
    ] = None,
    notifications: Annotated[str | None, _option("World", "low, medium (default) or high.")] = None,
    apps: Annotated[list[str] | None, _option("World", "Offer only these apps' tools.", "APP,APP")] = None,
    seed: Annotated[int | None, _option("World", "Seeds new ids, prices and noise (default 0).", "N")] = None,
    allow_mcp: Annotated[
        bool | None, _option("Real apps", "Let scenarios start and use MCP servers.", None, "--allow-mcp")
    ] = None,
    allow_host: Annotated[
        list[str] | None, _option("Real apps", "For the browser, or a server's URL. Repeatable.", "HOST[:PORT]")
    ] = None,
    allow_env: Annotated[
        list[str] | None, _option("Real apps", "A variable that servers may ask for. Repeatable.", "NAME")
    ] = None,
    max_calls: Annotated[int | None, _option(_EACH_EPISODE, "The main agent's model calls (default 200).", "N")] = None,
    max_team_calls: Annotated[int | None, _option(_EACH_EPISODE, "A whole team's (default 1000).", "N")] = None,
    max_episode_tokens: Annotated[int | None, _option(_EACH_EPISODE, "Input plus output.", "N")] = None,
    max_episode_cost: Annotated[float | None, _option(_EACH_EPISODE, "US dollars.")] = None,
    wall_limit: Annotated[float | None, _option(_EACH_EPISODE, "Real seconds (default 1860).")] = None,
    out: Annotated[str | None, _option("Run", "The run's folder (default: one in runs/).", "DIR")] = None,
    dry_run: Annotated[bool, _option("Run", "Check and print the plan, and run nothing.", None, "--dry-run")] = False,
    report: Annotated[
        bool | None, _option("Run", "Write the HTML report (default).", None, "--report/--no-report")
    ] = None,
    max_cost: Annotated[float | None, _option("Run", "Start no episode once so many US dollars are spent.")] = None,
    retry_seconds: Annotated[float | None, _option("Run", "How long to retry a provider's fault (default 60).")] = None,
    concurrency: Annotated[int | None, _option("Run", "Episodes in flight (default 4 with a real model).", "N")] = None,
    workers: Annotated[int | None, _option("Run", "Worker processes (default: as many as pay off).", "N")] = None,
    executor: Annotated[str | None, _option("Run", "local (default) or ray.")] = None,
    address: Annotated[str | None, _option("Run", "The Ray cluster (default: start a local one).")] = None,
) -> None:
    """Run scenarios through one or more agents and print how each did. The same command resumes a run that stopped.

    Exits with 0 if every episode was scored, whatever the scores; 1 if some were not; 2 for bad input.
    """
    console = Console(width=None if sys.stdout.isatty() else 200)
    with Console(stderr=True).status("Checking the scenarios, agents and models"):
        plan = plan_run(sources, _settings(context.params))
    if dry_run:
        show_warnings(Console(stderr=True, soft_wrap=True), list(dict.fromkeys(plan.warnings)), "There are more.")
        console.print(describe_plan(plan))
        return
    run = run_plan(plan, command=redact(shlex.join(["are", *sys.argv[1:]])))
    console.print(run)
    if len(run.record.arms) > 1 and not all(row.scripted for row in run.rows):
        console.print(plain(compare(run).answer, "bold"))
    if plan.experiment.settings.report:
        console.print(plain(f"Report: {run.folder / REPORT_FOLDER / 'index.html'}"))
    raise typer.Exit(0 if sum(row.passed is not None for row in run.rows) == plan.episode_count else 1)


def _settings(flags: Mapping[str, Any]) -> dict[str, Any]:
    """Keep the flags that were given, so that the rest can come from an experiment file."""
    given = {name: value for name, value in flags.items() if value not in (None, (), [])}
    limits = {field: given.pop(flag) for flag, field in _LIMITS.items() if flag in given}
    parameters = dict(map(_parameter, given.pop("param", ())))
    settings = given | {"limits": limits or None, "parameters": parameters or None}
    return {name: value for name, value in settings.items() if name not in ("sources", "dry_run")}


def _parameter(assignment: str) -> tuple[str, Any]:
    name, equals, value = assignment.partition("=")
    if not name or not equals:
        raise InputError(f"--param {name}: expected NAME=VALUE, such as seed=7.")
    try:
        return name, orjson.loads(value)
    except orjson.JSONDecodeError:
        return name, value
