"""The phone's files."""

import base64
import binascii
import posixpath
import re
import stat
from functools import cached_property
from typing import Any, ClassVar, Literal

from pydantic import Base64Bytes, Field

from are_core.apps.app import App, Record
from are_core.apps.checks import equal, same_path
from are_core.apps.document_text import document_text
from are_core.apps.file_source import FileSource
from are_core.apps.file_tree import Directory, File, Parts, absolute, quoted, split_path
from are_core.apps.tool import environment, read, write
from are_core.errors import ToolError, shorten

_OPEN_MODE = re.compile(r"[rwax]([bt]?\+?|\+[bt])")


class StoredNode(Record):
    """A file may hold its own content: text in `content`, or any bytes in `content_base64`.

    Attributes:
        real_path: Gaia2's sign that the content is kept elsewhere. It is still looked up by the file's own path.
    """

    name: str
    type: Literal["directory", "file"]
    children: list["StoredNode"] | None = Field(default=None)
    content: str | None = None
    content_base64: Base64Bytes | None = None
    real_path: str | None = None

    @property
    def needs_source(self) -> bool:
        """Whether it is or contains a file whose content is kept elsewhere."""
        if self.type == "file":
            return self.real_path is not None and self.inline_content is None
        return any(child.needs_source for child in self.children or ())

    @property
    def inline_content(self) -> bytes | None:
        return self.content_base64 if self.content is None else self.content.encode()


class StoredTree(Record):
    files: StoredNode


