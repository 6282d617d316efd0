"""What each role asks of its column."""

import numpy as np

from foldbook.datasets.dataset import Column
from foldbook.datasets.dropped_rows import Sieve
from foldbook.errors import FoldbookError
from foldbook.options import Options
from foldbook.options.spelling import flag, quoted
from foldbook.tables import Table
from foldbook.tables.kinds import Kind

MAX_LEVELS = 1_000
# Squares, and sums of many of them, must stay finite.
MAX_MAGNITUDE = 1e100


def sift_roles(sieve: Sieve, options: Options) -> None:
    """Drop the rows that lack a usable y, x, weight, period, time or group."""
    table = sieve.table
    for role, name in numeric_roles(options):
        sieve.require(name, numeric_kind(table, role, name))
    if name := options.weights or options.per or "":
        values = table.read(name, "number").values
        if options.weights and (negative := (values < 0) & sieve.keep).any():
            raise FoldbookError(
                f"Weights cannot be negative, and {_cell(table, name, negative)}. "
                "Correct it, or exclude the row."
            )
        sieve.drop(values <= 0, f"{name} is not positive")
    if options.group:
        sieve.require(options.group, "category")
    sieve.check_enough()


def numeric_roles(options: Options) -> list[tuple[str, str]]:
    roles = ("y", "x", "weights", "per", "time")
    return [(role, name) for role in roles if (name := getattr(options, role))]


def check_predictor(column: Column, rows: int) -> None:
    name, levels = quoted(column.name), len(column.levels)
    if levels == 1 or (not levels and column.low == column.high and column.blanks != "flag"):
        raise FoldbookError(
            f"Column {name} has the same value on every row used, so it cannot predict anything. "
            "Choose another."
        )
    if levels == rows or levels > MAX_LEVELS:
        why = "one for every row" if levels == rows else f"and the limit is {MAX_LEVELS:,}"
        raise FoldbookError(
            f"Column {name} has {levels:,} categories, {why}. Leave it out of --features."
        )


def check_magnitude(column: Column) -> None:
    if 0 < (column.high or 0) - (column.low or 0) < 1 / MAX_MAGNITUDE:
        raise FoldbookError(
            f"Column {quoted(column.name)} varies by less than {1 / MAX_MAGNITUDE:g}. Rescale it."
        )
    if max(abs(column.low or 0), abs(column.high or 0)) > MAX_MAGNITUDE:
        raise FoldbookError(
            f"Column {quoted(column.name)} holds numbers beyond {MAX_MAGNITUDE:g}. "
            "Rescale it, or blank the cells that stand for missing values."
        )


def numeric_kind(table: Table, role: str, name: str) -> Kind:
    kind = table.kind(name)
    takes_dates = role in ("x", "time")
    if kind == "date" and takes_dates:
        return kind
    reading = table.read(name, "number")
    unreadable = np.isnan(reading.values) & ~reading.blank
    # The role says that numbers are meant, so a majority of them is enough.
    if kind == "number" or unreadable.sum() <= np.isfinite(reading.values).sum():
        return "number"
    remedy = "Give a category with --features instead." if role == "x" else "Choose another column."
    raise FoldbookError(
        f"{flag(role)} needs numbers{' or dates' if takes_dates else ''}, but "
        f"{_cell(table, name, unreadable)}. {remedy}"
    )


def _cell(table: Table, name: str, rows: np.ndarray) -> str:
    row = int(rows.argmax())
    cell = quoted(table.cell(name, row))
    return f"{quoted(name)} holds {cell} on {table.line_word} {table.lines[row]}"
