"""From a path to bytes, and from bytes to text."""

from pathlib import Path

from charset_normalizer import from_bytes

from foldbook.errors import FoldbookError
from foldbook.options.spelling import quoted
from foldbook.tables.limits import MAX_BYTES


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


def decode(data: bytes) -> str:
    """The text of a UTF-8, UTF-16 or Windows-1252 file, with \\n for every line end."""
    # Tables are not prose, so no amount of punctuation may count against an encoding.
    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100)
    # Other text is almost never valid UTF-8, but a short UTF-8 name can pass for Windows-1252.
    match = next((m for m in matches if m.encoding == "utf_8" and 0 not in data), matches.best())
    if match is None:
        raise FoldbookError("The file is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")
