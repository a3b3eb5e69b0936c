"""Reading keys from a `.env` file."""

import io
import os
from pathlib import Path

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from are_core.base.config_files import MAX_CONFIG_BYTES
from are_core.base.user_files import decode_text, read_document
from are_core.errors import InputError


def load_env_file(folder: Path) -> None:
    """Add the variables of a folder's `.env` that the environment lacks. Errors never quote it, since it holds keys."""
    path = folder / ".env"
    if not path.is_file():
        return
    text = decode_text(read_document(path, MAX_CONFIG_BYTES), str(path))
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or "\0" in binding.original.string or (binding.key and binding.value is None):
            written = binding.original.string
            line = binding.original.line + written[: -len(written.lstrip()) or None].count("\n")
            raise InputError(f"{path}, line {line}: expected NAME=value, with any quotes closed.")
    for name, value in dotenv_values(stream=io.StringIO(text)).items():
        if value:
            os.environ.setdefault(name, value)
