"""Finding an adapter by its name, and importing its framework only then."""

from dataclasses import dataclass
from functools import cache
from importlib import metadata

from are_core.episode.agent import Adapter
from are_core.errors import InputError, unknown
from are_core.extras import install_command

ENTRY_POINT_GROUP = "are_arena.adapters"


@dataclass(frozen=True)
class _Stock:
    target: str
    extra: str | None = None
    runs_generated_code: bool = False


_STOCK = {
    "react": _Stock("adapters.react:ReactAgent"),
    "react-text": _Stock("adapters.react_text:TextReactAgent"),
    "langgraph": _Stock("adapters.langgraph:LangGraphAgent", "langgraph"),
    "autogen": _Stock("adapters.autogen:AutoGenAgent", "autogen"),
    "smolagents": _Stock("adapters.smolagents:SmolToolCallingAgent", "smolagents"),
    "smolagents-code": _Stock("adapters.smolagents:SmolCodeAgent", "smolagents", runs_generated_code=True),
}


def adapter_names() -> list[str]:
    """List the stock adapters, then those that installed packages add."""
    return list(dict.fromkeys([*_STOCK, *sorted(metadata.entry_points(group=ENTRY_POINT_GROUP).names)]))


def runs_foreign_code(name: str) -> bool:
    """Tell whether an adapter runs code that we did not write, and so needs a process that can be killed."""
    return name not in _STOCK or _STOCK[name].runs_generated_code


@cache
def load_adapter(name: str) -> Adapter:
    """Import an adapter. Raises `InputError` if it is unknown or its framework is missing."""
    stock = _STOCK.get(name)
    if stock:
        entry_point = metadata.EntryPoint(name, stock.target, ENTRY_POINT_GROUP)
    elif name in adapter_names():
        entry_point = metadata.entry_points(group=ENTRY_POINT_GROUP)[name]
    else:
        raise InputError(unknown("agent", name, adapter_names()))
    try:
        adapter: Adapter = entry_point.load()
    except Exception as error:
        if stock and stock.extra and isinstance(error, ImportError):
            command = install_command(stock.extra)
            raise InputError(f"the agent {name!r} needs the {stock.extra} extra ({error}). Run: {command}") from None
        raise InputError(f"the agent {name!r} ({entry_point.value}) cannot be loaded: {error!r}") from error
    return adapter
