"""What a user's factory refers to, directly or through the user's other functions and classes.

This reads bytecode, since a function from a notebook has no file. Stored runs hold digests of what `reachable` returns,
so it must go on returning the same.
"""

import dis
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_OURS = ("are_arena", "are_core", "adapters", "agent2agent", "scenarios")


def reachable(factory: Any) -> list[Any]:
    """Return the factory and every value that its code names. Libraries are listed, but not looked into."""
    found, seen = [factory], {id(factory)}
    for value in found:
        for part in _parts(value):
            if id(part) not in seen:
                seen.add(id(part))
                found.append(part)
    return found


def is_users_code(value: Any) -> bool:
    """Tell whether a value is a function, class or module that belongs to no library."""
    if not (inspect.isfunction(value) or inspect.isclass(value) or inspect.ismodule(value)):
        return False
    name = module_name(value)
    package, file = name.partition(".")[0], getattr(sys.modules.get(name), "__file__", None)
    return package == "__main__" or not (is_reserved(package) or is_installed(file or ""))


def is_reserved(package: str) -> bool:
    """Tell whether a top-level name is Python's or ours."""
    return package in sys.stdlib_module_names or package in _OURS or package == "__main__"


def is_installed(path: str | Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(path).parts)


def module_name(value: Any) -> str:
    return value.__name__ if isinstance(value, ModuleType) else str(getattr(value, "__module__", ""))


def imported_by(code: CodeType) -> Iterator[str]:
    """Yield the module of each import statement in some code."""
    steps = (step for each in _nested(code) for step in dis.get_instructions(each))
    return (step.argval for step in steps if step.opname == "IMPORT_NAME")


def _parts(value: Any) -> Iterator[Any]:
    if isinstance(value, partial):
        yield from (value.func, *value.args, *value.keywords.values())
    elif inspect.ismethod(value):
        yield from (value.__func__, value.__self__)
    elif isinstance(value, staticmethod | classmethod):
        yield value.__func__
    elif is_users_code(type(value)):
        yield from (type(value), *getattr(value, "__dict__", {}).values())
    elif is_users_code(value) and inspect.isclass(value):
        yield from (*value.__bases__, *vars(value).values())
    elif is_users_code(value) and inspect.isfunction(value):
        yield from _named_by(value)


def _named_by(function: Any) -> Iterator[Any]:
    names = [name for code in _nested(function.__code__) for name in code.co_names]
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    yield from (*values, *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
    for module in filter(is_users_code, filter(inspect.ismodule, values)):
        yield from (vars(module)[name] for name in names if name in vars(module))
    for cell in function.__closure__ or ():
        with suppress(ValueError):
            yield cell.cell_contents


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
