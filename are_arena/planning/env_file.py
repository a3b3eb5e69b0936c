"""Keys from `.env` files, which are in the environment only while the run that they belong to needs them."""

import io
import os
import threading
from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from are_core.base.config_files import MAX_CONFIG_BYTES
from are_core.base.user_files import decode_text, read_document
from are_core.errors import InputError


class EnvVariables:
    """The variables of these folders' `.env` files. The first to set one wins, and the environment wins over all."""

    _changed = threading.Condition()
    _holders: ClassVar[list[tuple[int, "EnvVariables"]]] = []
    _added: ClassVar[list[str]] = []

    def __init__(self, *folders: Path) -> None:
        self._values = dict(ChainMap(*(_read(folder / ".env") for folder in folders)))

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Set them inside the block. A process has one environment, so threads with other values take turns."""
        thread = threading.get_ident()
        with self._changed:
            self._changed.wait_for(
                lambda: all(who == thread or each._values == self._values for who, each in self._holders)
            )
            self._holders.append((thread, self))
            for name in self._values.keys() - os.environ.keys():
                os.environ[name] = self._values[name]
                self._added.append(name)
        try:
            yield
        finally:
            with self._changed:
                self._holders.remove((thread, self))
                while self._added and not self._holders:
                    os.environ.pop(self._added.pop(), None)
                self._changed.notify_all()


def _read(path: Path) -> dict[str, str]:
    """Errors never quote the file, since it holds keys."""
    if not path.is_file():
        return {}
    text = decode_text(read_document(path, MAX_CONFIG_BYTES), str(path))
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or "\0" in binding.original.string or (binding.key and binding.value is None):
            written = binding.original.string
            line = binding.original.line + written[: -len(written.lstrip()) or None].count("\n")
            raise InputError(f"{path}, line {line}: expected NAME=value, with any quotes closed.")
    return {name: value for name, value in dotenv_values(stream=io.StringIO(text)).items() if value}
