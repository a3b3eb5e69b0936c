"""Which framework a user's factory is written for: as it declares, or else as its imports show."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from adapters.custom.imports import python_imports
from adapters.custom.introspection import imported_by, is_users_code, module_name, reachable
from adapters.custom.source import Factory
from adapters.frameworks import FRAMEWORKS, PLAIN
from are_core.base.agent_names import underlying
from are_core.errors import InputError, unknown

_ATTRIBUTE = "_are_arena_declaration"

_F = TypeVar("_F", bound=Factory)


@dataclass(frozen=True)
class Declaration:
    """What a factory says of itself."""

    framework: str | None = None
    briefing: bool = True


def agent_factory(framework: str | None = None, *, briefing: bool = True) -> Callable[[_F], _F]:
    """Decorate a function of `(tools, model)` that builds an agent.

    Args:
        framework: Whose tools and model it is given: `langgraph`, `autogen`, `smolagents`, or `plain` for a `Toolbox`
            and a `Gateway`. By default, its imports decide.
        briefing: False to do without the briefing and any instructions from the experiment. Traces record this.
    """
    if callable(framework):
        raise InputError('agent_factory needs brackets, as in @agent_factory("langgraph").')
    if framework is not None and framework.lower() not in FRAMEWORKS:
        raise InputError(f"agent_factory: {unknown('framework', framework, FRAMEWORKS)}")

    def declare(factory: _F) -> _F:
        setattr(factory, _ATTRIBUTE, Declaration(framework and framework.lower(), briefing))
        return factory

    return declare


def declaration_of(label: str, factory: Factory) -> Declaration:
    """Return a factory's declaration with the framework filled in. Raises `InputError` if that is unclear."""
    code = underlying(factory)
    declared: Declaration = getattr(factory, _ATTRIBUTE, None) or getattr(code, _ATTRIBUTE, Declaration())
    if declared.framework:
        return declared
    # What the function itself uses comes first: a notebook has no file, and one file may hold several factories.
    found = _frameworks(_modules_used(factory)) or _frameworks(_imports_of_file(code))
    if len(found) > 1:
        raise InputError(
            f"{label} uses {' and '.join(found)}, so it is unclear whose tools and model it takes. Add "
            f'`from are_arena.agents import agent_factory`, and `@agent_factory("{found[0]}")` above the function. '
            f"Accepted: {', '.join(FRAMEWORKS)}."
        )
    return replace(declared, framework=found[0] if found else PLAIN)


def framework_of_files(label: str, files: Sequence[Path]) -> str:
    """Tell a module-level agent's framework from the first of its files that imports any. Raises `InputError`."""
    found = next(filter(None, (_frameworks(python_imports(file)) for file in files)), [PLAIN])
    if len(found) > 1:
        raise InputError(
            f"{label} uses {' and '.join(found)}, so it is unclear whose tools it takes. "
            f'Say so, as in episode_tools("{found[0]}"). Accepted: {", ".join(FRAMEWORKS)}.'
        )
    return found[0]


def _frameworks(modules: Iterable[str]) -> list[str]:
    packages = {module.partition(".")[0].partition("_")[0] for module in modules}
    return sorted(name for name, each in FRAMEWORKS.items() if packages.intersection(each.import_prefixes))


def _modules_used(factory: Factory) -> Iterator[str]:
    for value in reachable(factory):
        yield module_name(value)
        if inspect.isfunction(value) and is_users_code(value):
            yield from imported_by(value.__code__)


def _imports_of_file(value: Any) -> list[str]:
    """A notebook or script that is `__main__` may import every framework, for other agents."""
    try:
        return [] if module_name(value) == "__main__" else python_imports(Path(inspect.getfile(value)))
    except TypeError:
        return []
