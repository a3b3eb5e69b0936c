"""What one member of a framework's team has been given to do by another."""

from dataclasses import dataclass, field

from are_core.episode.conversation import Conversation
from are_core.episode.notifications import Inbox
from are_core.trace.trace import Delegation


@dataclass(eq=False)
class Task:
    """A call of one of the framework's own tools. It becomes a delegation if a model is called inside it.

    Attributes:
        addressee: What to call whoever works on it, if that member has no name of its own.
        asked_in: The `sequence` of the caller's model call.
        inbox: Its own notifications. Without one, it hears what the whole agent hears.
        conversation: Remembers the notifications of its own inbox.
        answer: What the tool returned, or what stands for that when the task `is_capped`.
    """

    text: str
    addressee: str
    caller: str
    asked_in: int | None
    parent: "Task | None"
    record: Delegation | None = None
    inbox: Inbox | None = None
    conversation: Conversation = field(default_factory=Conversation)
    calls: int = 0
    is_capped: bool = False
    answer: str = ""
