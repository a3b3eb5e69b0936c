"""Parsing a document but for its app states, which are nearly all of it and mostly go unused."""

from typing import Any

import msgspec

from are_core.base.json_text import dump_json
from are_core.base.user_files import parse_json
from are_core.scenario.file_format import StoredScenario

_NULL = msgspec.Raw(b"null")


class _App(msgspec.Struct):
    name: Any = msgspec.UNSET
    class_name: Any = None
    app_state: msgspec.Raw = _NULL


_OTHER_KEYS = [key for key in StoredScenario.model_fields if key != "apps"]
_DECODER = msgspec.json.Decoder(
    msgspec.defstruct("_Document", [("apps", list[_App], []), *((key, Any, msgspec.UNSET) for key in _OTHER_KEYS)])
)


def split_document(content: bytes, origin: str) -> tuple[Any, list[memoryview | None]]:
    """Return the parsed document without its states, and each app's state as JSON; None for one that is empty."""
    try:
        document: Any = _DECODER.decode(content)
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError):
        return _split_slowly(parse_json(content, origin))
    states = [memoryview(app.app_state) for app in document.apps]
    if not all(bytes(state[:4]).startswith((b"{", b"null")) for state in states):
        return _split_slowly(parse_json(content, origin))
    outline = _given({key: getattr(document, key) for key in _OTHER_KEYS})
    outline["apps"] = [_given({"name": app.name, "class_name": app.class_name}) for app in document.apps]
    return outline, [None if _is_empty(state) else state for state in states]


def _is_empty(state: memoryview) -> bool:
    return bytes(state[:4]) == b"null" or bytes(state[1:65]).lstrip().startswith(b"}")


def _split_slowly(parsed: Any) -> tuple[Any, list[memoryview | None]]:
    """For a document of an unusual shape, which validation will most likely refuse with the place and the reason."""
    apps = parsed.get("apps") if isinstance(parsed, dict) else None
    states = [app.get("app_state") for app in apps if isinstance(app, dict)] if isinstance(apps, list) else []
    return parsed, [memoryview(dump_json(state)) if state else None for state in states]


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not msgspec.UNSET}
