"""The text of a document. Its kind is told from its content, so a renamed file reads the same."""

import io
import zipfile
from functools import lru_cache

from are_core.base.extras import install_command, require_extra
from are_core.errors import InfraError, InputError

_MAX_UNPACKED_BYTES = 256 * 2**20
_OFFICE_CONVERTERS = {"word": "DocxConverter", "ppt": "PptxConverter", "xl": "XlsxConverter"}
_OLD_OFFICE_MARK = bytes.fromhex("d0cf11e0")
_FEATURE = "Reading PDF and Office files"
# Tried in order, after a byte-order mark. Latin-1 takes any bytes, so the library never comes to guess.
_ENCODINGS = ("utf-8", "windows-1252", "latin-1")


def document_text(content: bytes) -> str | None:
    """Return plain text as it is, PDF and Office files as Markdown, and None for anything else or a damaged file.

    Raises `InfraError` if the converters are not installed.
    """
    if converter := _converter_for(content):
        return _converted(content, converter)
    if not content:
        return ""
    from bs4 import UnicodeDammit  # It is slow to import, and few episodes read a document.

    text = UnicodeDammit(content, user_encodings=_ENCODINGS).unicode_markup or ""
    return None if "\0" in text else text


def _converter_for(content: bytes) -> str | None:
    if content.lstrip().startswith(b"%PDF-"):
        return "PdfConverter"
    if content.startswith(_OLD_OFFICE_MARK):
        return "XlsConverter"
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return None
    if sum(member.file_size for member in members) > _MAX_UNPACKED_BYTES:
        return None
    folders = {member.filename.partition("/")[0] for member in members}
    return next((converter for folder, converter in _OFFICE_CONVERTERS.items() if folder in folders), None)


@lru_cache(maxsize=16)
def _converted(content: bytes, converter: str) -> str | None:
    """Use one converter directly: markitdown's front end would also try those that go online."""
    try:
        require_extra("gaia2", "markitdown", _FEATURE)
    except InputError as error:
        raise InfraError(str(error)) from None
    from markitdown import MissingDependencyException, StreamInfo, converters

    try:
        result = getattr(converters, converter)().convert(io.BytesIO(content), StreamInfo())
    except (MissingDependencyException, ImportError):
        raise InfraError(f"{_FEATURE} needs all of the gaia2 extra. Run: {install_command('gaia2')}") from None
    except Exception:  # noqa: BLE001 - each format's parser has errors of its own for a damaged file
        return None
    return f"# {result.title}\n\n{result.markdown}" if result.title else str(result.markdown)
