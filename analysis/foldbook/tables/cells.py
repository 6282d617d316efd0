"""What counts as a blank cell, and cells as clean labels."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_SPREADSHEET_ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
BLANK = {"", "?", ".", "NA", "N/A", "n/a", "NaN", "nan", "NaT", "NULL", "null", "<NA>"}
BLANK |= _SPREADSHEET_ERRORS
# These are blank among numbers, but may be levels of a category.
NO_NUMBER = BLANK | {
    "-",
    "--",
    "---",
    "***",
    "...",
    ":",
    "–",
    "—",
    "..",
    "na",
    "n.a.",
    "None",
    "none",
    "missing",
}

_WHOLE = re.compile(r"(-?\d+)(?:\.0+|,00?)")


class Categories(NamedTuple):
    """`codes` (n,) are positions in `levels`, and -1 for a blank."""

    codes: np.ndarray
    levels: np.ndarray

    def take(self, rows: np.ndarray) -> "Categories":
        """These rows, with only the levels that they use."""
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return Categories(codes - int((used < 0).any()), self.levels[used[used >= 0]])


def categories(column: pa.ChunkedArray, missing: Iterable[str] = ()) -> Categories:
    """Cells as labels, in order of first appearance. 7, 7.0 and " 7" are one label."""
    encoded = as_text(column).dictionary_encode().combine_chunks()
    blank = BLANK | set(map(level_of, missing))
    position: dict[str, int] = {}
    recode = [
        -1 if label in blank else position.setdefault(label, len(position))
        for label in map(level_of, encoded.dictionary.to_pylist())
    ]
    codes = np.array(recode, dtype=np.int32)[encoded.indices.to_numpy()]
    return Categories(codes, np.array(list(position), dtype=object))


def clean_label(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def level_of(text: str) -> str:
    label = clean_label(text)
    if whole := _WHOLE.fullmatch(label):
        return whole[1]
    # Each format has its own spelling of these two.
    return label.lower() if label in ("TRUE", "True", "FALSE", "False") else label


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Any column as strings, with "" for missing cells."""
    if pa.types.is_floating(column.type):
        # Arrow would write a long meter number as 1.2e+10.
        wide = column.cast(pa.float64())
        whole = pc.and_(pc.equal(pc.floor(wide), wide), pc.less(pc.abs(wide), 2.0**53))
        digits = pc.if_else(whole, wide, None).cast(pa.int64()).cast(pa.string())
        return pc.coalesce(digits, column.cast(pa.string())).fill_null("")
    try:
        text = column.cast(pa.string()).fill_null("")
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return pa.chunked_array([["" if c is None else str(c) for c in column.to_pylist()]])
    if pa.types.is_timestamp(column.type):
        return pc.replace_substring_regex(text, r" 00:00:00(\.0+)?$", "")
    return text


def is_text(column: pa.ChunkedArray) -> bool:
    kind = column.type
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def as_mask(flags: pa.ChunkedArray) -> np.ndarray:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def matches(text: pa.ChunkedArray, pattern: str) -> np.ndarray:
    return as_mask(pc.match_substring_regex(text, f"^(?:{pattern})$"))


class Ambiguous(Exception):
    """A cell can be read in two ways, and only an option can say which."""

    def __init__(self, position: int, question: str) -> None:
        self.position, self.question = position, question
