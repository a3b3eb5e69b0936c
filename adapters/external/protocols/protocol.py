"""What a wire protocol decides. Nothing here needs a web framework."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from are_core.models.provider import Message
from are_core.models.reply import Reply

MODEL_NAME = "are-arena"


@dataclass(frozen=True)
class ClientRequest:
    """A client's request, as the gateway takes it.

    Attributes:
        options: What the agent needs in order to read the reply, such as `stop`.
        overruled: The settings that it asked for and does not get.
    """

    history: list[Message]
    tools: list[dict[str, Any]]
    options: dict[str, Any]
    overruled: list[str]


@dataclass(frozen=True)
class Body:
    """The content of a response."""

    content: bytes
    media_type: str = "application/json"


class WireProtocol(ABC):
    """One model API.

    Attributes:
        routes: Its requests, as an error lists them.
        url_variables: The environment variables that give its SDKs the server's URL.
        base_path: What those URLs end with.
        key_variable: The variable that gives them the key, which is the episode's token.
    """

    routes: str
    url_variables: tuple[str, ...]
    base_path: str
    key_variable: str

    @abstractmethod
    def token(self, headers: Mapping[str, str]) -> str | None:
        """Return the key that a request carries in this protocol's way."""

    @abstractmethod
    def is_model_call(self, method: str, path: str) -> bool:
        """Tell whether a request asks for a model's reply."""

    @abstractmethod
    def lookup(self, method: str, path: str) -> Body | None:
        """Answer a request that needs no model, such as for the list of models; None if it is not one."""

    @abstractmethod
    def read(self, path: str, fields: Any) -> ClientRequest:
        """Translate a model call. Raises `ValueError`."""

    @abstractmethod
    def write(self, path: str, fields: Any, reply: Reply) -> Body:
        """Translate the reply to a call that `read` has accepted."""

    @abstractmethod
    def error(self, code: str, message: str) -> Body:
        """Write an error as this protocol's clients expect it."""
