"""Keeping API keys out of traces, logs and reports."""

import os
import re

_SECRET_NAME = re.compile(r"(^|_)(api_?key|key|token|secret|password|credentials)$", re.IGNORECASE)
_KEY_IN_TEXT = re.compile(r"(?<=Bearer )\S{8,}|(?<=[?&]key=)[^&\s'\"]+|\bsk-[\w*-]{8,}")
_SHORTEST_SECRET = 8


def is_secret_name(name: str) -> bool:
    """Tell whether a variable or parameter of this name would hold a key."""
    return not name.endswith(("_per_token", "cache_key")) and _SECRET_NAME.search(name) is not None


def redact(text: str) -> str:
    """Remove the environment's keys, and anything shaped like one, from an error that is about to be stored."""
    for name, value in os.environ.items():
        if is_secret_name(name) and len(value.strip()) >= _SHORTEST_SECRET:
            text = text.replace(value.strip(), "[redacted]")
    return _KEY_IN_TEXT.sub("[redacted]", text)
