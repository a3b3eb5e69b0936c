"""Naming and writing files safely, whatever the text and whenever a crash comes."""

import re
from pathlib import Path

from are_core.base.seeds import digest


def write_whole(path: Path, content: bytes) -> None:
    """Create or replace a file and its folders. A crash or a full disk leaves the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def file_name(name: str) -> str:
    """Make any text a safe name. A digest keeps apart names that differ only in what is dropped, or in letter case."""
    plain = re.sub(r"[^a-z0-9_-]+", "-", name.lower()).strip("-")[:80]
    return plain if plain == name and len(plain) > 4 else f"{plain}~{digest(name)[:10]}"
