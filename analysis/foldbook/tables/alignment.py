"""Damage to a text file that would put cells in the wrong row or column."""

import csv
import io

import numpy as np
import pyarrow as pa

from foldbook.errors import FoldbookError
from foldbook.tables.non_data_rows import filled
from foldbook.tables.separators import SPACES


def check_quotes(body: bytes, separator: str, skipped: int) -> None:
    """A stray quote swallows the rows below it into one cell, and only strict parsing notices."""
    if separator == SPACES:
        return
    text = map(bytes.decode, io.BytesIO(body))
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        start = reader.line_num + 1
        try:
            if next(reader, None) is None:
                return
        except csv.Error:
            if reader.line_num > start:
                raise open_quote(skipped + start) from None


def check_alignment(
    columns: list[pa.ChunkedArray], lines: np.ndarray, width: int, separator: str
) -> None:
    """Refuse rows whose cells may have slipped into the wrong columns."""
    for column in columns[width:]:
        if (spare := filled(column)).any():
            raise too_many_cells(lines[spare.argmax()])
    if separator == SPACES and width > 2:
        short = filled(columns[1]) & ~filled(columns[width - 1])
        if short.any():
            raise FoldbookError(
                f"Line {lines[short.argmax()]} has fewer than {width} cells, and spaces do not "
                "show which is missing. Write NA for a missing cell, and quote text with spaces."
            )


def too_many_cells(line: int) -> FoldbookError:
    return FoldbookError(
        f"Line {line} has more cells than there are columns. "
        'Put quotes around any cell that holds the separator, as in "1,234".'
    )


def open_quote(line: int) -> FoldbookError:
    return FoldbookError(f"Line {line} opens a quote that it does not close. Remove or close it.")
