"""Whose request an HTTP request to a model is, and what becomes of it."""

import inspect
import logging
import os
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial

from adapters.external.model_api import AcceptedCall, HttpResponse, ModelApi, call_gateway, refusal
from adapters.external.protocols import VENDORS, protocol_of
from adapters.external.protocols.protocol import ends_with
from adapters.intercept.http_hooks import Answer, HttpHooks
from are_core import servers
from are_core.episode.agent import Agent
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox
from are_core.errors import DelegationCapped, EpisodeOver

# Embeddings, and the APIs of Ollama, Cohere, Bedrock and Claude on Vertex: they have a cost that we cannot count.
# Other services have paths like the first ones, so such a request counts only if it names a model.
_COMMON_ROUTES = r"/embeddings|/v1/completions|/responses/compact|/api/(chat|generate|embed)|/v2/chat"
_OTHER_MODEL_ROUTES = rf"{_COMMON_ROUTES}|/model/.+/(converse|invoke)[\w-]*|:(\w*[eE]mbedContents?|\w*[rR]awPredict)"
_OUR_MODEL_CLIENTS = f"{servers.__name__}."
# SDKs refuse to build a client without a key. This is also what our own provider sends when it has none.
_PLACEHOLDER_KEY = "none"

_Handler = Callable[[str, bytes | None], HttpResponse | None]
_of_this_thread: ContextVar[_Handler | None] = ContextVar("model_request_handler", default=None)
# For threads that an agent starts without passing its context on. The last is that of the agent that began last.
_of_other_threads: list[_Handler] = []
_for_good = ExitStack()


class WatchedAgent:
    """A user's agent. Under `--intercept` the gateway answers its own clients; otherwise their use is recorded."""

    def __init__(self, label: str, tools: Toolbox, model: Gateway, build: Callable[[], Agent]) -> None:
        self._label = label
        self._tools = tools
        self._model = model
        self._api = ModelApi()
        with self._acting():
            self._agent = build()

    def respond(self, message: str) -> str:
        with self._acting():
            return self._tools.result_of(self._agent.respond(message))

    @contextmanager
    def _acting(self) -> Iterator[None]:
        _of_other_threads.append(self._handle)
        try:
            with _HOOKS.held(), _handled_by(self._handle):
                yield
        finally:
            _of_other_threads.remove(self._handle)

    def _handle(self, path: str, content: bytes | None) -> HttpResponse | None:
        protocol = protocol_of(path)
        if self._model.intercepts and protocol and content is not None:
            outcome = self._api.accept("POST", path, content)
            return self._complete(outcome) if isinstance(outcome, AcceptedCall) else outcome
        if not (protocol and protocol.is_token_count(path)):
            self._model.note_own_model()
            _warn_once(self._label, can_be_intercepted=protocol is not None and content is not None)
        return None

    def _complete(self, call: AcceptedCall) -> HttpResponse:
        """This blocks an event loop too, which keeps calls in order and lets no HTTP timeout fire."""
        reply = None
        # An SDK would take an exception for a broken connection, and try again.
        with suppress(EpisodeOver, DelegationCapped):
            reply = call_gateway(self._model, call.asked)
        return call.response(reply)


@contextmanager
def clients_without_calls() -> Iterator[None]:
    """Let agents build their clients but not call them, and leave the process as it was."""
    with _HOOKS.held(), _variables_for_clients(), _handled_by(_refuse):
        yield


@cache
def prepare_worker(*, intercept: bool) -> None:
    """Set up a process that exists to play users' agents, before it imports one and before any clock runs."""
    _for_good.enter_context(_HOOKS.held())
    if intercept:
        _for_good.enter_context(_variables_for_clients())
        _of_other_threads.append(_refuse)


def _route(method: str, path: str) -> Answer | None:
    if method != "POST" or not (protocol_of(path) or ends_with(_OTHER_MODEL_ROUTES, path)) or _is_ours():
        return None
    handler = _of_this_thread.get() or next(iter(_of_other_threads[-1:]), None)
    return partial(_answer, handler, path) if handler else None


def _is_ours() -> bool:
    """Tell whether the run's model or judge is sending. They use the same libraries as agents, on any thread."""
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(inspect.currentframe()))
    return any(module.startswith(_OUR_MODEL_CLIENTS) for module in modules)


def _answer(handler: _Handler, path: str, content: bytes | None) -> HttpResponse | None:
    protocol = protocol_of(path)
    telltale = protocol.telltale if protocol else b'"model"' if ends_with(_COMMON_ROUTES, path) else b""
    return handler(path, content) if content is None or telltale in content else None


_HOOKS = HttpHooks(_route)


def _refuse(path: str, _content: bytes | None) -> HttpResponse | None:
    message = "Under --intercept, a model can be called only during an episode. Move this call into the agent."
    return refusal(path, 400, "no_episode", message) if protocol_of(path) else None


@contextmanager
def _handled_by(handler: _Handler) -> Iterator[None]:
    token = _of_this_thread.set(handler)
    try:
        yield
    finally:
        _of_this_thread.reset(token)


@contextmanager
def _variables_for_clients() -> Iterator[None]:
    """Fill in missing keys and turn trace uploads off. No variable is changed, since our provider reads them too."""
    added: dict[str, str] = {}
    for vendor in VENDORS:
        if not any(name in os.environ for name in (*vendor.key_variables, *vendor.other_key_variables)):
            added |= dict.fromkeys(vendor.key_variables, _PLACEHOLDER_KEY)
        added |= {name: "1" for name in vendor.upload_switches if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in [name for name, value in added.items() if os.environ.get(name) == value]:
            del os.environ[name]


@cache
def _warn_once(agent: str, *, can_be_intercepted: bool) -> None:
    advice = (
        "Pass --intercept to have the run's model answer it" if can_be_intercepted else "--intercept cannot serve it"
    )
    logging.getLogger("are_arena").warning(
        "Warning: %r uses a model client of its own, so its tokens and cost are unknown. %s.", agent, advice
    )
