"""What the gateway and the judge ask of a model. Messages and tools are in OpenAI's chat format."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol, cast
from urllib.parse import urlsplit

import orjson
import xxhash
from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError, field_serializer, field_validator

from are_core.base.json_text import dump_json
from are_core.base.redaction import is_secret_name, without_secrets
from are_core.errors import InputError, describe_invalid
from are_core.models.stopwatch import Stopwatch
from are_core.trace.trace import MAIN_NODE, Usage

Message = dict[str, Any]

SCRIPT_PREFIX = "script:"
_BYTES_PER_TOKEN = 4
_SET_BY_THE_GATEWAY = (
    "model",
    "messages",
    "tools",
    "stream",
    "n",
    "api_base",
    "base_url",
    "num_retries",
    "max_retries",
)


class ModelSpec(BaseModel):
    """A model and how it is called.

    Attributes:
        name: A litellm name, `oracle`, `idle` or `script:FILE`.
        api_base: The URL of an OpenAI-style server.
        api_key_env: The environment variable that holds the key, if not the provider's usual one.
        parameters: Sent with every request, such as `temperature`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(min_length=1)
    api_base: str | None = None
    api_key_env: str | None = None
    parameters: dict[str, JsonValue] = Field(default_factory=dict)

    @property
    def is_scripted(self) -> bool:
        return self.name in ("oracle", "idle") or self.name.startswith(SCRIPT_PREFIX)

    @property
    def is_thinking(self) -> bool:
        """Whether its parameters ask for reasoning."""
        return bool(self.parameters.keys() & {"thinking", "reasoning_effort"})

    @field_serializer("parameters")
    def _storable(self, parameters: dict[str, JsonValue]) -> Any:
        return without_secrets(parameters)

    @field_validator("api_base")
    @classmethod
    def _plain_url(cls, url: str | None) -> str | None:
        if url is not None:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname:
                raise ValueError("should be a URL such as http://localhost:8000/v1")
            if parts.username or parts.password or parts.query:
                raise ValueError(
                    "is stored with the run, so it may hold no password or query. Put keys in the environment"
                )
        return url

    @field_validator("api_key_env")
    @classmethod
    def _redactable_variable(cls, name: str | None) -> str | None:
        if name is not None and not (name.isidentifier() and is_secret_name(name)):
            raise ValueError("should be the name of an environment variable that ends in _KEY or _TOKEN, not the key")
        return name

    @field_validator("parameters")
    @classmethod
    def _nothing_secret_or_reserved(cls, parameters: dict[str, JsonValue]) -> dict[str, JsonValue]:
        for name in parameters:
            if is_secret_name(name) or name.endswith("headers"):
                raise ValueError(f"{name} would be stored with the run. Put keys in the environment")
            if name in _SET_BY_THE_GATEWAY:
                raise ValueError(f"{name} is set by the gateway and cannot be a parameter")
        return parameters


def real_model_spec(name: str, api_base: str | None, whose: str, accepted: str = "a real model") -> ModelSpec:
    """Read the flags that name a model where a scripted one will not do, such as "the judge". Raises `InputError`."""
    try:
        spec = ModelSpec(name=name, api_base=api_base)
    except ValidationError as error:
        raise InputError(f"{whose}'s {describe_invalid(error)}.") from None
    if spec.is_scripted:
        raise InputError(f"{name} is scripted, and {whose} needs {accepted}.")
    return spec


class Schemas(list[dict[str, Any]]):
    """Tools that no longer change. They are most of a request, so the JSON to send, digest and measure is made once."""

    @classmethod
    def of(cls, tools: Sequence[dict[str, Any]]) -> "Schemas":
        return tools if isinstance(tools, Schemas) else cls(tools)

    @cached_property
    def json(self) -> bytes:
        return dump_json(self)

    @cached_property
    def fingerprint(self) -> str:
        return xxhash.xxh3_128_hexdigest(self.json)

    @property
    def ready_to_dump(self) -> orjson.Fragment:
        return orjson.Fragment(self.json)


@dataclass(frozen=True)
class ModelRequest:
    """One request.

    Attributes:
        options: What the framework asks for besides, such as `stop` and `tool_choice`.
        node, delegation: Who asks, and for which task. They are not sent.
        copy: Names a fork, or a copy in a panel, that must have samples of its own: no other copy gets its replies
            from the journal. It is not sent.
        stopwatch: Runs while the request is at a server.
    """

    messages: Sequence[Message]
    tools: Sequence[dict[str, Any]] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    node: str = MAIN_NODE
    delegation: int | None = None
    copy: str = ""
    stopwatch: Stopwatch = field(default_factory=Stopwatch, compare=False, repr=False)


@dataclass(frozen=True)
class Completion:
    """A model's answer.

    Attributes:
        latency_seconds: How long the successful attempt took, without back-off.
        wall_seconds: The real time that counts towards the wall limit. A scripted model takes none.
        raw_message: The reply as the server sent it, if `repairs` changed it.
        accommodations: How the request was changed, because the server had refused one like it.
        is_journalled: Whether it came from the journal, so that nothing was paid for it now.
    """

    message: Message
    usage: Usage
    latency_seconds: float
    finish_reason: str | None = None
    served_model: str | None = None
    wall_seconds: float = 0.0
    raw_message: Message | None = None
    repairs: tuple[str, ...] = ()
    accommodations: tuple[str, ...] = ()
    is_journalled: bool = False

    @property
    def text(self) -> str:
        return str(self.message.get("content") or "")


class Provider(Protocol):
    """A model that can be called.

    One that takes real time also has `begin(request)`, so that several requests can be out at once. That does at once
    whatever depends on the order of calls, and returns a function that does the rest of `complete` in any thread.
    """

    @property
    def spec(self) -> ModelSpec: ...

    def complete(self, request: ModelRequest) -> Completion:
        """Answer a request. Raises `InfraError`, `ContextOverflow` or `ScriptEnded`."""


ProviderFactory = Callable[[ModelSpec], Provider]
"""Opens the models of one episode. Real, scripted and replayed episodes differ only in this."""


class ScriptEnded(Exception):
    """A scripted model has nothing left to do."""


class LateFailure(Exception):
    """A recorded error that took effect only after some simulated time."""

    def __init__(self, error: Exception, sim_seconds: float) -> None:
        super().__init__(str(error))
        self.error = error
        self.sim_seconds = sim_seconds


def begin_call(provider: Provider, request: ModelRequest) -> Callable[[], Completion]:
    """Return a function that waits for the reply, or raises the call's error. Raises `ScriptEnded`."""
    outcome: Future[Completion] = Future()
    try:
        if hasattr(provider, "begin"):
            return cast(Callable[[], Completion], provider.begin(request))
        outcome.set_result(provider.complete(request))
    except ScriptEnded:
        raise
    except Exception as error:  # noqa: BLE001 - it is raised again where the outcome is read
        outcome.set_exception(error)
    return outcome.result


def estimate_usage(request: ModelRequest, reply: Message) -> Usage:
    """Count tokens by the size of the request and the reply, for a model that reports none."""
    request_bytes = len(dump_json(request.messages)) + (len(Schemas.of(request.tools).json) if request.tools else 0)
    return Usage(
        input_tokens=-(-request_bytes // _BYTES_PER_TOKEN),
        output_tokens=-(-len(dump_json(reply)) // _BYTES_PER_TOKEN),
        estimated=True,
    )
