"""Reading which files a file of source code imports, without running it."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from adapters.custom.introspection import is_installed, is_reserved
from adapters.custom.project import COMMON_NAMES, common_folders, find_in

JAVASCRIPT_SUFFIXES = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")

_JAVASCRIPT_IMPORT = re.compile(r"""\b(?:from|import|require)\s*\(?\s*["'](\.\.?/[^"'\n\0]{0,200})["']""")


def python_imports(file: Path) -> list[str]:
    """List the modules that a file may import, in functions too. A relative one keeps its dots."""
    return [name for node in ast.walk(_syntax_tree(file)) for name in _imported(node)]


def imports_by_call(file: Path) -> bool:
    """Tell whether a function in a file calls `importlib.import_module`."""
    functions = [each for each in ast.walk(_syntax_tree(file)) if isinstance(each, _FUNCTIONS)]
    return any(_called(node) == "import_module" for function in functions for node in ast.walk(function))


def module_files(name: str, folders: Sequence[str]) -> Iterator[Path]:
    """Yield the user's files that importing a module runs: each package above it, and its own."""
    steps = name.split(".")
    if steps[0] in COMMON_NAMES:
        folders = common_folders(steps.pop(0), folders)
    elif is_reserved(steps[0]):
        return
    for step in steps:
        spec = find_in(step, folders) if step else None
        if spec is None or is_installed(spec.origin or ""):
            return
        if spec.origin:
            yield Path(spec.origin).resolve()
        folders = spec.submodule_search_locations or []


def with_imports(files: Iterable[Path], folders: Sequence[str]) -> list[Path]:
    """Return some files and all that they import from the user's folders, directly or not."""
    found = list(dict.fromkeys(file.resolve() for file in files if file.is_file()))
    for file in found:
        is_javascript = file.suffix.lower() in JAVASCRIPT_SUFFIXES
        imported = _javascript_files(file) if is_javascript else _python_files(file, folders)
        found += [each for each in dict.fromkeys(imported) if each not in found]
    return found


def _python_files(file: Path, folders: Sequence[str]) -> Iterator[Path]:
    for name in python_imports(file):
        if level := len(name) - len(name.lstrip(".")):
            yield from module_files(name[level:], list(map(str, file.parents))[level - 1 : level])
        else:
            yield from module_files(name, folders)


def _javascript_files(file: Path) -> Iterator[Path]:
    for name in _JAVASCRIPT_IMPORT.findall(file.read_text("utf-8", errors="replace")):
        # TypeScript names its files by what they are compiled to.
        stems = (name, f"{name}/index", name.removesuffix(".js"))
        candidates = (file.parent / f"{stem}{end}" for stem in stems for end in ("", *JAVASCRIPT_SUFFIXES, ".json"))
        if found := next(filter(Path.is_file, candidates), None):
            yield found.resolve()


_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def _imported(node: ast.AST) -> list[str]:
    match node:
        case ast.Import(names=names):
            return [each.name for each in names]
        case ast.ImportFrom(module=module, names=names, level=level):
            # What is taken from a package may be a module in it.
            return ["." * level + ".".join(filter(None, [module, each.name])) for each in names]
        case ast.Call(args=[ast.Constant(value=str(name)), *_]) if _called(node) in ("import_module", "__import__"):
            return [name]
    return []


def _called(node: ast.AST) -> str | None:
    return getattr(node.func, "attr", getattr(node.func, "id", None)) if isinstance(node, ast.Call) else None


def _syntax_tree(file: Path) -> ast.AST:
    """What is not Python, or is no file, imports nothing."""
    try:
        return _parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])


@lru_cache(maxsize=256)
def _parse(source: bytes) -> ast.AST:
    return ast.parse(source)
