"""A model that gives the replies in a trace."""

from dataclasses import dataclass

from are_core.episode.episode import Episode
from are_core.errors import ContextOverflow, InfraError
from are_core.models.provider import Completion, ModelRequest, ModelSpec, ScriptEnded
from are_core.trace.trace import Trace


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
            raise (ContextOverflow if self.recorded.stop_reason == "context_overflow" else InfraError)(call.error)
        message = self.recorded.messages[call.reply]
        return Completion(message, call.usage, call.sim_seconds, call.finish_reason, call.served_model)
