"""Text conversations. Gaia2 installs this twice: Messages knows people by phone number, Chats by account id."""

import time
from collections.abc import Callable
from copy import copy
from typing import Any, ClassVar, Literal

from pydantic import Field, model_validator

from are_core.apps.app import App, Record, contains, find, page, require_offset, strict_record
from are_core.apps.attachments import shown_attachment
from are_core.apps.checks import FreeText, equal, same_path, same_set
from are_core.apps.files import SandboxLocalFileSystem
from are_core.apps.tool import Notice, environment, read, write
from are_core.base.dates import parse_date
from are_core.base.lazy import fuzz
from are_core.base.patterns import MATCH_REAL_SECONDS, compile_pattern
from are_core.errors import ToolError, shorten

_MESSAGE_TEXT = FreeText(("content",), ("placeholder", "tone", "message"))
_TITLE_TEXT = FreeText(("title",), ("content",))
_NAME_SIMILARITY_THRESHOLD = 80


@strict_record
class Message:
    sender_id: str
    message_id: str
    timestamp: float
    content: str = ""
    attachment: str | None = Field(default=None, exclude_if=lambda value: value is None)
    attachment_name: str | None = Field(default=None, exclude_if=lambda value: value is None)


class Conversation(Record):
    participant_ids: list[str]
    messages: list[Message] = Field(default_factory=list)
    title: str | None = None
    conversation_id: str = ""
    last_updated: float = 0.0


class Conversations(Record):
    conversations: dict[str, Conversation]
    messages_view_limit: int = 10
    conversation_view_limit: int = 5
    mode: Literal["NAME", "PHONE_NUMBER"] = "NAME"
    name_to_id: dict[str, str]
    id_to_name: dict[str, str]
    current_user_id: str

    @model_validator(mode="after")
    def _fill_ids(self) -> "Conversations":
        for key, conversation in self.conversations.items():
            conversation.conversation_id = conversation.conversation_id or key
        return self


