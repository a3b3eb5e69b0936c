"""Where an export goes. It replaces nothing, and one that fails leaves no part of itself behind."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from are_core.errors import InputError


@dataclass(frozen=True)
class Exported:
    """What was written, such as `30 episodes`, and what its user must know."""

    content: str
    warnings: list[str] = field(default_factory=list)


@contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    """Open a file that does not exist yet. Raises `InputError`."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("xb")
    except OSError as error:
        problem = "exists already" if path.exists() else f"cannot be written: {error.strerror}"
        raise InputError(f"{path}: {problem}. Give --out the name of a new file.") from None
    try:
        with file:
            yield file
    except BaseException:
        path.unlink()
        raise


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Make a folder, or take an empty one. Raises `InputError`."""
    is_new = not path.exists()
    try:
        path.mkdir(parents=True, exist_ok=True)
        problem = "is not empty" if any(path.iterdir()) else None
    except OSError as error:
        problem = f"cannot be used as a folder: {error.strerror}"
    if problem:
        raise InputError(f"{path}: {problem}. Give --out the name of a new or empty folder.")
    try:
        yield path
    except BaseException:
        for child in [path] if is_new else list(path.iterdir()):
            shutil.rmtree(child) if child.is_dir() else child.unlink()
        raise
