"""Model calls that have begun and not yet ended in simulated time. Their requests are at the servers side by side.

A call enters the trace when it begins, and its reply when it ends. Both moments come in the scheduler's order, so the
trace does not show which reply reached the host first.
"""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import cached_property

from are_core.base.redaction import redact
from are_core.episode.wall_clock import WallClock
from are_core.errors import ContextOverflow, EpisodeOver, InfraError
from are_core.models.provider import Completion, LateFailure, ModelRequest, ModelSpec, estimate_usage
from are_core.models.reply import Reply
from are_core.models.time_policy import TimePolicy
from are_core.servers.catalogue import cost_usd, prices_of, route
from are_core.trace.trace import ModelCall, StopReason, Trace, Usage

UNANSWERED = "The episode was cut short before the reply came."

# Charges are rounded to this.
_TICK_SECONDS = 0.001
_POLL_REAL_SECONDS = 0.05
# Assumed of a model that has no limit on its output.
_LONG_REPLY_TOKENS = 32_000


@dataclass(frozen=True)
class Failure:
    """Why a call has no reply. `sim_seconds` is the least that it is charged."""

    reason: StopReason
    detail: str
    sim_seconds: float = 0.0


@dataclass(eq=False)
class OpenCall:
    """One call, as the scheduler and the limits see it.

    Attributes:
        fetch: Blocks until the reply is there.
        accept: Turns the reply into what the agent gets, and stores it in the trace.
        waited_before: The real seconds of the calls that it had to wait for.
        arrival: Its outcome and the simulated seconds that it is charged.
    """

    owner: "OpenCalls"
    record: ModelCall
    spec: ModelSpec
    request: ModelRequest
    fetch: Callable[[], Completion]
    accept: Callable[[Completion], Reply]
    waited_before: float
    arrival: Future[tuple[Completion | Failure, float]] = field(default_factory=Future)
    _outcome: Completion | Failure = Failure("infra_error", UNANSWERED)

    def wait_for_reply(self) -> None:
        started = time.monotonic()
        try:
            # Only a call that succeeds is charged, so that a server's faults never use up the agent's time.
            with self.owner.wall_clock.paused():
                self._outcome = self.fetch()
        except BaseException as error:  # noqa: BLE001 - whatever fails below the gateway is not the agent's fault
            self._outcome = _failure(error, self.spec)
        else:
            self.owner.charge(self, self._outcome, time.monotonic() - started)

    def end_time(self, now: float) -> float:
        outcome = self._outcome
        seconds = outcome.sim_seconds if isinstance(outcome, Failure) else self.owner.policy.charge(outcome)
        self.arrival.set_result((outcome, seconds := self.charge_after(now, seconds)))
        self.owner.on_reply()
        return self.record.time + seconds

    def charge_after(self, now: float, seconds: float) -> float:
        """Lengthen a charge that would end in the past. The clock gets that far only during an attempt that fails."""
        start = self.record.time
        return round(now - start + _TICK_SECONDS, 3) if start < now and start + seconds <= now else seconds

    def real_seconds_to_outlast(self, sim_time: float) -> float:
        """Under `measured`, a request that has been out for two real seconds is charged at least two."""
        seconds = sim_time - self.record.time
        # The attempt may yet fail. This keeps what a hung one can cost the agent to an ordinary latency.
        if self.owner.policy.name != "measured" or seconds > self.owner.slowest_seconds + _TICK_SECONDS:
            return math.inf
        return max(seconds + _TICK_SECONDS - self.request.stopwatch.real_seconds, 0.0)

    @cached_property
    def high_estimate(self) -> Usage:
        """More than the call is likely to use. The cost is None if it is not needed or the model has no price."""
        parameters = self.spec.parameters
        cap = parameters.get("max_completion_tokens") or parameters.get("max_tokens")
        usage = Usage(
            input_tokens=2 * estimate_usage(self.request, {}).input_tokens,
            output_tokens=cap if isinstance(cap, int) else _LONG_REPLY_TOKENS,
        )
        # Looking up a price can import litellm, which takes seconds.
        if self.owner.has_money_limit and not self.spec.is_scripted:
            prices = prices_of(route(self.spec.name, has_api_base=self.spec.api_base is not None)[0], parameters)
            usage.cost_usd = cost_usd(usage, prices) if prices else None
        return usage


