"""A real model that is asked only for the replies that the journal lacks."""

import json
import os
import uuid
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from are_core.base.redaction import SHORTEST_SECRET, secrets_in, secrets_in_environment
from are_core.base.seeds import digest
from are_core.errors import InfraError
from are_core.journal.database import EpisodeKey
from are_core.journal.link import Send
from are_core.models.provider import Completion, ModelRequest, Schemas
from are_core.servers.real_model import RealModel, UnusableReply

_COMPLETION = TypeAdapter(Completion)


def server_variables() -> dict[str, str]:
    """Return the variables by which litellm finds the server of a model that has no `api_base`."""
    return {name: url for name, url in sorted(os.environ.items()) if name.endswith(("_API_BASE", "_BASE_URL"))}


@dataclass
class EpisodeJournal:
    """One attempt's use of the journal, for all its agents or for its judge.

    Attributes:
        scope: What must be equal, beside the model and the request, for two calls to have one reply.
        servers: The run's `server_variables`.
    """

    send: Send
    episode: EpisodeKey
    scope: object
    servers: dict[str, str]
    is_judge: bool = False
    has_ended: Callable[[], bool] = lambda: False
    _occurrences: Counter[str] = field(default_factory=Counter)

    def next_key(self, call: str) -> str:
        """An episode that makes a call again wants a new sample, and so does a second agent that makes the same."""
        self._occurrences[call] += 1
        return digest(self.scope, call, self._occurrences[call])

    def claim(self, key: str) -> Completion | None:
        """Return the reply, waiting for it if another episode has asked. None if this one is to call the model."""
        while (answer := self._tell(key)).get("wait"):
            if self.has_ended():
                raise InfraError("The episode ended while it waited for a shared reply.")
        with suppress(KeyError, ValidationError):
            return _COMPLETION.validate_json(answer["completion"])
        return None

    def report(self, key: str, usd: float | None, completion: str | None) -> None:
        """End a claim, with what the call cost and any reply that may be served again."""
        self._tell(key, usd=usd or 0.0, completion=completion)

    def _tell(self, key: str, **fields: Any) -> dict[str, Any]:
        return self.send({"episode": self.episode, "is_judge": self.is_judge, "key": key, **fields})


class JournalledModel:
    """A `Provider` that writes each new reply to the journal before it returns it."""

    def __init__(self, model: RealModel, journal: EpisodeJournal) -> None:
        self.spec = spec = model.spec
        self._model = model
        self._journal = journal
        self._secrets = [*secrets_in_environment(), *secrets_in(spec.parameters)]
        prefix = f"{model.provider.upper().partition('_CHAT')[0]}_"
        server = spec.api_base or {name: url for name, url in journal.servers.items() if name.startswith(prefix)}
        self._identity = [spec.name, server, spec.api_key_env, _as_text(spec.parameters), model.treatment]

    def complete(self, request: ModelRequest) -> Completion:
        """Answer a request. Raises `InfraError` or `ContextOverflow`."""
        return self.begin(request)()

    def begin(self, request: ModelRequest) -> Callable[[], Completion]:
        """Take the key now, so that equal requests get their replies in the order in which they were made."""
        messages = [dict(sorted(message.items())) for message in request.messages]
        call = digest(
            self._identity, request.copy, messages, Schemas.of(request.tools).fingerprint, _as_text(request.options)
        )
        return partial(self._answer, self._journal.next_key(call), request, self._model.begin(request))

    def _answer(self, key: str, request: ModelRequest, fetch: Callable[[], Completion]) -> Completion:
        if known := self._journal.claim(key):
            self._model.recall(request, known)
            return replace(known, is_journalled=True)
        try:
            completion = fetch()
        except Exception as error:
            self._journal.report(key, error.cost_usd if isinstance(error, UnusableReply) else None, None)
            raise
        self._journal.report(key, completion.usage.cost_usd, self._storable(completion, request))
        return completion

    def _storable(self, completion: Completion, request: ModelRequest) -> str | None:
        """A reply that quotes a key is left out. Redacted, it would no longer be what the model said."""
        text = _COMPLETION.dump_json(completion).decode()
        keys = (*self._secrets, *secrets_in(request.options))
        return None if any(len(key) >= SHORTEST_SECRET and key in text for key in keys) else text


def _as_text(options: Any) -> str:
    return json.dumps(dict(sorted(options.items())), default=_described)


def _described(value: object) -> object:
    """A user's agent can pass any object. One that we cannot compare is equal to no other."""
    if isinstance(value, type) and issubclass(value, BaseModel):
        return value.model_json_schema()
    return value.model_dump(mode="json") if isinstance(value, BaseModel) else uuid.uuid4().hex
