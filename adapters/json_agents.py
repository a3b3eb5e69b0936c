"""The JSON files in which frameworks declare an agent: a `langgraph.json`, and an AutoGen component."""

from pathlib import Path
from typing import Any

from are_core.base.agent_names import REFERENCE
from are_core.base.user_files import parse_json, read_document
from are_core.errors import InputError, shorten, unknown


def is_agent_file(path: Path) -> bool:
    """Tell whether a file declares an agent. One that cannot be read does so only by its name."""
    try:
        return path.name.lower() == "langgraph.json" or (path.suffix.lower() == ".json" and bool(read_agent_file(path)))
    except InputError:
        return False


def read_agent_file(path: Path) -> dict[str, Any]:
    """Raises `InputError`."""
    content = parse_json(read_document(path), str(path))
    if not isinstance(content, dict) or not content.keys() & {"graphs", "provider"}:
        raise InputError(f"{path}: expected a langgraph.json, with graphs, or an AutoGen component, with a provider.")
    return content


def graph_target(path: Path, graphs: Any, name: str) -> str:
    """Return where one of the graphs of a `langgraph.json` is defined. Raises `InputError`."""
    example = '{"agent": "./graph.py:graph"}'
    if not isinstance(graphs, dict) or not graphs:
        raise InputError(f"{path}: graphs: should name each graph and where it is defined, as in {example}.")
    if not name and len(graphs) > 1:
        raise InputError(f"{path}: has the graphs {', '.join(graphs)}. Name one, as in {path}:{next(iter(graphs))}.")
    name = name or next(iter(graphs))
    if name not in graphs:
        raise InputError(f"{path}: {unknown('graph', name, graphs)}")
    target = graphs[name].get("path") if isinstance(graphs[name], dict) else graphs[name]
    parts = REFERENCE.fullmatch(target) if isinstance(target, str) and "\0" not in target else None
    if not parts or not (parts["member"] or (parts["name"] and parts["file"].lower().endswith(".py"))):
        raise InputError(f"{path}: graphs.{name}: should be FILE.py:NAME or module:name, got {shorten(repr(target))}.")
    return str(target)


def dependency_folders(path: Path, dependencies: Any) -> list[Path]:
    """Return where installing a `langgraph.json`'s local dependencies would let Python import from."""
    named = dependencies if isinstance(dependencies, list) else []
    local = [path.parent / each for each in named if isinstance(each, str) and each.startswith(".")]
    folders = [each for folder in (*local, path.parent) for each in (folder / "src", folder) if each.is_dir()]
    return [package_root(folder.resolve()) for folder in folders]


def package_root(folder: Path) -> Path:
    """Return the folder that holds a package's top level; the folder itself if it is no package."""
    return next((each for each in (folder, *folder.parents) if not (each / "__init__.py").is_file()), folder)


def providers_in(value: Any) -> list[str]:
    """List the classes that an AutoGen component names, at any depth."""
    if isinstance(value, dict):
        own = [value["provider"]] if isinstance(value.get("provider"), str) else []
        return own + providers_in(list(value.values()))
    return [name for each in value for name in providers_in(each)] if isinstance(value, list) else []
