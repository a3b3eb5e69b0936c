"""One planned episode, from its scenario's document to its trace file and its row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from are_arena.arms import Arm
from are_arena.atomic_files import write_whole
from are_arena.playing import seat_arm
from are_arena.rows import Row, row_from
from are_arena.run_folder import trace_path
from are_core.episode.episode import Episode, blank_trace
from are_core.episode.play import STATUS_WITHOUT_VERDICT
from are_core.episode.providers import open_judge
from are_core.episode.settings import EpisodeSettings
from are_core.errors import InputError
from are_core.scenario.loading import Document, load_scenario
from are_core.trace import StopReason, Trace, Usage

# The arms and repeats of a scenario follow one another, so they share one parse of it.
_load_recent = lru_cache(maxsize=2)(load_scenario)


@dataclass(frozen=True)
class Job:
    """Everything needed to play an episode, in this process or another."""

    document: Document
    arm: Arm
    repeat: int
    settings: EpisodeSettings
    folder: Path

    def run(self, on_start: Callable[[Episode], None]) -> Row:
        """Play the episode and store its trace. `on_start` is handed the episode, to be able to stop it."""
        judge = open_judge(self.settings, self.folder / "judge_cache.sqlite")
        scenario = _load_recent(self.document)
        try:
            episode = Episode(scenario, self.settings, arm=self.arm.name, repeat=self.repeat, judge=judge)
        except InputError as error:
            return self.give_up("infra_error", str(error))
        play = seat_arm(self.arm, episode)
        on_start(episode)
        return self._store(play(), judge.spent if judge else ())

    def give_up(self, reason: StopReason, detail: str) -> Row:
        """Record an episode whose own record was lost, such as with the process that played it."""
        trace = blank_trace(_load_recent(self.document), self.settings, self.arm.name, self.repeat)
        trace.scripted = self.arm.model.is_scripted
        trace.status, trace.stop_reason, trace.stop_detail = STATUS_WITHOUT_VERDICT[reason], reason, detail
        return self._store(trace, ()).without_measurements()

    def _store(self, trace: Trace, judge_usage: Sequence[Usage]) -> Row:
        path = trace_path(trace)
        write_whole(self.folder / path, trace.to_json())
        return row_from(trace, self.arm, _load_recent(self.document).cluster, str(path), judge_usage)
