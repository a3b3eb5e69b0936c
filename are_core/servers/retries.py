"""Retrying a provider's transient errors, and giving up on calls that hang."""

import email.utils
import random
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from are_core.servers.transport import CallTimedOut, ServerError

Result = TypeVar("Result")

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 16.0
_LONGEST_RETRY_AFTER_SECONDS = 600.0
# Rate limits are counted by the minute, so one can outlast the patience for an outage.
_PATIENCE_FACTOR_FOR_RATE_LIMITS = 5
# A call that times out may still be billed.
_MOST_TIMEOUTS = 3


class _Traffic:
    """How one model has lately treated this process's calls, in `time.monotonic` seconds."""

    answered_at = 0.0
    paused_until = 0.0


_TRAFFIC: defaultdict[tuple[str, str | None], _Traffic] = defaultdict(_Traffic)


class GaveUp(Exception):
    """A transient error has lasted for as long as it is retried."""

    def __init__(self, error: ServerError, attempts: int) -> None:
        super().__init__()
        self.error = error
        self.attempts = attempts


@dataclass(frozen=True)
class Retries:
    """How long to keep trying.

    A rate limit pauses all calls to that model, and is waited out for as long as other calls get through.

    Attributes:
        seconds: Real seconds from the first failure after which no new pause starts.
        is_abandoned: Whether nobody waits for the reply any more.
    """

    seconds: float = 60.0
    is_abandoned: Callable[[], bool] = lambda: False

    def run(
        self, attempt: Callable[[], Result], is_transient: Callable[[ServerError], bool], model: tuple[str, str | None]
    ) -> tuple[Result, float]:
        """Return the first successful attempt's result and its duration. Raises `GaveUp`, or an error that lasts."""
        traffic = _TRAFFIC[model]
        _pause(traffic.paused_until - time.monotonic())
        first_failed_at, attempts, timeouts = 0.0, 0, 0
        while True:
            started, attempts = time.monotonic(), attempts + 1
            try:
                result = attempt()
            except ServerError as error:
                if not is_transient(error):
                    raise
                now, requested = time.monotonic(), _retry_after(error)
                first_failed_at = first_failed_at or now
                timeouts += isinstance(error, CallTimedOut)
                give_up_at = first_failed_at + self.seconds
                if error.status == 429:
                    patience = self.seconds * _PATIENCE_FACTOR_FOR_RATE_LIMITS
                    give_up_at = max(first_failed_at, traffic.answered_at) + patience
                is_hopeless = requested > _LONGEST_RETRY_AFTER_SECONDS or timeouts == _MOST_TIMEOUTS
                if now >= give_up_at or is_hopeless or self.is_abandoned():
                    raise GaveUp(error, attempts) from None
                if error.status == 429:
                    traffic.paused_until = max(traffic.paused_until, now + (requested or _FIRST_PAUSE_SECONDS))
                back_off = min(_FIRST_PAUSE_SECONDS * 2 ** min(attempts - 1, 10), _LONGEST_PAUSE_SECONDS)
                _pause(max(requested, min(back_off * random.uniform(0.75, 1), give_up_at - now)))
            else:
                traffic.answered_at = answered_at = time.monotonic()
                return result, answered_at - started


def within(seconds: float, call: Callable[[], Result]) -> Result:
    """Run a call on a thread, and raise `CallTimedOut` if it lasts longer. A client's own timeout misses a drip."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:  # noqa: BLE001 - raised again in the caller's thread
            outcome.set_exception(error)

    threading.Thread(target=run, name="model-call", daemon=True).start()
    try:
        return outcome.result(seconds)
    except TimeoutError:
        raise CallTimedOut(seconds) from None


def _pause(seconds: float) -> None:
    if seconds > 0:
        time.sleep(seconds)


def _retry_after(error: ServerError) -> float:
    """Return the pause that the server asked for, in seconds, or 0."""
    with suppress(KeyError, ValueError):
        return float(error.headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        value = error.headers["retry-after"]
        return (
            float(value) if value[:1].isdigit() else email.utils.parsedate_to_datetime(value).timestamp() - time.time()
        )
    return 0.0