class MessagingAppV2(App[Conversations]):
    blank: ClassVar = {"conversations": {}, "name_to_id": {}, "id_to_name": {}, "current_user_id": "user"}

    @read()
    def get_user_id(self, user_name: str) -> str | None:
        """Get a person's id in this app, or null if the name is unknown. Each messaging app has its own ids.

        Args:
            user_name: The exact full name.
        """
        return self.state.name_to_id.get(user_name)

    @read()
    def get_user_name_from_id(self, user_id: str) -> str | None:
        """Get the name that belongs to an id in this app, or null.

        Args:
            user_id: The person's id.
        """
        return self.state.id_to_name.get(user_id)

    @read()
    def lookup_user_id(self, user_name: str) -> dict[str, str]:
        """Find people in this app by an approximate name. Returns {name: id}, best match first.

        Args:
            user_name: A full, partial or misspelled name.
        """
        people = self.state.name_to_id
        if user_name in people:
            return {user_name: people[user_name]}
        query = user_name.strip().lower()
        scores = {name: fuzz.WRatio(query, name.lower()) for name in people}
        ranked = sorted(people, key=lambda name: -scores[name])
        return {name: people[name] for name in ranked if scores[name] >= _NAME_SIMILARITY_THRESHOLD}

    @write({"user_id": equal, "attachment_path": same_path}, _MESSAGE_TEXT)
    def send_message(self, user_id: str, content: str = "", attachment_path: str | None = None) -> str:
        """Send a message to one person. It goes to the conversation that is titled with their name, which is started if
        there is none. Returns the conversation's id.

        Args:
            user_id: The recipient's id in this app, exactly as the app gives it. Where ids are phone numbers, a
                new number works too.
            content: The text.
            attachment_path: The path of a file on the phone to attach. Omit it to attach nothing.
        """
        attachment = self._attach(attachment_path)
        title = self._default_title([user_id])
        conversation = next((each for each in self._exactly_with([user_id]) if each.title == title), None)
        return self._post(
            conversation or self._start([user_id], title), self.state.current_user_id, content, attachment
        )

    @write({"conversation_id": equal, "attachment_path": same_path}, _MESSAGE_TEXT)
    def send_message_to_group_conversation(
        self, conversation_id: str, content: str = "", attachment_path: str | None = None
    ) -> str:
        """Send a message to a conversation of three or more people. Returns the conversation's id.

        Args:
            conversation_id: The group's id.
            content: The text.
            attachment_path: The path of a file on the phone to attach. Omit it to attach nothing.
        """
        conversation = self._find(conversation_id)
        if len(conversation.participant_ids) < 3:
            raise ToolError("this conversation is not a group. Use send_message to write to one person.")
        return self._post(conversation, self.state.current_user_id, content, self._attach(attachment_path))

    @write({"user_ids": same_set}, _TITLE_TEXT)
    def create_group_conversation(self, user_ids: list[str], title: str | None = None) -> str:
        """Create a group, even if one with the same people exists, and return its id.

        Args:
            user_ids: The ids of at least two other people. Leave out the user, who is always a member.
            title: The group's name. The members' names if omitted.
        """
        if len(user_ids) < 2:
            raise ToolError("a group needs at least two other people. Use send_message to write to one person.")
        return self._start(user_ids, self._default_title(user_ids) if title is None else title).conversation_id

    @read()
    def get_existing_conversation_ids(self, user_ids: list[str]) -> list[str]:
        """List the ids of the conversations between the user and exactly these people.

        Args:
            user_ids: The ids of the other people.
        """
        return [conversation.conversation_id for conversation in self._exactly_with(user_ids)]

    @read()
    def list_recent_conversations(
        self,
        offset: int = 0,
        limit: int = 5,
        offset_recent_messages_per_conversation: int = 0,
        limit_recent_messages_per_conversation: int = 10,
    ) -> list[Conversation]:
        """List conversations, most recently active first. Each has conversation_id, title, participant_ids,
        last_updated and its latest messages, newest first.

        Args:
            offset: How many conversations to skip.
            limit: The most conversations to return; usually at most 5.
            offset_recent_messages_per_conversation: How many of each one's newest messages to skip.
            limit_recent_messages_per_conversation: The most messages to show for each; usually at most 10.
        """
        recent = sorted(self.state.conversations.values(), key=lambda each: each.last_updated, reverse=True)
        return self._previews(
            recent, offset, limit, offset_recent_messages_per_conversation, limit_recent_messages_per_conversation
        )

    @read()
    def list_conversations_by_participant(
        self,
        user_id: str,
        offset: int = 0,
        limit: int = 5,
        offset_recent_messages_per_conversation: int = 0,
        limit_recent_messages_per_conversation: int = 5,
    ) -> list[Conversation]:
        """List the conversations that a person is in, groups included, in no order of time. Each has conversation_id,
        title, participant_ids, last_updated and its latest messages, newest first.

        Args:
            user_id: The person's id in this app.
            offset: How many conversations to skip.
            limit: The most conversations to return; usually at most 5.
            offset_recent_messages_per_conversation: How many of each one's newest messages to skip.
            limit_recent_messages_per_conversation: The most messages to show for each; usually at most 10.
        """
        conversations = self.state.conversations.values()
        joined = [each for each in conversations if any(user_id in member for member in each.participant_ids)]
        return self._previews(
            joined, offset, limit, offset_recent_messages_per_conversation, limit_recent_messages_per_conversation
        )

    @read()
    def read_conversation(
        self,
        conversation_id: str,
        offset: int = 0,
        limit: int = 10,
        min_date: str | None = None,
        max_date: str | None = None,
    ) -> dict[str, Any]:
        """Read a conversation a page at a time, newest message first. Returns {messages, metadata: {message_range,
        conversation_length, conversation_id, conversation_title}}. conversation_length counts the messages between
        min_date and max_date, so it is the whole conversation's only without them. A message has message_id, sender_id,
        timestamp (Unix seconds), content and, if a file is attached, attachment_name. The members are not shown:
        list_recent_conversations and list_conversations_by_participant give them, as participant_ids.

        Args:
            conversation_id: The conversation's id.
            offset: How many messages to skip.
            limit: The most messages to return.
            min_date: Leave out messages before this time, as YYYY-MM-DD HH:MM:SS (UTC).
            max_date: Leave out messages after this time, in the same form.
        """
        conversation = self._find(conversation_id)
        in_period = _newest_first(list(filter(_period(min_date, max_date), conversation.messages)))
        require_offset(offset, len(in_period))
        messages, span = _shown_page(in_period, offset, limit)
        metadata = {
            "message_range": span,
            "conversation_length": len(in_period),
            "conversation_id": conversation_id,
            "conversation_title": conversation.title,
        }
        return {"messages": messages, "metadata": metadata}

    @read()
    def search(self, query: str, min_date: str | None = None, max_date: str | None = None) -> list[str]:
        """List the ids of the conversations whose title, messages or participant ids contain a text. Participants'
        names are not searched.

        Args:
            query: The text to find, as one phrase, in any letter case.
            min_date: Ignore messages before this time, as YYYY-MM-DD HH:MM:SS (UTC). Titles still match.
            max_date: Ignore messages after this time, in the same form.
        """
        return self._search(lambda text: contains(query, text), min_date, max_date)

    @read()
    def regex_search(self, query: str, min_date: str | None = None, max_date: str | None = None) -> list[str]:
        """List the ids of the conversations whose title, messages or participant ids match a regular expression.

        Args:
            query: A Python regular expression. Letter case is ignored.
            min_date: Ignore messages before this time, as YYYY-MM-DD HH:MM:SS (UTC). Titles still match.
            max_date: Ignore messages after this time, in the same form.
        """
        return self._search(_regex_matcher(query), min_date, max_date)

    @write({"conversation_id": equal, "user_id": equal})
    def add_participant_to_conversation(self, conversation_id: str, user_id: str) -> str:
        """Add a person to a conversation and return its id. A title that is the members' names changes with them.

        Args:
            conversation_id: The conversation's id.
            user_id: The person's id in this app.
        """
        conversation = self._find(conversation_id)
        if user_id in conversation.participant_ids:
            raise ToolError(f"{user_id!r} is already in this conversation.")
        return self._set_participants(conversation, [*conversation.participant_ids, user_id])

    @write({"conversation_id": equal, "user_id": equal})
    def remove_participant_from_conversation(self, conversation_id: str, user_id: str) -> str:
        """Remove a person from a conversation and return its id. Their messages stay. A title that is the members'
        names changes with them.

        Args:
            conversation_id: The conversation's id.
            user_id: The person's id in this app.
        """
        conversation = self._find(conversation_id)
        if user_id not in conversation.participant_ids:
            raise ToolError(f"{shorten(user_id)!r} is not in this conversation.")
        return self._set_participants(conversation, [each for each in conversation.participant_ids if each != user_id])

    @write({"conversation_id": equal}, _TITLE_TEXT)
    def change_conversation_title(self, conversation_id: str, title: str) -> str:
        """Rename a conversation and return its id.

        Args:
            conversation_id: The conversation's id.
            title: The new name.
        """
        self._find(conversation_id).title = title
        return conversation_id

    @write(None)
    def download_attachment(self, conversation_id: str, message_id: str, download_path: str = "Downloads/") -> str:
        """Save a message's attachment as a file on the phone, replacing a file of the same name. Returns its path. This
        changes the user's files.

        Args:
            conversation_id: The conversation's id.
            message_id: The id of the message with the attachment.
            download_path: An existing directory.
        """
        message = find({each.message_id: each for each in self._find(conversation_id).messages}, message_id, "message")
        if message.attachment is None or not message.attachment_name:
            raise ToolError("this message has no attachment.")
        files = self.neighbour(SandboxLocalFileSystem)
        return files.save_attachment(download_path, message.attachment_name, message.attachment)

    @environment(Notice("medium", "a message arrives", "New message in conversation {conversation_id}."))
    def create_and_add_message(self, conversation_id: str, sender_id: str, content: str) -> None:
        """A participant writes."""
        self.add_message(conversation_id, sender_id, content, int(self.phone.now))

    @environment()
    def add_message(self, conversation_id: str, sender_id: str, content: str, timestamp: float | None = None) -> None:
        """A participant's message appears, without a notification."""
        conversation = self._find(conversation_id)
        if sender_id not in conversation.participant_ids:
            raise ToolError(f"{sender_id!r} is not in conversation {conversation_id}.")
        self._post(conversation, sender_id, content, timestamp=timestamp)

    @environment()
    def add_conversation(self, conversation: Conversation) -> None:
        """Store a whole record."""
        conversation.conversation_id = conversation.conversation_id or self.new_id()
        self.state.conversations[conversation.conversation_id] = conversation

    def _find(self, conversation_id: str) -> Conversation:
        return find(self.state.conversations, conversation_id, "conversation")

    def _exactly_with(self, user_ids: list[str]) -> list[Conversation]:
        members = {self.state.current_user_id, *user_ids}
        return [each for each in self.state.conversations.values() if set(each.participant_ids) == members]

    def _default_title(self, user_ids: list[str]) -> str:
        names = self.state.id_to_name
        others = set(user_ids) - {self.state.current_user_id}
        shown = [each for each in others if each in names or self.state.mode == "PHONE_NUMBER"]
        return ", ".join(sorted(names.get(each, each) for each in shown))

    def _start(self, user_ids: list[str], title: str) -> Conversation:
        for user_id in user_ids:
            if self.state.mode == "NAME" and user_id not in self.state.id_to_name:
                raise ToolError(f"nobody has the id {shorten(user_id)!r} in this app. Look the id up by name.")
            if self.state.mode == "PHONE_NUMBER" and not any(char.isdigit() for char in user_id):
                raise ToolError(f"ids in this app are phone numbers, and {shorten(user_id)!r} is not one.")
        members = sorted({self.state.current_user_id, *user_ids})
        conversation = Conversation(participant_ids=members, title=title, last_updated=self.phone.now)
        self.add_conversation(conversation)
        return conversation

    def _set_participants(self, conversation: Conversation, participant_ids: list[str]) -> str:
        if conversation.title == self._default_title(conversation.participant_ids):
            conversation.title = self._default_title(participant_ids)
        conversation.participant_ids = sorted(participant_ids)
        return conversation.conversation_id

    def _attach(self, path: str | None) -> tuple[str, str] | None:
        return self.neighbour(SandboxLocalFileSystem).as_attachment(path) if path else None

    def _post(
        self,
        conversation: Conversation,
        sender_id: str,
        content: str,
        attachment: tuple[str, str] | None = None,
        timestamp: float | None = None,
    ) -> str:
        sent_at = self.phone.now if timestamp is None else timestamp
        message = Message(sender_id=sender_id, message_id=self.new_id("message"), timestamp=sent_at, content=content)
        if attachment:
            message.attachment_name, message.attachment = attachment
        conversation.messages.append(message)
        conversation.last_updated = max(conversation.last_updated, sent_at)
        return conversation.conversation_id

    def _previews(
        self, conversations: list[Conversation], offset: int, limit: int, message_offset: int, message_limit: int
    ) -> list[Conversation]:
        if limit > self.state.conversation_view_limit:
            raise ToolError(f"limit can be at most {self.state.conversation_view_limit}.")
        if message_limit > self.state.messages_view_limit:
            raise ToolError(f"limit_recent_messages_per_conversation can be at most {self.state.messages_view_limit}.")
        if message_offset < 0:
            raise ToolError("offset_recent_messages_per_conversation cannot be negative.")
        require_offset(offset, len(self.state.conversations))
        return [
            each.model_copy(
                update={"messages": _shown_page(_newest_first(each.messages), message_offset, message_limit)[0]}
            )
            for each in page(conversations, offset, limit)[0]
        ]

    def _search(self, matches: Callable[[str], bool], min_date: str | None, max_date: str | None) -> list[str]:
        in_period = _period(min_date, max_date)
        return [
            each.conversation_id
            for each in self.state.conversations.values()
            if any(map(matches, [*each.participant_ids, each.title or ""]))
            or any(in_period(message) and matches(message.content) for message in each.messages)
        ]


