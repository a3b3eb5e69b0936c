"""The conversation between the user and the agent."""

import uuid
from typing import Any, ClassVar, Literal

from pydantic import model_validator

from are_core.apps.app import App, Record
from are_core.apps.checks import FreeText
from are_core.apps.tool import environment, read, write

MESSAGE_TO_USER = "send_message_to_user"
MESSAGE_TO_AGENT = "send_message_to_agent"


class ChatMessage(Record):
    sender: Literal["User", "Agent"]
    content: str
    attachments: list[str] | None = None
    timestamp: float = 0.0
    time_read: float | None = None
    id: str = ""


class Chat(Record):
    messages: list[ChatMessage]

    @model_validator(mode="after")
    def _start_at_zero(self) -> "Chat":
        earliest = min((message.timestamp for message in self.messages), default=0.0)
        for message in self.messages:
            message.timestamp -= earliest
            if message.time_read is not None:
                message.time_read -= earliest
        return self


class AgentUserInterface(App[Chat]):
    """The episode delivers the user's messages and closes turns; this app keeps the record."""

    blank: ClassVar = {"messages": []}

    @write({}, FreeText(("content",), ("sanity", "user_message")))
    def send_message_to_user(self, content: str = "") -> None:
        """Send the user your answer, report or question. This ends your turn, so finish everything else first. Returns
        null.

        Args:
            content: The text of the message.
        """
        self._store("Agent", content, [])

    @environment()
    def send_message_to_agent(
        self,
        content: str = "",
        attachments: list[str] | None = None,
        base64_utf8_encoded_attachment_contents: list[dict[str, Any]] | None = None,
    ) -> str:
        """The user writes to the agent."""
        return self._store("User", content, attachments or [])

    @read(for_agent=False)
    def get_last_message_from_user(self) -> ChatMessage | None:
        """Return the user's latest message and mark it read."""
        return next(iter(self._mark_read(self._sent_by("User")[-1:])), None)

    @read(for_agent=False)
    def get_last_unread_messages(self) -> list[ChatMessage]:
        """Return the user's unread messages and mark them read."""
        return self._mark_read([message for message in self._sent_by("User") if message.time_read is None])

    @read(for_agent=False)
    def get_last_message_from_agent(self) -> ChatMessage | None:
        """Return the agent's latest message."""
        return next(reversed(self._sent_by("Agent")), None)

    @read(for_agent=False)
    def get_all_messages(self) -> list[ChatMessage]:
        """Return all messages, newest first, and mark them read."""
        return self._mark_read(self.state.messages[::-1])

    def _store(self, sender: Literal["User", "Agent"], content: str, attachments: list[str]) -> str:
        message_id = str(uuid.UUID(self.new_id(sender), version=4))
        self.state.messages.append(
            ChatMessage(
                sender=sender, content=content, attachments=attachments, timestamp=self.phone.now, id=message_id
            )
        )
        return message_id

    def _sent_by(self, sender: str) -> list[ChatMessage]:
        return [message for message in self.state.messages if message.sender == sender]

    def _mark_read(self, messages: list[ChatMessage]) -> list[ChatMessage]:
        for message in messages:
            if message.time_read is None:
                message.time_read = self.phone.now
        return messages
