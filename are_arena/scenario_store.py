"""A run's own copies of its scenarios, so that it can be judged, replayed and shown whatever becomes of the sources."""

from pathlib import Path

import zstandard

from are_arena.atomic_files import write_whole
from are_core.errors import InputError
from are_core.scenario.loading import Document
from are_core.user_files import MAX_DOCUMENT_BYTES


class ScenarioStore:
    """Compressed documents, each named by its digest."""

    def __init__(self, run_folder: Path) -> None:
        self._folder = run_folder / "scenarios"

    def keep(self, document: Document) -> None:
        if not self._path(document.digest).exists():
            write_whole(self._path(document.digest), zstandard.compress(document.content, level=1))

    def read(self, digest: str) -> bytes:
        """Return a document's content. Raises `InputError`."""
        path = self._path(digest)
        try:
            with path.open("rb") as stored, zstandard.ZstdDecompressor().stream_reader(stored) as content:
                return content.read(MAX_DOCUMENT_BYTES)
        except (OSError, zstandard.ZstdError) as error:
            raise InputError(f"{path}: the run's copy of a scenario cannot be read: {error}.") from None

    def _path(self, digest: str) -> Path:
        return self._folder / f"{Path(digest).name}.json.zst"
