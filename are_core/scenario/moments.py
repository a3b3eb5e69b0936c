"""Points in time as authors write them."""

from contextlib import suppress
from datetime import UTC, date, datetime

from are_core.errors import shorten

Moment = str | float | date

# Smaller numbers, such as 1400 or 20260310, were meant as a time or a date.
_EARLIEST_UNIX_SECONDS = 10**8


def to_timestamp(moment: Moment) -> float:
    """Turn Unix seconds, a date, a datetime or its ISO text into Unix seconds. Without a zone it is UTC."""
    text = str(moment).strip()
    with suppress(ValueError, OverflowError):
        if "-" in text:
            parsed = datetime.fromisoformat(text)
            return parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp()
        if float(text) >= _EARLIEST_UNIX_SECONDS:
            return float(text)
    raise ValueError(f"should be YYYY-MM-DD HH:MM:SS or Unix seconds, got {shorten(text, 60)!r}")
