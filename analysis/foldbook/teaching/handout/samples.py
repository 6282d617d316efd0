"""The rows that each version of the handout is given, as the CSV that students will read."""

import io
import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from foldbook.core.rows import Array
from foldbook.datasets import Column, Dataset
from foldbook.errors import FoldbookError
from foldbook.tables import csv_text
from foldbook.views.figures.drawing import short
from foldbook.views.sentences.quantities import date

FEWEST_ROWS, MOST_ROWS, VARIANT_SHARE = 10, 2_000, 0.8
_LONGEST_LABEL = 40


@dataclass(frozen=True, eq=False)
class Sample:
    """One version's rows.

    Attributes:
        data: Those rows. Its dates have become days from the whole table's earliest.
        drawn_from: How many usable rows the whole table has.
    """

    data: Dataset
    drawn_from: int

    @cached_property
    def csv(self) -> str:
        """The target, then the predictors."""
        data = self.data
        pairs = zip((data.target, *data.columns), (data.y, *data.values), strict=True)
        return csv_text(pd.DataFrame({c.name: _cells(c, values) for c, values in pairs}))

    @cached_property
    def headings(self) -> dict[str, str]:
        """What pandas calls each column of the CSV, which defuses names that look like formulas."""
        names = [column.name for column in (self.data.target, *self.data.columns)]
        return dict(zip(names, pd.read_csv(io.StringIO(self.csv), nrows=0).columns, strict=True))

    @property
    def categories(self) -> list[str]:
        return [self.headings[column.name] for column in self.data.columns if column.levels]

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The CSV as the notebook reads it, so that the key starts from the very same numbers."""
        kinds = dict.fromkeys(self.categories, str)
        return pd.read_csv(io.StringIO(self.csv), dtype=kinds, na_filter=False)


def draw_samples(data: Dataset, count: int) -> list[Sample]:
    """For one version all rows, up to `MOST_ROWS`; for several, a different sample each."""
    n, data = len(data), _for_students(data)
    if n < FEWEST_ROWS:
        raise FoldbookError(f"The handout needs {FEWEST_ROWS} usable rows, and there are {n}.")
    size = min(n if count == 1 else max(int(VARIANT_SHARE * n), FEWEST_ROWS), MOST_ROWS)
    if math.comb(n, size) < count:
        raise FoldbookError(
            f"{n} rows are too few for {count} different samples of {size}. Lower --variants."
        )
    random = np.random.default_rng(data.options.seed)
    drawn: dict[bytes, Array] = {}
    while len(drawn) < count:
        rows = np.sort(random.choice(n, size, replace=False))
        drawn[rows.tobytes()] = rows
    return [Sample(_subset(data, rows), n) for rows in drawn.values()]


def _for_students(data: Dataset) -> Dataset:
    """Dates as plain numbers, which need no parsing in the lab, and labels that fit a page."""
    columns, values, options = [], [], data.options
    for column, cells in zip(data.columns, data.values, strict=True):
        column = _shortened(column)
        if column.kind == "date":
            start = math.floor(cells.min())
            column = replace(column, kind="number", unit=f"days from {date(start)}")
            cells = np.round(cells - start, 10)
            if column.name == options.x and options.bends:
                options = replace(options, bends=tuple(bend - start for bend in options.bends))
        columns.append(column)
        values.append(cells)
    target = _shortened(data.target)
    return replace(
        data, options=options, target=target, columns=tuple(columns), values=tuple(values)
    )


def _shortened(column: Column) -> Column:
    label, unit = short(column.label, _LONGEST_LABEL), short(column.unit, _LONGEST_LABEL // 2)
    return replace(column, label=label, unit=unit)


def _subset(data: Dataset, rows: Array) -> Dataset:
    values = tuple(cells[rows] for cells in data.values)
    return replace(data, y=data.y[rows], lines=data.lines[rows], values=values)


def _cells(column: Column, values: Array) -> Array:
    if column.levels:
        return np.array(column.levels, dtype=object)[values]
    whole = (values % 1 == 0).all() and np.abs(values).max() < 2**53
    return values.astype(np.int64) if whole else values
