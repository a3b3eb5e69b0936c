"""Finding a user's factory: `FILE.py:FACTORY`, `package.module:factory`, or the function itself."""

import importlib
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from adapters.custom.introspection import module_name
from adapters.custom.project import COMMON_NAMES, Project, shared_project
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
    """

    place: str
    name: str
    file: Path | None
    folders: tuple[Path, ...]

    @classmethod
    def parse(cls, text: str) -> "Reference":
        """Read `FILE.py:NAME` or `package.module:name`. Raises `InputError`."""
        parts = REFERENCE.fullmatch(text)
        assert parts is not None
        place, name = parts["file"] or parts["module"], parts["name"] or parts["member"]
        if not name:
            raise InputError(f"{place}: name the function that builds the agent, as in {place}:build.")
        return cls.of_file(place, name) if parts["file"] else cls(place, name, None, (Path.cwd(),))

    @classmethod
    def of_file(cls, place: str, name: str = "") -> "Reference":
        file = Path(place).expanduser().resolve()
        return cls(place, name, file, (file.parent,))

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
def imported(reference: Reference) -> Iterator[tuple[Project, ModuleType]]:
    """Import a file or module, once for as long as its code is unchanged, and stay in its project.

    Raises `InputError`.
    """
    try:
        if reference.file:
            reference.file.open("rb").close()
    except OSError as error:
        raise InputError(f"{reference.place}: cannot be read: {error.strerror}.") from None
    project = shared_project(reference.folders)
    with _import_lock, project.entered():
        ran_before = set(project.files)
        try:
            module = reference.module_in(project)
        except (Exception, SystemExit) as error:
            clash = _name_clash(error.name if isinstance(error, ImportError) else None)
            problem = f"{reference.place} cannot be imported: {_describe(error)}{clash and '.'}{clash}"
            raise InputError(redact(problem)) from error
        project.ran_for.setdefault(reference.file or reference.place, list(project.files.keys() - ran_before))
        yield project, module


def load_factory(text: str) -> Factory:
    """Import a factory. Raises `InputError`."""
    reference = Reference.parse(text)
    with imported(reference) as (_, module):
        found = reference.member_of(module)
    if not callable(found):
        raise InputError(
            f"{text} is a {type(found).__name__}. Name a function of (tools, model) that builds the agent, "
            "since each episode needs a new one."
        )
    factory: Factory = found
    return factory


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
