"""File names for ids and arm names, which can be any text."""

import re

from are_core.seeds import digest


def file_name(name: str) -> str:
    """Make any text a safe name. A digest keeps apart names that differ only in what is dropped, or in letter case."""
    plain = re.sub(r"[^a-z0-9_-]+", "-", name.lower()).strip("-")[:80]
    return plain if plain == name and len(plain) > 4 else f"{plain}~{digest(name)[:10]}"
