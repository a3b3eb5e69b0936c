"""Loading the app classes in the Python files that a user names."""

import os
import sys
from collections.abc import Iterable
from types import ModuleType
from typing import Any

import cloudpickle

from adapters.custom.project import publish
from adapters.custom.source import Reference, imported
from are_core.apps.app import App
from are_core.apps.own_app import check_own_app
from are_core.errors import InputError

_Path = str | os.PathLike[str]


def load_own_apps(paths: _Path | Iterable[_Path]) -> tuple[type[App[Any]], ...]:
    """Run each file and return the apps that it defines. Raises `InputError`."""
    found: dict[str, type[App[Any]]] = {}
    modules: dict[str, ModuleType] = {}
    for path in [os.fspath(each) for each in ([paths] if isinstance(paths, str | os.PathLike) else paths)]:
        if not path.lower().endswith(".py"):
            raise InputError(f"{path}: an app of your own is given as a Python file, such as notes.py.")
        module = _import_for_good(path, modules)
        # No other process can import the module by its name.
        cloudpickle.register_pickle_by_value(module)
        classes = (each for each in vars(module).values() if isinstance(each, type) and issubclass(each, App))
        defined = [kind for kind in classes if kind.__module__ == module.__name__]
        if not defined:
            raise InputError(f"{path}: defines no app. Expected a subclass of are_arena.authoring.App.")
        for kind in defined:
            if not kind.tools and kind.__subclasses__():
                continue
            try:
                check_own_app(kind)
            except InputError as error:
                raise InputError(f"{path}: {error}") from None
            if found.setdefault(kind.__name__, kind) is not kind:
                raise InputError(f"{path}: another file also defines {kind.__name__}. Each app needs its own name.")
    return tuple(found.values())


def _import_for_good(path: str, modules: dict[str, ModuleType]) -> ModuleType:
    """Import a file, and leave its neighbours importable: workers are sent their names. Adds them to `modules`."""
    with imported(Reference.of_file(path)) as (project, module):
        if module is None:
            raise InputError(f"{path}: asks for an episode's tools or model, which only an agent's file can.")
        for name, each in project.modules.items():
            if (other := modules.setdefault(name, each)) is not each:
                raise InputError(f"{path}: another app also imports a module {name}, from {other!r}. Rename one.")
    publish(project.modules)
    sys.path += [folder for folder in project.paths if folder not in sys.path]
    return module