class OpenCalls:
    """One episode's open calls.

    Args:
        on_reply: Is called when a reply has come and the wall clock has been charged for it.

    Attributes:
        are_abandoned: Whether the episode was cut short, so that nobody waits for their replies.
        slowest_seconds: The longest latency so far.
    """

    def __init__(
        self,
        trace: Trace,
        policy: TimePolicy,
        wall_clock: WallClock,
        on_reply: Callable[[], None],
        *,
        has_money_limit: bool,
    ) -> None:
        self.policy = policy
        self.wall_clock = wall_clock
        self.on_reply = on_reply
        self.has_money_limit = has_money_limit
        self.are_abandoned = False
        self.slowest_seconds = 0.0
        self._trace = trace
        self._calls: dict[int, OpenCall] = {}
        self._lock = threading.Lock()
        # The real seconds of the longest chain of calls: of those that have ended, and of all that have a reply.
        self._waited_seconds = 0.0
        self._charged_seconds = 0.0

    def begin(
        self,
        record: ModelCall,
        spec: ModelSpec,
        request: ModelRequest,
        fetch: Callable[[], Completion],
        accept: Callable[[Completion], Reply],
    ) -> OpenCall:
        """Add a call to the trace."""
        with self._lock:
            self._trace.model_calls.append(record)
            self._calls[record.sequence] = OpenCall(self, record, spec, request, fetch, accept, self._waited_seconds)
            return self._calls[record.sequence]

    def charge(self, call: OpenCall, completion: Completion, real_seconds: float) -> None:
        """Charge the wall clock. Calls that overlap in simulated time share their real time, however they were sent."""
        with self._lock:
            self.slowest_seconds = max(self.slowest_seconds, completion.latency_seconds)
            added = max(call.waited_before + completion.wall_seconds - self._charged_seconds, 0.0)
            self._charged_seconds += added
            self.wall_clock.charge(added)
            if completion.is_journalled and added:
                self.wall_clock.add_to_total(added * (1 - real_seconds / completion.wall_seconds))

    def end(self, call: OpenCall) -> Reply | Failure:
        """Write a call's outcome to the trace. Raises `EpisodeOver` if the episode's end has done so."""
        with self._lock:
            if self._calls.pop(call.record.sequence, None) is None:
                raise EpisodeOver
            return self._write(call, *call.arrival.result())

    def end_all(self, now: float) -> None:
        """Follow the end of the episode. Replies that are still to come are paid for, so they are waited for."""
        self._await_replies()
        with self._lock:
            for call in self._calls.values():
                lost = Failure("infra_error", UNANSWERED), call.charge_after(now, 0.0)
                self._write(call, *(call.arrival.result() if call.arrival.done() else lost))
            self._calls.clear()

    def usages(self, *, is_exact: bool) -> list[Usage]:
        """List what every call uses. For an open one, either wait for its reply or take its high estimate."""
        if is_exact:
            self._await_replies()
        with self._lock:
            ended = [call.usage for call in self._trace.model_calls if call.sequence not in self._calls]
            calls = list(self._calls.values())
        if not is_exact:
            return ended + [call.high_estimate for call in calls]
        outcomes = [call.arrival.result()[0] for call in calls if call.arrival.done()]
        return ended + [each.usage for each in outcomes if isinstance(each, Completion)]

    def _await_replies(self) -> None:
        with self._lock:
            arrivals = [call.arrival for call in self._calls.values()]
        while not self.are_abandoned and wait(arrivals, _POLL_REAL_SECONDS).not_done:
            pass

    def _write(self, call: OpenCall, outcome: Completion | Failure, sim_seconds: float) -> Reply | Failure:
        record = call.record
        record.sim_seconds = sim_seconds
        if isinstance(outcome, Failure):
            record.error = outcome.detail
            return outcome
        self._waited_seconds = max(self._waited_seconds, call.waited_before + outcome.wall_seconds)
        record.finish_reason, record.served_model = outcome.finish_reason, outcome.served_model
        record.usage, record.raw_reply = outcome.usage, outcome.raw_message
        record.repairs, record.accommodations = list(outcome.repairs), list(outcome.accommodations)
        return call.accept(outcome)


def _failure(error: BaseException, spec: ModelSpec, sim_seconds: float = 0.0) -> Failure:
    if isinstance(error, LateFailure):
        return _failure(error.error, spec, error.sim_seconds)
    if isinstance(error, ContextOverflow):
        return Failure("context_overflow", str(error), sim_seconds)
    detail = str(error) if isinstance(error, InfraError) else redact(f"{spec.name} failed: {error!r}")
    return Failure("infra_error", detail, sim_seconds)
