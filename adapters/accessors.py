"""How code that is not handed the episode's tools and model asks for them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any


class NeedsEpisode(BaseException):
    """Stops an import that is only a check, at the line that needs an episode. `except Exception` lets it pass."""

    def __init__(self, framework: str | None) -> None:
        super().__init__()
        self.framework = framework


CHECKING = (None, None)
"""Given in place of the tools and the model while a file is imported before any episode."""

_given: ContextVar[tuple[Any, Any] | None] = ContextVar("tools_and_model", default=None)
_given_on_any_thread: list[object] = []


def episode_tools(framework: str | None = None) -> Any:
    """Return the episode's tools, as a factory would be given them.

    Outside ARE Arena the list is empty, so the line can stay in a project.

    Args:
        framework: `langgraph`, `autogen`, `smolagents` or `plain`, if a module-level agent imports several.
    """
    tools = _tools_and_model(framework)[0] if _given_on_any_thread else []
    return list(tools) if isinstance(tools, list) else tools


def episode_model(name: str | None = None) -> Any:
    """Return the run's model, as a factory would be given it. Raises `RuntimeError` outside an episode.

    Args:
        name: Return the model that `--model-for` maps this name to.
    """
    model = _tools_and_model(None)[1]
    return model if name is None else model.for_model(name)


@contextmanager
def giving(tools_and_model: tuple[Any, Any]) -> Iterator[None]:
    """Have the accessors return these, in this thread and in whatever inherits its context."""
    token, mark = _given.set(tools_and_model), object()
    _given_on_any_thread.append(mark)
    try:
        yield
    finally:
        _given_on_any_thread.remove(mark)
        _given.reset(token)


def _tools_and_model(framework: str | None) -> tuple[Any, Any]:
    given = _given.get()
    if given is CHECKING:
        raise NeedsEpisode(framework)
    if given is None:
        raise RuntimeError(
            "there is no episode here. Call episode_tools() and episode_model() in an agent that ARE Arena runs, "
            "and not in a thread that you have started."
        )
    return given
