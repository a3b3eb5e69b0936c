"""Models that give an episode's recorded replies up to a point, and fresh ones from there."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from agent2agent.topology import Topology
from are_arena.forking.changes import Branch
from are_arena.providers import Providers
from are_arena.replay.recording import RecordedModel
from are_arena.store.run_folder import JUDGE_CACHE_FILE
from are_core.episode.episode import Episode
from are_core.episode.providers import HABITS_FILE, open_judge
from are_core.episode.settings import EpisodeSettings
from are_core.errors import InfraError
from are_core.models.provider import (
    Completion,
    ModelRequest,
    ModelSpec,
    Provider,
    ProviderFactory,
    ScriptEnded,
    begin_call,
)
from are_core.servers.habits import ServerHabits
from are_core.servers.real_model import RealModel
from are_core.trace.trace import Trace
from are_core.verifier.judge import Judge

NO_LONGER_REPLAYS = "it does not replay as it was recorded. `are replay` shows where it differs."


@dataclass(frozen=True)
class ForkedModels:
    """The `ModelSource` of a fork. It passes by the run's journal, which would give every fork the same replies.

    Attributes:
        folder: Where the forks keep the judge's answers, and what they learn of servers.
    """

    recorded: Trace
    branch: Branch
    folder: Path

    def judge(self, settings: EpisodeSettings) -> Judge | None:
        judge = open_judge(settings, self.folder / JUDGE_CACHE_FILE)
        if judge:
            judge.recall(self.recorded.judge_answers)
        return judge

    def providers(self, episode: Episode, topology: Topology | None) -> ProviderFactory:
        return partial(
            _ForkedModel, self, episode, Providers(episode, topology, ServerHabits(self.folder / HABITS_FILE))
        )

    def was_followed(self, trace: Trace) -> bool:
        """Tell whether a trace begins with the recorded requests, which the replayed replies were written for."""
        played, recorded = (
            [each.request(call) for call in each.model_calls[: self.branch.replayed]] for each in (trace, self.recorded)
        )
        return played == recorded


class _ForkedModel:
    def __init__(self, source: ForkedModels, episode: Episode, open_model: ProviderFactory, spec: ModelSpec) -> None:
        self._node: str | None = None
        self._source = source
        self._trace = episode.trace
        self._recorded = RecordedModel(source.recorded, episode, spec)
        self._usual = open_model(spec)
        self._other = open_model(source.branch.model) if source.branch.model else self._usual

    @property
    def spec(self) -> ModelSpec:
        """The model whose turn it is. The gateway records it, and sends it no other model's reasoning."""
        return self._model().spec

    def complete(self, request: ModelRequest) -> Completion:
        return self.begin(request)()

    def begin(self, request: ModelRequest) -> Callable[[], Completion]:
        self._node = request.node
        branch, position = self._source.branch, len(self._trace.model_calls)
        if position < branch.replayed:
            completion = self._replay(request, is_last=position == branch.replayed - 1)
            return lambda: completion
        if position == branch.replayed and not self._source.was_followed(self._trace):
            raise InfraError(NO_LONGER_REPLAYS)
        return begin_call(self._model(), request)

    def _model(self) -> Provider:
        source = self._source
        # A lone agent is recorded as `main` only afterwards, whatever its framework calls it.
        is_changed = self._node in source.branch.nodes or (bool(source.branch.nodes) and source.recorded.team is None)
        return self._other if is_changed and len(self._trace.model_calls) >= source.branch.replayed else self._usual

    def _replay(self, request: ModelRequest, *, is_last: bool) -> Completion:
        completion = self._recorded.complete(request)
        if isinstance(self._usual, RealModel):
            self._usual.recall(request, completion)
        else:
            # A scripted model must keep its place in its script.
            with suppress(ScriptEnded):
                self._usual.complete(request)
        if is_last and (reply := self._source.branch.last_reply):
            return replace(completion, message=reply, raw_message=None)
        return completion
