"""The judge's answers, shared by a whole run so that the same text gets the same verdict in every arm."""

import sqlite3
from contextlib import closing
from pathlib import Path

from are_core.base.json_text import json_text
from are_core.errors import JudgeError
from are_core.trace.trace import JudgeAnswer


class JudgeCache:
    """A SQLite file, which threads and processes can share."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def get(self, key: str) -> JudgeAnswer | None:
        """Return the stored answer to a question, if there is one."""
        rows = self._execute("SELECT answer FROM answers WHERE key = ?", key)
        return JudgeAnswer.model_validate_json(rows[0][0]) if rows else None

    def keep_first(self, answer: JudgeAnswer) -> JudgeAnswer:
        """Store an answer, unless another episode was quicker, and return the one that stands."""
        self._execute("INSERT OR IGNORE INTO answers VALUES (?, ?)", answer.key, json_text(answer.model_dump()))
        return self.get(answer.key) or answer

    def _execute(self, statement: str, *values: str) -> list[tuple[str]]:
        try:
            with closing(sqlite3.connect(self._path, timeout=60, isolation_level=None)) as connection:
                connection.execute("CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, answer TEXT)")
                return connection.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise JudgeError(f"The judge's cache {self._path} cannot be used: {error}.") from None
