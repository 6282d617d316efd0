"""Dropping rows, each counted once under the first reason that applies."""

from collections.abc import Iterator

import numpy as np

from foldbook.datasets.dataset import Dropped
from foldbook.errors import FoldbookError
from foldbook.options import Exclusion, parsers
from foldbook.prepare.columns import BLANK
from foldbook.tables import Table
from foldbook.tables.cells import categories, level_of
from foldbook.tables.kinds import Kind

MIN_ROWS = 6
LINES_SHOWN = 5


class Sieve:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.keep = np.ones(len(table), dtype=bool)
        self.dropped: list[Dropped] = []

    def drop(self, rows: np.ndarray, reason: str) -> None:
        if (rows := rows & self.keep).any():
            lines = self.table.lines[rows]
            self.dropped.append(Dropped(reason, len(lines), tuple(lines[:LINES_SHOWN].tolist())))
            self.keep &= ~rows

    def require(self, name: str, kind: Kind) -> None:
        for rows, reason in faults(self.table, name, kind):
            self.drop(rows, reason)

    def exclude(self, entry: Exclusion) -> bool:
        """Drop the entry's rows, and say whether the table has any."""
        rows = np.logical_and.reduce([_equal(self.table, *pair) for pair in entry.where.items()])
        self.drop(rows, f"excluded ({entry}): {entry.reason}")
        return bool(rows.any())

    def check_enough(self) -> None:
        if (left := int(self.keep.sum())) >= MIN_ROWS:
            return
        if not self.dropped:
            found = "there is only 1" if left == 1 else f"there are only {left}"
            raise FoldbookError(f"At least {MIN_ROWS} rows are needed, and {found}.")
        worst = max(self.dropped, key=lambda dropped: dropped.count)
        raise FoldbookError(
            f"At least {MIN_ROWS} rows are needed, and only {left} of {len(self.keep):,} can be "
            f"used. The main cause, from {self.table.line_word} {worst.lines[0]}: {worst.reason}."
        )

    def kept(self, values: np.ndarray) -> np.ndarray:
        return values[self.keep] if self.dropped else values


def with_blank_level(table: Table, name: str) -> tuple[np.ndarray, tuple[str, ...]]:
    """A category's codes and levels, among which a blank is one."""
    codes, levels = table.categories(name)
    labels = tuple(dict.fromkeys([*levels, BLANK]))
    return np.where(codes < 0, labels.index(BLANK), codes), labels


def faults(table: Table, name: str, kind: Kind) -> Iterator[tuple[np.ndarray, str]]:
    """The rows that cannot be used for this column, with what is wrong with them."""
    if kind == "category":
        yield table.categories(name).codes < 0, f"{name} is blank"
        return
    reading = table.read(name, kind)
    if not np.isfinite(reading.values).all():
        blank = reading.blank
        if reading.coded is not None and reading.coded.any():
            blank = blank & ~reading.coded
            yield reading.coded, f"{name} is blank (coded {codes_in(table, name, reading.coded)})"
        yield blank, f"{name} is blank"
        yield np.isinf(reading.values), f"{name} is infinite"
        yield np.isnan(reading.values) & ~reading.blank, f"{name} is not a {kind}"


def codes_in(table: Table, name: str, rows: np.ndarray) -> str:
    return " or ".join(categories(table.cells[table.find(name)].filter(rows)).levels[:4])


def _equal(table: Table, name: str, value: str | float) -> np.ndarray:
    if name not in table:
        return np.zeros(len(table), dtype=bool)
    kind = table.kind(name)
    try:
        number = parsers.location(value)
    except ValueError:
        kind = "category"
    # Floats cannot tell long identifiers apart.
    if kind == "category" or abs(number) >= 2**53:
        return table.labels(name) == level_of(str(value))
    reading = table.read(name, kind)
    found = reading.values == number
    if reading.percent is not None and not found.any():
        found = reading.values == round(number / 100, 14)
    return found if found.any() else table.labels(name) == level_of(str(value))
