"""The keywords of `evaluate`, for editors and type checkers. `make docs` writes this file, so do not edit it."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict

from are_core.episode.settings import Limits


class Keywords(TypedDict, total=False):
    """None stands for a setting's default."""

    suite_seed: int | None
    """Generates the built-in and composed suites (default: 0)."""
    level: int | Sequence[int] | None
    """The difficulty of the composed suite, from 1 to 5 (default: 3)."""
    files: str | None
    """The content of their files: a folder, or gaia2."""
    own_app: str | PathLike[str] | Sequence[str | PathLike[str]] | None
    """A Python file with apps of your own, which is run."""
    scenario: str | Sequence[str] | None
    """Take only this id, or those that fit a pattern such as time_*."""
    failed_in: str | PathLike[str] | None
    """Take only the tasks that failed in this earlier run."""
    limit: int | None
    """Take only the first scenarios (default: all)."""
    repeats: int | None
    """Episodes for each task and arm (default: 1; 3 for :full)."""
    agent: Any
    """An adapter (see are list agents), TEAM.yaml, FILE.py:FACTORY, cmd:COMMAND or a2a:URL (default: react)."""
    model: str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]] | None
    """A litellm name, or scripted: oracle, idle or script:FILE (default: oracle, unless a team names its models)."""
    model_for: Mapping[str, Any] | None
    """The model for a name that an agent asks for."""
    orchestrator: str | Sequence[str] | None
    """A framework's own team that runs each topology, or none for plain delegation (default: the topology's)."""
    pass_env: str | Sequence[str] | None
    """A key that cmd: agents may see."""
    listen: str | None
    """An address of this machine that a2a: agents can reach (default: 127.0.0.1)."""
    api_base: str | None
    """The URL of an OpenAI-style server."""
    intercept: bool | None
    """Have the run's model answer an agent's own clients (default: off)."""
    a2a: float | Sequence[float] | None
    """The share of apps that are replaced by sub-agents."""
    a2a_agent: str | None
    """The sub-agents' framework (default: the main agent's)."""
    a2a_model: str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]] | None
    """The sub-agents' model (default: the main agent's)."""
    a2a_api_base: str | None
    """The URL of the sub-agents' server (default: the main agent's)."""
    temperature: float | None
    """Sampling temperature (default: the provider's)."""
    top_p: float | None
    """Nucleus sampling (default: the provider's)."""
    max_tokens: int | None
    """The most tokens in one reply (default: the provider's)."""
    reasoning_effort: str | None
    """Such as low, medium or high (default: the provider's)."""
    parameters: Mapping[str, Any] | None
    """Anything else to send with every request, as NAME=JSON."""
    judge: str | Mapping[str, Any] | None
    """exact or a judge model (default: exact for scripted models and the built-in suite; otherwise required)."""
    judge_api_base: str | None
    """The URL of the judge's server."""
    rules: str | None
    """gaia2 or strict (default: gaia2)."""
    noise: bool | str | Sequence[bool | str] | None
    """Add failing and renamed tools, and background events (default: off)."""
    noise_level: str | Sequence[str] | None
    """off, low, medium or high (default: medium with --noise)."""
    time: str | float | Sequence[str | float] | None
    """A model call's time: measured, fixed (1 s), or tokens a second (default: measured)."""
    apps: str | Sequence[str] | None
    """Offer only these apps' tools (default: all)."""
    seed: int | None
    """Seeds new ids, cab prices and noise (default: 0)."""
    notifications: str | None
    """The level of notifications: low, medium or high (default: medium)."""
    allow_mcp: bool | None
    """Let scenarios start and use MCP servers (default: off)."""
    allow_host: str | Sequence[str] | None
    """A host for the browser, or for a server's URL."""
    allow_env: str | Sequence[str] | None
    """A variable that servers may ask for."""
    budget: str | None
    """The same budget for one agent as for a whole team: N calls, N tokens or N usd."""
    out: str | PathLike[str] | None
    """The run's folder (default: one in runs/)."""
    report: bool | None
    """Write the HTML report (default: on)."""
    max_cost: float | None
    """Start no episode once so many US dollars are spent."""
    share: bool | None
    """Let arms that make the same request share its reply (default: on)."""
    reuse: str | PathLike[str] | None
    """An earlier run whose replies are reused."""
    stop_when_clear: bool | None
    """Stop early once one arm has won, or none is likely to (default: off)."""
    concurrency: int | None
    """Episodes in flight (default: 4 with a real model)."""
    executor: str | None
    """local or ray (default: local)."""
    workers: int | None
    """Worker processes (default: as many as pay off)."""
    address: str | None
    """The Ray cluster (default: start a local one)."""
    retry_seconds: float | None
    """How long a provider's transient error is retried (default: 60)."""
    repairs: bool | None
    """Repair replies as a well set-up server would have (default: on)."""
    truncation_check: bool | None
    """Stop if a server's token counts show that it drops part of the prompt (default: on)."""
    api_key_env: str | None
    """The environment variable that holds the model's key."""
    limits: Limits | Mapping[str, Any] | None
    """What one episode may use."""
    agents: Any
    """The same as `agent`."""
    models: str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]] | None
    """The same as `model`."""
    own_apps: str | PathLike[str] | Sequence[str | PathLike[str]] | None
    """The same as `own_app`."""
    allow_hosts: str | Sequence[str] | None
    """The same as `allow_host`."""
