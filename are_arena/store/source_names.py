"""The names of sources that are not paths, such as `builtin:mini`, as users type them and runs record them."""

import re
from pathlib import Path
from typing import NamedTuple

from are_core.apps.file_source import FileSource, FolderFiles

GENERATED_SUITES = {"builtin": "built-in suite", "composed": "composed suite"}
"""The kinds of source that are generated from a seed and need no judge model, with their names in a sentence."""

SUITES = {
    "gaia2": "Gaia2",
    "files": "scenario files",
    **{kind: f"the {name}" for kind, name in GENERATED_SUITES.items()},
}
"""What a score is a score on, for each kind of source."""

_NAMED = re.compile(r"(builtin|composed|gaia2)(?::([^@/\\]*))?(?:@(.+))?", re.IGNORECASE)


class SourceName(NamedTuple):
    """`KIND[:SUBSET][@REVISION]`."""

    kind: str
    subset: str | None
    revision: str | None


def parse_name(source: object) -> SourceName | None:
    """Read the name of a generated suite or the dataset; None for a path or anything else."""
    named = _NAMED.fullmatch(source.strip()) if isinstance(source, str) else None
    if named is None or (named[2] is None and Path(named.group()).exists()):
        return None
    return SourceName(named[1].lower(), named[2].lower() if named[2] else None, named[3])


def file_source(pinned: str | None) -> FileSource | None:
    """Return the files that a `SourceRecord` names, without touching them."""
    if pinned is None:
        return None
    if hub := parse_name(pinned):
        from scenarios.gaia2.files import HubFiles

        return HubFiles(str(hub.revision))
    return FolderFiles(Path(pinned))
