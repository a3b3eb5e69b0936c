"""What a wire protocol decides. Nothing here needs a web framework."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from are_core.base.json_text import dump_json
from are_core.models.provider import Message
from are_core.models.reply import Reply

MODEL_NAME = "are-arena"
EVENT_STREAM = "text/event-stream"


@dataclass(frozen=True)
class ClientRequest:
    """A client's request, as the gateway takes it.

    Attributes:
        options: What the agent needs in order to read the reply, such as `stop`.
        overruled: The settings that it asked for and does not get, apart from the model.
        model: The name of the model that it asked for.
        protocol: The title of the wire protocol that it came in.
    """

    history: list[Message]
    tools: list[dict[str, Any]]
    options: dict[str, Any]
    overruled: list[str]
    model: str = MODEL_NAME
    protocol: str = ""


@dataclass(frozen=True)
class Body:
    """The content of a response."""

    content: bytes
    media_type: str = "application/json"


@dataclass(frozen=True)
class Vendor:
    """How one vendor's SDKs are pointed at a server.

    Attributes:
        url_variables: The environment variables that give them its URL.
        base_path: What that URL ends with.
        key_variables: Those that give them the key, which is the episode's token.
        key_header: Where they send it, if not as `Authorization: Bearer`.
        other_key_variables: Further variables in which a user may have a key of their own.
        upload_switches: Variables that, set to 1, keep them from uploading traces.
    """

    name: str
    url_variables: tuple[str, ...]
    base_path: str
    key_variables: tuple[str, ...]
    key_header: str = ""
    other_key_variables: tuple[str, ...] = ()
    upload_switches: tuple[str, ...] = ()


class WireProtocol(ABC):
    """One model API. An instance serves one agent, so it may remember earlier calls.

    A `path` may have any prefix, since servers differ in that, and may end with a query.

    Attributes:
        routes: Its requests, as an error lists them.
        call_route: How the path of a model call ends, as a regular expression.
        count_route: The same, for a request to count tokens.
        telltale: What its requests contain, if other services use such paths too.
        count_field: The field that answers a request to count tokens.
    """

    title: ClassVar[str]
    vendor: ClassVar[Vendor]
    routes: ClassVar[str]
    call_route: ClassVar[str]
    telltale: ClassVar[bytes] = b""
    count_route: ClassVar[str | None] = None
    count_field: ClassVar[str] = "input_tokens"

    @classmethod
    def is_model_call(cls, path: str) -> bool:
        return ends_with(cls.call_route, path)

    @classmethod
    def is_token_count(cls, path: str) -> bool:
        return cls.count_route is not None and ends_with(cls.count_route, path)

    @classmethod
    def lookup(cls, path: str) -> Body | None:
        """Answer a GET, such as for the list of models; None if it is not this protocol's."""
        return None

    @classmethod
    @abstractmethod
    def error(cls, status: int, code: str, message: str) -> Body:
        """Write an error as this protocol's clients expect it."""

    @abstractmethod
    def read(self, path: str, fields: Any) -> ClientRequest:
        """Translate a model call, or a request to count its tokens. Raises `ValueError`."""

    @abstractmethod
    def write(self, path: str, fields: Any, reply: Reply) -> Body:
        """Translate the reply to a call that `read` has accepted. A stream is whole, since its time is charged."""


def ends_with(route: str, path: str) -> bool:
    """Tell whether a path, without its query, ends as a regular expression says."""
    return re.search(f"(?:{route})/?$", path.partition("?")[0]) is not None


def named_events(events: Iterable[Mapping[str, Any]]) -> Body:
    """Write server-sent events that are named after their `type`."""
    lines = (b"event: %s\ndata: %s\n\n" % (event["type"].encode(), dump_json(event)) for event in events)
    return Body(b"".join(lines), EVENT_STREAM)
