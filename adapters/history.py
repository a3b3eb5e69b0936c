"""Converting a framework's history to OpenAI's format without starting again for every request."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from are_core.models.provider import Message

Own = TypeVar("Own")


class HistoryConverter(Generic[Own]):
    """Converts each message once. It suits an agent that may add, drop or replace messages, but never edits one."""

    def __init__(self, convert: Callable[[Own], Iterable[Message]]) -> None:
        self._convert = convert
        # Each message is kept beside its conversion, so that no other object can take its id.
        self._known: dict[int, tuple[Own, list[Message]]] = {}

    def __call__(self, messages: Iterable[Own]) -> list[Message]:
        pairs = [self._known.get(id(each)) or (each, list(self._convert(each))) for each in messages]
        self._known = {id(pair[0]): pair for pair in pairs}
        return [message for _, converted in pairs for message in converted]
