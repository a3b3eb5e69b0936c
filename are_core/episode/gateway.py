"""The gateway for models: every call by an agent is notified, charged, counted and limited here."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from pydantic_core import to_jsonable_python

from are_core.base.redaction import without_secrets
from are_core.episode.context import AgentContext
from are_core.episode.conversation import Conversation
from are_core.episode.members import Members
from are_core.episode.open_calls import Failure
from are_core.episode.stable_ids import StableIds
from are_core.errors import DelegationCapped, EpisodeOver
from are_core.models.provider import (
    Completion,
    Message,
    ModelRequest,
    ModelSpec,
    Provider,
    Schemas,
    ScriptEnded,
    begin_call,
)
from are_core.models.reply import Reply
from are_core.trace.trace import ModelCall, StopReason


class Gateway:
    """The model that an agent is given."""

    def __init__(self, context: AgentContext, provider: Provider) -> None:
        self._context = context
        self._episode = context.episode
        self._provider = provider
        self._shared_conversation = Conversation()
        self._ids = StableIds()
        self._member: str | None = None
        self._member_briefing = ""
        self._asked_model: str | None = None

    @property
    def members(self) -> Members:
        """Who acts, if the agent is a team that a framework runs."""
        return self._context.members

    def for_member(self, name: str, provider: Provider | None = None, briefing: str = "") -> "Gateway":
        """Return one member's view: its calls are recorded under its name, and may go to a model of its own."""
        view = copy.copy(self)
        view._member, view._provider, view._member_briefing = name, provider or self._provider, briefing
        return view

    def for_model(self, name: str) -> "Gateway":
        """Return a view whose calls go to the model that the run maps this name to, or else to the agent's own."""
        view = copy.copy(self)
        view._asked_model = name
        return view

    def note_protocol(self, title: str) -> None:
        """Record in the trace that a request came in this wire protocol."""
        if title not in self._episode.trace.protocols:
            self._episode.trace.protocols.append(title)

    def note_overruled(self, setting: str) -> None:
        """Record in the trace, and warn, that the agent asked for a setting that is not sent."""
        self._episode.model_choice.overrule(setting)

    @property
    def _conversation(self) -> Conversation:
        task = self._context.branches.current.speaker.task
        return task.conversation if task and task.inbox else self._shared_conversation

    def add_briefing(self, instructions: str) -> None:
        """Start every request's system prompt with the instructions, for an agent that has not been given them."""
        self._context.add_briefing(instructions)

    def decline_briefing(self) -> None:
        """Record in the trace that this agent does without the briefing."""
        self._episode.trace.briefed = False

    @property
    def intercepts(self) -> bool:
        """Whether the run wants the model clients that an agent builds itself to come here."""
        return self._episode.settings.intercept

    def note_own_model(self) -> None:
        """Record in the trace that this agent has called a model without the gateway."""
        if not self._context.is_closed:
            self._context.mark_unmetered()

    def complete(self, messages: Sequence[Message], tools: Sequence[dict[str, Any]] = (), **options: Any) -> Reply:
        """Call the model, and return when the call has ended in simulated time.

        After a message to the user, the call is held until the agent is notified.

        Args:
            messages: The whole history, in OpenAI's format. Notifications are added here and need not be kept.
            tools: Tool schemas in OpenAI's format.
            **options: `stop`, `tool_choice`, `parallel_tool_calls` and `response_format` are sent on, and `model` is a
                name as for `for_model`. Any other is ignored with a warning, since the run chooses the sampling.

        Raises:
            EpisodeOver: The episode has ended. Let it propagate.
            DelegationCapped: A sub-agent has used up its calls. Let it propagate, but keep the history.
        """
        with self._context.lock:
            self._context.require_running()
            self._context.meter.note_request()
            if self._context.has_spoken:
                self._context.sleep_until_notified()
            if self._member is not None:
                self.members.turn_to(self._member)
            self._enforce_limits()
            choice, asked = self._episode.model_choice, options.pop("model", None) or self._asked_model
            provider, options = choice.provider(asked and str(asked), self._provider), choice.allowed(options)
            model = provider.spec.name
            notifications = self._context.notifications_for_model(messages)
            briefing = self._member_briefing or self._context.briefing
            history = self._conversation.complete_history(
                self._ids.applied_to(messages), notifications, briefing, model
            )
            request = ModelRequest(history, Schemas.of(tools), options, *self._context.caller())
            reply = self._call(provider, request)
            self._ids.note_reply(reply)
            self._context.meter.note_reply(reply)
            self._context.meter.restart_gap()
            self._context.call_order.expect(reply.calls)
            return reply

    def _call(self, provider: Provider, request: ModelRequest) -> Reply:
        """Send a request, and let the world and the other agents go on until the call has ended."""
        episode, conversation = self._episode, self._conversation
        try:
            with episode.wall_clock.paused():
                fetch = begin_call(provider, request)
        except ScriptEnded:
            self._end("script_ended")
        self._context.require_running()
        # Read only now, since a fork chooses the model by the request.
        spec = provider.spec
        record = self._record(spec, request)

        def accept(completion: Completion) -> Reply:
            reply = conversation.accept(completion, spec.name)
            record.reply = episode.transcript.message_index(conversation.with_reasoning(reply.as_message(), spec.name))
            return reply

        call = episode.open_calls.begin(record, spec, request, fetch, accept)
        self.members.note_call(record.sequence)
        if spec.is_scripted:
            # Its reply is there already, so even one with no latency keeps its place among the agents that are due.
            call.wait_for_reply()
            self._context.branches.suspend(until=call.end_time(episode.world.now))
        else:
            self._context.branches.suspend_during(call)
        outcome = episode.open_calls.end(call)
        if isinstance(outcome, Failure):
            self._end(outcome.reason, outcome.detail)
        return outcome

    def _enforce_limits(self) -> None:
        context, trace, limits = self._context, self._episode.trace, self._episode.settings.limits
        if trace.team is not None and len(trace.model_calls) >= limits.team_model_calls:
            self._end("model_call_limit", f"The team's limit of {limits.team_model_calls:,} model calls was reached.")
        # Replies that are still out are waited for only if they could reach a limit.
        if self._spending_limit_reached(is_exact=False) and (ending := self._spending_limit_reached(is_exact=True)):
            self._end(*ending)
        if context.members.spend_call() or context.spend_call():
            return
        if context.delegation is None:
            self._end("model_call_limit", f"The limit of {context.max_calls:,} model calls was reached.")
        raise DelegationCapped

    def _spending_limit_reached(self, *, is_exact: bool) -> tuple[StopReason, str] | None:
        limits = self._episode.settings.limits
        usages = self._episode.open_calls.usages(is_exact=is_exact) if limits.tokens or limits.cost_usd else []
        if limits.tokens and sum(usage.input_tokens + usage.output_tokens for usage in usages) >= limits.tokens:
            return "token_limit", f"The limit of {limits.tokens:,} tokens was reached."
        if limits.cost_usd and any(usage.cost_usd is None for usage in usages):
            return "infra_error", "The cost of a model call is unknown, so the money limit cannot be kept."
        if limits.cost_usd and sum(usage.cost_usd or 0.0 for usage in usages) >= limits.cost_usd:
            return "cost_limit", f"The limit of ${limits.cost_usd:g} was reached."
        return None

    def _record(self, spec: ModelSpec, request: ModelRequest) -> ModelCall:
        transcript = self._episode.transcript
        return ModelCall(
            **self._context.stamp(),
            model=spec.name,
            messages=[transcript.message_index(message) for message in request.messages],
            toolset=transcript.toolset_index(request.tools),
            options=without_secrets(_storable(request.options) | spec.parameters),
        )

    def _end(self, reason: StopReason, detail: str | None = None) -> NoReturn:
        self._episode.stop(reason, detail)
        raise EpisodeOver


def _storable(options: Mapping[str, Any]) -> dict[str, Any]:
    """A user's agent can pass a class as the response format."""
    stored: dict[str, Any] = to_jsonable_python(options, fallback=lambda value: getattr(value, "__name__", "..."))
    return stored
