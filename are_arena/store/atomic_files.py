"""Writing files so that a crash or a full disk leaves the old content or the new, never a part."""

from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Create or replace a file, and the folders above it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
