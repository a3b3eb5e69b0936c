"""The user's files that an agent runs, and their digests, so that one run never mixes two versions of them."""

import hashlib
import inspect
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any

import orjson

from adapters.custom.imports import JAVASCRIPT_SUFFIXES, imports_by_call, module_files, with_imports
from adapters.custom.introspection import imported_by, is_installed, is_users_code, module_name, reachable
from adapters.custom.source import Factory, Reference, imported, is_factory
from adapters.json_agents import providers_in
from are_core.base.agent_names import agent_label, underlying
from are_core.errors import InputError

_SHELL_SUFFIXES = (".sh", ".bash", ".zsh", ".ps1", ".bat", ".cmd")
_OTHER_SUFFIXES = (".py", ".rb", ".pl", ".php", ".lua", ".r", ".jl", ".go", ".java", ".jar")
_SCRIPT_SUFFIXES = (*JAVASCRIPT_SUFFIXES, *_SHELL_SUFFIXES, *_OTHER_SUFFIXES)
# A variable before a path is taken for the script's folder, which it mostly is.
_SHELL_WORD = re.compile(r"""(?:(?:\$\w+|[)}])"?/)?([\w./-]+)""")
# A program's digest is checked before each episode.
_PROGRAM_BYTES = 2**20


def reference_files(reference: Reference) -> list[Path]:
    """List an agent's file, what importing it ran, and what any of these imports. Raises `InputError`."""
    declaration = [reference.declared_in] if reference.declared_in else []
    if reference.component is not None:
        folders = [*map(str, reference.folders), *sys.path]
        classes = [file for name in providers_in(reference.component) for file in module_files(name, folders)]
        return [*declaration, *with_imports(classes, folders)]
    with imported(reference) as (project, module):
        folders = [*project.paths, *sys.path]
        own = [reference.file] if reference.file else [*_files_of([module]), *module_files(reference.place, folders)]
    return [*with_imports([*own, *project.ran_for[reference.key]], folders), *declaration]


def function_files(factory: Factory) -> list[Path]:
    """List the files that a function uses. The notebook or script that starts the run is not one of them."""
    code = list(filter(is_users_code, reachable(factory)))
    names = [name for each in code if inspect.isfunction(each) for name in imported_by(each.__code__)]
    files = _files_of(each for each in code if module_name(each) != "__main__")
    return with_imports([*files, *(file for name in names for file in module_files(name, sys.path))], sys.path)


def command_files(words: Sequence[str]) -> list[Path]:
    """List the scripts that a command names, those that its shell scripts name, and what they import."""
    program = Path(words[0])
    is_tool = shutil.which(program.name) == words[0] or (program.parent.parent / "pyvenv.cfg").exists()
    scripts = [] if is_tool or program.stat().st_size > _PROGRAM_BYTES else [program.resolve()]
    folders = [str(Path.cwd()), *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
    scripts += _named_scripts(words, folders)
    for script in scripts:
        if script.suffix.lower() in ("", *_SHELL_SUFFIXES):
            inner = _SHELL_WORD.findall(script.read_text("utf-8", errors="replace"))
            scripts += [each for each in _named_scripts(inner, [str(script.parent), *folders]) if each not in scripts]
    return [file for script in scripts for file in with_imports([script], [str(script.parent), *folders])]


def refuse_unclear_imports(references: Sequence[Reference]) -> None:
    """Refuse agents that share a process if `import_module`, which cannot tell who calls it, could mix them up."""
    owners: dict[str, Path] = {}
    agents = {each.file for each in references}
    for file in (file for each in references for file in sorted(each.folders[0].glob("*")) if file not in agents):
        is_module = file.suffix == ".py" or (file / "__init__.py").is_file()
        if not is_module or file.stem.startswith("__") or (other := owners.setdefault(file.stem, file)) == file:
            continue
        if caller := next((each for one in references for each in reference_files(one) if imports_by_call(each)), None):
            raise InputError(
                f"{other} and {file} have one name, and {caller} calls import_module inside a function, which could "
                "give a node of this team another node's module. Use an import statement, or rename one of the two."
            )


def file_digest(path: Path) -> str:
    """Digest a file, whatever its line endings. One that is gone counts as empty."""
    return _digest([_content(path)])


def source_digest(agent: Reference | Factory) -> str | None:
    """Digest the code that a factory names: whole files for a reference, else functions and their constants.

    None for an agent that is no factory. Every stored run has this digest, so it must stay as it is.
    """
    if isinstance(agent, Reference):
        if agent.declared_in:
            return None
        with imported(agent) as (_, module):
            if module is None or not is_factory(factory := agent.member_of(module)):
                return None
            files = _files_of([underlying(factory), *filter(is_users_code, reachable(factory))])
        return _digest(map(_content, files))
    used = reachable(agent)
    functions = [each for each in used if inspect.isfunction(each) and is_users_code(each)]
    constants = dict.fromkeys(repr(each).encode() for each in used if isinstance(each, str | int | float))
    return _digest([agent_label(agent).encode(), *(_compiled(each.__code__) for each in functions), *constants])


def collections_digest(factory: Factory) -> str | None:
    """Digest the lists and dicts of plain values that a function names, such as a notebook's table of prompts."""
    parts = []
    for value in reachable(factory):
        if isinstance(value, dict | list | tuple):
            with suppress(TypeError):
                parts.append(orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS))
    return _digest(parts) if parts else None


def _named_scripts(words: Sequence[str], folders: Sequence[str]) -> Iterator[Path]:
    for before, word in zip(["", *words], words, strict=False):
        if before == "-m":
            yield from module_files(f"{word}.__main__", folders)
        elif word.lower().endswith(_SCRIPT_SUFFIXES):
            paths = (Path(folder, word) for folder in folders)
            yield from [path.resolve() for path in filter(os.path.isfile, paths) if not is_installed(path)][:1]


def _files_of(values: Iterable[Any]) -> list[Path]:
    paths = dict.fromkeys(getattr(sys.modules.get(module_name(each)), "__file__", None) for each in values)
    return [Path(path) for path in paths if path and Path(path).is_file()]


def _content(path: Path) -> bytes:
    return path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b""


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def _compiled(code: object) -> bytes:
    if isinstance(code, CodeType):
        return b"".join([code.co_code, repr(code.co_names).encode(), *map(_compiled, code.co_consts)])
    return repr(sorted(map(repr, code)) if isinstance(code, frozenset) else code).encode()
