"""A real model, for agents and judges alike, however it is reached."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from are_core.base.redaction import redact, secrets_in
from are_core.errors import ContextOverflow, InfraError, InputError, shorten
from are_core.models.provider import Completion, Message, ModelRequest, ModelSpec, estimate_usage
from are_core.models.reply import UNREADABLE_CALL
from are_core.servers import faults
from are_core.servers.accommodations import accommodated, cure_for
from are_core.servers.catalogue import cost_usd, prices_of, route
from are_core.servers.habits import ServerHabits
from are_core.servers.repairs import REASONING_IN_TEXT, repaired, tool_call, with_plain_content
from are_core.servers.retries import GaveUp, Retries, within
from are_core.servers.transport import ServerError, ServerReply, Transport
from are_core.servers.truncation import TruncationCheck
from are_core.trace.trace import Usage

_DEFAULT_TIMEOUT_SECONDS = 600.0
_STOP_IS_SAFE = "stop_is_safe"
_START_OF_AN_ACTION = re.compile(r"\{|<code>|```")


@dataclass(frozen=True)
class CallPolicy:
    """How a run treats its servers.

    Attributes:
        longest_call_seconds: After this a call counts as hung, whatever its own timeout is.
        defaults: Options to send unless the spec sets them or the server refuses them.
        first_request_must_fit: Whether an overflow before any reply is the set-up's fault.
    """

    retries: Retries = field(default_factory=Retries)
    habits: ServerHabits = field(default_factory=ServerHabits)
    repairs: bool = True
    truncation_check: bool = True
    longest_call_seconds: float = float("inf")
    defaults: dict[str, Any] = field(default_factory=dict)
    first_request_must_fit: bool = False


class UnusableReply(InfraError):
    """A reply was paid for, and shows that the server's set-up is broken."""

    def __init__(self, message: str, cost_usd: float | None) -> None:
        super().__init__(message)
        self.cost_usd = cost_usd


