"""The phone's clock."""

import math
from typing import Annotated, Any

from pydantic import BeforeValidator

from are_core.apps.app import App, Record
from are_core.apps.tool import read
from are_core.base.dates import format_date, weekday
from are_core.errors import ToolError

WAIT_FOR_NOTIFICATION = "wait_for_notification"

_WholeSeconds = Annotated[
    int, BeforeValidator(lambda value: int(value) if isinstance(value, float) and math.isfinite(value) else value)
]


class NoState(Record):
    pass


class SystemApp(App[NoState]):
    """The waiting tools only check their argument: the episode suspends the agent that called."""

    @read()
    def get_current_time(self) -> dict[str, Any]:
        """Tell the time. Returns current_timestamp (Unix seconds), current_datetime (YYYY-MM-DD HH:MM:SS, UTC)
        and current_weekday.
        """
        now = self.phone.now
        return {"current_timestamp": now, "current_datetime": format_date(now), "current_weekday": weekday(now)}

    @read(lenient=True)
    def wait_for_notification(self, timeout: _WholeSeconds = 0) -> None:
        """Let time pass until a notification or a message from the user arrives, or the timeout runs out. This is
        the only way to wait, and it does not end your turn. Returns null; what happened is shown at your next step.

        Args:
            timeout: The longest time to wait, in seconds.
        """
        _require_positive(timeout)

    @read(for_agent=False)
    def wait(self, time: int = 0) -> None:
        """Do nothing: in a scenario, time passes through the delays between events."""
        _require_positive(time)


def _require_positive(seconds: int) -> None:
    if seconds < 0:
        raise ToolError(f"the time to wait cannot be negative, got {seconds}.")
