"""What every reader returns: named cells, and where they stand in the user's file."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldbook.errors import FoldbookError
from foldbook.tables.cells import as_mask, is_text

MAX_ROWS = 20_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 200_000_000

SHEET, TYPED = "sheet", "typed"
_SUMMARY = re.compile(r"(?:(?:grand )?totals?|sum|summe|gesamt|average|mean)\s*:?", re.IGNORECASE)


@dataclass(frozen=True)
class Grid:
    """A file's cells, before any is read as a number or a date.

    Attributes:
        form: A text file's separator, or SHEET, or TYPED where columns come with their types.
        other_names: The line of each word, folded, that stands in a row much like the header.
        value_labels: For columns that were stored as numbers, the number behind each label.
    """

    names: list[str]
    columns: list[pa.ChunkedArray]
    lines: np.ndarray
    form: str = TYPED
    notes: tuple[str, ...] = ()
    other_names: dict[str, int] = field(default_factory=dict)
    value_labels: dict[str, dict[str, float]] = field(default_factory=dict)


def line_word(form: str) -> str:
    return "row" if form in (SHEET, TYPED) else "line"


def check_size(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise FoldbookError(
                f"The table has {count:,} {what}, and the limit is {limit:,}. Save a part of it."
            )


def without_spare_columns(grid: Grid) -> Grid:
    kept = [j for j, name in enumerate(grid.names) if name.strip() or filled(grid.columns[j]).any()]
    return replace(
        grid, names=[grid.names[j] for j in kept], columns=[grid.columns[j] for j in kept]
    )


def without_spare_rows(grid: Grid) -> Grid:
    """Drop empty rows, and closing rows that sum up the others."""
    keep = ~empty_rows(grid.columns, len(grid.lines))
    notes = grid.notes
    for row in np.flatnonzero(keep)[:-4:-1]:
        if _is_summary(grid.columns, row):
            keep[row] = False
            place = f"{line_word(grid.form)} {grid.lines[row]}".capitalize()
            notes += (f"{place} sums up the rows above it, so it was not read as data.",)
    if keep.all():
        return grid
    columns = [column.filter(keep) for column in grid.columns]
    return replace(grid, columns=columns, lines=grid.lines[keep], notes=notes)


def empty_rows(columns: list[pa.ChunkedArray], count: int) -> np.ndarray:
    empty = np.ones(count, dtype=bool)
    for column in columns:
        if empty.any():
            empty &= ~filled(column)
    return empty


def filled(column: pa.ChunkedArray) -> np.ndarray:
    if is_text(column):
        return as_mask(pc.not_equal(pc.utf8_trim_whitespace(column), ""))
    return as_mask(column.is_valid())


def _is_summary(columns: list[pa.ChunkedArray], row: int) -> bool:
    """A row that opens with "Total" or the like, where that is not one of the column's levels."""
    for column in columns:
        cell = column[row].as_py()
        if cell is not None and str(cell).strip():
            is_word = isinstance(cell, str) and _SUMMARY.fullmatch(cell.strip())
            return bool(is_word and as_mask(pc.equal(column, cell)).sum() == 1)
    return False
