"""Checking what a caller passes as x, y, covariates and weights."""

from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from foldbook.core.rows import Array, Rows, moderate
from foldbook.errors import FoldbookError
from foldbook.prepare import Cells, Column, Kind, Preparation

MAX_LEVELS = 1_000


def as_rows(
    x: ArrayLike,
    y: ArrayLike,
    covariates: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    coded: bool = False,
) -> tuple[Rows, Preparation]:
    """Check what a caller passed, and turn text columns into 0/1 columns."""
    _check_pairing(x, y, covariates, weights)
    columns = _columns(x, "x") + _columns(covariates, "covariates")
    if not columns:
        raise FoldbookError("x has no columns.")
    learned, unnamed = [], Preparation.of_numbers(len(columns)).columns
    for (name, values), default in zip(columns, unnamed, strict=True):
        levels = _levels(name, values) or ()
        kind: Kind = "category" if levels else "number"
        learned.append(Column(name or default.name, kind, levels=levels))
    if len({column.name for column in learned}) < len(learned):
        learned = [replace(c, name=d.name, label="") for c, d in zip(learned, unnamed, strict=True)]
    preparation = Preparation(tuple(learned), coded)
    is_matrix = covariates is None and not any(c.levels for c in learned) and np.ndim(x) == 2
    if is_matrix and np.asarray(x).dtype.kind in "fiub":
        predictors = as_numbers(x, "x")  # A large matrix is used where it lies.
    else:
        predictors = _matrix(preparation, [values for _, values in columns])
    target = as_numbers(y, "y")
    if len(predictors) == 0 or target.shape not in [(len(predictors),), (len(predictors), 1)]:
        raise FoldbookError(
            f"y must hold one value for each row of x, and there must be some: "
            f"x has {len(predictors)} rows and y has shape {target.shape}."
        )
    row_weights = None if weights is None else as_numbers(weights, "weights")
    if row_weights is not None and (row_weights.shape != (len(target),) or row_weights.min() <= 0):
        raise FoldbookError(f"weights must be {len(target)} positive numbers, one for each row.")
    return Rows(predictors, target.ravel(), moderate(row_weights), preparation.inputs), preparation


def as_predictors(preparation: Preparation, x: ArrayLike, covariates: ArrayLike | None) -> Array:
    """The predictors of new rows, matched by name if they have the names that were fitted."""
    _check_pairing(x, covariates)
    columns = _columns(x, "x") + _columns(covariates, "covariates")
    names, named = [column.name for column in preparation.columns], dict(columns)
    if len(columns) != len(names):
        raise FoldbookError(
            f"The model was fitted on {len(names)} column(s) of x and covariates, "
            f"but got {len(columns)}."
        )
    if set(named) == set(names):
        return _matrix(preparation, [named[name] for name in names])
    return _matrix(preparation, [values for _, values in columns])


def _matrix(preparation: Preparation, given: list[Any]) -> Array:
    if len({len(values) for values in given}) > 1:
        raise FoldbookError("x and covariates must have the same number of rows.")
    cells = []
    for column, values in zip(preparation.columns, given, strict=True):
        if column.levels:
            levels, codes = np.unique(_as_text(values), return_inverse=True)
            cells.append((replace(column, levels=tuple(levels.tolist())), codes))
        else:
            cells.append((column, as_numbers(values, column.name)))
    columns, values = zip(*cells, strict=True)
    return preparation.matrix(Cells(columns, values, len(given[0])))


def as_numbers(values: ArrayLike, name: str) -> Array:
    """A finite float array. Dates count as days since 1970."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O" and array.size and hasattr(array.flat[0], "toordinal"):
            array = array.astype("datetime64[us]")
        if array.dtype.kind == "M":
            array = (array - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise FoldbookError(f"{name} must hold numbers or dates: {error}.") from None
    flat = array.ravel("K")
    # One fast pass settles it: a sum of squares is finite only if every term is.
    if not np.isfinite(np.vdot(flat, flat)):
        row = np.argwhere(~(np.abs(np.atleast_1d(array)) < 1e140))[0][0]
        raise FoldbookError(
            f"{name} is missing, infinite or too large at position {row}. "
            "Drop that row, or use fb.study, which drops and counts such rows."
        )
    return array


def as_count(value: Any, name: str, least: int, most: int = 2**32 - 1) -> int:
    """A whole number in a range."""
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not (is_whole and least <= int(value) <= most):
        raise FoldbookError(f"{name} must be a whole number from {least} to {most}, not {value!r}.")
    return int(value)


def _check_pairing(*given: Any) -> None:
    if any(map(np.ma.is_masked, given)):
        raise FoldbookError("A masked array has masked values. Drop those rows first.")
    indexes = [each.index for each in given if hasattr(each, "iloc")]
    if any(len(own) == len(indexes[0]) and not own.equals(indexes[0]) for own in indexes[1:]):
        raise FoldbookError(
            "The Series or DataFrames have different indexes, so their rows may not correspond. "
            "Align them, or pass .to_numpy() to pair them by position."
        )


def _columns(table: Any, name: str) -> list[tuple[str | None, Any]]:
    if table is None:
        return []
    if hasattr(table, "columns") and hasattr(table, "items"):
        return [(str(label), column) for label, column in table.items()]
    if hasattr(table, "dtype") and hasattr(table, "name"):
        return [(None if table.name is None else str(table.name), table)]
    array = np.atleast_1d(table)
    if array.ndim > 2:
        raise FoldbookError(f"{name} must be a column or a table, not of shape {array.shape}.")
    return [(None, array)] if array.ndim == 1 else [(None, column) for column in array.T]


def _as_text(column: Any) -> Array:
    return np.asarray(column, dtype=object).astype(str)


def _levels(name: str | None, column: Any) -> tuple[str, ...] | None:
    declared = column.dtype.kind == "O" and column.dtype.name == "category"
    if not declared and (column.dtype.kind not in "OUST" or len(column) == 0):
        return None
    if not declared and hasattr(np.asarray(column)[0], "toordinal"):
        return None
    levels = np.unique(_as_text(column)).tolist()
    numeric = sum(level.lstrip("+-").replace(".", "", 1).isdigit() for level in levels)
    if not declared and 2 * numeric > len(levels):
        return None  # Mostly numbers: a stray word is then an error, not a category.
    if len(levels) > MAX_LEVELS:
        raise FoldbookError(f"{name or 'A column'} has more than {MAX_LEVELS:,} categories.")
    return tuple(levels)
