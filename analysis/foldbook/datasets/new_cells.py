"""A new table's cells as a fitted model reads them, with a note on each doubtful row."""

from typing import NamedTuple

import numpy as np

from foldbook.datasets.assembly import check_matrix_size
from foldbook.datasets.dropped_rows import faults
from foldbook.prepare import Cells, Column
from foldbook.tables import Table


class NewCells(NamedTuple):
    """All rows, in order. One that is not `scorable` holds stand-ins; its note says why."""

    cells: Cells
    scorable: np.ndarray
    extrapolated: np.ndarray
    notes: np.ndarray


def read_cells(table: Table, fitted: tuple[Column, ...]) -> NewCells:
    """A column is read as the kind that it had in training."""
    check_matrix_size(len(table), fitted)
    unscorable, extrapolated = np.zeros((2, len(table)), dtype=bool)
    notes = np.full(len(table), "", dtype=object)
    cautions, columns, values = [], [], []
    for column in fitted:
        for rows, reason in faults(table, column.name, column.kind):
            unscorable |= rows
            _note(notes, rows, reason)
        if column.kind == "category":
            cells, levels = table.categories(column.name)
            new = np.append(column.codes_of(tuple(levels)), -1)[cells] < 0
            cautions.append((new, f"{column.name} is a new category"))
            column = Column(column.name, column.kind, levels=tuple(levels))
        else:
            cells = table.read(column.name, column.kind).values
            extrapolated |= (outside := (cells < column.low) | (cells > column.high))
            cautions.append((outside, f"{column.name} is outside the range fitted"))
            cells = np.where(np.isfinite(cells), cells, column.low or 0)
        columns.append(column)
        values.append(cells)
    for rows, reason in cautions:
        _note(notes, rows & ~unscorable, reason)
    read = Cells(tuple(columns), tuple(values), len(table))
    return NewCells(read, ~unscorable, extrapolated & ~unscorable, notes)


def _note(notes: np.ndarray, rows: np.ndarray, text: str) -> None:
    notes[rows & (notes != "")] += "; "
    notes[rows] += text
