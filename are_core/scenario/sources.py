"""Finding scenario documents in files and folders."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from are_core.base.json_text import dump_json
from are_core.base.user_files import read_document, read_json_lines, within_limit
from are_core.errors import InputError, suggest
from are_core.scenario.loading import Document
from are_core.scenario.parquet import parquet_cells

Reader = Callable[[Path], Iterator[Document]]


def documents_at(path: Path, more_readers: Mapping[str, Reader] | None = None) -> Iterator[Document]:
    """Yield the scenarios of a file or a folder, one at a time and in a stable order.

    Args:
        more_readers: What reads other kinds of file, by suffix.
    """
    readers = {**_READERS, **(more_readers or {})}
    if not path.exists():
        neighbours = [each.name for each in path.parent.glob("*")]
        raise InputError(f"{path}: no such file or folder.{suggest(path.name, neighbours)}")
    for file in files_below(path) if path.is_dir() else [path]:
        reader = next((each for suffix, each in readers.items() if file.name.lower().endswith(suffix)), None)
        if reader:
            yield from reader(file)
        elif file == path:
            raise InputError(f"{path}: a source is a folder, or a file that ends in {', '.join(readers)}.")


def parquet_documents(path: Path) -> Iterator[Document]:
    """Yield the scenarios in a Parquet file's `data` column, row by row."""
    for number, data in enumerate(parquet_cells(path), start=1):
        yield _row_document(f"{path}, row {number}", {"data": data or None})


def files_below(folder: Path) -> Iterator[Path]:
    """Walk a folder, passing over hidden entries and the folders of earlier runs."""
    for entry in sorted(folder.glob("[!.]*")):
        if not entry.is_dir():
            yield entry
        elif not entry.is_symlink() and not (entry / "results.jsonl").exists():
            yield from files_below(entry)


def _json_document(path: Path) -> Iterator[Document]:
    yield Document(str(path), read_document(path))


def _json_lines_documents(path: Path) -> Iterator[Document]:
    return (_row_document(place, row) for place, row in read_json_lines(path))


def _row_document(place: str, row: object) -> Document:
    data = row.get("data", row if "metadata" in row else None) if isinstance(row, dict) else None
    if not isinstance(data, str | bytes | dict):
        raise InputError(f'{place}: expected a scenario, or an object with one in "data".')
    content = dump_json(data) if isinstance(data, dict) else data.encode() if isinstance(data, str) else data
    return Document(place, within_limit(content, place))


_READERS: dict[str, Reader] = {
    **dict.fromkeys((".json", ".json.gz"), _json_document),
    **dict.fromkeys((".jsonl", ".jsonl.gz"), _json_lines_documents),
    ".parquet": parquet_documents,
}
SCENARIO_SUFFIXES = tuple(_READERS)
