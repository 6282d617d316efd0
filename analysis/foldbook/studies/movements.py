"""The ways in which a fitted relation can move: what is tested, and what is shown of two fits."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from foldbook.core import some_of
from foldbook.core.model import Model
from foldbook.core.rows import Array
from foldbook.prepare import Cells, Index

SAMPLE = 60


class Directions(NamedTuple):
    """`values` has a column of ones, then one for each name, with the largest effect first."""

    names: list[str]
    values: Array


def directions(model: Model, cells: Cells, most: int, skipped: Collection[str]) -> Directions:
    """Each column's effect on the fit, or the plain values of a number that has none."""
    predictors, inputs = model.preparation.matrix(cells), model.preparation.inputs
    given = {c.name: v for c, v in zip(*cells[:2], strict=True) if c.kind != "category"}

    def effect(name: str, rows: Array) -> Array:
        own = np.array([each.column.name == name for each in inputs] or [False])
        return model.fit.at(rows) - model.fit.at(np.where(own, predictors[0], rows))

    sample = predictors[some_of(np.arange(len(predictors)), 200)]
    sizes = dict.fromkeys(given, 0.0)
    sizes |= {c.name: float(effect(c.name, sample).std()) for c in model.preparation.columns}
    names = [name for name in sizes if name not in skipped and (sizes[name] or name in given)]
    found = {}
    for name in sorted(names, key=lambda name: -sizes[name])[:most]:
        values = effect(name, predictors) if sizes[name] else given[name]
        if np.isfinite(values).all() and np.ptp(values) > 0:
            found[name] = (values - values.mean()) / values.std()
    return Directions(list(found), np.column_stack([np.ones(cells.length), *found.values()]))


@dataclass(frozen=True)
class Contrast:
    """The slope of a number from `start` to `end`, or the step from one level to another."""

    column: str
    start: float | str
    end: float | str


def contrasts(model: Model, cells: Cells, names: Sequence[str]) -> list[Contrast]:
    """A slope for each straight piece of a bent curve, or else one across most of the rows."""
    found, fitted = [], model.preparation.columns
    for column, values in zip(*cells[:2], strict=True):
        if column.name not in names:
            continue
        ends: list[tuple[float | str, float | str]]
        if column.levels:
            ends = [(column.levels[0], level) for level in column.levels[1:4]]
        else:
            low, high = np.nanquantile(values, [0.05, 0.95])
            low, high = (low, high) if low < high else (np.nanmin(values), np.nanmax(values))
            is_x = bool(fitted) and fitted[0].name == column.name
            outline = model.fit.outline(low, high).tolist() if is_x else []
            ends = list(pairwise(outline if 2 < len(outline) <= 5 else [float(low), float(high)]))
        found += [Contrast(column.name, start, end) for start, end in ends if start != end]
    return sorted(found, key=lambda contrast: names.index(contrast.column))


def sizes_of(models: Sequence[Model], cells: Cells, wanted: Sequence[Contrast]) -> Array:
    """Each contrast under models that share a preparation, shape (models, contrasts)."""
    sizes = np.empty((len(models), len(wanted)))
    for position, each in enumerate(wanted):
        start, end = mean_predictions(models, cells, each.column, [each.start, each.end]).T
        run = 1 if isinstance(each.end, str) else each.end - float(each.start)
        sizes[:, position] = (end - start) / run
    return sizes


def mean_predictions(
    models: Sequence[Model], cells: Cells, name: str, places: Sequence[float | str]
) -> Array:
    """Over a sample of the rows, with one column set to each place: shape (models, places)."""
    some = some_of(np.arange(cells.length), SAMPLE)
    tiled = take(cells, np.tile(some if len(cells.columns) > 1 else [0], len(places)))
    values = list(tiled.values)
    for position, column in enumerate(cells.columns):
        if column.name == name:
            own = [column.levels.index(p) if isinstance(p, str) else p for p in places]
            values[position] = np.repeat(own, tiled.length // len(places))
    predictors = models[0].preparation.matrix(tiled._replace(values=tuple(values)))
    return np.array([m.at(predictors).reshape(len(places), -1).mean(axis=1) for m in models])


def take(cells: Cells, index: Index) -> Cells:
    values = tuple(each[index] for each in cells.values)
    return Cells(cells.columns, values, len(values[0]))
