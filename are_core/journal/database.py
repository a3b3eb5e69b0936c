"""The journal's SQLite file. Whatever is read from it is checked first, so damage can only make an entry go missing."""

import hashlib
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from are_core.base.json_text import dump_json

EpisodeKey = tuple[str, str, str, int]
"""Scenario id, capability, arm and repeat."""

_SCHEMA = (
    "CREATE TABLE calls_v1 (key BLOB, payment BLOB, reply BLOB)",
    "CREATE INDEX calls_v1_by_key ON calls_v1 (key)",
)
_CHECKSUM_BYTES = 32
# SQLite's messages quote the file, so a damaged one can fail in decoding, or ask for any amount of memory.
_ERRORS = (sqlite3.Error, OSError, UnicodeDecodeError, MemoryError)


class Payment(BaseModel):
    """What one call cost, and which episode made it."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    episode: EpisodeKey
    is_judge: bool
    usd: float = Field(ge=0)


class Entry(BaseModel):
    """One reply.

    Attributes:
        arm: The arm that asked for it; empty for the judge.
        made_at: When the model gave it, in real Unix seconds.
        is_reused: Whether it was taken from an earlier run.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    completion: str
    arm: str
    made_at: float
    is_reused: bool = False


Record = TypeVar("Record", Payment, Entry)


class Database:
    """One journal file, for one thread at a time. It is made at the first write, and no method raises.

    Attributes:
        problem: Why the file could not be read or written, if that has happened.
    """

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path = path
        self.problem: str | None = None
        self._read_only = read_only
        self._connection: sqlite3.Connection | None = None
        self._is_closed = False

    def replies(self, key: str) -> list[Entry | None]:
        """Return a key's entries, oldest first, with None for each that was withdrawn or is damaged."""
        rows = self._run("SELECT reply FROM calls_v1 WHERE key = ? ORDER BY rowid", [key.encode()])
        return [_unsealed(Entry, key.encode(), reply) for (reply,) in rows]

    def payments(self) -> list[Payment]:
        rows = self._run("SELECT key, payment FROM calls_v1")
        return [payment for key, sealed in rows if (payment := _unsealed(Payment, key, sealed))]

    def add(self, key: str, payment: Payment | None, entry: Entry | None) -> None:
        """Store both or neither. They outlast the process from the moment that this returns."""
        name = key.encode()
        self._run("INSERT INTO calls_v1 VALUES (?, ?, ?)", [name, _sealed(name, payment), _sealed(name, entry)], True)

    def withdraw(self, keys: Iterable[str]) -> None:
        """Remove replies, and keep what they cost."""
        for key in keys:
            self._run("UPDATE calls_v1 SET reply = NULL WHERE key = ?", [key.encode()], True)

    def close(self) -> None:
        connection, self._connection, self._is_closed = self._connection, None, True
        if connection is None:
            return
        if not self._read_only:
            # A file that is left in WAL mode cannot be read from a read-only folder.
            with suppress(*_ERRORS):
                connection.execute("PRAGMA journal_mode = DELETE")
        connection.close()

    def _run(self, statement: str, values: Sequence[bytes | None] = (), writes: bool = False) -> list[Any]:
        for _try in range(2):
            try:
                if self._is_closed or not (self._connection or writes or self.path.exists()):
                    break
                self._connection = self._connection or self._connect()
                return self._connection.execute(statement, values).fetchall()
            except _ERRORS as error:
                self.problem = self.problem or str(error)
                if self._read_only or not _is_damage(error):
                    break
                self._set_aside()
        return []

    def _connect(self) -> sqlite3.Connection:
        if self.path.is_symlink() and not self._read_only:
            raise sqlite3.DatabaseError("it is a link")
        address = f"{self.path.absolute().as_uri()}?mode={'ro' if self._read_only else 'rwc'}"
        connection = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False, timeout=2)
        try:
            connection.text_factory = bytes
            schema = [sql for (sql,) in connection.execute("SELECT sql FROM sqlite_master ORDER BY rowid")]
            # Views and triggers are code, so a file from elsewhere may hold our own table and nothing more.
            if schema and schema != [each.encode() for each in _SCHEMA]:
                raise sqlite3.DatabaseError("it is not a journal that this release reads")
            if not self._read_only:
                connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
                if not schema:
                    connection.executescript(f"BEGIN; {'; '.join(_SCHEMA)}; COMMIT")
        except BaseException:
            connection.close()
            raise
        return connection

    def _set_aside(self) -> None:
        """Make room for a new file, so that the replies from now on are kept."""
        if self._connection:
            self._connection.close()
        self._connection = None
        for suffix in ("", "-wal", "-shm", "-journal"):
            with suppress(OSError):
                Path(f"{self.path}{suffix}").replace(f"{self.path}.damaged{suffix}")


def _is_damage(error: Exception) -> bool:
    """A full disk or a locked file passes, and the journal is still sound then."""
    passes = ("SQLITE_FULL", "SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_NOMEM")
    return not isinstance(error, OSError) and not getattr(error, "sqlite_errorname", "").startswith(passes)


def _sealed(key: bytes, record: Payment | Entry | None) -> bytes | None:
    """The checksum covers the key too, so that a damaged index cannot give one request another's reply."""
    if record is None:
        return None
    content = dump_json(record.model_dump())
    return hashlib.sha256(key + content).digest() + content


def _unsealed(kind: type[Record], key: object, sealed: object) -> Record | None:
    if isinstance(key, bytes) and isinstance(sealed, bytes):
        checksum, content = sealed[:_CHECKSUM_BYTES], sealed[_CHECKSUM_BYTES:]
        if hashlib.sha256(key + content).digest() == checksum:
            with suppress(ValidationError):
                return kind.model_validate_json(content)
    return None
