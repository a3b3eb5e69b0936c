"""Writing a run's folder, so that whatever ends the process, it can be read and resumed."""

import errno
import os
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self

import filelock
import orjson

from are_arena.store.files import write_whole
from are_arena.store.record import RunRecord
from are_arena.store.resuming import changes, resumed
from are_arena.store.rows import EpisodeKey, EpisodeResult, Row
from are_arena.store.run import Run
from are_arena.store.run_folder import ATTEMPTS_FILE, RECORD_FILE, RESULTS_FILE, read_attempts, read_record, read_rows
from are_arena.store.run_journal import open_journal, settled
from are_arena.store.scenario_store import ScenarioStore
from are_core.base.json_text import dump_json, encodable
from are_core.errors import InputError
from are_core.journal.link import Link
from are_core.scenario.loading import Document
from are_core.trace.trace import Trace

_CHANGES_SHOWN = 5
_RESERVE_BYTES_FOR_AN_EPISODE = 2 * 2**20


class RunWriter:
    """The one process that may write a folder. Entering it starts the run there, or takes up where it stopped.

    An episode counts once its row is whole in `results.jsonl`, and its files are written before that.

    Args:
        shares, reuse: Whether arms share replies, and an earlier run to take replies from.

    Attributes:
        settled_usd: The part of `spent_usd` that the stored attempts hold.
        link: By which episodes reach the journal of replies.
        scored: The episodes that need no further attempt.
        resume_warnings: How the run now differs from what it began as.
        disk_is_full: Whether the space that was held back for the episodes in flight has been needed.
    """

    def __init__(self, folder: Path, record: RunRecord, *, shares: bool = True, reuse: Path | None = None) -> None:
        self.folder = folder
        self.scored: set[EpisodeKey] = set()
        self.resume_warnings: list[str] = []
        self.disk_is_full = False
        self._record = record
        self._open_journal = partial(open_journal, folder, shares=shares, reuse=reuse)
        self.settled_usd = 0.0
        self._attempts: Counter[EpisodeKey] = Counter()
        self._unjudged: dict[EpisodeKey, Row] = {}
        self._reserve = folder / ".reserve"
        self._lock = filelock.FileLock(folder / ".lock", blocking=False)

    def __enter__(self) -> Self:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            self._journal = self._open_journal(self._take_up())
        except filelock.Timeout:
            raise InputError(f"{self.folder}: another process is running in this folder. Wait for it.") from None
        except BaseException as error:
            self._lock.release()
            if isinstance(error, OSError) and not _is_full(error):
                raise InputError(f"{self.folder}: cannot be used as the run's folder: {error.strerror}.") from None
            raise
        self.link = Link(self._journal.handle)
        with suppress(OSError), self._reserve.open("wb") as reserve:
            wanted = _RESERVE_BYTES_FOR_AN_EPISODE * min(self._record.concurrency + 1, 64)
            _allocate(reserve.fileno(), min(wanted, shutil.disk_usage(self.folder).free // 2))
        return self

    def __exit__(self, *_error: object) -> None:
        self.link.close()
        self._reserve.unlink(missing_ok=True)
        self._journal.close()
        self._lock.release()

    @property
    def spent_usd(self) -> float:
        """What is known to have been paid so far, with the judge and the episodes in flight or killed."""
        return self.settled_usd + self._journal.unsettled_usd

    @property
    def journal_warnings(self) -> list[str]:
        return [
            f"{problem}. Some replies may be paid for twice; no score is affected."
            for problem in self._journal.problems
        ]

    def next_attempt(self, episode: EpisodeKey) -> int:
        return self._attempts[episode] + 1

    def unjudged(self, episode: EpisodeKey) -> tuple[Row, Trace] | None:
        """Return an episode's last attempt, if it was the judge that failed and the trace can be read."""
        if (row := self._unjudged.get(episode)) is not None:
            with suppress(InputError):
                return row, Run(self.folder, [], self._record).trace(row)
        return None

    def keep_record(self, record: RunRecord) -> None:
        content = orjson.dumps(encodable(record.model_dump(mode="json")), option=orjson.OPT_INDENT_2)
        write_whole(self.folder / RECORD_FILE, content)

    def keep_scenario(self, document: Document) -> None:
        self._with_reserve(lambda: ScenarioStore(self.folder).keep(document))

    def add(self, result: EpisodeResult, *, is_final: bool = True) -> Row:
        """Store an attempt: as the episode's result, or among the attempts if another is to follow.

        Returns its row as stored, with what it really paid.
        """
        before = self._unjudged.get(result.row.episode)
        row = settled(self._journal, result.row, before if before and before.attempt == result.row.attempt else None)

        def write() -> None:
            for path, content in result.files.items():
                write_whole(self.folder / path, content)
            _append(self.folder / (RESULTS_FILE if is_final else ATTEMPTS_FILE), _lines([row]))

        self._with_reserve(write)
        self._count(row)
        return row

    def _take_up(self) -> list[Row]:
        """Start or resume the run, and return all the attempts that it holds."""
        rows = read_rows(self.folder)
        attempts = read_attempts(self.folder, rows) + [row for row in rows if row.passed is None]
        scored = [row for row in rows if row.passed is not None]
        has_run = (self.folder / RECORD_FILE).exists() or bool(rows)
        stored = read_record(self.folder) if has_run else None
        changed = changes(stored, self._record) if stored else []
        # A run that a wrong model name stopped at once holds nothing worth keeping.
        if changed and (scored or any(row.model_calls != 0 for row in attempts)):
            more = f"; and {len(changed) - _CHANGES_SHOWN:,} more" if len(changed) > _CHANGES_SHOWN else ""
            raise InputError(
                f"{self.folder}: already holds a run with other settings, so it cannot be resumed: "
                f"{'; '.join(changed[:_CHANGES_SHOWN])}{more}. Repeat the first command, or choose another folder."
            )
        attempts = [] if changed else attempts
        if attempts or changed:
            write_whole(self.folder / ATTEMPTS_FILE, _lines(attempts))
        write_whole(self.folder / RESULTS_FILE, _lines(scored))
        record = self._record if stored is None or changed else resumed(stored, self._record, rows)
        if stored and not changed:
            self.resume_warnings = record.warnings[len(stored.warnings) :]
        self.keep_record(record)
        for row in (*attempts, *scored):
            self._count(row)
        return [*attempts, *scored]

    def _count(self, row: Row) -> None:
        self._attempts[row.episode] = max(self._attempts[row.episode], row.attempt)
        self.settled_usd += row.paid_usd + (row.judge_cost_usd or 0.0)
        # An attempt that is judged on resuming comes a second time.
        if (before := self._unjudged.pop(row.episode, None)) and before.attempt == row.attempt:
            self.settled_usd -= before.paid_usd + (before.judge_cost_usd or 0.0)
        if row.status == "judge_error":
            self._unjudged[row.episode] = row
        if row.passed is not None:
            self.scored.add(row.episode)

    def _with_reserve(self, write: Callable[[], None]) -> None:
        try:
            write()
        except OSError as error:
            if not _is_full(error) or self.disk_is_full:
                raise
            self.disk_is_full = True
            self._reserve.unlink(missing_ok=True)
            write()


def _lines(rows: Sequence[Row]) -> bytes:
    return b"".join(dump_json(row.model_dump()) + b"\n" for row in rows)


def _append(path: Path, content: bytes) -> None:
    """Add all of it or none, so that a later line never continues half a line."""
    size = path.stat().st_size if path.exists() else 0
    try:
        with path.open("ab") as file:
            file.write(content)
    except OSError:
        with suppress(OSError):
            os.truncate(path, size)
        raise


def _is_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT)


def _allocate(descriptor: int, size: int) -> None:
    if hasattr(os, "posix_fallocate"):
        os.posix_fallocate(descriptor, 0, size)
    else:
        os.write(descriptor, bytes(size))
