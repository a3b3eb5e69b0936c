"""Points in time as authors write them."""

from datetime import UTC, date, datetime

from are_core.errors import shorten

Moment = str | float | date


def to_timestamp(moment: Moment) -> float:
    """Turn Unix seconds, a date, a datetime or its ISO text into Unix seconds. Without a zone it is UTC."""
    try:
        parsed = datetime.fromisoformat(str(moment).strip()) if "-" in str(moment)[1:] else None
        return parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp() if parsed else float(str(moment))
    except (ValueError, OverflowError):
        raise ValueError(f"should be YYYY-MM-DD HH:MM:SS or Unix seconds, got {shorten(repr(moment), 60)}") from None
