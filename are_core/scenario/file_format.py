"""The parts of an `are_simulation_v1` document that affect a run. Other keys are ignored."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from are_core.base.config_files import Settings
from are_core.facts.fact_check import FactCheck
from are_core.real_apps.declarations import AskedBrowser, McpServer
from are_core.scenario.rubric import Rubric

MAX_EVENTS = 10_000
MAX_SERVERS = 20
EXTENSION_VERSION = 1
MAX_DURATION_SECONDS = 365 * 86_400
_YEAR_9000 = 221_845_392_000

_UpperCase = BeforeValidator(lambda value: value.strip().upper() if isinstance(value, str) else value)


class StoredDefinition(BaseModel):
    scenario_id: str = Field(min_length=1)
    start_time: float | None = Field(default=None, ge=0, le=_YEAR_9000)
    duration: float | None = Field(default=None, gt=0, le=MAX_DURATION_SECONDS)
    tags: list[str] | None = None


class StoredMetadata(BaseModel):
    definition: StoredDefinition


class StoredApp(BaseModel):
    name: str
    class_name: str | None = None
    app_state: dict[str, Any] | None = None


class StoredArgument(BaseModel):
    name: str
    value: Any = None
    value_type: str | None = None


class StoredAction(BaseModel):
    app: str | None = None
    function: str | None = None
    args: list[StoredArgument] | None = None


class StoredEvent(BaseModel):
    event_id: str
    event_type: Annotated[Literal["USER", "ENV", "AGENT", "CONDITION"], _UpperCase]
    dependencies: list[str] | None = None
    event_relative_time: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    event_time: float | None = Field(default=None, allow_inf_nan=False)
    event_time_comparator: Annotated[str | None, _UpperCase] = None
    action: StoredAction | None = None


class Difficulty(Settings):
    """What makes a generated task hard.

    Attributes:
        hops: The joins and aggregates in its longest chain.
        writes: The expected writes, without messages to the user; `apps` is how many apps they go to.
        reading_tokens: About how much has to be read to know the outcome.
        parallel_share: The share of the reading that could be done beside the largest independent part.
    """

    level: int = Field(ge=1)
    hops: int = Field(ge=0)
    writes: int = Field(ge=0)
    apps: int = Field(ge=0)
    reading_tokens: int = Field(ge=0)
    parallel_share: float = Field(ge=0, le=1)


class StoredExtension(Settings):
    """What ARE Arena adds to the format, under the key `arena`. Meta ARE ignores it.

    Attributes:
        checks: The fact checks of expected actions, by event id.
        mcp: Servers, by the names of the apps that they become.
    """

    version: Literal[1] = 1
    cluster: str | None = None
    checks: dict[str, tuple[FactCheck, ...]] = Field(default_factory=dict)
    mcp: dict[str, McpServer] = Field(default_factory=dict, max_length=MAX_SERVERS)
    browser: AskedBrowser = None
    rubric: Rubric | None = None
    difficulty: Difficulty | None = None


class StoredScenario(BaseModel):
    version: Literal["are_simulation_v1"]
    metadata: StoredMetadata
    apps: list[StoredApp] = Field(default_factory=list)
    events: list[StoredEvent] = Field(default_factory=list, max_length=MAX_EVENTS)
    augmentation: dict[str, Any] | None = None
    arena: StoredExtension = StoredExtension()
