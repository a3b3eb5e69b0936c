"""Finding scenario documents in files and folders."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from are_core.base.extras import require_extra
from are_core.base.json_text import dump_json
from are_core.base.user_files import read_document, read_json_lines, within_limit
from are_core.errors import InputError, shorten, suggest
from are_core.scenario.loading import Document

Reader = Callable[[Path], Iterator[Document]]

_PARQUET_BUFFER_BYTES = 2**20


def documents_at(path: Path, more_readers: Mapping[str, Reader] | None = None) -> Iterator[Document]:
    """Yield the scenarios of a file or a folder, one at a time and in a stable order.

    Args:
        more_readers: What reads other kinds of file, by suffix.
    """
    readers = {**_READERS, **(more_readers or {})}
    if not path.exists():
        neighbours = [each.name for each in path.parent.glob("*")]
        raise InputError(f"{path}: no such file or folder.{suggest(path.name, neighbours)}")
    for file in _files_below(path) if path.is_dir() else [path]:
        reader = next((each for suffix, each in readers.items() if file.name.lower().endswith(suffix)), None)
        if reader:
            yield from reader(file)
        elif file == path:
            raise InputError(f"{path}: a source is a folder, or a file that ends in {', '.join(readers)}.")


def parquet_documents(path: Path, name: str | None = None) -> Iterator[Document]:
    """Yield the scenarios in a Parquet file's `data` column, row by row. `name` stands for the path in messages."""
    name = name or str(path)
    require_extra("gaia2", "pyarrow.parquet", f"{name}: reading Parquet")
    import pyarrow.parquet

    try:
        with (
            path.open("rb") as stream,
            pyarrow.parquet.ParquetFile(stream, buffer_size=_PARQUET_BUFFER_BYTES, pre_buffer=False) as table,
        ):
            columns = table.schema_arrow.names
            if "data" not in columns:
                raise InputError(f'{name}: expected the scenarios in a column "data". It has: {", ".join(columns)}.')
            for number, row in enumerate(table.iter_batches(1, columns=["data"], use_threads=False), start=1):
                yield _row_document(f"{name}, row {number}", row.to_pylist()[0])
    except (OSError, ValueError, NotImplementedError, MemoryError) as error:
        raise InputError(f"{name}: cannot be read as Parquet: {shorten(str(error), 200)}") from None


def _files_below(folder: Path) -> Iterator[Path]:
    """Walk a folder, passing over hidden entries and the folders of earlier runs."""
    for entry in sorted(folder.glob("[!.]*")):
        if not entry.is_dir():
            yield entry
        elif not entry.is_symlink() and not (entry / "results.jsonl").exists():
            yield from _files_below(entry)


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
