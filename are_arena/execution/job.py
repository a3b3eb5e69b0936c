"""One planned episode, from its scenario's document to its trace and its row."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from adapters.registry import load_adapter
from agent2agent.model_assignment import node_models
from agent2agent.presets import draw_apps
from agent2agent.team import Team
from are_arena.arms import Arm
from are_arena.report.episode_files import episode_files
from are_arena.store.rows import EpisodeResult, Row, row_from
from are_core.episode.episode import Episode, blank_trace
from are_core.episode.mounts import Mounts
from are_core.episode.play import STATUS_WITHOUT_VERDICT, play_alone
from are_core.episode.providers import open_judge, open_provider
from are_core.errors import InfraError, InputError
from are_core.scenario.loading import Document, load_scenario
from are_core.trace.trace import StopReason, Trace, Usage

INTERRUPTED = "The run was interrupted."

# The arms and repeats of a scenario follow one another, so they share one parse of it.
_load_recent = lru_cache(maxsize=2)(load_scenario)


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

    def run(self, on_start: Callable[[Episode], None]) -> EpisodeResult:
        """Play the episode. `on_start` is handed it, to be able to stop it."""
        arm = self.arm
        with Mounts(arm.settings.allow) as mounts:
            try:
                scenario, judge = _load_recent(self.document), open_judge(arm.settings, self.judge_cache)
                episode = Episode(scenario, arm.settings, arm=arm.name, repeat=self.repeat, judge=judge, mounts=mounts)
                play = set_up_arm(arm, episode)
            except (InputError, InfraError) as error:
                return self.give_up("infra_error", str(error))
            on_start(episode)
            trace = play()
        episode.world.release()
        result = EpisodeResult.of(trace, self._row(trace, judge.spent if judge else ()))
        if self.has_report:
            # Here the oracle has been played already, which the report would otherwise do again.
            reference = episode.verifier.reference if trace.scoring == "oracle" else None
            # A fault in the viewer must not lose a paid episode. The report makes what is missing, and raises then.
            with suppress(Exception):
                result.files.update(episode_files(trace, result.row.trace, reference))
        return result

    def give_up(self, reason: StopReason, detail: str) -> EpisodeResult:
        """Record an episode whose own record was lost, such as with the process that played it."""
        trace = blank_trace(_load_recent(self.document), self.arm.settings, self.arm.name, self.repeat)
        trace.scripted = self.arm.model.is_scripted
        trace.status, trace.stop_reason, trace.stop_detail = STATUS_WITHOUT_VERDICT[reason], reason, detail
        return EpisodeResult.of(trace, self._row(trace, ()).without_measurements())

    def _row(self, trace: Trace, judge_usage: Sequence[Usage]) -> Row:
        trace.capability = self.capability
        return row_from(trace, self.arm, _load_recent(self.document).cluster, judge_usage, self.attempt)


def set_up_arm(arm: Arm, episode: Episode) -> Callable[[], Trace]:
    """Load the arm's adapters and open its models, which can take seconds. Returns what plays the episode."""
    if arm.experts and arm.experts.a2a:
        episode.trace.a2a_apps = draw_apps(episode.scenario, episode.world.seed, arm.experts.a2a, episode.apps)
    if topology := arm.topology(episode.trace.a2a_apps or ()):
        return Team(episode, topology, node_models(topology, arm.model), load_adapter).play
    adapter = arm.adapter or load_adapter(arm.factory or arm.agent, arm.options)
    return partial(play_alone, episode, adapter, open_provider(arm.model, episode), arm.instructions)
