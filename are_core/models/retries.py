"""Retrying a provider's passing faults, and telling them from the rest."""

import email.utils
import random
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from are_core.errors import ContextOverflow, InfraError, shorten
from are_core.redaction import redact

Result = TypeVar("Result")

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 16.0
_LONGEST_RETRY_AFTER_SECONDS = 600.0
_PASSING_CLIENT_ERRORS = (408, 409, 425, 429)
_CONTEXT_OVERFLOW = re.compile(
    r"ContextWindowExceeded|context[ _](length|size|window)|prompt is too long|maximum model length", re.IGNORECASE
)
_LASTING = re.compile(
    r"insufficient_quota|missing credentials|api_key client option|missing \w+ api key", re.IGNORECASE
)


@dataclass(frozen=True)
class Retries:
    """How long to keep trying.

    Attributes:
        seconds: Real seconds from the first failure after which no new pause starts.
        on_lost_time: Told of real seconds that go to a failed attempt and the pause after it.
    """

    seconds: float = 60.0
    on_lost_time: Callable[[float], None] = lambda _seconds: None

    def run(self, attempt: Callable[[], Result], model: str) -> tuple[Result, float]:
        """Return the first successful attempt's result and its duration. Raises `InfraError` or `ContextOverflow`."""
        give_up_at = None
        attempts = 0
        while True:
            attempts += 1
            started = time.monotonic()
            try:
                return attempt(), time.monotonic() - started
            except Exception as error:  # noqa: BLE001 - litellm's errors share no base class
                failed_at = time.monotonic()
                give_up_at = give_up_at or failed_at + self.seconds
                cause = shorten(" ".join(redact(str(error)).split()), 600)
                if _is_overflow(error):
                    raise ContextOverflow(f"The request does not fit the context of {model}: {cause}") from None
                requested = _retry_after(error)
                if not _may_pass(error) or failed_at >= give_up_at or requested > _LONGEST_RETRY_AFTER_SECONDS:
                    tries = f" after {attempts} attempts" if attempts > 1 else ""
                    raise InfraError(f"{model} failed{tries}: {cause}") from None
            back_off = min(_FIRST_PAUSE_SECONDS * 2 ** min(attempts - 1, 10), _LONGEST_PAUSE_SECONDS)
            pause = max(requested, min(back_off * random.uniform(0.75, 1), give_up_at - failed_at))
            self.on_lost_time(failed_at - started + pause)
            time.sleep(pause)


def _status(error: Exception) -> int:
    status = getattr(error, "status_code", None)
    return status if isinstance(status, int) else 500


def _is_overflow(error: Exception) -> bool:
    # Many OpenAI-style servers word this in ways that litellm does not recognise.
    is_refusal = _status(error) not in _PASSING_CLIENT_ERRORS
    return is_refusal and _CONTEXT_OVERFLOW.search(f"{type(error).__name__} {error}") is not None


def _may_pass(error: Exception) -> bool:
    return (_status(error) >= 500 or _status(error) in _PASSING_CLIENT_ERRORS) and not _LASTING.search(str(error))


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
