"""Finding scenario documents in files and folders."""

from collections.abc import Iterator
from pathlib import Path

from are_core.errors import InputError, suggest
from are_core.json_text import dump_json
from are_core.scenario.loading import Document
from are_core.user_files import read_document, read_json_lines

_ROW_SUFFIXES = (".jsonl", ".jsonl.gz")
_SUFFIXES = (".json", ".json.gz", *_ROW_SUFFIXES)


def documents_at(path: Path) -> Iterator[Document]:
    """Yield the scenarios of a file or a folder, one at a time and in a stable order."""
    if path.is_dir():
        for file in _scenario_files(path):
            yield from documents_at(file)
    elif not path.exists():
        neighbours = [each.name for each in path.parent.glob("*")]
        raise InputError(f"{path}: no such file or folder.{suggest(path.name, neighbours)}")
    elif path.name.lower().endswith(_ROW_SUFFIXES):
        yield from (_row_document(place, row) for place, row in read_json_lines(path))
    elif path.name.lower().endswith(_SUFFIXES):
        yield Document(str(path), read_document(path))
    else:
        raise InputError(f"{path}: a source is a folder, or a file that ends in {', '.join(_SUFFIXES)}.")


def _scenario_files(folder: Path) -> Iterator[Path]:
    """Walk a folder, passing over hidden entries and the folders of earlier runs."""
    for entry in sorted(folder.glob("[!.]*")):
        if entry.is_dir():
            if not entry.is_symlink() and not (entry / "results.jsonl").exists():
                yield from _scenario_files(entry)
        elif entry.name.lower().endswith(_SUFFIXES):
            yield entry


def _row_document(place: str, row: object) -> Document:
    data = row.get("data", row if "metadata" in row else None) if isinstance(row, dict) else None
    if isinstance(data, str):
        return Document(place, data.encode())
    if isinstance(data, dict):
        return Document(place, dump_json(data))
    raise InputError(f'{place}: expected a scenario, or an object with one in "data".')
