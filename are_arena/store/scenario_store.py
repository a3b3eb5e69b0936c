"""A run's own copies of its scenarios, so that it can be judged, replayed and shown whatever becomes of the sources."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import xxhash
import zstandard

from are_arena.store.files import write_whole
from are_core.base.user_files import MAX_DOCUMENT_BYTES
from are_core.errors import InputError
from are_core.scenario.loading import Document

_MAX_CUTS = 100
_BEFORE_A_STATE = b'app_state"'


class ScenarioStore:
    """Each document is a list of compressed parts, cut before each app's state, since scenarios share most of those."""

    def __init__(self, run_folder: Path) -> None:
        self._folder = run_folder / "scenarios"

    def keep(self, document: Document) -> None:
        listing = self._listing(document.digest)
        if listing.exists():
            return
        parts = list(_cut(document.content))
        names = [xxhash.xxh3_128_hexdigest(part) for part in parts]
        for name, part in zip(names, parts, strict=True):
            if not self._part(name).exists():
                write_whole(self._part(name), zstandard.compress(part, level=1))
        write_whole(listing, "\n".join(names).encode())

    def read(self, digest: str) -> bytes:
        """Return a document's content. Raises `InputError`."""
        listing, content = self._listing(digest), bytearray()
        try:
            for name in listing.read_text(encoding="utf-8").split():
                with zstandard.open(self._part(name), "rb") as part:
                    content += part.read(max(MAX_DOCUMENT_BYTES - len(content), 0))
        except (OSError, UnicodeDecodeError, zstandard.ZstdError) as error:
            raise InputError(f"{listing}: the run's copy of a scenario cannot be read: {error}.") from None
        if hashlib.sha256(content).hexdigest() != digest:
            raise InputError(f"{listing}: the run's copy of a scenario is damaged.")
        return bytes(content)

    def _listing(self, digest: str) -> Path:
        return self._folder / f"{Path(digest).name}.txt"

    def _part(self, name: str) -> Path:
        return self._folder / "parts" / f"{Path(name).name}.zst"


def _cut(content: bytes) -> Iterator[memoryview]:
    view, start = memoryview(content), 0
    for _ in range(_MAX_CUTS):
        if (end := content.find(_BEFORE_A_STATE, start + 1)) < 0:
            break
        yield view[start:end]
        start = end
    yield view[start:]
