"""Finding a user's factory: `FILE.py:FACTORY`, `package.module:factory`, or the function itself."""

import hashlib
import importlib
import inspect
import re
import sys
import threading
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeAlias

from are_core.errors import InputError, shorten, suggest
from are_core.redaction import redact

Factory: TypeAlias = Callable[..., Any]

_REFERENCE = re.compile(
    r"(?P<file>.+\.py)(?::(?P<name>[^:/\\]*))?|(?P<module>[\w.]+):(?P<member>[\w.]+)", re.IGNORECASE
)
_importing = threading.RLock()
_modules: dict[tuple[Path, bytes], ModuleType] = {}


def is_reference(agent: str) -> bool:
    """Tell whether text has the form of a reference to a factory."""
    return _REFERENCE.fullmatch(agent) is not None


def anchored(agent: str, folder: Path) -> str:
    """Return `FILE.py:FACTORY` with its path taken from a folder. Any other agent is returned as it is."""
    parts = _REFERENCE.fullmatch(agent)
    if parts is None or not parts["file"] or agent.lower().startswith("cmd:"):
        return agent
    return f"{(folder / Path(parts['file']).expanduser()).absolute()}{agent[parts.end('file') :]}"


def load_factory(reference: str) -> Factory:
    """Import a factory. Raises `InputError`."""
    parts = _REFERENCE.fullmatch(reference)
    assert parts is not None
    place, name = parts["file"] or parts["module"], parts["name"] or parts["member"]
    if not name:
        raise InputError(f"{place}: name the function that builds the agent, as in {place}:build.")
    try:
        with _importing:
            found: Any = _import_file(place) if parts["file"] else _import_module(place)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(redact(f"{place} cannot be imported: {_describe(error)}")) from error
    for step in name.split("."):
        if not hasattr(found, step):
            own = [key for key, value in vars(found).items() if getattr(value, "__module__", "") == found.__name__]
            raise InputError(f"{place} has no {step!r}.{suggest(step, own)} It defines: {', '.join(own) or 'nothing'}.")
        found = getattr(found, step)
    if not callable(found):
        raise InputError(
            f"{reference} is a {type(found).__name__}. Name a function of (tools, model) that builds the agent, "
            "since each episode needs a new one."
        )
    factory: Factory = found
    return factory


def underlying(factory: Factory) -> Any:
    """Return the function or class that holds a factory's code."""
    inner = inspect.unwrap(factory)
    if isinstance(inner, partial):
        return underlying(inner.func)
    return inner if inspect.isroutine(inner) or inspect.isclass(inner) else type(inner)


def source_digest(agent: str | Factory) -> str:
    """Digest the file that a reference names, or a function's own code. What either imports is not covered."""
    if isinstance(agent, str):
        parts = _REFERENCE.fullmatch(agent)
        assert parts is not None
        load_factory(agent)
        path = parts["file"] or sys.modules[parts["module"]].__file__
        content = Path(path).expanduser().read_bytes().replace(b"\r\n", b"\n") if path else b""
    else:
        try:
            content = inspect.getsource(underlying(agent)).encode()
        except (OSError, TypeError):
            content = _compiled(getattr(underlying(agent), "__code__", None))
    return hashlib.sha256(content).hexdigest()[:16]


def _compiled(code: object) -> bytes:
    if isinstance(code, CodeType):
        return b"".join([code.co_code, repr(code.co_names).encode(), *map(_compiled, code.co_consts)])
    return repr(sorted(map(repr, code)) if isinstance(code, frozenset) else code).encode()


def _import_file(place: str) -> ModuleType:
    """Run a file once for as long as it is unchanged. Like a script, it can import the files beside it."""
    path = Path(place).expanduser().resolve()
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{place}: cannot be read: {error.strerror}.") from None
    if (path, content) not in _modules:
        name = f"are_agent_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        _make_importable(path.parent)
        exec(compile(content, path, "exec", dont_inherit=True), vars(module))
        _modules[path, content] = module
    return _modules[path, content]


def _import_module(name: str) -> ModuleType:
    _make_importable(Path.cwd())
    return importlib.import_module(name)


def _make_importable(folder: Path) -> None:
    # Last, so that a user's langgraph.py or adapters/ cannot replace a library.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def _describe(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.name == "<module>"][:1]
    line = f"line {own[0].lineno}: " if own else ""
    return f"{line}{type(error).__name__}: {shorten(str(error), 500)}"
