"""Retrying a provider's transient errors, and telling them from the rest."""

import email.utils
import random
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from are_core.base.redaction import redact
from are_core.errors import ContextOverflow, InfraError, shorten

Result = TypeVar("Result")

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 16.0
_LONGEST_RETRY_AFTER_SECONDS = 600.0
_TRANSIENT_CLIENT_ERRORS = (408, 409, 425, 429)
_CONTEXT_OVERFLOW = re.compile(
    r"ContextWindowExceeded|context[ _](length|size|window)|prompt is too long|maximum model length", re.IGNORECASE
)
_ABOUT_KEY_OR_MODEL = re.compile(
    r"insufficient_quota|credit balance|missing credentials|api_key client option|missing \w+ api key|API_KEY_INVALID"
    r"|api key not valid|UnsupportedParams|model_not_found|invalid model|not a valid model|model \S+ does not exist",
    re.IGNORECASE,
)
_ABOUT_CONTENT = re.compile(r"moderat|flagged|content.?(policy|filter)", re.IGNORECASE)
_REFUSED = "refuses every call (check the key, the model's name and its parameters)"
# Rate limits are counted by the minute, so one can outlast the patience for an outage.
_PATIENCE_FACTOR_FOR_RATE_LIMITS = 5


class _Traffic:
    """How one model has lately treated this process's calls, in `time.monotonic` seconds."""

    answered_at = 0.0
    paused_until = 0.0


_TRAFFIC: defaultdict[tuple[str, str | None], _Traffic] = defaultdict(_Traffic)


@dataclass(frozen=True)
class Retries:
    """How long to keep trying.

    A rate limit pauses all calls to that model, and is waited out for as long as other calls get through.

    Attributes:
        seconds: Real seconds from the first failure after which no new pause starts.
        on_lost_time: Told of real seconds that go to failed attempts and pauses.
    """

    seconds: float = 60.0
    on_lost_time: Callable[[float], None] = lambda _seconds: None

    def run(self, attempt: Callable[[], Result], model: str, server: str | None = None) -> tuple[Result, float]:
        """Return the first successful attempt's result and its duration. Raises `InfraError` or `ContextOverflow`."""
        traffic = _TRAFFIC[model, server]
        self._pause(traffic.paused_until - time.monotonic())
        first_failed_at = None
        attempts = 0
        while True:
            attempts += 1
            started = time.monotonic()
            try:
                result = attempt()
            except Exception as error:  # noqa: BLE001 - litellm's errors share no base class
                failed_at = time.monotonic()
                first_failed_at = first_failed_at or failed_at
                is_rate_limit, requested = _status(error) == 429, _retry_after(error)
                give_up_at = first_failed_at + self.seconds
                if is_rate_limit:
                    patience = self.seconds * _PATIENCE_FACTOR_FOR_RATE_LIMITS
                    give_up_at = max(first_failed_at, traffic.answered_at) + patience
                is_out_of_time = failed_at >= give_up_at or requested > _LONGEST_RETRY_AFTER_SECONDS
                if final := _final_error(error, model, attempts, is_out_of_time=is_out_of_time):
                    raise final from None
            else:
                traffic.answered_at = answered_at = time.monotonic()
                return result, answered_at - started
            back_off = min(_FIRST_PAUSE_SECONDS * 2 ** min(attempts - 1, 10), _LONGEST_PAUSE_SECONDS)
            pause = max(requested, min(back_off * random.uniform(0.75, 1), give_up_at - failed_at))
            if is_rate_limit:
                traffic.paused_until = max(traffic.paused_until, failed_at + (requested or _FIRST_PAUSE_SECONDS))
            self.on_lost_time(failed_at - started)
            self._pause(pause)

    def _pause(self, seconds: float) -> None:
        if seconds > 0:
            self.on_lost_time(seconds)
            time.sleep(seconds)


def is_lasting_refusal(message: str) -> bool:
    """Tell from an episode's error whether the provider would refuse every other episode too."""
    return _REFUSED in message


def _final_error(error: Exception, model: str, attempts: int, *, is_out_of_time: bool) -> Exception | None:
    """Return what to raise for a failed attempt, or None if another is worth making."""
    cause = shorten(" ".join(redact(str(error)).split()), 600)
    if _is_overflow(error):
        return ContextOverflow(f"The request does not fit the context of {model}: {cause}")
    is_denied = _status(error) in (401, 402, 403, 404) and not _ABOUT_CONTENT.search(cause)
    if is_denied or _ABOUT_KEY_OR_MODEL.search(f"{type(error).__name__} {error}"):
        return InfraError(f"{model} {_REFUSED}: {cause}")
    if is_out_of_time or not (_status(error) >= 500 or _status(error) in _TRANSIENT_CLIENT_ERRORS):
        return InfraError(f"{model} failed{f' after {attempts} attempts' if attempts > 1 else ''}: {cause}")
    return None


def _status(error: Exception) -> int:
    status = getattr(error, "status_code", None)
    return status if isinstance(status, int) else 500


def _is_overflow(error: Exception) -> bool:
    # Many OpenAI-style servers word this in ways that litellm does not recognise.
    is_refusal = _status(error) not in _TRANSIENT_CLIENT_ERRORS
    return is_refusal and _CONTEXT_OVERFLOW.search(f"{type(error).__name__} {error}") is not None


def _retry_after(error: Exception) -> float:
    """Return the pause that the server asked for, in seconds, or 0."""
    for name, value in _response_headers(error):
        try:
            if name == "retry-after-ms":
                return float(value) / 1000
            if name == "retry-after" and value[:1].isdigit():
                return float(value)
            if name == "retry-after":
                return email.utils.parsedate_to_datetime(value).timestamp() - time.time()
        except ValueError:
            continue
    return 0.0


def _response_headers(error: Exception) -> Iterator[tuple[str, str]]:
    """litellm keeps them in a different place for each provider."""
    response = getattr(error, "response", None)
    for holder, attribute in ((error, "litellm_response_headers"), (error, "headers"), (response, "headers")):
        for name, value in dict(getattr(holder, attribute, None) or {}).items():
            yield str(name).lower(), str(value).strip()
