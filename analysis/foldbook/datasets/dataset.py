"""The rows and columns that a study uses, with an account of those it does not."""

from dataclasses import dataclass

import numpy as np

from foldbook.options import Options
from foldbook.prepare import Cells, Column
from foldbook.tables.rules import ReadingRules


@dataclass(frozen=True)
class Dropped:
    """Rows left out for one reason, with the first few of their lines."""

    reason: str
    count: int
    lines: tuple[int, ...]


@dataclass(frozen=True)
class SetAside:
    """A column that was not picked as a predictor. The reason completes "it is …"."""

    column: str
    reason: str


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every array has one entry for each used row.

    `values` has an array for each of `columns`: floats, or for a category positions in its
    `levels`. Levels and ranges here describe all used rows; a `Preparation` learns its own.
    """

    options: Options
    source: str | None
    digest: str
    rows_read: int
    lines: np.ndarray
    line_word: str
    dropped: tuple[Dropped, ...]
    set_aside: tuple[SetAside, ...]
    notes: tuple[str, ...]
    target: Column
    columns: tuple[Column, ...]
    y: np.ndarray
    weights: np.ndarray | None
    groups: np.ndarray | None
    times: np.ndarray | None
    time: Column | None
    values: tuple[np.ndarray, ...]
    reading: ReadingRules

    def __len__(self) -> int:
        return len(self.y)

    @property
    def cells(self) -> Cells:
        return Cells(self.columns, self.values, len(self))
