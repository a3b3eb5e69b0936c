"""Writing a run's folder."""

from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import orjson

from are_arena.atomic_files import write_whole
from are_arena.record import RunRecord
from are_arena.rows import Row
from are_arena.run_folder import RECORD_FILE, RESULTS_FILE
from are_core.errors import InputError
from are_core.json_text import dump_json, encodable


def create_folder(out: Path | None, record: RunRecord) -> Path:
    """Make a run's folder and describe the run in it. An earlier run is never overwritten."""
    folder = out or _unused_name()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / RESULTS_FILE).exists():
            raise InputError(f"{folder}: already holds a run. Choose another folder.")
        (folder / RESULTS_FILE).touch(exist_ok=False)
        write_record(folder, record)
    except OSError as error:
        raise InputError(f"{folder}: cannot be used as the run's folder: {error.strerror}.") from None
    return folder


def write_record(folder: Path, record: RunRecord) -> None:
    content = orjson.dumps(encodable(record.model_dump(mode="json")), option=orjson.OPT_INDENT_2)
    write_whole(folder / RECORD_FILE, content)


def append_row(folder: Path, row: Row) -> None:
    """Add a finished episode to the results."""
    with (folder / RESULTS_FILE).open("ab") as results:
        results.write(dump_json(row.model_dump()) + b"\n")


def _unused_name() -> Path:
    stamp = datetime.now(UTC).strftime("%Y%m%d-%H%M%S")
    names = (Path("runs", stamp if number == 1 else f"{stamp}-{number}") for number in count(1))
    return next(name for name in names if not name.exists())
