"""One agent's place in an episode."""

import threading
from dataclasses import dataclass, field
from typing import Any

from are_core.episode.episode import Episode
from are_core.episode.notifications import Inbox
from are_core.errors import EpisodeOver


@dataclass(eq=False)
class Seat:
    """What an agent's toolbox and gateway share.

    Attributes:
        max_calls: Its limit of model calls: for the episode, or for each delegation if it works on those.
        delegation: The id of the delegation that it is working on; None for the agent that serves the user.
        calls: The model calls made towards `max_calls`.
        is_capped: Whether that limit has ended its present delegation.
        has_spoken: Whether it has closed a turn and not been woken since.
        lock: Keeps a framework that uses several threads to one call at a time.
    """

    episode: Episode
    node: str
    max_calls: int
    delegation: int | None = None
    calls: int = 0
    is_capped: bool = False
    has_spoken: bool = False
    lock: threading.RLock = field(default_factory=threading.RLock)

    def __post_init__(self) -> None:
        self.inbox = Inbox(self.node)

    def stamp(self) -> dict[str, Any]:
        """Return the fields that say when and by whom a call is made."""
        return {**self.episode.world.stamp(), "node": self.node, "delegation": self.delegation}

    def require_running(self) -> None:
        """Raise `EpisodeOver` if the episode has ended."""
        if self.episode.ending is not None:
            raise EpisodeOver

    def sleep_until_news(self) -> None:
        """Suspend the agent until a user message or a notification is there for it."""
        self.episode.scheduler.suspend(self.node, wakes_when=self.inbox.has_news)
        self.has_spoken = False

    def wait_for_notification(self, app: str, timeout_seconds: int) -> None:
        """Suspend the agent until there is news, or else tell it that the time has run out."""
        until = self.episode.world.now + min(timeout_seconds, self.episode.scenario.duration + 1)
        self.episode.scheduler.suspend(self.node, until, wakes_when=self.inbox.has_news)
        if not self.inbox.has_news():
            text = f"{app}: The wait timed out after {timeout_seconds} seconds."
            self.episode.notify(self.inbox, "timeout", text)
