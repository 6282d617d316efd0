"""From a path to bytes, and from bytes to text."""

import io
from pathlib import Path

import chardet

from foldbook.errors import FoldbookError
from foldbook.options.spelling import quoted

MAX_BYTES = 2_000_000_000
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise FoldbookError(
                f"{quoted(path.name)} is over the limit of {MAX_BYTES / 1e9:g} GB. "
                "Save fewer columns, or save it as Parquet."
            )
        return path.read_bytes()
    except OSError as error:
        raise FoldbookError(
            f"Cannot read {str(path)!r}: {error.strerror}. Check the file's name and folder."
        ) from None


def decode(data: bytes, encoding: str | None = None, code_page: str | None = None) -> str:
    """Text with \\n for every line end. Without `encoding`, it is Unicode or else `code_page`."""
    # A table has too few letters to tell one code page from another.
    likely = [*_UNICODE, code_page or "cp1252"]
    name = encoding or chardet.detect(
        data, max_bytes=MAX_BYTES, include_encodings=likely, no_match_encoding=likely[-1]
    ).get("encoding")
    if name is None:
        raise FoldbookError("The file is not a table. Save it as CSV, xlsx or Parquet.")
    try:
        text = data.decode(name).removeprefix("\ufeff")
        return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    except UnicodeError:
        raise FoldbookError(
            f"The file is not {name} text. Save it as UTF-8, or give its --encoding, as in cp1251."
        ) from None
