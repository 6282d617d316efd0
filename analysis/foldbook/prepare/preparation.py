"""From columns to a model's matrix."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from foldbook.prepare.columns import BLANK, Cells, Column, Input

Index = np.ndarray | slice
EVERY = slice(None)


@dataclass(frozen=True)
class Preparation:
    """Each level seen in training has an indicator, and an unseen level is 0 in all of them.

    Attributes:
        coded: Whether a category is instead one column of positions in its levels, -1 if unseen.
    """

    columns: tuple[Column, ...]
    coded: bool = False

    @classmethod
    def learn(cls, cells: Cells, index: Index = EVERY) -> Self:
        """Levels and ranges from the rows at `index`."""
        pairs = zip(cells.columns, cells.values, strict=True)
        return cls(tuple(column.learned(values[index]) for column, values in pairs))

    @classmethod
    @lru_cache(maxsize=8)
    def of_numbers(cls, count: int) -> Self:
        """For a matrix whose columns have no names."""
        return cls(tuple(Column("x" if count == 1 else f"x{j + 1}") for j in range(count)))

    @cached_property
    def inputs(self) -> tuple[Input, ...]:
        own = (Input(c, level) for c in self.columns for level in self._levels(c) or [None])
        return (*own, *(Input(c, BLANK) for c in self.columns if c.blanks == "flag"))

    def matrix(self, cells: Cells, index: Index = EVERY) -> np.ndarray:
        """C-contiguous floats, a column for each input; with no inputs, one column of zeros."""
        count = len(range(cells.length)[index] if isinstance(index, slice) else index)
        matrix, start = np.zeros((count, len(self.inputs) or 1)), 0
        flag = len(self.inputs) - sum(column.blanks == "flag" for column in self.columns)
        for column, values in self.recoded(cells, index):
            if column.blanks == "flag":
                matrix[:, flag], flag = np.isnan(values), flag + 1
            if levels := self._levels(column):
                seen = np.flatnonzero(values >= 0)
                matrix[seen, start + values[seen]] = 1
            else:
                matrix[:, start] = column.filled(values)
            start += len(levels) or 1
        return matrix

    def unseen(self, cells: Cells, index: Index = EVERY) -> int:
        """How many of these rows hold a level that training did not."""
        pairs = self.recoded(cells, index)
        return int(np.logical_or.reduce([codes < 0 for c, codes in pairs if c.levels]).sum())

    def recoded(self, cells: Cells, index: Index = EVERY) -> Iterator[tuple[Column, np.ndarray]]:
        """Each column's values, with codes that point into the levels learned."""
        given = {c.name: (c, values) for c, values in zip(*cells[:2], strict=True)}
        for column in self.columns:
            theirs, values = given[column.name]
            values = values[index]
            yield (
                column,
                np.append(column.codes_of(theirs.levels), -1)[values] if column.levels else values,
            )

    def _levels(self, column: Column) -> tuple[str, ...]:
        return () if self.coded else column.levels
