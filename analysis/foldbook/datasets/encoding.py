"""Predictors as a matrix. What is learned from the training rows is replayed on all others."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from foldbook.datasets.dataset import Column, Dataset
from foldbook.datasets.dropped_rows import faults
from foldbook.errors import FoldbookError
from foldbook.tables import Table

MAX_TERMS = 5_000
MAX_ENTRIES = 200_000_000


@dataclass(frozen=True)
class Term:
    """One column of the matrix: a number as it is, or the 0/1 indicator of a level."""

    column: Column
    level: str | None = None

    @property
    def label(self) -> str:
        return self.column.label + ("" if self.level is None else f" = {self.level}")


@dataclass(frozen=True, eq=False)
class Encoded:
    """New rows, all kept in order. One that is not `scorable` holds zeros; its note says why."""

    matrix: np.ndarray
    scorable: np.ndarray
    extrapolated: np.ndarray
    new_category: np.ndarray
    notes: np.ndarray


@dataclass(frozen=True)
class Encoding:
    """Each level seen in training has an indicator. An unseen level is 0 in all of them."""

    columns: tuple[Column, ...]

    @classmethod
    def learn(cls, dataset: Dataset, index: np.ndarray | None = None) -> Self:
        """Levels and ranges from the rows at `index`, or from all rows."""
        pairs = zip(dataset.columns, dataset.values, strict=True)
        return cls(tuple(column.learned(_at(values, index)) for column, values in pairs))

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        return tuple(Term(c, level) for c in self.columns for level in c.levels or (None,))

    def matrix(self, dataset: Dataset, index: np.ndarray | None = None) -> np.ndarray:
        """C-contiguous floats (n, p), one column for each term."""
        return self._assemble(self._recoded(dataset, index))

    def unseen(self, dataset: Dataset, index: np.ndarray | None = None) -> int:
        """How many of these rows hold a level that training did not."""
        pairs = zip(self.columns, self._recoded(dataset, index), strict=True)
        return int(np.logical_or.reduce([codes < 0 for c, codes in pairs if c.levels]).sum())

    def apply(self, table: Table) -> Encoded:
        """Encode a new table. A column is read as the kind it had in training."""
        check_matrix_size(len(table), self.columns)
        unscorable, extrapolated, new_category = np.zeros((3, len(table)), dtype=bool)
        notes = np.full(len(table), "", dtype=object)
        cautions, values = [], []
        for column in self.columns:
            for rows, reason in faults(table, column.name, column.kind):
                unscorable |= rows
                _note(notes, rows, reason)
            if column.kind == "category":
                codes, levels = table.categories(column.name)
                cells = np.append(column.codes_of(tuple(levels)), -1)[codes]
                cautions.append((new_category, cells < 0, f"{column.name} is a new category"))
            else:
                cells = table.read(column.name, column.kind).values
                outside = (cells < column.low) | (cells > column.high)
                cautions.append(
                    (extrapolated, outside, f"{column.name} is outside the range fitted")
                )
            values.append(cells)
        for flags, rows, reason in cautions:
            flags |= rows & ~unscorable
            _note(notes, rows & ~unscorable, reason)
        matrix = self._assemble(values)
        matrix[unscorable] = 0
        return Encoded(matrix, ~unscorable, extrapolated, new_category, notes)

    def to_dict(self) -> dict[str, Any]:
        return {"columns": [asdict(c) | {"levels": list(c.levels)} for c in self.columns]}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        return cls(tuple(Column(**c | {"levels": tuple(c["levels"])}) for c in saved["columns"]))

    def _recoded(self, dataset: Dataset, index: np.ndarray | None) -> list[np.ndarray]:
        """The dataset's values, with codes that point into this encoding's levels."""
        held = {c.name: (c, v) for c, v in zip(dataset.columns, dataset.values, strict=True)}
        recoded = []
        for column in self.columns:
            theirs, values = held[column.name]
            values = _at(values, index)
            recoded.append(column.codes_of(theirs.levels)[values] if column.levels else values)
        return recoded

    def _assemble(self, values: list[np.ndarray]) -> np.ndarray:
        matrix = np.zeros((len(values[0]), len(self.terms)))
        start = 0
        for column, cells in zip(self.columns, values, strict=True):
            if column.levels:
                seen = np.flatnonzero(cells >= 0)
                matrix[seen, start + cells[seen]] = 1
            else:
                matrix[:, start] = cells
            start += len(column.levels) or 1
        return matrix


def check_matrix_size(rows: int, columns: Sequence[Column]) -> None:
    terms = sum(len(column.levels) or 1 for column in columns)
    if terms > MAX_TERMS or rows * terms > MAX_ENTRIES:
        raise FoldbookError(
            f"With a column for each category, the predictors fill {rows:,} rows × {terms:,} "
            f"columns; the limits are {MAX_TERMS:,} columns and {MAX_ENTRIES:,} cells. "
            "Use fewer rows, or fewer --features."
        )


def _at(values: np.ndarray, index: np.ndarray | None) -> np.ndarray:
    return values if index is None else values[index]


def _note(notes: np.ndarray, rows: np.ndarray, text: str) -> None:
    notes[rows & (notes != "")] += "; "
    notes[rows] += text
