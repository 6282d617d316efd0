"""A new table's cells as a fitted model reads them, with a note on each doubtful row."""

from typing import NamedTuple

import numpy as np

from foldbook.datasets.assembly import check_matrix_size
from foldbook.datasets.dropped_rows import faults, with_blank_level
from foldbook.prepare import Cells, Column
from foldbook.prepare.columns import BLANK
from foldbook.tables import Table


class NewCells(NamedTuple):
    """All rows, in order. One that is not `scorable` holds stand-ins; its note says why.

    `unknown` marks, by column, the rows with a blank that was filled or with a new category.
    """

    cells: Cells
    scorable: np.ndarray
    extrapolated: np.ndarray
    notes: np.ndarray
    unknown: dict[str, np.ndarray]


def read_cells(table: Table, fitted: tuple[Column, ...]) -> NewCells:
    """A column is read as the kind that it had in training."""
    check_matrix_size(len(table), fitted)
    unscorable, extrapolated = np.zeros((2, len(table)), dtype=bool)
    notes = np.full(len(table), "", dtype=object)
    cautions, columns, values, unknown = [], [], [], {}
    for column in fitted:
        for rows, reason in faults(table, column.name, column.kind):
            if column.blanks == "drop":
                unscorable |= rows
                _note(notes, rows, reason)
            else:
                cautions.append((rows, reason))
        if column.kind == "category":
            cells, levels = with_blank_level(table, column.name)
            unknown[column.name] = new = column.codes_of(levels)[cells] < 0
            cautions.append(
                (new & (cells != levels.index(BLANK)), f"{column.name} is a new category")
            )
            column = Column(column.name, column.kind, levels=tuple(levels))
        else:
            cells = table.read(column.name, column.kind).values
            unknown[column.name] = ~np.isfinite(cells)
            cells = np.where(
                unknown[column.name], np.nan if column.usual else column.low or 0, cells
            )
            extrapolated |= (outside := (cells < column.low) | (cells > column.high))
            cautions.append((outside, f"{column.name} is outside the range fitted"))
        columns.append(column)
        values.append(cells)
    for rows, reason in cautions:
        _note(notes, rows & ~unscorable, reason)
    read = Cells(tuple(columns), tuple(values), len(table))
    return NewCells(read, ~unscorable, extrapolated & ~unscorable, notes, unknown)


def _note(notes: np.ndarray, rows: np.ndarray, text: str) -> None:
    notes[rows & (notes != "")] += "; "
    notes[rows] += text