def _newest_first(messages: list[Message]) -> list[Message]:
    return sorted(messages, key=lambda message: message.timestamp, reverse=True)


def _shown_page(messages: list[Message], offset: int, limit: int) -> tuple[list[Message], tuple[int, int]]:
    shown, span = page(messages, offset, limit)
    for index, message in enumerate(shown):
        if message.attachment:
            shown[index] = copy(message)
            shown[index].attachment = shown_attachment(message.attachment)
    return shown, span


def _period(min_date: str | None, max_date: str | None) -> Callable[[Message], bool]:
    earliest = float("-inf") if min_date is None else parse_date(min_date)
    latest = float("inf") if max_date is None else parse_date(max_date)
    return lambda message: earliest <= int(message.timestamp) <= latest


def _regex_matcher(query: str) -> Callable[[str], bool]:
    """Compile an agent's pattern so that neither compiling nor matching it can stall the run."""
    try:
        pattern = compile_pattern(query)
    except ValueError as error:
        raise ToolError(f"{error}.") from None
    deadline = time.monotonic() + MATCH_REAL_SECONDS

    def matches(text: str) -> bool:
        try:
            return pattern.search(text, timeout=max(deadline - time.monotonic(), 0.0)) is not None
        except TimeoutError:
            raise ToolError("the regular expression takes too long to match. Use a simpler one.") from None

    return matches
