"""Cross-validation sees a curve only at the x that occur. A study also looks between them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from foldbook.core.family import Family
from foldbook.core.fit import Fit
from foldbook.core.model import Model, Recipe
from foldbook.core.rows import Array, Rows

# How far a curve may leave the range of y, as a share of that range.
LEEWAY = 0.24
SAMPLE, EXTREMES = 2_000, 50
# Where to look, from 0 to 1: most closely at the ends, where a polynomial swings.
_ACROSS = (1 - np.cos(np.linspace(0, np.pi, 120))) / 2


def settle(
    family: Family,
    recipe: Recipe,
    fitted_to: Callable[[], Rows],
    choose: Callable[[Array], int | None],
    fit: Callable[[int], Fit],
    count: int,
    landmarks: Rows | None,
) -> tuple[int, Model, Array]:
    """The best candidate that the rows pin down, its model, and a mask of those passed over.

    `choose` gives the best position outside such a mask, if any is left. If none is pinned down,
    the simplest is held to the range of y.
    """
    passed, tried = np.zeros(count, bool), {}
    while (best := choose(passed)) is not None:
        tried[best] = model = recipe.model(family.name, _continued(fit(best), landmarks), fitted_to)
        if landmarks is None or _is_pinned(model, landmarks):
            return best, model, passed
        passed[best] = True
    best = min(tried, key=lambda at: len(tried[at].terms()))
    assert landmarks is not None
    passed[best], target = False, tried[best].target
    low, high = target.bounded(_limits(landmarks)).tolist()
    return best, replace(tried[best], target=replace(target, bounds=(low, high))), passed


def landmarks_of(family: Family, rows: Rows) -> Array | None:
    """Positions of enough rows to judge a curve by. None if the family is not a curve."""
    if family.accepts != "curve":
        return None
    if len(rows) <= SAMPLE:
        return np.arange(len(rows))
    ends = [EXTREMES, len(rows) - EXTREMES]
    orders = (np.argpartition(values, ends) for values in (rows.x, rows.y))
    extremes = [part for order in orders for part in (order[:EXTREMES], order[-EXTREMES:])]
    return np.union1d(np.arange(0, len(rows), len(rows) // SAMPLE), extremes)


def _continued(fit: Fit, rows: Rows | None) -> Fit:
    """Straight beyond the data, unless the curve is a law that the rows obey exactly."""
    if (straight := fit.continued()) is fit or rows is None:
        return fit
    return fit if rows.is_exact(np.mean((rows.y - fit.at(rows.predictors)) ** 2)) else straight


def _is_pinned(model: Model, rows: Rows) -> bool:
    seen = np.unique(rows.x)
    between = np.concatenate(
        [seen[0] + (seen[-1] - seen[0]) * _ACROSS, model.fit.outline(seen[0], seen[-1])]
    )
    if not model.fit.is_determined(seen, between):
        return False
    predictors = np.zeros((len(between), 1)) + rows.predictors.mean(axis=0)
    predictors[:, 0] = between
    curve, (low, high) = model.at(predictors), _limits(rows)
    return bool(low <= curve.min() and curve.max() <= high)


def _limits(rows: Rows) -> Array:
    y = rows.in_units.y
    return np.array([y.min(), y.max()]) + LEEWAY * np.ptp(y) * np.array([-1, 1])
