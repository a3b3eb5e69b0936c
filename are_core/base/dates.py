"""The date strings that tools take and show. All are UTC."""

from datetime import UTC, datetime

from are_core.errors import ToolError, shorten

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def parse_date(text: str) -> float:
    """Turn `YYYY-MM-DD HH:MM:SS` into Unix seconds."""
    try:
        return datetime.strptime(text, "%Y-%m-%d %H:%M:%S").replace(tzinfo=UTC).timestamp()
    except ValueError:
        raise ToolError(f"{shorten(text)!r} is not a date and time in the form YYYY-MM-DD HH:MM:SS.") from None


def format_date(timestamp: float) -> str:
    """Turn Unix seconds into `YYYY-MM-DD HH:MM:SS`."""
    return datetime.fromtimestamp(timestamp, UTC).isoformat(" ", "seconds")[:19]


def weekday(timestamp: float) -> str:
    """Name the day in English, whatever the host's locale."""
    return _WEEKDAYS[datetime.fromtimestamp(timestamp, UTC).weekday()]
