"""Keeping API keys out of traces, logs and reports."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_REDACTED = "[redacted]"
_SECRET_NAME = re.compile(r"(^|[_-])(api_?key|key|token|secret|password|credentials|authorization)$", re.IGNORECASE)
_KEY_IN_TEXT = re.compile(r"(?<=Bearer )\S{8,}|(?<=[?&]key=)[^&\s'\"]+|\bsk-[\w*-]{8,}")
_NAMED_TEXT_IN_JSON = re.compile(r'"([\w-]{1,64})"\s{0,9}:\s{0,9}"([^"]+)"')
SHORTEST_SECRET = 8


def is_secret_name(name: str) -> bool:
    """Tell whether a variable or parameter of this name would hold a key."""
    spelled = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)
    return not spelled.endswith(("_per_token", "cache_key")) and _SECRET_NAME.search(spelled) is not None


def redact(text: str, secrets: Iterable[str] = ()) -> str:
    """Remove these keys, the environment's, and anything shaped like one, from text that is about to be stored."""
    in_json = (value for name, value in _NAMED_TEXT_IN_JSON.findall(text) if is_secret_name(name))
    for secret in (*secrets, *secrets_in_environment(), *in_json):
        if len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, _REDACTED)
    return _KEY_IN_TEXT.sub(_REDACTED, text)


def secrets_in_environment() -> list[str]:
    return [value.strip() for name, value in os.environ.items() if is_secret_name(name)]


def without_secrets(value: Any, name: str = "") -> Any:
    """Return a copy of a request's parameters in which keys and headers are blanked, however deep they lie."""
    if isinstance(value, Mapping):
        return {key: without_secrets(item, _inner_name(name, str(key))) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [without_secrets(item, name) for item in value]
    is_secret = isinstance(value, str) and (_holds_secrets(name) or _KEY_IN_TEXT.search(value))
    return _REDACTED if is_secret else value


def secrets_in(value: Any, name: str = "") -> Iterator[str]:
    """Yield what `without_secrets` blanks."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from secrets_in(item, _inner_name(name, str(key)))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from secrets_in(item, name)
    elif without_secrets(value, name) is not value:
        yield value


def _holds_secrets(name: str) -> bool:
    return is_secret_name(name) or name.lower().endswith("headers")


def _inner_name(outer: str, key: str) -> str:
    """All that lies under `headers` or `credentials` is secret, whatever it is called."""
    return outer if outer.lower().endswith(("headers", "credentials")) else key