class SandboxLocalFileSystem(App[StoredTree]):
    """Several parameters have no effect; they are part of Gaia2's signatures.

    Attributes:
        source: Has the content that the scenario lacks; the world sets it. Without one, such files are empty.
    """

    State = StoredTree
    blank: ClassVar = {"files": {"name": "", "type": "directory"}}
    aliases = ("Files",)
    source: FileSource | None = None

    @read(lenient=True)
    def ls(self, path: str = ".", detail: bool = False, **_ignored: Any) -> list[Any]:
        """List the paths of the entries directly inside a directory.

        Args:
            path: The directory. Paths start at the root, with or without a leading slash; ~ is the home directory.
            detail: Whether to return each entry's name, size and type instead of its path alone.
        """
        parts = split_path(path)
        node = self._root.entry(parts)
        entries = [(*parts, name) for name in sorted(node.children)] if isinstance(node, Directory) else [parts]
        return [self._describe(entry) if detail else absolute(entry) for entry in entries]

    @read(lenient=True)
    def tree(self, path: str = ".") -> str:
        """Show everything below a directory as an indented outline.

        Args:
            path: The directory.
        """
        parts = split_path(path)
        node = self._root.entry(parts)
        shown = node if isinstance(node, Directory) else Directory(node.modified, {parts[-1]: node})
        return f"{posixpath.basename(path) or '/'}\n{shown.outline()}"

    @read(lenient=True)
    def exists(self, path: str, **_ignored: Any) -> bool:
        """Tell whether a file or directory exists.

        Args:
            path: The path; letter case matters.
        """
        return self._root.find(split_path(path)) is not None

    @read(lenient=True)
    def display(self, path: str) -> bool:
        """Tell whether a file or directory exists. This shows none of its content; use read_document for that.

        Args:
            path: The file's path.
        """
        return self.exists(path)

    @read(lenient=True)
    def info(self, path: str, **_ignored: Any) -> dict[str, Any]:
        """Get the details of a file or directory, among them name, type and size (bytes).

        Args:
            path: The path.
        """
        return self._describe(split_path(path))

    @read(lenient=True)
    def cat(self, path: str, recursive: bool = False, on_error: str = "raise", **_ignored: Any) -> bytes:
        """Get a file's whole raw content: as text if it is UTF-8, otherwise as base64.

        Args:
            path: The file's path.
            recursive: Has no effect.
            on_error: Has no effect.
        """
        return self._content(split_path(path))

    @read(lenient=True)
    def read_document(self, file_path: str, max_lines: int | None = 20) -> str:
        """Read a document as text. A note at the end says if it was cut short.

        Args:
            file_path: The file's path.
            max_lines: The most lines to return; 0 for the whole document.
        """
        parts = split_path(file_path)
        text = document_text(self._content(parts))
        if text is None:
            raise ToolError(f"{quoted(parts)} is not a text, PDF or Office file, or it is damaged.")
        if not text.strip():
            raise ToolError(f"{quoted(parts)} holds no text.")
        lines = text.split("\n")
        if max_lines is None or max_lines <= 0 or len(lines) <= max_lines:
            return text
        return "\n".join(
            [*lines[:max_lines], "", f"[First {max_lines} of {len(lines)} lines. Raise max_lines for more.]"]
        )

    @write({"path": same_path, "mode": equal}, lenient=True)
    def open(
        self,
        path: str,
        mode: str = "rb",
        block_size: int | None = None,
        cache_options: dict | None = None,  # type: ignore[type-arg]
        compression: str | None = None,
        **_ignored: Any,
    ) -> str:
        """Open a file. Modes w, a and x create it if it is missing, and w empties it. This gives no way to read or
        write content, and counts as a change in any mode. To read a file, use read_document or cat.

        Args:
            path: The file's path.
            mode: r, w, a or x, with b added for binary.
            block_size: Has no effect.
            cache_options: Has no effect.
            compression: Has no effect.
        """
        if not _OPEN_MODE.fullmatch(mode):
            raise ToolError(f"mode must be r, w, a or x, optionally with b or +, got {shorten(mode)!r}.")
        parts = split_path(path)
        is_new = self._root.find(parts) is None
        if mode[0] == "x" and not is_new:
            raise ToolError(f"{quoted(parts)} already exists.")
        if mode[0] == "w" or (is_new and mode[0] != "r"):
            self._root.write(parts, File(self.phone.now))
        self._root.file(parts)
        return f"Opened {absolute(parts)} in mode {mode}."

    @write({"path": same_path}, lenient=True)
    def mkdir(self, path: str, create_parents: bool = True, **_ignored: Any) -> None:
        """Create a directory. Fails if it exists. One call is enough for a nested path. Returns null on success.

        Args:
            path: The new directory's path.
            create_parents: Whether to create missing directories above it.
        """
        parts = split_path(path)
        if self._root.find(parts) is not None:
            raise ToolError(f"{quoted(parts)} already exists.")
        for depth in range(0 if create_parents else len(parts) - 1, len(parts)):
            self._root.directory(parts[:depth]).children.setdefault(parts[depth], Directory(self.phone.now))

    @write({"path": same_path}, counts_as="mkdir", lenient=True)
    def makedirs(self, path: str, exist_ok: bool = False) -> None:
        """Create a directory and any missing directories above it. Returns null on success.

        Args:
            path: The new directory's path.
            exist_ok: Whether to succeed if the directory exists already.
        """
        if not (exist_ok and isinstance(self._root.find(split_path(path)), Directory)):
            self.mkdir(path)

    @write({"path1": same_path, "path2": same_path}, lenient=True)
    def mv(self, path1: str, path2: str, recursive: bool = False, maxdepth: int | None = None, **_ignored: Any) -> None:
        """Move or rename a file or directory. A file replaces any file at its new path. Returns null on success.

        Args:
            path1: What to move.
            path2: Its full new path, which must end in its own name even if that stays the same. Never give only
                the directory. That directory must exist.
            recursive: Has no effect; a directory always moves with its content.
            maxdepth: Has no effect.
        """
        source, target = split_path(path1), split_path(path2)
        node = self._root.entry(source)
        if source == target:
            return
        if isinstance(self._root.find(target), Directory):
            target = (*target, *source[-1:])
            if self._root.find(target) is not None:
                raise ToolError(f"{quoted(target)} already exists.")
        if target[: len(source)] == source:
            raise ToolError(f"{quoted(source)} cannot be moved into itself.")
        if isinstance(node, Directory) and self._root.find(target) is not None:
            raise ToolError(f"{quoted(target)} is a file, and a directory cannot replace it.")
        self._root.directory(target[:-1]).children[target[-1]] = node
        self._root.detach(source)

    @write({"path": same_path, "recursive": equal}, lenient=True)
    def rm(self, path: str, recursive: bool = False, maxdepth: int | None = None) -> None:
        """Delete a file, or a directory with its content. There is no trash to restore it from. Returns null on
        success.

        Args:
            path: What to delete.
            recursive: Must be true for a directory. Leave it false for a file.
            maxdepth: Has no effect.
        """
        parts = split_path(path)
        if isinstance(self._root.entry(parts), Directory) and not recursive:
            raise ToolError(f"{quoted(parts)} is a directory. Set recursive to true to delete it.")
        self._root.detach(parts)

    @environment()
    def set_permissions(self, path: str, permission: int) -> None:
        """An entry's mode bits change."""
        self._root.entry(split_path(path)).permissions = permission

    def as_attachment(self, path: str) -> tuple[str, str]:
        """Return a file's name and its content in base64, for another app to send."""
        parts = split_path(path)
        content = self._content(parts)
        return parts[-1], base64.b64encode(content).decode()

    def save_attachment(self, directory: str, name: str, encoded: str) -> str:
        """Write another app's base64 attachment into an existing directory and return its path."""
        try:
            content = base64.b64decode(encoded)
        except (binascii.Error, ValueError):
            raise ToolError(f"the attachment {shorten(name)!r} is damaged.") from None
        path = posixpath.join(directory, name)
        self._root.write(split_path(path), File(self.phone.now, content))
        return path

    def contents(self) -> dict[str, Any]:
        """Describe every entry as it is now, without fetching anything."""
        return {"files": {absolute(parts): _summary(node) for parts, node in self._root.walk()}}

    @cached_property
    def _root(self) -> Directory:
        return self._directory_from(self.state.files, "")

    def _directory_from(self, stored: StoredNode, prefix: str) -> Directory:
        directory = Directory(self.phone.start_time)
        for child in stored.children or ():
            if child.type == "directory":
                directory.children[child.name] = self._directory_from(child, f"{prefix}{child.name}/")
            elif (content := child.inline_content) is not None:
                directory.children[child.name] = File(directory.modified, content)
            else:
                directory.children[child.name] = File(directory.modified, source_path=prefix + child.name)
        return directory

    def _content(self, parts: Parts) -> bytes:
        file = self._root.file(parts)
        return self.source.read(file.source_path) if self.source and file.source_path else file.content

    def _size(self, file: File) -> int:
        return self.source.size(file.source_path) if self.source and file.source_path else len(file.content)

    def _describe(self, parts: Parts) -> dict[str, Any]:
        node = self._root.entry(parts)
        is_file = isinstance(node, File)
        return {
            "name": absolute(parts),
            "size": self._size(node) if isinstance(node, File) else 0,
            "type": "file" if is_file else "directory",
            "created": node.modified,
            "islink": False,
            "mode": (stat.S_IFREG if is_file else stat.S_IFDIR) | node.permissions,
            "uid": 0,
            "gid": 0,
            "mtime": node.modified,
            "ino": 0,
            "nlink": 1,
        }


def _summary(node: File | Directory) -> str | dict[str, int]:
    if isinstance(node, Directory):
        return "directory"
    return "file" if node.source_path else {"size": len(node.content)}
