"""Our packages have common names, and Python looks in a script's own folder first."""

import sys
from importlib.util import find_spec
from pathlib import Path

_PACKAGES = ("adapters", "agent2agent", "are_core", "scenarios")


def require_own_packages() -> None:
    """Raise an `ImportError` if a user's module would be imported in place of one of our packages."""
    # While `python -m NAME` imports NAME's package, the first argument is "-m".
    is_the_command = sys.argv[:1] == ["-m"] and sys.orig_argv[-len(sys.argv)] in ("are_arena", "-mare_arena")
    if is_the_command and not sys.flags.safe_path and _in_the_way():
        # Like `are`, it has no need of the current folder.
        del sys.path[0]
    if found := _in_the_way():
        raise ImportError(
            f"{found} is imported in place of ARE Arena's own package {found.stem!r}. Rename it, for instance to "
            f"my_{found.name}, or use the `are` command. A folder without an __init__.py is not in the way."
        )


def _in_the_way() -> Path | None:
    home = Path(__file__).resolve().parent.parent
    for name in _PACKAGES:
        spec = find_spec(name)
        if spec is not None and spec.origin is not None:
            origin = Path(spec.origin).resolve()
            place = origin.parent if spec.submodule_search_locations else origin
            if place != home / name:
                return place
    return None
