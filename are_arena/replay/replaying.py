"""Replaying a run's episodes, each held against its trace."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from are_arena.replay.divergence import Divergence, first_divergence, was_interrupted
from are_arena.replay.player import Player
from are_arena.replay.recording import RecordedModels
from are_arena.rescoring.flips import FIRST_VERDICTS_FILE
from are_arena.store.rows import Row
from are_arena.store.run import Run
from are_core.errors import InputError, shorten, unknown


@dataclass(frozen=True)
class Replay:
    """What came of replaying one episode. With neither a divergence nor an obstacle, it is identical.

    Attributes:
        obstacle: Why it cannot be replayed.
        is_partial: Whether only its steps were compared, because something that no replay meets again ended it.
        prompt_version: The one that it was recorded with.
    """

    row: Row
    divergence: Divergence | None = None
    obstacle: str | None = None
    is_partial: bool = False
    prompt_version: int | None = None


def choose_rows(run: Run, arms: Sequence[str], scenarios: Sequence[str], repeats: Sequence[int]) -> list[Row]:
    """Return the episodes that match every filter that is given. Raises `InputError`."""
    if (run.folder / FIRST_VERDICTS_FILE).exists():
        raise InputError(
            f"{run.folder}: was judged again or reviewed, and its turns were played under the first verdicts. "
            "Replay the run that it came from."
        )
    rows = sorted(run.rows, key=lambda row: row.episode)
    for what, field, wanted in (
        ("arm", "arm", arms),
        ("scenario", "scenario_id", scenarios),
        ("repeat", "repeat", repeats),
    ):
        known = dict.fromkeys(getattr(row, field) for row in run.rows)
        if stranger := [each for each in wanted if each not in known]:
            raise InputError(shorten(f"{run.folder}: {unknown(what, str(stranger[0]), map(str, known))}", 600))
        rows = [row for row in rows if not wanted or getattr(row, field) in wanted]
    if not rows:
        raise InputError(f"{run.folder}: has no such finished episode.")
    return rows


def replay(run: Run, rows: Sequence[Row], *, may_run_code: bool, wall_seconds: float) -> Iterator[Replay]:
    """Replay episodes one after another. No model is called and nothing is written.

    Args:
        may_run_code: Whether to run the agents, commands and generated code that the folder names.
        wall_seconds: The real time after which a replay is ended.
    """
    player = Player(run, may_run_code=may_run_code, wall_seconds=wall_seconds)
    try:
        for row in rows:
            try:
                recorded = player.recording(row)
                divergence = first_divergence(recorded, player.play(row, RecordedModels(recorded)))
                yield Replay(
                    row, divergence, is_partial=was_interrupted(recorded), prompt_version=recorded.prompt_version
                )
            except InputError as error:
                yield Replay(row, obstacle=str(error))
    finally:
        player.close()
