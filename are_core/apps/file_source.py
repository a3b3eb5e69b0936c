"""Where the content of a scenario's files comes from, if the scenario does not hold it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from are_core.errors import InfraError, InputError, shorten

GAIA2_FOLDER = "demo_filesystem"
"""The folder of Gaia2's file dataset that stands for the phone's root."""


class FileSource(Protocol):
    """Paths start at the phone's root, without a slash. Both methods raise `InfraError`.

    Implementations can be pickled, since episodes may run in other processes.
    """

    def read(self, path: str) -> bytes:
        """Return the content of a file."""

    def size(self, path: str) -> int:
        """Return the size of a file in bytes, if possible without fetching it."""


@dataclass(frozen=True)
class FolderFiles:
    """A folder on this machine that stands for the phone's root. Nothing outside it is read."""

    folder: Path

    def read(self, path: str) -> bytes:
        try:
            return self._locate(path).read_bytes()
        except OSError as error:
            raise self._failure(path, f"cannot be read: {error.strerror}") from None

    def size(self, path: str) -> int:
        return self._locate(path).stat().st_size

    def _locate(self, path: str) -> Path:
        try:
            found = (self.folder / path).resolve(strict=True)
        except (OSError, RuntimeError, ValueError):
            raise self._failure(path, "is not in this folder") from None
        if not found.is_relative_to(self.folder.resolve()):
            raise self._failure(path, "leads out of this folder. Put the file itself there, not a link")
        if not found.is_file():
            raise self._failure(path, "is not a plain file in this folder")
        return found

    def _failure(self, path: str, reason: str) -> InfraError:
        return InfraError(f"{self.folder}: the scenario's file {shorten(path)!r} {reason}.")


def folder_files(path: Path) -> FolderFiles:
    """Check a folder that a user named. It is the phone's root, or a copy of Gaia2's whole file dataset."""
    folder = path.expanduser().absolute()
    if not folder.is_dir():
        raise InputError(f"{path}: no such folder. Name the folder that holds the files of the phone.")
    return FolderFiles(folder / GAIA2_FOLDER if (folder / GAIA2_FOLDER).is_dir() else folder)
