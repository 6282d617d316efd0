"""The numbers behind a picture of the fit, for matplotlib or a browser to draw."""

from typing import NamedTuple

import numpy as np

from foldbook.core import Array, Fit
from foldbook.datasets import Column
from foldbook.prepare import Target
from foldbook.studies.analysis import Analysis

_EXTREMES = 10


class Sketch(NamedTuple):
    """Points, and at each of `grid` a line with the band that should hold 95% of new values."""

    x: Column
    along: Array
    observed: Array
    grid: Array
    line: Array
    lower: Array
    upper: Array


def sketch(study: Analysis, steps: int = 200) -> Sketch | None:
    """The model that `predict` uses, along its x. None if no one number leads it."""
    model, rows, x, along = study.model, study.rows.in_units, study.x, study.x_values
    alone = len(model.preparation.columns) <= 1
    if x is None or along is None:
        if not study.is_mean:
            return None
        x, along = Column(f"{study.data.line_word} of the table"), study.data.lines
    elif not (alone or study.options.x or study.curve.family.accepts == "curve"):
        return None
    grid, known = outline(model.fit, np.nanmin(along), np.nanmax(along), steps), ~np.isnan(along)
    if grid[0] >= 0 and grid[-1] > 20 * (middle := np.median(along[known])) > 0:
        grid = np.union1d(grid, np.geomspace(max(grid[0], middle / 10), grid[-1], steps // 4))
    usual = np.tile(np.median(rows.sample(2_000).predictors, axis=0), (len(grid), 1))
    usual[:, 0] = grid
    line, *ends = study.predictor.interval(usual, {x.name: grid})
    observed = rows.y
    if not alone:
        centre, line = line, model.effect(0, grid, rows)
        ends = [model.target.bounded(moved(model.target, end, centre, line)) for end in ends]
        observed = moved(
            model.target, rows.y, model.at(rows.predictors), np.interp(along, grid, line)
        )
    return Sketch(x, along[known], observed[known], grid, line, *ends)


def thinned(x: Array, y: Array, most: int) -> Array:
    """The positions of about `most` points, which include the extremes."""
    if len(x) <= most:
        return np.arange(len(x))
    ends = [np.argpartition(v, _EXTREMES)[:_EXTREMES] for v in (x, -x, y, -y)]
    return np.union1d(np.random.default_rng(0).choice(len(x), most, replace=False), ends)


def outline(model: Fit, low: float, high: float, steps: int = 200) -> Array:
    """The x at which to draw a fit, so that a bent line passes through its bends."""
    return np.union1d(np.linspace(low, high, steps), model.outline(low, high))


def moved(target: Target, values: Array, start: Array, end: Array) -> Array:
    """Values carried along as a prediction goes from `start` to `end`, on the scale of the fit."""
    if target.scale == "linear":
        return values - start + end
    if target.scale == "log":
        return values * end / start
    return np.maximum(np.sqrt(values.clip(0)) - np.sqrt(start) + np.sqrt(end), 0) ** 2
