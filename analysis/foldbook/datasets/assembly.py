"""Choosing a study's rows and columns. Every family gets the same ones."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foldbook.datasets.dataset import Column, Dataset, SetAside
from foldbook.datasets.dropped_rows import Sieve
from foldbook.datasets.naming import respelled
from foldbook.datasets.predictors import kind_of, pick_predictors
from foldbook.datasets.remarks import remarks
from foldbook.datasets.roles import check_magnitude, check_predictor, numeric_kind, sift_roles
from foldbook.errors import FoldbookError
from foldbook.options import Options
from foldbook.options.spelling import quoted
from foldbook.prepare.target import Target
from foldbook.tables import Table
from foldbook.tables.kinds import Kind

MAX_TERMS, MAX_ENTRIES = 5_000, 200_000_000


def prepare(table: Table, options: Options) -> Dataset:
    """The arrays for one study, with what was dropped or set aside and why."""
    options = respelled(table, options)
    sieve = Sieve(table)
    notes = [
        f"The exclusion of {entry} matches no row."
        for entry in options.exclude
        if not sieve.exclude(entry)
    ]
    sift_roles(sieve, options)
    names = [name for name in (options.x, *(options.features or ())) if name]
    is_picked = not names and options.features is None
    set_aside: list[SetAside] = []
    if is_picked:
        names, set_aside = pick_predictors(table, options, sieve.keep)
        names = [name for name in names if name not in table.parts(options.time or "")]
    kinds = {name: kind_of(table, options, name) for name in names}
    if options.x:
        kinds[options.x] = numeric_kind(table, "x", options.x)
    for name, kind in kinds.items():
        sieve.require(name, kind)
    sieve.check_enough()

    target, y, weights = _target(sieve, options)
    columns, values = [], []
    for name, kind in kinds.items():
        column, cells = _column(sieve, options, name, kind)
        is_constant = cells.min() == cells.max()
        if is_constant and is_picked:
            set_aside.append(SetAside(name, "constant on the rows used"))
        elif is_constant and options.by and name != options.x:
            notes.append(f"Column {quoted(name)} does not vary in this group, so it was left out.")
        else:
            check_predictor(column, len(cells))
            columns.append(column)
            values.append(cells)
    if not columns:
        found = "; ".join(f"{quoted(each.column)} is {each.reason}" for each in set_aside[:3])
        raise FoldbookError(
            f"No column can serve as a predictor of {quoted(options.y)}{found and ': '}{found}. "
            "Name one that varies with --x or --features."
        )
    check_matrix_size(len(y), columns)
    return Dataset(
        options=options,
        source=table.source,
        digest=table.digest,
        rows_read=len(table),
        lines=sieve.kept(table.lines),
        line_word=table.line_word,
        dropped=tuple(sieve.dropped),
        set_aside=tuple(set_aside),
        notes=(*table.notes, *notes, *remarks(table, options, [target, *columns])),
        target=target,
        columns=tuple(columns),
        y=y,
        weights=weights,
        groups=_groups(sieve, options.group) if options.group else None,
        times=sieve.kept(table.numbers(options.time)) if options.time else None,
        values=tuple(values),
    )


def _column(sieve: Sieve, options: Options, name: str, kind: Kind) -> tuple[Column, np.ndarray]:
    column = Column(name, kind, options.labels.get(name, name), options.units.get(name, ""))
    if kind != "category":
        values = sieve.kept(sieve.table.read(name, kind).values)
        column = column.learned(values)
        check_magnitude(column)
        return column, values
    codes, levels = sieve.table.categories(name)
    column = replace(column, levels=tuple(levels)).learned(sieve.kept(codes))
    return column, column.codes_of(tuple(levels))[sieve.kept(codes)]


def _target(sieve: Sieve, options: Options) -> tuple[Column, np.ndarray, np.ndarray | None]:
    target, y = _column(sieve, options, options.y, "number")
    weighting = options.weights or options.per
    weights = sieve.kept(sieve.table.read(weighting, "number").values) if weighting else None
    y = Target(target, options.per).rates(y, weights)
    # Division leaves a constant rate uneven in its last digit.
    if np.ptp(y) <= (4 * np.spacing(abs(y[0])) if options.per else 0):
        rate = f" per {quoted(options.per)}" if options.per else ""
        raise FoldbookError(
            f"Column {quoted(options.y)}{rate} does not vary: it is {y[0]:g} on every row used, "
            "so there is nothing to predict. Check --y."
        )
    return target.learned(y), y, weights


def _groups(sieve: Sieve, name: str) -> np.ndarray:
    codes, levels = sieve.table.categories(name).take(np.flatnonzero(sieve.keep))
    if len(levels) < 2:
        raise FoldbookError(
            f"--group {quoted(name)} has only one value, so no group can be held out. Drop --group."
        )
    return codes


def check_matrix_size(rows: int, columns: Sequence[Column]) -> None:
    terms = sum(len(column.levels) or 1 for column in columns)
    if terms > MAX_TERMS or rows * terms > MAX_ENTRIES:
        raise FoldbookError(
            f"With a column for each category, the predictors fill {rows:,} rows × {terms:,} "
            f"columns; the limits are {MAX_TERMS:,} columns and {MAX_ENTRIES:,} cells. "
            "Use fewer rows, or fewer --features."
        )