class RealModel:
    """Sends requests as the server accepts them, retries its faults and repairs its replies. Raises `InputError`."""

    def __init__(self, spec: ModelSpec, policy: CallPolicy | None = None) -> None:
        if spec.api_key_env and not os.environ.get(spec.api_key_env):
            raise InputError(f"the key of {spec.name} should be in {spec.api_key_env}, which is not set.")
        timeout = spec.parameters.get("timeout") or _DEFAULT_TIMEOUT_SECONDS
        if not isinstance(timeout, int | float) or timeout < 0:
            raise InputError(f"the timeout of {spec.name} should be a number of seconds, got {timeout!r}.")
        self.spec = spec
        self._policy = policy or CallPolicy()
        self._timeout_seconds = min(timeout, self._policy.longest_call_seconds)
        self._transport = _transport_for(spec)
        name, self.provider = route(spec.name, has_api_base=spec.api_base is not None)
        self._prices = prices_of(name, spec.parameters)
        self._truncation = TruncationCheck()
        self._has_been_asked = False
        self._replies_without_action = 0

    @property
    def has_price(self) -> bool:
        """Whether the cost of a call will be known."""
        return bool(self._prices)

    @property
    def treatment(self) -> list[object]:
        """What in its policy can change a reply, or let one pass."""
        return [self._policy.repairs, self._policy.truncation_check, self._policy.defaults]

    def recall(self, request: ModelRequest, completion: Completion) -> None:
        """Learn from a reply that was given earlier, so that the next call is treated as it would have been then."""
        self._has_been_asked = True
        if REASONING_IN_TEXT in completion.repairs:
            self._policy.habits.learn(self.spec, REASONING_IN_TEXT, "A reply had reasoning in its text.")
        if self._policy.truncation_check and not completion.usage.estimated:
            self._truncation.finding(request, ServerReply(completion.message, completion.usage))

    def begin(self, request: ModelRequest) -> Callable[[], Completion]:
        """Note now whether the request is the first, since calls that overlap are answered in any order."""
        is_first, self._has_been_asked = not self._has_been_asked, True
        return partial(self._answer, request, is_first)

    def complete(self, request: ModelRequest) -> Completion:
        """Answer a request. Raises `InfraError` or `ContextOverflow`."""
        return self.begin(request)()

    def _answer(self, request: ModelRequest, is_first: bool) -> Completion:
        options = {**self._policy.defaults, **request.options}
        request = replace(
            request, options={name: options[name] for name in options if name not in self.spec.parameters}
        )
        habits = self._policy.habits.of(self.spec)
        # The server would apply stop strings inside the reasoning.
        withholds_stop = self._policy.repairs and REASONING_IN_TEXT in habits
        completion, reply = self._exchange(request, habits | ({"no_stop"} if withholds_stop else set()), is_first)
        if self._may_have_stopped_in_thought(request, completion, reply, habits):
            completion = self._without_stop_strings(request, completion, habits)
        if REASONING_IN_TEXT in completion.repairs:
            self._policy.habits.learn(self.spec, REASONING_IN_TEXT, "A reply had reasoning in its text.")
        return _cut_at(request.options.get("stop") or (), completion)

    def _exchange(
        self, request: ModelRequest, habits: frozenset[str], is_first: bool = False
    ) -> tuple[Completion, ServerReply]:
        """Send a request until it is answered, changing it as the server's refusals ask."""
        cures: dict[str, str] = {}
        while True:
            active = habits | self._transport.refuses | cures.keys()
            sent, applied = accommodated(request, active)
            try:
                reply, latency = self._policy.retries.run(
                    partial(self._send, sent),
                    partial(_is_worth_retrying, sent, active),
                    (self.spec.name, self.spec.api_base),
                )
            except GaveUp as last:
                after = f" after {last.attempts} attempts" if last.attempts > 1 else ""
                raise InfraError(f"{self.spec.name} failed{after}: {self._cause(last.error)}") from None
            except ServerError as error:
                if (cure := _cure_for(error, sent, active)) is None:
                    raise self._final_error(error, request, is_first) from None
                cures[cure] = self._cause(error)
                continue
            for habit, evidence in cures.items():
                self._policy.habits.learn(self.spec, habit, evidence)
            if self._policy.truncation_check and (finding := self._truncation.finding(sent, reply)):
                fault = finding[0].error(self.spec.name, finding[1])
                raise UnusableReply(str(fault), self._usage(request, reply).cost_usd)
            return self._completion(request, reply, latency, applied), reply

    def _send(self, request: ModelRequest) -> ServerReply:
        seconds = self._timeout_seconds
        try:
            with request.stopwatch.running():
                reply = within(seconds, partial(self._transport.send, request, seconds))
            if (reply.finish_reason or "").lower().startswith("malformed") and not reply.message.get("tool_calls"):
                return replace(_unreadable_call(request), usage=reply.usage)
        except ServerError as error:
            # A retry would give the model a free second try, and in the end leave its mistake unscored.
            if not faults.is_malformed_call(error):
                raise
            return _unreadable_call(request)
        return reply

    def _completion(
        self, request: ModelRequest, reply: ServerReply, latency: float, applied: tuple[str, ...]
    ) -> Completion:
        message, repairs = (
            repaired(reply.message, request) if self._policy.repairs else (with_plain_content(reply.message), ())
        )
        return Completion(
            message,
            self._usage(request, reply),
            latency,
            reply.finish_reason,
            reply.served_model,
            wall_seconds=latency,
            raw_message=reply.message if repairs else None,
            repairs=repairs,
            accommodations=applied,
        )

    def _usage(self, request: ModelRequest, reply: ServerReply) -> Usage:
        """Estimate what the server has not counted, and price that too, so that a money limit still holds."""
        usage = reply.usage
        has_output = any(value for name, value in reply.message.items() if name != "role")
        missing = [
            *(() if usage.input_tokens else ["input_tokens"]),
            *(["output_tokens"] * (has_output and not usage.output_tokens)),
        ]
        if missing:
            usage = usage.model_copy(
                update=estimate_usage(request, reply.message).model_dump(include={*missing, "estimated"})
            )
        has_given_price = "input_cost_per_token" in self.spec.parameters
        if self._prices and (usage.cost_usd is None or missing or has_given_price):
            return usage.model_copy(update={"cost_usd": cost_usd(usage, self._prices)})
        return usage

    def _may_have_stopped_in_thought(
        self, request: ModelRequest, completion: Completion, reply: ServerReply, habits: frozenset[str]
    ) -> bool:
        """Tell whether a stop string may have ended the reply inside reasoning that the server leaves in the text."""
        has_sent_stop = request.options.get("stop") and "no_stop" not in completion.accommodations
        is_open_to_doubt = has_sent_stop and self._policy.repairs and completion.finish_reason == "stop"
        if not is_open_to_doubt or completion.message.get("tool_calls"):
            self._replies_without_action = 0
            return False
        if REASONING_IN_TEXT in completion.repairs:
            return not completion.text
        # Where the opening tag is in the prompt, such a reply has no tag at all and only lacks an action.
        lacks_action = bool(completion.text.strip()) and not _START_OF_AN_ACTION.search(completion.text)
        self._replies_without_action = self._replies_without_action + 1 if lacks_action else 0
        is_suspect = lacks_action and (reply.hit_stop_string or self._replies_without_action == 2)
        return is_suspect and _STOP_IS_SAFE not in habits and "reasoning_content" not in completion.message

    def _without_stop_strings(self, request: ModelRequest, first: Completion, habits: frozenset[str]) -> Completion:
        """Ask again. Unless that shows reasoning in the text, the first reply stands. Both are paid for."""
        second, _ = self._exchange(request, habits | {"no_stop"})
        if REASONING_IN_TEXT not in second.repairs:
            self._policy.habits.learn(self.spec, _STOP_IS_SAFE, "A whole reply had no reasoning in its text.")
        kept = second if REASONING_IN_TEXT in second.repairs else first
        costs = first.usage.cost_usd, second.usage.cost_usd
        cost = None if costs[0] is None or costs[1] is None else costs[0] + costs[1]
        return replace(kept, usage=kept.usage.model_copy(update={"cost_usd": cost}))

    def _final_error(self, error: ServerError, request: ModelRequest, is_first: bool) -> Exception:
        name, cause = self.spec.name, self._cause(error)
        if faults.is_overflow(error):
            has_results = any(each["role"] == "tool" for each in request.messages)
            if is_first and not has_results and self._policy.first_request_must_fit:
                return faults.NOTHING_FITS.error(name, cause)
            return ContextOverflow(f"The request does not fit the context of {name}: {cause}")
        fault = faults.lasting_fault(error) or (faults.DENIED if faults.is_denied(error) else faults.REJECTED)
        return fault.error(name, cause)

    def _cause(self, error: ServerError) -> str:
        return shorten(" ".join(redact(str(error), secrets_in(self.spec.parameters)).split()), 600)


