"""The modules in a user's folder, kept apart from modules of the same name in another folder.

Python has one table of modules for the process. A project's modules are in it only while the project is entered, and
an import statement in one of them enters it again, so that it finds its own neighbours whenever it runs.
"""

import builtins
import hashlib
import importlib
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from adapters.custom.introspection import is_installed, is_reserved

COMMON_NAMES = ("adapters", "scenarios")
"""Packages of ours whose names users also give to folders."""

_lock = threading.RLock()
_entered: list["Project"] = []
_shared: dict[tuple[Path, ...], "Project"] = {}


class Project:
    """Imports from some folders, as a script does from its own. An installed library of the same name comes first.

    Args:
        shares_modules: False to run again even those of its modules that the process has loaded already.

    Attributes:
        paths: The folders, and those that the project's code has added to `sys.path`.
        modules: What has been imported from them, by name.
        files: The content of each file as it was run.
        ran_for: The files that importing an agent's file or module ran, as far as they had not run before.
        needs_episode: Those files and modules that asked for an episode's tools or model, and any framework named.
    """

    def __init__(self, folders: Sequence[Path], *, shares_modules: bool = True) -> None:
        self.paths = list(map(str, folders))
        self.modules: dict[str, ModuleType] = {}
        self.files: dict[Path, bytes] = {}
        self.ran_for: dict[Path | str, list[Path]] = {}
        self.needs_episode: dict[Path | str, str | None] = {}
        self._shares_modules = shares_modules
        self._outer_path: list[str] = []
        self._builtins = vars(builtins) | {"__import__": self._import}
        importlib.invalidate_caches()

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Let the project's modules stand in for any others of their names."""
        with _lock:
            if _Finder not in sys.meta_path:
                sys.meta_path.insert(0, _Finder)
            earlier_outer_path, self._outer_path = self._outer_path, list(sys.path)
            sys.path += [path for path in self.paths if path not in sys.path]
            hidden = _withdraw([*self._replaced(), *self.modules])
            publish(self.modules)
            _entered.append(self)
        try:
            yield
        finally:
            with _lock:
                _entered.pop()
                self.paths = self._search_path()
                # What a library has added stays, since the library stays.
                sys.path[:] = [path for path in sys.path if path in self._outer_path or is_installed(path)]
                self._outer_path = earlier_outer_path
                _withdraw(self.modules)
                publish(hidden | (_entered[-1].modules if _entered else {}))

    def run_file(self, path: Path) -> ModuleType:
        """Run a file, once, under a name that no other has. The project must be entered."""
        name = f"are_user_file_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
        if name not in self.modules:
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = str(path)
            self.execute(module)
        return self.modules[name]

    def execute(self, module: ModuleType) -> None:
        """Run a module from its source: cached bytecode misses an edit made within a second of it."""
        name, path = module.__name__, Path(str(module.__file__))
        content = self.files[path] = path.read_bytes()
        vars(module)["__builtins__"] = self._builtins
        self.modules[name] = module
        try:
            exec(compile(content, path, "exec", dont_inherit=True), vars(module))
        except BaseException:
            del self.modules[name]
            raise
        self.modules[name] = sys.modules.get(name, module)

    def find(self, name: str) -> ModuleSpec | None:
        """Return where a top-level module is, if it is the project's."""
        spec = None if is_reserved(name) else find_in(name, self._search_path())
        if spec is None or (spec.origin and is_installed(spec.origin)):
            return None
        # A folder without an __init__.py gives way to any module, as it does in Python.
        rivals = [path for path in sys.path if is_installed(path) or not spec.origin]
        rival = find_in(name, rivals)
        return None if rival and (rival.origin or any(map(is_installed, _folders(rival)))) else spec

    def find_below(self, name: str, path: Sequence[str]) -> ModuleSpec | None:
        """Return where a module of a package is, if it is the project's."""
        package = name.rpartition(".")[0]
        spec = find_in(name, path) if package in self.modules or package in COMMON_NAMES else None
        if package in COMMON_NAMES:
            return None if spec else find_in(name, common_folders(package, self.paths))
        return spec

    def _search_path(self) -> list[str]:
        is_new = set(sys.path).difference(self._outer_path, self.paths) if self._outer_path else ()
        return [*(path for path in dict.fromkeys(sys.path) if path in is_new), *self.paths]

    def _replaced(self) -> list[str]:
        """List the loaded modules that must make way."""
        names = {_top(entry.name) for path in self.paths for entry in Path(path).glob("*")}
        taken = {name for name in names if name in sys.modules and self._replaces(name)}
        taken.update(name for each in _entered for name in each.modules if _top(name) in COMMON_NAMES)
        # Only if need be: going through all modules makes a forked worker copy 20 MB that it would otherwise share.
        return [name for name in list(sys.modules) if name in taken or _top(name) in taken] if taken else []

    def _replaces(self, name: str) -> bool:
        own, loaded = self.find(name), getattr(sys.modules.get(name), "__spec__", None)
        if not own or not loaded or any(map(is_installed, _place(loaded))):
            return False
        return not self._shares_modules or _place(own) != _place(loaded)

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if _entered[-1:] == [self] or not (level or _top(name) in COMMON_NAMES or self.find(_top(name))):
            return builtins.__import__(name, globals, locals, fromlist, level)
        with _lock, self.entered():
            module = builtins.__import__(name, globals, locals, fromlist, level)
            # A copy, since our package loses the project's modules as attributes before the statement reads them.
            return SimpleNamespace(**vars(module)) if getattr(module, "__name__", "") in COMMON_NAMES else module


