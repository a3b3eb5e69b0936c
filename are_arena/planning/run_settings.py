"""What a user can ask of a run. The flags of `are run`, the keywords of `evaluate` and an experiment file share it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import networkx as nx
from pydantic import AfterValidator, BeforeValidator, Field, JsonValue

from agent2agent.topology import LowerCase
from are_arena.planning.sources import FULL
from are_arena.store.source_names import parse_name
from are_core.apps.tool import NotificationLevel
from are_core.base.config_files import Origin, Place
from are_core.episode.settings import Limits
from are_core.errors import InputError
from are_core.models.settings import ModelSettings
from are_core.models.time_policy import TimePolicy
from are_core.real_apps.declarations import VariableName
from are_core.real_apps.hosts import HostText
from are_core.trace.verdict import Rules

Item = TypeVar("Item")

_SYNONYMS = {
    "agents": "agent",
    "models": "model",
    "source": "sources",
    "own_apps": "own_app",
    "allow_hosts": "allow_host",
}


def _listed(given: Any) -> Any:
    return list(given) if isinstance(given, list | tuple) else [given]


def _split_commas(names: list[str]) -> list[str]:
    return [name.strip() for each in names for name in each.split(",") if name.strip()]


def _noise_level(given: Any) -> Any:
    """YAML reads `off` and `on` as booleans."""
    word = str(given).strip().lower()
    return {"true": "medium", "on": "medium", "false": "off", "none": "off"}.get(word, word)


def _agent(given: Any) -> Any:
    if isinstance(given, os.PathLike):
        return os.fspath(given)
    if not ((isinstance(given, str) and given.strip()) or isinstance(given, nx.Graph) or callable(given)):
        raise ValueError("should be an adapter's name, a topology file, FILE.py:FACTORY or cmd:COMMAND")
    return given


def _source(given: Any) -> Any:
    if isinstance(given, os.PathLike):
        return os.fspath(given)
    if not ((isinstance(given, str) and given.strip()) or hasattr(given, "to_document")):
        raise ValueError("should be a file, a folder, builtin[:SUBSET] or gaia2:CONFIG")
    return given


OneOrMany = Annotated[list[Item], BeforeValidator(_listed)]
_Axis = Annotated[list[Item], Field(min_length=1), BeforeValidator(_listed)]
_Noise = Annotated[Literal["off", "low", "medium", "high"], BeforeValidator(_noise_level)]
_Time = Annotated[str, BeforeValidator(lambda policy: TimePolicy.parse(str(policy)).name)]
_UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


class ModelEntry(ModelSettings):
    """One level of a grid's model axis."""

    model: str = Field(min_length=1)
    name: str | None = Field(default=None, min_length=1)

    @property
    def label(self) -> str:
        return self.name or self.model


_Model = Annotated[ModelEntry, BeforeValidator(lambda given: given if isinstance(given, Mapping) else {"model": given})]


class AgentEntry(ModelSettings):
    """One level of a grid's agent axis.

    Attributes:
        model: Its own models, in place of the run's.
        node_models: For a team, a further axis for each node or group of nodes.
    """

    agent: Annotated[Any, AfterValidator(_agent)]
    name: str | None = Field(default=None, min_length=1)
    options: dict[str, JsonValue] = Field(default_factory=dict)
    instructions: str = ""
    model: OneOrMany[_Model] = Field(default_factory=list)
    node_models: dict[str, _Axis[_Model]] = Field(default_factory=dict)


_Agent = Annotated[AgentEntry, BeforeValidator(lambda given: given if isinstance(given, Mapping) else {"agent": given})]


class RunSettings(ModelSettings):
    """docs/running.md describes each setting. The lists `agent`, `model`, `noise`, `time` and `a2a` are crossed."""

    version: Literal[1] = 1
    sources: _Axis[Annotated[Any, AfterValidator(_source)]]
    suite_seed: int = Field(default=0, ge=0, lt=2**63)
    files: str | None = None
    own_app: OneOrMany[_UserPath] = Field(default_factory=list)
    limit: int | None = Field(default=None, ge=1)
    repeats: int | None = Field(default=None, ge=1, le=10_000)

    agent: _Axis[_Agent] = Field(default_factory=lambda: [AgentEntry(agent="react")])
    model: OneOrMany[_Model] = Field(default_factory=list)
    pass_env: OneOrMany[str] = Field(default_factory=list)
    a2a: OneOrMany[Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=list)
    a2a_agent: str | None = None
    a2a_model: str | None = None
    a2a_api_base: str | None = None

    noise: _Axis[_Noise] = Field(default=["off"])
    time: _Axis[_Time] = Field(default=["measured"])
    notifications: Annotated[NotificationLevel, LowerCase] = "medium"
    apps: Annotated[OneOrMany[str], AfterValidator(_split_commas)] = Field(default_factory=list)
    seed: int = Field(default=0, ge=-(2**63), lt=2**63)
    limits: Limits = Limits()

    allow_mcp: bool = False
    allow_host: OneOrMany[HostText] = Field(default_factory=list)
    allow_env: OneOrMany[VariableName] = Field(default_factory=list)

    judge: _Model | None = None
    judge_api_base: str | None = None
    rules: Annotated[Rules, LowerCase] = "gaia2"

    out: _UserPath | None = None
    report: bool = True
    max_cost: float | None = Field(default=None, gt=0)
    retry_seconds: float = Field(default=60.0, ge=0)
    concurrency: int | None = Field(default=None, ge=1, le=1024)
    executor: Annotated[Literal["local", "ray"], LowerCase] = "local"
    workers: int | None = Field(default=None, ge=0, le=1024)
    address: str | None = None

    @property
    def is_all_built_in(self) -> bool:
        return all((named := parse_name(each)) and named.kind == "builtin" for each in self.sources)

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
    return _SYNONYMS.get(name, name)


def canonical_keys(given: Mapping[Any, Any]) -> dict[str, Any]:
    """Respell the keys, drop what is None, and let a noise level stand for noise."""
    settings = {canonical_key(key): value for key, value in given.items() if value is not None}
    if (level := settings.pop("noise_level", None)) is not None and settings.get("noise") is not False:
        settings["noise"] = level
    return settings
