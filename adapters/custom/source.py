"""Finding and importing a user's agent: `FILE.py:NAME`, `package.module:name`, or a framework's JSON file."""

import importlib
import inspect
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from adapters.accessors import CHECKING, NeedsEpisode, giving
from adapters.custom.introspection import module_name
from adapters.custom.project import COMMON_NAMES, Project, shared_project
from adapters.json_agents import dependency_folders, graph_target, package_root, read_agent_file
from are_core.base.agent_names import REFERENCE
from are_core.base.redaction import redact
from are_core.errors import InputError, describe_exception, shorten, suggest

Factory: TypeAlias = Callable[..., Any]

_import_lock = threading.RLock()


@dataclass(frozen=True)
class Reference:
    """Where a user's agent is defined.

    Attributes:
        place: A file or a module, as it was typed.
        folders: Where its imports are looked for.
        declared_in: The JSON file that names or holds the agent.
        component: That file's content, if it is an AutoGen component.
    """

    place: str
    name: str
    file: Path | None
    folders: tuple[Path, ...]
    declared_in: Path | None = None
    component: dict[str, Any] | None = None

    @classmethod
    def parse(cls, text: str) -> "Reference":
        """Read `FILE.py:NAME`, `package.module:name` or `FILE.json[:GRAPH]`. Raises `InputError`."""
        parts = REFERENCE.fullmatch(text)
        assert parts is not None
        place, name = parts["file"] or parts["module"], parts["name"] or parts["member"]
        if parts["file"] and place.lower().endswith(".json"):
            if Path(place).expanduser().exists() or not name or not place.replace(".", "_").isidentifier():
                return cls._of_json(Path(place).expanduser(), name or "")
            return cls(place, name, None, (Path.cwd(),))  # A module named json, in a package.
        if not name:
            raise InputError(f"{place}: name the function that builds the agent, as in {place}:build.")
        return cls.of_file(place, name) if parts["file"] else cls(place, name, None, (Path.cwd(),))

    @classmethod
    def of_file(cls, place: str, name: str = "") -> "Reference":
        file = Path(place).expanduser().resolve()
        return cls(place, name, file, tuple(dict.fromkeys([file.parent, package_root(file.parent)])))

    @classmethod
    def _of_json(cls, path: Path, graph: str) -> "Reference":
        content, whole_path = read_agent_file(path), path.resolve()
        if "graphs" not in content:
            if graph:
                raise InputError(f"{path}: an AutoGen component is one agent or team, so leave out :{graph}.")
            return cls(str(path), "", None, (whole_path.parent,), whole_path, content)
        place, _, name = graph_target(path, content["graphs"], graph).rpartition(":")
        folders = dependency_folders(whole_path, content.get("dependencies"))
        file = (path.parent / place).resolve() if place.lower().endswith(".py") else None
        if file is not None:
            root = package_root(file.parent)
            folders += [root, file.parent]
            is_in_package = root != file.parent and file.is_file()
            # As a member of its package, so that its relative imports work.
            place = (
                ".".join(file.relative_to(root).with_suffix("").parts) if is_in_package else str(path.parent / place)
            )
            file = None if is_in_package else file
        return cls(place, name, file, tuple(dict.fromkeys(folders)), whole_path)

    @property
    def key(self) -> Path | str:
        return self.file or self.place

    @property
    def framework(self) -> str | None:
        """The framework that its JSON file belongs to."""
        return None if self.declared_in is None else "langgraph" if self.component is None else "autogen"

    def module_in(self, project: Project) -> ModuleType:
        """Import the file or module into a project that is entered."""
        return project.run_file(self.file) if self.file else importlib.import_module(self.place)

    def member_of(self, module: ModuleType) -> Any:
        """Raises `InputError` if the module lacks the name."""
        found: Any = module
        for step in self.name.split("."):
            if not hasattr(found, step):
                own = [key for key, value in vars(found).items() if module_name(value) == module.__name__]
                hint = ("" if self.file else _name_clash(self.place)) or suggest(step, own or list(vars(found)))
                raise InputError(f"{self.place} has no {step!r}.{hint} It defines: {', '.join(own) or 'nothing'}.")
            found = getattr(found, step)
        return found


@contextmanager
def imported(reference: Reference) -> Iterator[tuple[Project, ModuleType | None]]:
    """Import a file or module, once for as long as its code is unchanged, and stay in its project.

    The module is None if it asks for an episode's tools or model on the way. Raises `InputError`.
    """
    try:
        if reference.file:
            reference.file.open("rb").close()
    except OSError as error:
        raise InputError(f"{reference.place}: cannot be read: {error.strerror}.") from None
    project = shared_project(reference.folders)
    with _import_lock, project.entered():
        ran_before = set(project.files)
        module = None
        try:
            with giving(CHECKING):
                module = None if reference.key in project.needs_episode else reference.module_in(project)
        except NeedsEpisode as stop:
            project.needs_episode[reference.key] = stop.framework
        except (Exception, SystemExit) as error:
            clash = _name_clash(error.name if isinstance(error, ImportError) else None)
            problem = f"{reference.place} cannot be imported: {_describe(error)}{clash and '.'}{clash}"
            raise InputError(redact(problem)) from error
        project.ran_for.setdefault(reference.key, [file for file in project.files if file not in ran_before])
        yield project, module


def is_factory(value: Any) -> bool:
    """Tell whether a value can be called with the tools and the model."""
    try:
        inspect.signature(value).bind_partial(None, None)
    except (TypeError, ValueError):
        return False
    return True


def _name_clash(module: str | None) -> str:
    """Explain an import that found one of our packages where the user may have meant their own."""
    package = (module or "").partition(".")[0]
    if package not in COMMON_NAMES:
        return ""
    return f" `{package}` is ARE Arena's own package. If you meant yours, rename it, for instance to my_{package}."


def _describe(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.name == "<module>"][:1]
    line = f"line {own[0].lineno}: " if own else ""
    return f"{line}{shorten(describe_exception(error), 500)}"
