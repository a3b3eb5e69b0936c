"""What a user can ask of a run. The flags of `are run`, the keywords of `evaluate` and an experiment file share it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, create_model
from pydantic.fields import FieldInfo

from agent2agent.topology import LowerCase
from are_arena.planning.axes import AgentEntry, Axis, GivenAgent, GivenModel, ModelFor, OneOrMany, Ratios
from are_arena.planning.budget import parse_budget
from are_arena.planning.sources import FULL
from are_arena.store.source_names import GENERATED_SUITES, parse_name
from are_core.base.config_files import Origin, Place
from are_core.base.flag import Flag, flags_of
from are_core.episode.settings import EpisodeSettings
from are_core.errors import InputError
from are_core.models.settings import ModelSettings
from are_core.models.time_policy import TimePolicy
from are_core.real_apps.declarations import VariableName
from are_core.real_apps.hosts import HostText

SYNONYMS = {
    "agents": "agent",
    "models": "model",
    "source": "sources",
    "own_apps": "own_app",
    "allow_hosts": "allow_host",
}


def _split_commas(names: list[str]) -> list[str]:
    return [name.strip() for each in names for name in each.split(",") if name.strip()]


def _noise_level(given: Any) -> Any:
    """YAML reads `off` and `on` as booleans."""
    word = str(given).strip().lower()
    return {"true": "medium", "on": "medium", "false": "off", "none": "off"}.get(word, word)


def _source(given: Any) -> Any:
    if isinstance(given, os.PathLike):
        return os.fspath(given)
    if not ((isinstance(given, str) and given.strip()) or hasattr(given, "to_document")):
        raise ValueError("should be a file, a folder, builtin[:SUBSET], composed[:SUBSET] or gaia2:CONFIG")
    return given


_Noise = Annotated[Literal["off", "low", "medium", "high"], BeforeValidator(_noise_level)]
_Time = Annotated[str, BeforeValidator(lambda policy: TimePolicy.parse(str(policy)).name)]
_UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


def _budget(text: str) -> str:
    parse_budget(text)
    return text


def _has_flag(field: FieldInfo) -> bool:
    inner = type(field.default).model_fields.values() if isinstance(field.default, BaseModel) else ()
    return bool(flags_of(field)) or any(map(_has_flag, inner))


# Copied, not inherited, since a common base class would change the order of the keys that runs store and digest.
_EPISODE_FIELDS = {
    name: (field.annotation, field) for name, field in EpisodeSettings.model_fields.items() if _has_flag(field)
}
if TYPE_CHECKING:

    class _WithEpisodeFields(ModelSettings):
        # A type checker cannot see the copies. Read the others from an arm's `settings`.
        seed: int = 0

else:
    _WithEpisodeFields = create_model("_WithEpisodeFields", __base__=ModelSettings, **_EPISODE_FIELDS)

_MAIN_AGENTS = "the main agent's"
_ONE_MODEL = "str | Mapping[str, Any]"


class RunSettings(_WithEpisodeFields):
    """A run's own settings, beside those of `ModelSettings` and the flags of `EpisodeSettings`.

    The lists `agent`, `model`, `model_for`, `orchestrator`, `noise`, `time`, `a2a` and `a2a_model` are crossed.
    """

    version: Literal[1] = 1
    sources: Axis[Annotated[Any, AfterValidator(_source)]]
    suite_seed: Annotated[
        int,
        Field(ge=0, lt=2**63),
        Flag("Scenarios", "Generates the built-in and composed suites", "N", also=("serve", "gym")),
    ] = 0
    level: Annotated[
        OneOrMany[Annotated[int, Field(ge=1, le=5)]],
        Flag(
            "Scenarios",
            "The difficulty of the [composed suite](composed.md), from 1 to 5",
            "N",
            default="3",
            details="With several, each arm plays every level, and `--limit` holds for each",
            also=("serve", "gym"),
        ),
    ] = Field(default_factory=list)
    files: Annotated[
        str | None,
        Flag(
            "Scenarios",
            "The [content of their files](reference/meta-are.md#files): a folder, or `gaia2`",
            "DIR",
            also=("serve", "gym"),
            python_type="str",
            is_path=True,
        ),
    ] = None
    own_app: Annotated[
        OneOrMany[_UserPath],
        Flag(
            "Scenarios",
            "A Python file with [apps of your own](authoring.md), which is run",
            "FILE.py",
            also=("serve", "gym"),
            is_path=True,
        ),
    ] = Field(default_factory=list)
    scenario: Annotated[
        OneOrMany[str],
        Flag(
            "Scenarios", "[Take only](ci.md#choosing-tasks) this id, or those that fit a pattern such as `time_*`", "ID"
        ),
    ] = Field(default_factory=list)
    failed_in: Annotated[
        _UserPath | None, Flag("Scenarios", "Take only the tasks that failed in this earlier run", "DIR", is_path=True)
    ] = None
    limit: Annotated[
        int | None, Field(ge=1), Flag("Scenarios", "Take only the first scenarios", "N", default="all", also=("gym",))
    ] = None
    repeats: Annotated[
        int | None,
        Field(ge=1, le=10_000),
        Flag("Scenarios", "Episodes for each task and arm", "N", default="1; 3 for `:full`"),
    ] = None

    agent: Annotated[
        Axis[GivenAgent],
        Flag(
            "Arms",
            "An [adapter](reference/stock-agents.md) (see `are list agents`), [`TEAM.yaml`](teams.md), "
            "[`FILE.py:FACTORY`](custom-agents.md), [`cmd:COMMAND`](reference/external-agents.md) or "
            "[`a2a:URL`](reference/external-agents.md#an-a2a-server)",
            "AGENT",
            default="`react`",
            details="Each is an arm",
            python_type="Any",
        ),
    ] = Field(default_factory=lambda: [AgentEntry(agent="react")])
    model: Annotated[
        OneOrMany[GivenModel],
        Flag(
            "Arms",
            "A litellm name, or [scripted](reference/models.md#scripted-models): `oracle`, `idle` or `script:FILE`",
            "MODEL",
            default="`oracle`, unless a team names its models",
            details="With several, arms are named `agent@model`",
            also=("serve",),
            python_type=f"{_ONE_MODEL} | Sequence[{_ONE_MODEL}]",
        ),
    ] = Field(default_factory=list)
    model_for: Annotated[
        ModelFor,
        Flag(
            "Arms",
            "The model for a name that [an agent asks for](reference/python-agents.md#several-models)",
            "NAME=MODEL",
            details="With several for one name, each is an arm",
            also=("serve",),
            type=dict[str, list[str]],
            python_type="Mapping[str, Any]",
            example="worker=openai/gpt-5",
        ),
    ] = Field(default_factory=dict)
    orchestrator: Annotated[
        OneOrMany[str],
        Field(exclude_if=lambda names: not names),
        Flag(
            "Arms",
            "A [framework's own team](reference/framework-teams.md) that runs each topology, "
            "or `none` for plain delegation",
            "NAME",
            default="the topology's",
            details="With several, each is an arm",
        ),
    ] = Field(default_factory=list)
    pass_env: Annotated[OneOrMany[str], Flag("Arms", "A key that `cmd:` agents may see", "NAME")] = Field(
        default_factory=list
    )
    listen: Annotated[
        str | None,
        Flag("Arms", "An address of this machine that `a2a:` agents can reach", "ADDRESS", default="127.0.0.1"),
    ] = None
    a2a: Annotated[
        Ratios,
        Flag("Agent2Agent", "The share of apps that are [replaced by sub-agents](teams.md#presets)", "RATIO"),
    ] = Field(default_factory=list)
    a2a_agent: Annotated[str | None, Flag("Agent2Agent", "The sub-agents' framework", default=_MAIN_AGENTS)] = None
    a2a_model: Annotated[
        OneOrMany[GivenModel],
        Flag(
            "Agent2Agent",
            "The sub-agents' model",
            "MODEL",
            default=_MAIN_AGENTS,
            details="A file or `evaluate` may list several, and each is an arm",
            type=str,
            python_type=f"{_ONE_MODEL} | Sequence[{_ONE_MODEL}]",
        ),
    ] = Field(default_factory=list)
    a2a_api_base: Annotated[
        str | None, Flag("Agent2Agent", "The URL of the sub-agents' server", "URL", default=_MAIN_AGENTS)
    ] = None

    noise: Annotated[
        Axis[_Noise],
        Flag(
            "World",
            "Add [failing and renamed tools, and background events](reference/noise.md)",
            spelling="--noise/--no-noise",
            details='Python: `noise=True` or `noise="high"`',
            also=("serve", "gym"),
            type=bool,
            python_type="bool | str | Sequence[bool | str]",
        ),
        Flag(
            "World",
            "`off`, `low`, `medium` or `high`",
            "LEVEL",
            default="`medium` with `--noise`",
            also=("serve",),
            key="noise_level",
        ),
    ] = Field(default=["off"])
    time: Annotated[
        Axis[_Time],
        Flag(
            "World",
            "A model call's [time](concepts.md#time): `measured`, `fixed` (1 s), or tokens a second",
            "POLICY",
            also=("serve",),
            python_type="str | float | Sequence[str | float]",
        ),
    ] = Field(default=["measured"])
    apps: Annotated[
        OneOrMany[str],
        AfterValidator(_split_commas),
        Flag(
            "World",
            "Offer only these apps' tools",
            "APP,APP",
            default="all",
            details="Use it to fit a small context. Talking to the user and waiting always stay",
            also=("serve", "gym"),
        ),
    ] = Field(default_factory=list)

    allow_mcp: Annotated[
        bool, Flag("Real apps", "Let scenarios [start and use](reference/open-ended.md#allowing-real-apps) MCP servers")
    ] = False
    allow_host: Annotated[
        OneOrMany[HostText], Flag("Real apps", "A host for the browser, or for a server's URL", "HOST[:PORT]")
    ] = Field(default_factory=list)
    allow_env: Annotated[OneOrMany[VariableName], Flag("Real apps", "A variable that servers may ask for", "NAME")] = (
        Field(default_factory=list)
    )

    judge: Annotated[
        GivenModel | None,
        Flag(
            "Scoring",
            "`exact` or a [judge model](reference/scoring.md#the-judge)",
            default="`exact` for scripted models and the built-in suite; otherwise required",
            also=("serve", "gym"),
            python_type=_ONE_MODEL,
        ),
    ] = None
    judge_api_base: Annotated[
        str | None,
        Flag(
            "Scoring",
            "The URL of the judge's server",
            "URL",
            details="`--api-base` does not apply to it",
            also=("serve", "gym"),
        ),
    ] = None

    budget: Annotated[
        Annotated[str, BeforeValidator(str), AfterValidator(_budget)] | None,
        Flag(
            "Limits for each episode",
            "[The same budget](team-study.md#the-same-budget) for one agent as for a whole team: "
            "`N calls`, `N tokens` or `N usd`",
            "AMOUNT",
        ),
    ] = None

    out: Annotated[
        _UserPath | None,
        Flag(
            "Run",
            "The [run's folder](reference/results.md)",
            "DIR",
            default="one in `runs/`",
            details="One that holds the same run is [resumed](experiments.md#3-run-it)",
            also=("serve",),
            is_path=True,
        ),
    ] = None
    report: Annotated[bool, Flag("Run", "Write the [HTML report](report.md)")] = True
    max_cost: Annotated[
        float | None,
        Field(gt=0),
        Flag(
            "Run",
            "Start no episode once so many US dollars are spent",
            details="The judge, earlier attempts and calls by episodes in flight count",
        ),
    ] = None
    share: Annotated[
        bool, Flag("Run", "Let arms that make the same request [share its reply](reference/models.md#sharing)")
    ] = True
    reuse: Annotated[
        _UserPath | None,
        Flag("Run", "An earlier run whose [replies are reused](reference/models.md#reuse)", "DIR", is_path=True),
    ] = None
    stop_when_clear: Annotated[
        bool,
        Flag("Run", "[Stop early](reference/statistics.md#stopping-early) once one arm has won, or none is likely to"),
    ] = False
    concurrency: Annotated[
        int | None, Field(ge=1, le=1024), Flag("Run", "Episodes in flight", "N", default="4 with a real model")
    ] = None
    executor: Annotated[
        Literal["local", "ray"], LowerCase, Flag("Run", "`local` or [`ray`](experiments.md#more-cores-and-machines)")
    ] = "local"
    workers: Annotated[
        int | None,
        Field(ge=0, le=1024),
        Flag("Run", "[Worker processes](reference/settings.md#workers)", "N", default="as many as pay off"),
    ] = None
    address: Annotated[str | None, Flag("Run", "The Ray cluster", default="start a local one")] = None

    @property
    def for_episodes(self) -> dict[str, Any]:
        """The fields of `EpisodeSettings` that are the same in every arm and need no conversion."""
        return {name: getattr(self, name) for name in _EPISODE_FIELDS}

    @property
    def is_all_built_in(self) -> bool:
        return all((named := parse_name(each)) and named.kind in GENERATED_SUITES for each in self.sources)

    @property
    def has_full_protocol(self) -> bool:
        return any((named := parse_name(each)) and named.subset == FULL for each in self.sources)


class _Flags(Origin):
    def error(self, place: Place, message: str) -> InputError:
        """A flag's value is checked as a list, but the user wrote no list."""
        return super().error([step for step in place if isinstance(step, str)], message)


def from_flags(given: Mapping[str, Any]) -> RunSettings:
    """Check settings that come from no file. Raises `InputError`."""
    return _Flags("").validate(RunSettings, given)


def canonical_key(key: object) -> str:
    """Spell a run's key one way, so that a flag overrides a file's key however that is written."""
    name = str(key).strip().lower().replace("-", "_")
    return SYNONYMS.get(name, name)


def canonical_keys(given: Mapping[Any, Any]) -> dict[str, Any]:
    """Respell the keys, drop what is None, and let a noise level stand for noise."""
    settings = {canonical_key(key): value for key, value in given.items() if value is not None}
    if (level := settings.pop("noise_level", None)) is not None and settings.get("noise") is not False:
        settings["noise"] = level
    return settings
