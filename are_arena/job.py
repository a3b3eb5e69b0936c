"""One planned episode, from its scenario's document to its trace file and its row."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath

from adapters.registry import load_adapter
from agent2agent.casting import node_models
from agent2agent.presets import draw_apps
from agent2agent.team import Team
from are_arena.arms import Arm
from are_arena.rows import Row, row_from
from are_core.episode.episode import Episode, blank_trace
from are_core.episode.play import STATUS_WITHOUT_VERDICT, play_alone
from are_core.episode.providers import open_judge, open_provider
from are_core.episode.settings import EpisodeSettings
from are_core.errors import InputError
from are_core.scenario.loading import Document, load_scenario
from are_core.seeds import digest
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
        if self.arm.experts and self.arm.experts.a2a:
            episode.trace.a2a_apps = draw_apps(scenario, episode.world.seed, self.arm.experts.a2a)
        if topology := self.arm.topology(episode.trace.a2a_apps or ()):
            play: Callable[[], Trace] = Team(
                episode, topology, node_models(topology, self.arm.model), load_adapter
            ).play
        else:
            play = partial(play_alone, episode, load_adapter(self.arm.agent), open_provider(self.arm.model, episode))
        on_start(episode)
        return self._store(play(), judge.spent if judge else ())

    def give_up(self, reason: StopReason, detail: str) -> Row:
        """Record an episode whose own record was lost, such as with the process that played it."""
        trace = blank_trace(_load_recent(self.document), self.settings, self.arm.name, self.repeat)
        trace.scripted = self.arm.model.is_scripted
        trace.status, trace.stop_reason, trace.stop_detail = STATUS_WITHOUT_VERDICT[reason], reason, detail
        return self._store(trace, ()).without_measurements()

    def _store(self, trace: Trace, judge_usage: Sequence[Usage]) -> Row:
        path = PurePosixPath("traces", _file_name(trace.arm), f"{_file_name(trace.scenario_id)}.{trace.repeat}.json")
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(trace.to_json())
        return row_from(trace, self.arm, str(path), judge_usage)


def _file_name(name: str) -> str:
    """Make any text a safe name. A digest keeps apart names that differ only in what is dropped, or in letter case."""
    plain = re.sub(r"[^a-z0-9_-]+", "-", name.lower()).strip("-")[:80]
    return plain if plain == name and len(plain) > 4 else f"{plain}~{digest(name)[:10]}"