def shared_project(folders: Sequence[Path]) -> Project:
    """Return the one project of some folders in this process, or a new one if a file of it has been edited."""
    with _lock:
        known = _shared.get(tuple(folders))
        with suppress(OSError):
            if known and all(path.read_bytes() == content for path, content in known.files.items()):
                return known
        project = _shared[tuple(folders)] = Project(folders)
        return project


def publish(modules: Mapping[str, ModuleType]) -> None:
    """Have imports find these modules."""
    sys.modules.update(modules)
    for name, module in modules.items():
        _as_attribute(name, module)


def common_folders(package: str, paths: Sequence[str]) -> list[str]:
    """Return the user's folders that are named like a package of ours. Without an __init__.py, they add to it."""
    return [str(Path(path, package)) for path in paths if not Path(path, package, "__init__.py").exists()]


def find_in(name: str, folders: Sequence[str]) -> ModuleSpec | None:
    """Find a module by the last part of its name, without running anything."""
    spec = PathFinder.find_spec(name.rpartition(".")[2], folders)
    if spec is not None and spec.origin is None:
        # Python's own list would be worked out again from sys.path.
        spec.submodule_search_locations = [str(each) for path in folders if (each := Path(path, spec.name)).is_dir()]
    return spec


class _Finder:
    """Hands the import system the modules of the project that was entered last."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        for project in _entered[::-1]:
            spec = project.find(name) if path is None else project.find_below(name, path)
            if spec and (spec.origin is None or isinstance(spec.loader, SourceFileLoader)):
                spec.name, spec.loader = name, _Loader(name, spec.origin or "", project)
                return spec
        return None


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, project: Project) -> None:
        super().__init__(name, path)
        self._project = project

    def exec_module(self, module: ModuleType) -> None:
        if self.path:
            self._project.execute(module)
        else:
            self._project.modules[module.__name__] = module


def _withdraw(names: Iterable[str]) -> dict[str, ModuleType]:
    withdrawn = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    for name in withdrawn:
        _as_attribute(name, None)
    return withdrawn


def _as_attribute(name: str, module: ModuleType | None) -> None:
    """A user's module in one of our packages is also an attribute of it, which `from` would find first."""
    package, _, member = name.rpartition(".")
    if package in COMMON_NAMES:
        members = vars(importlib.import_module(package))
        members.update({member: module}) if module else members.pop(member, None)


def _top(name: str) -> str:
    return name.partition(".")[0]


def _folders(spec: ModuleSpec) -> list[str]:
    return list(spec.submodule_search_locations or ())


def _place(spec: Any) -> list[str]:
    return [spec.origin] if spec.origin else _folders(spec)
