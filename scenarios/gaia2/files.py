"""The content of the files that Gaia2's scenarios name."""

from dataclasses import dataclass
from pathlib import Path

from are_core.apps.file_source import GAIA2_FOLDER
from are_core.errors import InfraError
from scenarios.gaia2.hub import Snapshot, open_snapshot

REPOSITORY = "meta-agents-research-environments/gaia2_filesystem"


@dataclass(frozen=True)
class HubFiles:
    """Gaia2's file dataset at a commit. A file is fetched when it is first read."""

    revision: str

    def read(self, path: str) -> bytes:
        try:
            return self._download(path).read_bytes()
        except OSError as error:
            raise InfraError(f"{error.filename}: the cached file cannot be read: {error.strerror}.") from None

    def size(self, path: str) -> int:
        listed = Snapshot(REPOSITORY, self.revision).sizes().get(f"{GAIA2_FOLDER}/{path}")
        return self._download(path).stat().st_size if listed is None else listed

    def _download(self, path: str) -> Path:
        return Snapshot(REPOSITORY, self.revision).download(f"{GAIA2_FOLDER}/{path}", quietly=True)


def hub_files(revision: str | None = None) -> HubFiles:
    """Pin the file dataset at a branch, tag or commit; `main` by default. Raises `InputError`."""
    return HubFiles(open_snapshot(REPOSITORY, revision).commit)
