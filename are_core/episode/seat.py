"""One agent's place in an episode."""

import threading
from dataclasses import dataclass, field

from are_core.episode.episode import Episode
from are_core.episode.notifications import Inbox
from are_core.errors import EpisodeOver


@dataclass(eq=False)
class Seat:
    """What an agent's toolbox and gateway share.

    Attributes:
        has_spoken: Whether it has closed a turn and not been woken since.
        lock: Keeps a framework that uses several threads to one call at a time.
    """

    episode: Episode
    node: str
    inbox: Inbox
    has_spoken: bool = False
    lock: threading.RLock = field(default_factory=threading.RLock)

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
            self.episode.notify(self.inbox, self.node, "timeout", text)
