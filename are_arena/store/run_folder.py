"""The files of a run folder, and reading them."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from are_arena.store.record import RunRecord
from are_arena.store.rows import Row
from are_core.base.user_files import parse_json
from are_core.errors import InputError, describe_invalid

RECORD_FILE = "run.json"
RESULTS_FILE = "results.jsonl"
ATTEMPTS_FILE = "attempts.jsonl"
JOURNAL_FILE = "journal.sqlite"
JUDGE_CACHE_FILE = "judge_cache.sqlite"


def read_record(folder: Path) -> RunRecord:
    """Read the plan. Raises `InputError`."""
    path = folder / RECORD_FILE
    try:
        return RunRecord.model_validate(parse_json(path.read_bytes(), str(path)))
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{folder}: is not a run's folder, which has a {RECORD_FILE}.") from None
    except ValidationError as error:
        raise InputError(f"{path}: not a run that this release reads: {describe_invalid(error)}.") from None


def read_rows(folder: Path) -> list[Row]:
    """Read the results. Every summary starts from these, so that none can disagree with the file."""
    return _read_lines(folder / RESULTS_FILE)


def read_attempts(folder: Path, rows: Sequence[Row]) -> list[Row]:
    """Read the unscored attempts that are not among the results. A crash can leave one in both files."""
    in_results = {(row.episode, row.attempt) for row in rows}
    return [row for row in _read_lines(folder / ATTEMPTS_FILE) if (row.episode, row.attempt) not in in_results]


def _read_lines(path: Path) -> list[Row]:
    if not path.is_file():
        return []
    rows = []
    with path.open("rb") as lines:
        for number, line in enumerate(lines, start=1):
            try:
                rows.append(Row.model_validate_json(line))
            except ValidationError as error:
                # A last line without its end is what a crash or a full disk leaves.
                if line.strip() and line.endswith(b"\n"):
                    problem = describe_invalid(error)
                    raise InputError(f"{path}, line {number}: not a row that this release reads: {problem}.") from None
    return rows
