"""What agents are told about the world, and where it waits for them."""

from collections.abc import Callable, Sequence

from are_core.apps.tool import NotificationLevel
from are_core.base.dates import format_date
from are_core.scenario.scenario import AppTool
from are_core.trace.trace import Notification, NotificationKind, WorldEvent


class Inbox:
    """One agent's undelivered notifications, oldest first."""

    def __init__(self, node: str) -> None:
        self.node = node
        self._waiting: list[Notification] = []
        self._received = 0
        self._remarks: list[Notification] = []

    @property
    def waiting(self) -> Sequence[Notification]:
        return self._waiting

    def has_any(self, kind: NotificationKind | None = None) -> bool:
        return any(kind in (None, each.kind) for each in self._waiting)

    def put(self, notification: Notification) -> None:
        self._waiting.append(notification)
        self._received += 1

    def remark(self, time: float, text: str) -> None:
        """Leave a dated line that comes with the next delivery, and wakes nobody."""
        self._remarks.append(Notification(sequence=0, time=time, node=self.node, kind="app", text=text))

    def watch(self) -> Callable[[], bool]:
        """Return a test of whether anything waits now or has come since, even if another branch has taken it."""
        seen = self._received - len(self._waiting)
        return lambda: self._received > seen

    def pass_on(self, other: "Inbox") -> None:
        """Move everything that waits here to another inbox."""
        for notification in self._waiting:
            other.put(notification)
        self._waiting = []

    def take(self) -> str:
        """Empty the inbox and return its content as one message; empty if there is none."""
        waiting = sorted([*self._waiting, *self._remarks], key=lambda each: each.time)
        self._waiting, self._remarks = [], []
        return render(waiting)


def announce(tool: AppTool, event: WorldEvent, level: NotificationLevel) -> str | None:
    """Return the notification that an event causes at a level, if any. It never carries a body, subject or title."""
    if event.error is not None:
        return None
    if tool.speaks_to_agent:
        return f"Message from the user:\n{event.arguments['content']}"
    notice = tool.spec.notice
    if notice is None or not notice.is_sent_at(level):
        return None
    # On one line, so that a sender's name cannot pose as a further notification or as the user.
    return f"{tool.app}: {' '.join(notice.text.format_map(event.arguments).split())}"


def render(notifications: Sequence[Notification]) -> str:
    """Write notifications as the model reads them."""
    return "\n\n".join(f"[{format_date(each.time)}] {each.text}" for each in notifications)
