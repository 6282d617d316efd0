"""Trimming what is not data from a text file or sheet: empty rows, spare columns, totals."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldbook.tables.cells import as_mask, is_text
from foldbook.tables.grid import Grid

_SUMMARY = re.compile(r"(?:(?:grand )?totals?|sum|summe|gesamt|average|mean)\s*:?", re.IGNORECASE)


def trim(grid: Grid) -> Grid:
    kept = [j for j, name in enumerate(grid.names) if name.strip() or filled(grid.columns[j]).any()]
    columns = [grid.columns[j] for j in kept]
    keep = np.zeros(len(grid.lines), dtype=bool)
    for column in columns:
        keep |= filled(column)
        if keep.all():
            break
    notes = grid.notes
    for row in np.flatnonzero(keep)[:-4:-1]:
        if not _is_summary(columns, row):
            continue
        keep[row] = False
        place = f"{grid.line_word} {grid.lines[row]}".capitalize()
        notes += (f"{place} sums up the rows above it, so it was not read as data.",)
    if not keep.all():
        columns = [column.filter(keep) for column in columns]
    names = [grid.names[j] for j in kept]
    return replace(grid, names=names, columns=columns, lines=grid.lines[keep], notes=notes)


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
