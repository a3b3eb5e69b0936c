"""A file tree in memory. Nothing here touches the host's disk."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from are_core.errors import ToolError, shorten

_HOME = "home/userhome"
_MAX_DEPTH = 64

Parts = tuple[str, ...]


@dataclass
class File:
    """A file of the phone.

    Attributes:
        source_path: Where the file source has its content, if the scenario does not. It stays when the file moves.
    """

    modified: float
    content: bytes = b""
    source_path: str | None = None
    permissions: int = 0o644


@dataclass
class Directory:
    modified: float
    children: dict[str, "File | Directory"] = field(default_factory=dict)
    permissions: int = 0o755

    def find(self, parts: Parts) -> "File | Directory | None":
        """Return what is at a path below this directory, if anything."""
        node: File | Directory | None = self
        for name in parts:
            node = node.children.get(name) if isinstance(node, Directory) else None
        return node

    def entry(self, parts: Parts) -> "File | Directory":
        """Return what is at a path, which must exist."""
        node = self.find(parts)
        if node is None:
            raise ToolError(f"there is no file or directory {quoted(parts)}.")
        return node

    def file(self, parts: Parts) -> File:
        """Return the file at a path."""
        node = self.entry(parts)
        if isinstance(node, Directory):
            raise ToolError(f"{quoted(parts)} is a directory, not a file.")
        return node

    def directory(self, parts: Parts) -> "Directory":
        """Return the directory at a path."""
        node = self.entry(parts)
        if isinstance(node, File):
            raise ToolError(f"{quoted(parts)} is a file, not a directory.")
        return node

    def write(self, parts: Parts, file: File) -> None:
        """Create or replace a file in an existing directory."""
        if isinstance(self.find(parts), Directory):
            raise ToolError(f"{quoted(parts)} is a directory, not a file.")
        self.directory(parts[:-1]).children[parts[-1]] = file

    def detach(self, parts: Parts) -> None:
        """Take an existing entry out of the tree."""
        if not parts:
            raise ToolError("the root directory cannot be moved or removed.")
        del self.directory(parts[:-1]).children[parts[-1]]

    def walk(self, above: Parts = ()) -> Iterator[tuple[Parts, "File | Directory"]]:
        """Yield everything below this directory, with its path."""
        for name, child in self.children.items():
            yield (*above, name), child
            if isinstance(child, Directory):
                yield from child.walk((*above, name))

    def outline(self, depth: int = 0) -> str:
        """Draw everything below this directory, sorted by name."""
        lines = []
        for position, (name, child) in enumerate(sorted(self.children.items()), start=1):
            lines.append(f"{'    ' * depth}{'└── ' if position == len(self.children) else '├── '}{name}\n")
            if isinstance(child, Directory):
                lines.append(child.outline(depth + 1))
        return "".join(lines)


def split_path(path: str) -> Parts:
    """Resolve `~`, `.` and `..`. A path means the same with and without its leading slash."""
    if path == "~" or path.startswith("~/"):
        path = _HOME + path[1:]
    parts: list[str] = []
    for name in path.split("/"):
        if name == "..":
            if not parts:
                raise ToolError(f"{shorten(path)!r} leads outside the phone's files.")
            parts.pop()
        elif name not in ("", "."):
            parts.append(name)
    if len(parts) > _MAX_DEPTH:
        raise ToolError(f"a path can be at most {_MAX_DEPTH} directories deep.")
    return tuple(parts)


def absolute(parts: Parts) -> str:
    """Spell a path from the root."""
    return "/" + "/".join(parts)


def quoted(parts: Parts) -> str:
    """Spell a path for an error message."""
    return repr(shorten(absolute(parts)))
