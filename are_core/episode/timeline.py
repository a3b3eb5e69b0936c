"""Placing notifications in histories that are trimmed, summarised, or kept by several agents that share a model."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import accumulate

from are_core.models.provider import Message

SYSTEM_ROLES = ("system", "developer")


class Timeline:
    """Dates each message by the request that first held it, and each notification by the request that first showed it.

    A notification follows the last message that is no newer. In a history that only grows, it therefore stays where
    it was first shown. In one that has lost those messages, or never had them, it follows the system prompt.
    """

    def __init__(self) -> None:
        self._requests = 0
        self._first_seen: dict[tuple[Hashable, int], int] = {}
        self._notifications: list[tuple[int, str]] = []
        self._last_message: tuple[int, str, int] | None = None

    def with_notifications(self, history: Sequence[Message], notifications: str) -> list[Message]:
        """Return a history with all notifications so far, of which these are the latest."""
        self._requests += 1
        if notifications:
            self._notifications.append((self._requests, notifications))
        oldest_from = list(accumulate(reversed(self._dates(history)), min))[::-1]
        messages = list(history)
        for date, text in reversed(self._notifications):
            position = bisect_right(oldest_from, date)
            # Providers refuse a message between a call and its result.
            while position < len(history) and history[position]["role"] == "tool":
                position += 1
            messages.insert(position, {"role": "user", "content": text})
        return messages

    def _dates(self, history: Sequence[Message]) -> list[int]:
        dates: list[int] = []
        repeats: Counter[Hashable] = Counter()
        for position, message in enumerate(history):
            if message["role"] in SYSTEM_ROLES and not any(dates):
                dates.append(0)
                continue
            identity = _identity(message)
            repeats[identity] += 1
            key = (identity, repeats[identity])
            if key not in self._first_seen:
                self._first_seen[key] = self._date_of_new(position, message)
            dates.append(self._first_seen[key])
        if history:
            self._last_message = (len(history) - 1, str(history[-1].get("content")), dates[-1])
        return dates

    def _date_of_new(self, position: int, message: Message) -> int:
        """smolagents joins messages of one role, so the last message of a request may have grown by the next."""
        if self._last_message is not None:
            last_position, text, date = self._last_message
            if position == last_position and str(message.get("content")).startswith(text):
                return date
        return self._requests


def _identity(message: Message) -> Hashable:
    """A call and its result are known by their id, since agents shorten old results."""
    calls = message.get("tool_calls")
    call_id = calls[0].get("id") if calls else message.get("tool_call_id")
    return message["role"], str(call_id or message.get("content"))
