"""Finding a user's factory: `FILE.py:FACTORY`, `package.module:factory`, or the function itself."""

import hashlib
import importlib
import inspect
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeAlias

from adapters.custom.introspection import is_users_code, module_name, reachable
from are_core.base.agent_names import REFERENCE, agent_label, underlying
from are_core.base.redaction import redact
from are_core.errors import InputError, shorten, suggest

Factory: TypeAlias = Callable[..., Any]

_COMMON_NAMES = ("adapters", "scenarios")

_import_lock = threading.RLock()
_modules: dict[tuple[Path, bytes], ModuleType] = {}


def load_factory(reference: str) -> Factory:
    """Import a factory. Raises `InputError`."""
    parts = REFERENCE.fullmatch(reference)
    assert parts is not None
    place, name = parts["file"] or parts["module"], parts["name"] or parts["member"]
    if not name:
        raise InputError(f"{place}: name the function that builds the agent, as in {place}:build.")
    found: Any = import_user_file(place) if parts["file"] else _import_module(place)
    for step in name.split("."):
        if not hasattr(found, step):
            own = [key for key, value in vars(found).items() if getattr(value, "__module__", "") == found.__name__]
            hint = _name_clash(parts["module"]) or suggest(step, own)
            raise InputError(f"{place} has no {step!r}.{hint} It defines: {', '.join(own) or 'nothing'}.")
        found = getattr(found, step)
    if not callable(found):
        raise InputError(
            f"{reference} is a {type(found).__name__}. Name a function of (tools, model) that builds the agent, "
            "since each episode needs a new one."
        )
    factory: Factory = found
    return factory


def source_digest(agent: str | Factory) -> str:
    """Digest the user's code that a factory uses: whole files for a reference, else functions and their constants."""
    if isinstance(agent, str):
        factory = load_factory(agent)
        code = [underlying(factory), *filter(is_users_code, reachable(factory))]
        paths = dict.fromkeys(getattr(sys.modules.get(module_name(each)), "__file__", None) for each in code)
        parts = [Path(path).read_bytes().replace(b"\r\n", b"\n") for path in paths if path and Path(path).is_file()]
    else:
        used = reachable(agent)
        functions = [each for each in used if inspect.isfunction(each) and is_users_code(each)]
        constants = [each for each in used if isinstance(each, str | int | float)]
        parts = [agent_label(agent).encode(), *(_compiled(each.__code__) for each in functions)]
        parts += dict.fromkeys(repr(each).encode() for each in constants)
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def _compiled(code: object) -> bytes:
    if isinstance(code, CodeType):
        return b"".join([code.co_code, repr(code.co_names).encode(), *map(_compiled, code.co_consts)])
    return repr(sorted(map(repr, code)) if isinstance(code, frozenset) else code).encode()


def import_user_file(place: str) -> ModuleType:
    """Run a file once for as long as it is unchanged. Like a script, it can import the files beside it."""
    path = Path(place).expanduser().resolve()
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{place}: cannot be read: {error.strerror}.") from None
    with _importing(place):
        if (path, content) not in _modules:
            name = f"are_user_file_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = str(path)
            _make_importable(path.parent)
            exec(compile(content, path, "exec", dont_inherit=True), vars(module))
            _modules[path, content] = module
    return _modules[path, content]


def _import_module(name: str) -> ModuleType:
    _make_importable(Path.cwd())
    with _importing(name):
        return importlib.import_module(name)


@contextmanager
def _importing(place: str) -> Iterator[None]:
    try:
        with _import_lock:
            yield
    except (Exception, SystemExit) as error:
        clash = _name_clash(error.name if isinstance(error, ImportError) else None)
        raise InputError(redact(f"{place} cannot be imported: {_describe(error)}{clash and '.'}{clash}")) from error


def _make_importable(folder: Path) -> None:
    # Last, so that a user's langgraph.py or adapters/ cannot replace a library.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    for name in _COMMON_NAMES:
        own, search_path = folder / name, importlib.import_module(name).__path__
        if own.is_dir() and not (own / "__init__.py").exists() and str(own) not in search_path:
            search_path.append(str(own))


def _name_clash(module: str | None) -> str:
    """Explain an import that found one of our packages where the user may have meant their own."""
    package = (module or "").partition(".")[0]
    if package not in _COMMON_NAMES:
        return ""
    return f" `{package}` is ARE Arena's own package. If you meant yours, rename it, for instance to my_{package}."


def _describe(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.name == "<module>"][:1]
    line = f"line {own[0].lineno}: " if own else ""
    return f"{line}{type(error).__name__}: {shorten(str(error), 500)}"
