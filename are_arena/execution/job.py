"""One planned episode, from its scenario's document to its trace and its row."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Protocol

from adapters.registry import load_adapter
from agent2agent.blame import find_blame
from agent2agent.presets import draw_apps
from agent2agent.topology import Topology
from are_arena.arms import Arm
from are_arena.report.episode_files import episode_files
from are_arena.rescoring.verdicts import CUT_SHORT, judged_again
from are_arena.store.rows import FROM_THE_JOURNAL, EpisodeResult, Row, row_from
from are_core.base.seeds import Seed
from are_core.episode.episode import Episode, blank_trace
from are_core.episode.mounts import Mounts
from are_core.episode.play import STATUS_WITHOUT_VERDICT, play_alone
from are_core.episode.settings import EpisodeSettings
from are_core.errors import InfraError, InputError
from are_core.models.provider import ProviderFactory
from are_core.scenario.loading import Document, load_scenario
from are_core.scenario.scenario import Scenario
from are_core.trace.trace import StopReason, Trace, Usage
from are_core.verifier.judge import Judge
from are_core.verifier.reference import OracleRuns, remember_oracle_runs
from are_core.verifier.verify import Verifier

INTERRUPTED = "The run was interrupted."

# The arms and repeats of a scenario follow one another, so they share one parse of it.
_load_recent = lru_cache(maxsize=2)(load_scenario)


class ModelSource(Protocol):
    """Where the replies of an episode's models come from."""

    def judge(self, settings: EpisodeSettings) -> Judge | None:
        """Return the judge model, or None for the exact judge."""

    def providers(self, episode: Episode, topology: Topology | None) -> ProviderFactory:
        """Return what opens the agents' models."""


@dataclass(frozen=True)
class Job:
    """Everything needed to play an episode, in this process or another.

    Attributes:
        unjudged: An earlier attempt that lacks only the judge's verdict.
        oracle_runs: Those that the plan has played already.
    """

    document: Document
    capability: str
    arm: Arm
    repeat: int
    attempt: int
    models: ModelSource
    has_report: bool
    starts_real_apps: bool = True
    unjudged: tuple[Row, Trace] | None = None
    oracle_runs: OracleRuns = field(default_factory=dict)

    def run(self, on_start: Callable[[Episode], None]) -> EpisodeResult:
        """Play the episode. `on_start` is handed it, to be able to stop it."""
        arm = self.arm
        remember_oracle_runs(self.document.digest, self.oracle_runs)
        if self.unjudged and (judged := self._judge_again(*self.unjudged)):
            return judged
        with Mounts(arm.settings.allow) if self.starts_real_apps else nullcontext() as mounts:
            try:
                scenario, judge = _load_recent(self.document), self.models.judge(arm.settings)
                episode = Episode(scenario, arm.settings, arm=arm.name, repeat=self.repeat, judge=judge, mounts=mounts)
                play = self._set_up(episode)
            except (InputError, InfraError) as error:
                return self.give_up("infra_error", str(error))
            on_start(episode)
            trace = play()
        # A team from a user's factory is known to be one only now.
        trace.blame = trace.blame or find_blame(trace, scenario)
        # Here the oracle has been played already, which the report would otherwise do again.
        verifier = episode.verifier if trace.scoring == "oracle" else None
        episode.release()
        return self._result(trace, self._row(trace, scenario, judge.spent if judge else ()), verifier)

    def with_content(self, content: bytes) -> "Job":
        return replace(self, document=self.document.with_content(content))

    def give_up(self, reason: StopReason, detail: str) -> EpisodeResult:
        """Record an episode whose own record was lost, such as with the process that played it."""
        scenario = _load_recent(self.document)
        trace = blank_trace(scenario, self.arm.settings, self.arm.name, self.repeat)
        trace.scripted = self.arm.model.is_scripted
        trace.status, trace.stop_reason, trace.stop_detail = STATUS_WITHOUT_VERDICT[reason], reason, detail
        return EpisodeResult.of(trace, self._row(trace, scenario, ()).without_measurements())

    def _judge_again(self, earlier: Row, saved: Trace) -> EpisodeResult | None:
        """Score what the agents were paid for already. None if it stopped at a gate that now opens."""
        try:
            judge = self.models.judge(self.arm.settings)
        except InputError:
            return None
        if judge:
            judge.recall(saved.judge_answers)
        scenario = _load_recent(self.document)
        trace = judged_again(saved, scenario, self.arm, judge)
        if (trace.stop_detail or "").startswith(CUT_SHORT):
            return None
        verifier = (
            Verifier(scenario, Seed(trace.seed, scenario.id, trace.repeat), None) if trace.scoring == "oracle" else None
        )
        paid = [Usage(cost_usd=earlier.judge_cost_usd), *(judge.spent if judge else ())]
        row = replace(self, attempt=earlier.attempt)._row(trace, scenario, paid)
        return self._result(trace, row.model_copy(update=earlier.model_dump(include=FROM_THE_JOURNAL)), verifier)

    def _set_up(self, episode: Episode) -> Callable[[], Trace]:
        """Load the arm's adapters and open its models, which can take seconds. Returns what plays the episode."""
        arm = self.arm
        if arm.experts and arm.experts.a2a:
            episode.trace.a2a_apps = draw_apps(episode.scenario, episode.world.seed, arm.experts.a2a, episode.apps)
        topology = arm.topology(episode.trace.a2a_apps or ())
        open_model = self.models.providers(episode, topology)
        for asked, spec in arm.model_for.items():
            episode.model_choice.offer(asked, None if arm.model.is_scripted else open_model(spec))
        if topology:
            from are_arena.execution.team_play import set_up_team  # A run without teams starts sooner without it.

            return set_up_team(episode, topology, arm.model, open_model)
        adapter = arm.adapter or load_adapter(arm.factory or arm.agent, arm.options)
        return partial(play_alone, episode, adapter, open_model(arm.model), arm.instructions)

    def _result(self, trace: Trace, row: Row, verifier: Verifier | None) -> EpisodeResult:
        result = EpisodeResult.of(trace, row)
        if self.has_report:
            # A fault in the viewer must not lose a paid episode. The report makes what is missing, and raises then.
            with suppress(Exception):
                result.files.update(episode_files(trace, row.trace, verifier.reference if verifier else None))
        return result

    def _row(self, trace: Trace, scenario: Scenario, judge_usage: Sequence[Usage]) -> Row:
        trace.capability = self.capability
        return row_from(trace, self.arm, scenario.cluster, judge_usage, self.attempt)
