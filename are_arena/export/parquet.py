"""Writing Parquet with stated column types, so that a column of nulls keeps its own."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import BinaryIO

from are_core.base.extras import require_extra
from are_core.base.json_text import encodable


def write_parquet(file: BinaryIO, columns: Mapping[str, type], lines: Sequence[Mapping[str, object]]) -> None:
    """Raises `InputError` if pyarrow is not installed."""
    require_extra("gaia2", "pyarrow", "Writing Parquet")
    pa, parquet = import_module("pyarrow"), import_module("pyarrow.parquet")
    types = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    schema = pa.schema([(name, types[kind]) for name, kind in columns.items()])
    parquet.write_table(pa.Table.from_pylist(encodable(lines), schema), file)
