"""`are run`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import orjson
import typer
from pydantic import ValidationError
from rich.console import Console

from are_arena.evaluation import evaluate
from are_core.episode.settings import Limits
from are_core.errors import InputError, describe_invalid

_DEFAULT_LIMITS = Limits()


def _option(panel: str, description: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=description, rich_help_panel=panel, **settings)


def command(
    sources: Annotated[list[Path], typer.Argument(metavar="SOURCE", help="Scenario files, folders or .jsonl(.gz).")],
    agent: Annotated[
        list[str] | None,
        _option(
            "Arms",
            "react (default), react-text, langgraph, autogen, smolagents, smolagents-code, "
            "or a topology file. Repeatable.",
        ),
    ] = None,
    model: Annotated[
        list[str] | None,
        _option("Arms", "A litellm name, or scripted: oracle (default), idle, script:FILE. Repeatable."),
    ] = None,
    api_base: Annotated[str | None, _option("Arms", "The URL of an OpenAI-style server.", metavar="URL")] = None,
    a2a: Annotated[
        float | None, _option("Agent2Agent", "The share of apps to replace by sub-agents.", metavar="RATIO")
    ] = None,
    a2a_agent: Annotated[str | None, _option("Agent2Agent", "Their framework (default: the main agent's).")] = None,
    a2a_model: Annotated[str | None, _option("Agent2Agent", "Their model (default: the main agent's).")] = None,
    a2a_api_base: Annotated[str | None, _option("Agent2Agent", "The URL of their server.", metavar="URL")] = None,
    temperature: Annotated[float | None, _option("Sampling", "Sampling temperature.", min=0)] = None,
    top_p: Annotated[float | None, _option("Sampling", "Nucleus sampling.", min=0, max=1)] = None,
    max_tokens: Annotated[int | None, _option("Sampling", "The most tokens in one reply.", min=1)] = None,
    reasoning_effort: Annotated[str | None, _option("Sampling", "Such as low, medium or high.")] = None,
    param: Annotated[
        list[str] | None, _option("Sampling", "Any other parameter. Repeatable.", metavar="NAME=JSON")
    ] = None,
    judge: Annotated[str | None, _option("Scoring", "exact, or a model. Required with a real model.")] = None,
    judge_api_base: Annotated[str | None, _option("Scoring", "The URL of the judge's server.", metavar="URL")] = None,
    rules: Annotated[str, _option("Scoring", "gaia2 or strict.")] = "gaia2",
    time: Annotated[
        str, _option("World", "A model call's time: measured, fixed (1 s), or tokens a second.")
    ] = "measured",
    notifications: Annotated[str, _option("World", "low, medium or high.")] = "medium",
    seed: Annotated[int, _option("World", "Seeds new ids and prices.")] = 0,
    max_calls: Annotated[
        int, _option("Limits for each episode", "The main agent's model calls.", min=1)
    ] = _DEFAULT_LIMITS.model_calls,
    max_team_calls: Annotated[
        int, _option("Limits for each episode", "A whole team's model calls.", min=1)
    ] = _DEFAULT_LIMITS.team_model_calls,
    max_episode_tokens: Annotated[int | None, _option("Limits for each episode", "Input plus output.", min=1)] = None,
    max_episode_cost: Annotated[float | None, _option("Limits for each episode", "US dollars.")] = None,
    wall_limit: Annotated[float, _option("Limits for each episode", "Real seconds.")] = _DEFAULT_LIMITS.wall_seconds,
    retry_seconds: Annotated[float, _option("Run", "How long to retry a provider's fault.", min=0)] = 60.0,
    repeats: Annotated[int | None, _option("Run", "Episodes for each scenario and arm (default 1).", min=1)] = None,
    limit: Annotated[int | None, _option("Run", "Run only the first scenarios.", min=1)] = None,
    concurrency: Annotated[int | None, _option("Run", "Episodes in flight (default 4; 1 if scripted).", min=1)] = None,
    out: Annotated[
        Path | None, _option("Run", "The run's folder (default: a new one in runs/).", metavar="DIR")
    ] = None,
) -> None:
    """Run scenarios through one or more agents and print how each did.

    Exits with 0 if every episode was scored, whatever the scores; 1 if some were not; 2 for bad input.
    """
    sampling = {
        "temperature": temperature,
        "top_p": top_p,
        "max_tokens": max_tokens,
        "reasoning_effort": reasoning_effort,
    }
    try:
        limits = Limits(
            model_calls=max_calls,
            team_model_calls=max_team_calls,
            tokens=max_episode_tokens,
            cost_usd=max_episode_cost,
            wall_seconds=wall_limit,
        )
    except ValidationError as error:
        raise InputError(f"invalid limit {describe_invalid(error)}.") from None
    finished = evaluate(
        sources,
        agent=agent or "react",
        model=model or (),
        a2a=a2a,
        a2a_agent=a2a_agent,
        a2a_model=a2a_model,
        a2a_api_base=a2a_api_base,
        api_base=api_base,
        parameters={name: value for name, value in sampling.items() if value is not None} | _parameters(param or []),
        judge=judge,
        judge_api_base=judge_api_base,
        rules=rules,
        time=time,
        notifications=notifications,
        limits=limits,
        retry_seconds=retry_seconds,
        repeats=repeats,
        seed=seed,
        limit=limit,
        concurrency=concurrency,
        out=out,
    )
    Console(width=None if sys.stdout.isatty() else 200).print(finished)
    raise typer.Exit(1 if any(row.passed is None for row in finished.rows) else 0)


def _parameters(assignments: list[str]) -> dict[str, Any]:
    parameters = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not name or not equals:
            raise InputError(f"--param {name}: expected NAME=VALUE, such as seed=7.")
        try:
            parameters[name] = orjson.loads(value)
        except orjson.JSONDecodeError:
            parameters[name] = value
    return parameters
