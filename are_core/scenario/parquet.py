"""Reading the scenarios out of a Parquet file, without holding it in memory.

A reader keeps a whole page decoded, and one page may hold all of a file's scenarios: about 1 GB for one of Gaia2's. So
each row group is copied to a temporary file, and its reader is gone before the first row is handed out.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import zstandard

from are_core.base.extras import require_extra
from are_core.base.json_text import dump_json
from are_core.errors import InputError, shorten

_BUFFER_BYTES = 2**20


def parquet_cells(path: Path) -> Iterator[bytes]:
    """Yield each row's `data`, which is empty where the row holds neither text nor an object. Raises `InputError`."""
    require_extra("gaia2", "pyarrow.parquet", f"{path}: reading Parquet")
    import pyarrow.parquet

    try:
        with (
            path.open("rb") as stream,
            pyarrow.parquet.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False) as table,
        ):
            columns = table.schema_arrow.names
            if "data" not in columns:
                raise InputError(f'{path}: expected the scenarios in a column "data". It has: {", ".join(columns)}.')
            for group in range(table.num_row_groups):
                with tempfile.TemporaryFile() as copy:
                    sizes = [copy.write(zstandard.compress(cell, level=1)) for cell in _cells(table, group)]
                    pyarrow.default_memory_pool().release_unused()  # type: ignore[attr-defined]
                    copy.seek(0)
                    for size in sizes:
                        yield zstandard.decompress(copy.read(size))
    except (OSError, ValueError, NotImplementedError, MemoryError) as error:
        raise InputError(f"{path}: cannot be read as Parquet: {shorten(str(error), 200)}") from None


def _cells(table: Any, group: int) -> Iterator[bytes]:
    for row in table.iter_batches(1, row_groups=[group], columns=["data"], use_threads=False):
        data = row.to_pylist()[0]["data"]
        content = dump_json(data) if isinstance(data, dict) else data.encode() if isinstance(data, str) else data
        yield content if isinstance(content, bytes) else b""
