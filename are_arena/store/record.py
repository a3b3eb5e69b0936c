"""What `run.json` holds: the whole plan, written before the first episode."""

import platform
from importlib import metadata
from operator import not_
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from adapters.frameworks import FRAMEWORKS
from are_arena.arms import Arm
from are_arena.store.stopping import Ending, StoppingRule

_RECORDED_PACKAGES = ("are-arena", "litellm", *(name for each in FRAMEWORKS.values() for name in each.distributions))


class SourceRecord(BaseModel):
    """One source of scenarios.

    Attributes:
        name: As it was given, such as a path or `builtin:mini`.
        version: A generated suite's version, or the dataset's revision.
        levels: Those of the composed suite.
        digest: A generated suite's content digest.
        files: Where the content of files comes from, if the scenarios do not hold it.
    """

    model_config = ConfigDict(frozen=True)

    name: str
    kind: Literal["files", "builtin", "composed", "gaia2"] = "files"
    version: str | None = None
    suite_seed: int | None = None
    levels: list[int] = Field(default_factory=list, exclude_if=not_)
    digest: str | None = None
    files: str | None = None


class Task(BaseModel):
    """A scenario under one capability. The full protocol plays some scenarios again as `agent2agent` and `noise`.

    Attributes:
        source: Its source's position among the run's.
        repeats: How many episodes each arm plays, by the arm's name.
    """

    model_config = ConfigDict(frozen=True)

    scenario_id: str
    capability: str
    cluster: str
    source: int = 0
    origin: str
    digest: str
    repeats: dict[str, int]


class RunRecord(BaseModel):
    """A run's plan, settings and versions.

    Attributes:
        own_apps: A digest of each file of the user's own apps, by its name.
        command: The command line that started it; None from Python.
        versions: Of Python and the packages that can move a score; None if one is not installed.
        prompt_versions: Of the texts that agents were told. Several if a later release resumed the run, and none if
            it was imported.
        tasks: What the results are about. Once `stopping` has ended the run, the rest of the plan is in `unplayed`.
        failed_in: The folder of the run whose failures chose the tasks.
    """

    model_config = ConfigDict(frozen=True)

    format: Literal["are-arena-run"] = "are-arena-run"
    version: Literal[1] = 1
    wall_started_at: str
    command: str | None = None
    versions: dict[str, str | None]
    prompt_versions: list[int] = [1]
    sources: list[SourceRecord]
    own_apps: dict[str, str] = Field(default_factory=dict)
    arms: list[Arm]
    concurrency: int
    warnings: list[str] = Field(default_factory=list)
    tasks: list[Task]
    unplayed: list[Task] = Field(default_factory=list, exclude_if=not_)
    stopping: StoppingRule | None = Field(default=None, exclude_if=not_)
    failed_in: str | None = Field(default=None, exclude_if=not_)

    @property
    def episode_count(self) -> int:
        return sum(sum(task.repeats.values()) for task in self.tasks)

    @property
    def prompt_version(self) -> str:
        """Such as `2`, or `1 and 2`."""
        return " and ".join(map(str, self.prompt_versions))

    def stopped(self, ending: Ending) -> Self:
        """Return the record of this run if it ends at its current look."""
        assert self.stopping is not None
        played = self.stopping.clusters_so_far
        return self.model_copy(
            update={
                "tasks": [task for task in self.tasks if task.cluster in played],
                "unplayed": [task for task in self.tasks if task.cluster not in played],
                "stopping": self.stopping.model_copy(update={"ending": ending}),
            }
        )

    def arm(self, name: str) -> Arm:
        return next(arm for arm in self.arms if arm.name == name)


def installed_versions() -> dict[str, str | None]:
    return {"python": platform.python_version(), **{name: _version(name) for name in _RECORDED_PACKAGES}}


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None
