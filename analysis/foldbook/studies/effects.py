"""How the chosen model's prediction moves with a column, found by asking it: any family will do."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from foldbook.core import Array
from foldbook.inference.means import mean_of, student
from foldbook.prepare import Column
from foldbook.studies.explanations import Effect, Importance, Stretch
from foldbook.studies.probe import Probe

#: A level, a blank, or among several columns the end of a number, is too thin to describe with less
#: than this share of the rows, or this many.
TAIL, FEWEST_ROWS = 0.01, 5
MOST_LEVELS, MOST_STRETCHES = 30, 3
#: A stretch is straight to within this share of the effect's height; more, if its band is wide.
STRAIGHT = 0.08


def effect(probe: Probe, name: str, ranked: Sequence[Importance]) -> Effect:
    """With the other columns as they are, unless no row could be like that."""
    model, column, sample = probe.model, probe.columns[name], probe.sample(120)
    settings, shares = _settings(probe, column)
    values = probe.mean(model, sample, {name: settings})
    y, own = probe.study.data.y, next((each for each in ranked if each.column == name), None)
    absurd = values.min() < y.min() or values.max() > y.max()
    tied = own and (own.twin or (own.shares_with and absurd)) and name != probe.study.options.x
    if together := tied and not column.levels and _trend(probe, name):
        settings, values, reach = together
    else:
        reach = _reach(probe, name, settings, shares)
    named = probe.named(name, settings)
    rare = max(TAIL, (FEWEST_ROWS - 0.5) / len(y))
    if column.levels or len(settings) < 3:
        common = np.flatnonzero(shares >= min(rare, np.sort(shares)[-2:][0]))
        ends = common[values[common].argsort(kind="stable")][[0, -1]]
        turns, slopes = sorted(ends) if not column.levels else list(ends), [None]
    else:
        height = np.ptp(values)
        slack = np.clip(np.median(reach) / 2, STRAIGHT * height, 3 * STRAIGHT * height)
        turns = _joints(settings, values, slack)
        slopes = (np.diff(values[turns]) / np.diff(settings[turns])).tolist()
    stretches = tuple(
        Stretch((named[a], named[b]), (float(values[a]), float(values[b])), slope)
        for (a, b), slope in zip(pairwise(turns), slopes, strict=True)
    )
    blank = None
    if column.blanks == "flag" and not together and np.isnan(probe.values(name)).mean() >= rare:
        blank = probe.mean(model, sample, {name: np.array([np.nan])}).item()
    lower, upper = (model.target.bounded(values + side * reach).tolist() for side in (-1, 1))
    return Effect(
        name,
        named,
        values.tolist(),
        lower,
        upper,
        stretches,
        blank,
        turning_points(probe, name),
        bool(together),
    )


def _reach(probe: Probe, name: str, settings: Array, shares: Array) -> Array:
    """Half of the band: from the jackknife's refits, each taken about its own mean."""
    study, few = probe.study, probe.sample(8)
    models = [replace(probe.model, fit=fit) for fit in study.predictor.replicates]
    variance = np.full(len(settings), study.held_out.error.estimate / len(study.rows))
    if len(models) > 1:
        shapes = np.array([probe.mean(model, few, {name: settings}) for model in models])
        variance += (len(models) - 1) * (shapes - (shapes @ shares)[:, None]).var(axis=0)
    return student(len(models) - 1) * np.sqrt(variance)


def _trend(probe: Probe, name: str) -> tuple[Array, Array, Array] | None:
    """For runs of rows along a number: its median, their mean prediction, and half of a band."""
    x, y = probe.values(name)[probe.some], probe.rows.in_units.y
    order = x.argsort(kind="stable")[: np.count_nonzero(~np.isnan(x))]
    cuts = np.quantile(x[order], np.linspace(0, 1, min(len(order) // 4, 10) + 1)[1:-1])
    runs = [run for run in np.split(order, x[order].searchsorted(cuts)) if len(run) > 1]
    if len(runs) < 3:
        return None
    predictions, weights = probe.model.target.back(probe.fitted), probe.rows.row_weights
    spreads = [mean_of(y[run], weights[run]) for run in runs]
    return (
        np.array([x[run[len(run) // 2]] for run in runs]),
        np.array([np.average(predictions[run], weights=weights[run]) for run in runs]),
        np.array([each.critical * each.se for each in spreads]),
    )


def turning_points(probe: Probe, name: str) -> tuple[float, ...]:
    """Where a curve in this column stops rising or falling, to a thousandth of its range."""
    study, column = probe.study, probe.columns[name]
    if study.curve.family.accepts != "curve" or probe.places[name][0]:
        return ()
    predictors = np.tile(probe.rows.predictors[0], (1_001, 1))
    predictors[:, 0] = grid = np.linspace(column.low or 0, column.high or 0, 1_001)
    steps = np.diff(values := probe.model.fit.at(predictors))
    moving = np.flatnonzero(np.abs(steps) > 1e-12 * np.ptp(values))
    return tuple(grid[moving[1:][np.diff(steps[moving] > 0)]].tolist())


def _settings(probe: Probe, column: Column) -> tuple[Array, Array]:
    """Where to ask, and the share of the rows that lie nearest to each place."""
    values = probe.values(column.name)
    if column.levels:
        counts = np.bincount(values[values >= 0])[:MOST_LEVELS]
        return np.arange(len(counts)), counts / counts.sum()
    known, tail = probe.known(column.name), TAIL * (len(probe.columns) > 1)
    low, high = (
        np.quantile(known, tail, method="lower"),
        np.quantile(known, 1 - tail, method="higher"),
    )
    low, high = (low, high) if low < high else (known.min(), known.max())
    settings = np.unique(known[(known >= low) & (known <= high)])
    if len(settings) > 40:
        evenly = settings[settings.searchsorted(np.linspace(low, high, 20)[:-1])]
        settings = np.union1d(np.quantile(known, np.linspace(0, 1, 21), method="nearest"), evenly)
        settings = np.unique(settings.clip(low, high))
    counts = np.bincount(
        (settings[1:] / 2 + settings[:-1] / 2).searchsorted(known), None, len(settings)
    )
    return settings, counts / counts.sum()


def _joints(x: Array, y: Array, slack: float) -> list[int]:
    """The ends, and the fewest places between that a line must turn at to follow the curve."""
    for count in range(MOST_STRETCHES):
        choices = ([0, *inner, len(x) - 1] for inner in combinations(range(1, len(x) - 1), count))
        gaps = {tuple(at): np.abs(y - np.interp(x, x[at], y[at])).max() for at in choices}
        best = min(gaps, key=gaps.__getitem__)
        if gaps[best] <= slack + 1e-12 * np.abs(y).max():
            break
    return list(best)
