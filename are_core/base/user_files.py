"""Reading the files that users write, as they really save them and within stated limits."""

import gzip
import io
import zlib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import orjson
import webencodings

from are_core.errors import InputError

MAX_DOCUMENT_BYTES = 64 * 2**20
"""The limit on one file, or one line of a JSON Lines file, after decompression."""

# Bytes that are not UTF-8 pass through, so that whoever parses them can say where they stand.
_KEEP_BAD_BYTES = "surrogateescape"


def read_document(path: Path, max_bytes: int = MAX_DOCUMENT_BYTES) -> bytes:
    """Return a whole file as UTF-8 without a byte-order mark."""
    with _opened(path) as stream:
        # Asking for the limit at once would allocate that much. The size is only a guess for a pipe or a gzip file.
        expected = min(path.stat().st_size, max_bytes) + 1
        content = stream.read(expected)
        if len(content) == expected:
            content += stream.read(max_bytes + 1 - expected)
        # Decoding a real scenario takes longer than parsing it, and nearly all are UTF-8 already.
        if not within_limit(content, str(path), max_bytes).startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)):
            return content
        text, _ = webencodings.decode(content, webencodings.UTF8, _KEEP_BAD_BYTES)
        return text.encode(errors=_KEEP_BAD_BYTES)


def read_json_lines(path: Path) -> Iterator[tuple[str, Any]]:
    """Yield each row of a JSON Lines file with its place (`FILE, line N`). Blank lines are skipped."""
    with _opened(path) as stream:
        _, encoding = webencodings.decode(stream.peek(4), webencodings.UTF8)
        lines = io.TextIOWrapper(stream, encoding.name, _KEEP_BAD_BYTES)
        blank_bytes = 0
        for number, line in enumerate(iter(lambda: lines.readline(MAX_DOCUMENT_BYTES + 1), ""), start=1):
            place = f"{path}, line {number}"
            # Files that were joined have a byte-order mark at the start of each part.
            content = within_limit(line.encode(errors=_KEEP_BAD_BYTES), place).removeprefix("\ufeff".encode())
            if content.strip():
                yield place, parse_json(content.rstrip(), place, one_line=True)
            elif (blank_bytes := blank_bytes + len(line)) > 2**20:
                raise InputError(f"{place}: more than 1 MB of blank lines. Give one JSON object on each line.")


def parse_json(content: bytes, place: str, *, one_line: bool = False) -> Any:
    """Parse JSON, or raise an `InputError` that says where it is broken."""
    try:
        return orjson.loads(content)
    except orjson.JSONDecodeError as error:
        if not content.strip():
            raise InputError(f"{place}: is empty. Expected a JSON object.") from None
        decode_text(content, place)
        position = f"column {error.colno}" if one_line else f"line {error.lineno}, column {error.colno}"
        advice = " Give one complete JSON object on each line." if one_line else ""
        raise InputError(f"{place}: invalid JSON at {position}: {error.msg}.{advice}") from None


def decode_text(content: bytes, place: str) -> str:
    """Decode UTF-8, or raise an `InputError` that says how to save the file."""
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        raise InputError(f"{place}: byte {error.start} is not UTF-8. Save the file as UTF-8.") from None


@contextmanager
def _opened(path: Path) -> Iterator[io.BufferedReader]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield cast(io.BufferedReader, stream)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: is not a complete gzip file ({error}).") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: starts like UTF-16 text but is not. Save the file as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}.") from None


def within_limit(content: bytes, place: str, max_bytes: int = MAX_DOCUMENT_BYTES) -> bytes:
    """Return content, or raise an `InputError` if it is too large."""
    if len(content) > max_bytes:
        raise InputError(f"{place}: is larger than the limit of {max_bytes // 2**20} MB.")
    return content
