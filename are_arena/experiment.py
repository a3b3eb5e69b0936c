"""What a user asks to have run."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from are_arena.arms import Arm
from are_core.episode.settings import EpisodeSettings


class Experiment(BaseModel):
    """Every arm on every scenario, under the same settings.

    Attributes:
        repeats: None for one, or for as many as a script has rows.
        limit: Run only this many scenarios, from the first.
        concurrency: Episodes in flight at once.
    """

    model_config = ConfigDict(frozen=True)

    sources: list[Path] = Field(min_length=1)
    arms: list[Arm] = Field(min_length=1)
    settings: EpisodeSettings
    repeats: int | None = Field(ge=1, le=10_000)
    limit: int | None = Field(ge=1)
    concurrency: int = Field(ge=1, le=1024)
