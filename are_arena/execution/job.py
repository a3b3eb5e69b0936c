"""One planned episode, from its scenario's document to its trace and its row."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from are_arena.execution.playing import seat_arm
from are_arena.planning.arms import Arm
from are_arena.report.episode_files import episode_files
from are_arena.store.rows import Row, row_from
from are_core.episode.episode import Episode, blank_trace
from are_core.episode.play import STATUS_WITHOUT_VERDICT
from are_core.episode.providers import open_judge
from are_core.errors import InfraError, InputError
from are_core.real_apps.mounts import Mounts
from are_core.scenario.loading import Document, load_scenario
from are_core.trace import StopReason, Trace, Usage

INTERRUPTED = "The run was interrupted."

# The arms and repeats of a scenario follow one another, so they share one parse of it.
_load_recent = lru_cache(maxsize=2)(load_scenario)


@dataclass(frozen=True)
class Played:
    """A finished attempt, ready to be stored by whichever process has the run's folder.

    Attributes:
        files: Its trace and whatever else belongs to it, by path in the folder.
    """

    row: Row
    files: dict[str, bytes]

    @classmethod
    def of(cls, trace: Trace, row: Row) -> "Played":
        return cls(row, {row.trace: trace.to_json()})


@dataclass(frozen=True)
class Job:
    """Everything needed to play an episode, in this process or another."""

    document: Document
    capability: str
    arm: Arm
    repeat: int
    attempt: int
    judge_cache: Path
    has_report: bool

    def run(self, on_start: Callable[[Episode], None]) -> Played:
        """Play the episode. `on_start` is handed it, to be able to stop it."""
        arm = self.arm
        with Mounts(arm.settings.allow) as mounts:
            try:
                scenario, judge = _load_recent(self.document), open_judge(arm.settings, self.judge_cache)
                episode = Episode(scenario, arm.settings, arm=arm.name, repeat=self.repeat, judge=judge, mounts=mounts)
                play = seat_arm(arm, episode)
            except (InputError, InfraError) as error:
                return self.give_up("infra_error", str(error))
            on_start(episode)
            trace = play()
        episode.world.release()
        played = Played.of(trace, self._row(trace, judge.spent if judge else ()))
        if self.has_report:
            # Here the oracle has been played already, which the report would otherwise do again.
            reference = episode.verifier.reference if trace.scoring == "oracle" else None
            # A fault in the viewer must not lose a paid episode. The report makes what is missing, and raises then.
            with suppress(Exception):
                played.files.update(episode_files(trace, played.row.trace, reference))
        return played

    def give_up(self, reason: StopReason, detail: str) -> Played:
        """Record an episode whose own record was lost, such as with the process that played it."""
        trace = blank_trace(_load_recent(self.document), self.arm.settings, self.arm.name, self.repeat)
        trace.scripted = self.arm.model.is_scripted
        trace.status, trace.stop_reason, trace.stop_detail = STATUS_WITHOUT_VERDICT[reason], reason, detail
        return Played.of(trace, self._row(trace, ()).without_measurements())

    def _row(self, trace: Trace, judge_usage: Sequence[Usage]) -> Row:
        trace.capability = self.capability
        return row_from(trace, self.arm, _load_recent(self.document).cluster, judge_usage, self.attempt)