def _transport_for(spec: ModelSpec) -> Transport:
    from are_core.servers.http_transport import HttpTransport, can_send_directly  # A scripted run needs no httpx.
    from are_core.servers.litellm_transport import LiteLLMTransport

    return HttpTransport(spec) if can_send_directly(spec) else LiteLLMTransport(spec)


def _cure_for(error: ServerError, sent: ModelRequest, tried: frozenset[str]) -> str | None:
    return cure_for(faults.error_text(error), sent, tried) if faults.is_about_form(error) else None


def _is_worth_retrying(sent: ModelRequest, tried: frozenset[str], error: ServerError) -> bool:
    is_final = faults.is_overflow(error) or faults.lasting_fault(error) or faults.is_denied(error)
    return faults.is_transient(error) and not is_final and _cure_for(error, sent, tried) is None


def _unreadable_call(request: ModelRequest) -> ServerReply:
    """Stand in for a call that the server could not read, so that the model is told of an error."""
    message: Message = {"role": "assistant", "content": None}
    if request.tools:
        message["tool_calls"] = [tool_call(UNREADABLE_CALL, "{}")]
    return ServerReply(message, Usage(), "unreadable")


def _cut_at(stop: Any, completion: Completion) -> Completion:
    """Apply stop strings to the answer. Where the server has done so, this changes nothing."""
    text = completion.text
    for each in [stop] if isinstance(stop, str) else filter(None, stop):
        text = text.partition(each)[0]
    if text == completion.text:
        return completion
    return replace(completion, message=completion.message | {"content": text}, finish_reason="stop")
