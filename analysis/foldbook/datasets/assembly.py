"""Choosing a study's rows and columns. Every family gets the same ones."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foldbook.datasets.copies import pasted_rows
from foldbook.datasets.dataset import Column, Dataset, SetAside
from foldbook.datasets.dropped_rows import Sieve, faults, with_blank_level
from foldbook.datasets.naming import respelled
from foldbook.datasets.predictors import kind_of, pick_predictors
from foldbook.datasets.remarks import remarks
from foldbook.datasets.roles import (
    check_magnitude,
    check_predictor,
    numeric_kind,
    numeric_roles,
    sift_roles,
)
from foldbook.errors import FoldbookError
from foldbook.options import Options
from foldbook.options.spelling import quoted
from foldbook.prepare.target import Target
from foldbook.tables import Table
from foldbook.tables.kinds import Kind
from foldbook.wording import plural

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
    if is_picked and options.time and not kinds:
        kinds[options.time] = numeric_kind(table, "time", options.time)
    if options.x:
        kinds[options.x] = numeric_kind(table, "x", options.x)
    for name, kind in kinds.items():
        if options.blanks == "drop":
            sieve.require(name, kind)
    sieve.check_enough()
    if options.copies == "once":
        _drop_copies(sieve, options, kinds)

    target, y, weights = _target(sieve, options)
    columns, values = [], []
    for name, kind in kinds.items():
        column, cells = _column(sieve, options, name, kind)
        is_constant = len(column.levels) == 1 or (
            not column.levels and column.low == column.high and column.blanks != "flag"
        )
        if is_constant and is_picked:
            set_aside.append(SetAside(name, "constant on the rows used"))
        elif is_constant and options.by and name != options.x:
            notes.append(f"Column {quoted(name)} does not vary in this group, so it was left out.")
        else:
            check_predictor(column, len(cells))
            notes += _on_blanks(sieve, column)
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
        time=_time(table, options, options.time) if options.time else None,
        values=tuple(values),
        reading=table.rules_for(
            {name: numeric_kind(table, role, name) for role, name in numeric_roles(options)} | kinds
        ),
    )


def _column(sieve: Sieve, options: Options, name: str, kind: Kind) -> tuple[Column, np.ndarray]:
    column = Column(name, kind, options.labels.get(name, name), options.units.get(name, ""))
    if options.blanks == "fill" and name not in (options.y, options.x, options.time):
        column = replace(column, blanks="fill")
    if kind != "category":
        values = sieve.kept(sieve.table.read(name, kind).values)
        values = values if np.isfinite(values).all() else np.where(np.isinf(values), np.nan, values)
        column = column.learned(values)
        check_magnitude(column)
        return column, values
    codes, levels = with_blank_level(sieve.table, name)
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
    _check_target(options, y)
    return target.learned(y), y, weights


def _check_target(options: Options, y: np.ndarray) -> None:
    low, high = options.limits or (None, None)
    for end, outside in (
        (y.min(), low is not None and y.min() < low),
        (y.max(), high is not None and y.max() > high),
    ):
        if outside:
            raise FoldbookError(
                f"{quoted(options.y)} reaches {end:g}, outside --bounds {options.bounds}."
            )
    if (options.scale == "log" and y.min() <= 0) or (options.scale == "sqrt" and y.min() < 0):
        raise FoldbookError(
            f"{quoted(options.y)} falls to {y.min():g}, which --scale {options.scale} cannot take. "
            "Use --scale auto."
        )


def _drop_copies(sieve: Sieve, options: Options, kinds: dict[str, Kind]) -> None:
    """A copy in a training fold would give its twin away, and count twice as evidence."""
    table = sieve.table
    used = (
        dict.fromkeys(filter(None, [options.weights, options.per, options.time]), "number") | kinds
    )
    used |= {options.group: "category"} if options.group else {}
    predictors = [
        sieve.kept(table.categories(name).codes if kind == "category" else table.numbers(name))
        for name, kind in used.items()
    ]
    rows = np.zeros(len(table), bool)
    if predictors:
        rows[sieve.keep] = pasted_rows(
            predictors, sieve.kept(table.read(options.y, "number").values)
        )
    sieve.drop(rows, "a copy of an earlier row, which counts once")


def _on_blanks(sieve: Sieve, column: Column) -> list[str]:
    kept = (
        "a category of its own"
        if column.levels
        else "filled with the median of each fold's training rows"
    )
    return [
        f"In {plural(count, 'row')} {reason}: {kept}."
        for rows, reason in faults(sieve.table, column.name, column.kind)
        if (count := int(np.count_nonzero(rows & sieve.keep)))
    ]


def _time(table: Table, options: Options, name: str) -> Column:
    kind = numeric_kind(table, "time", name)
    return Column(name, kind, options.labels.get(name, "date" if "," in name else name))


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
