"""A model that gives the replies in a trace."""

from dataclasses import dataclass
from functools import partial

from agent2agent.topology import Topology
from are_arena.rescoring.judges import stored_judge
from are_core.episode.episode import Episode
from are_core.episode.settings import EpisodeSettings
from are_core.errors import ContextOverflow, InfraError
from are_core.models.provider import Completion, LateFailure, ModelRequest, ModelSpec, ProviderFactory, ScriptEnded
from are_core.trace.trace import Trace
from are_core.verifier.judge import Judge


@dataclass
class RecordedModel:
    """Answers an episode's n-th request with the n-th recorded reply, whichever agent makes it."""

    recorded: Trace
    episode: Episode
    spec: ModelSpec

    def complete(self, request: ModelRequest) -> Completion:
        """Give the next reply, taking as long as it was charged, or fail as that call did."""
        position = len(self.episode.trace.model_calls)
        if position >= len(self.recorded.model_calls):
            if self.recorded.stop_reason == "script_ended":
                raise ScriptEnded
            raise InfraError("The recording has no reply to this request.")
        call = self.recorded.model_calls[position]
        if call.reply is None:
            kind = ContextOverflow if self.recorded.stop_reason == "context_overflow" else InfraError
            raise LateFailure(kind(call.error), call.sim_seconds)
        message = self.recorded.messages[call.reply]
        return Completion(
            message,
            call.usage,
            call.sim_seconds,
            call.finish_reason,
            call.served_model,
            raw_message=call.raw_reply,
            repairs=tuple(call.repairs),
            accommodations=tuple(call.accommodations),
        )


@dataclass(frozen=True)
class RecordedModels:
    """The `ModelSource` of a replay."""

    recorded: Trace

    def judge(self, settings: EpisodeSettings) -> Judge | None:
        return stored_judge(settings.judge, self.recorded.judge_answers)

    def providers(self, episode: Episode, topology: Topology | None) -> ProviderFactory:
        return partial(RecordedModel, self.recorded, episode)
