"""Cross-validation sees a curve only at the x that occur. A study also looks between them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from foldbook.core.family import Family
from foldbook.core.fit import Fit
from foldbook.core.folds import Blocks
from foldbook.core.model import Model, Recipe
from foldbook.core.rows import Array, Rows, some_of

# How far a curve may leave the range of y, as a share of that range.
LEEWAY = 0.24
SAMPLE, EXTREMES = 2_000, 50
# Where to look, from 0 to 1: most closely at the ends, where a polynomial swings.
_ACROSS = (1 - np.cos(np.linspace(0, np.pi, 120))) / 2


class Judge:
    """Makes models for training sets, given as masks (S, B), from the fits that they pin down."""

    def __init__(self, family: Family, rows: Rows, blocks: Blocks, train: Array) -> None:
        self.family, self.rows, self.blocks, self.train = family, rows, blocks, train
        if family.accepts != "curve":
            return
        marks = _landmarks(rows)
        self.marked, self.used = rows.take(marks), train[:, blocks.labels[marks]]
        values = np.array([[self.marked.x], [self.marked.in_units.y]])
        low = np.where(self.used, values, np.inf).min(axis=2)
        high = np.where(self.used, values, -np.inf).max(axis=2)
        self.across = low[0, :, None] + (high - low)[0, :, None] * _ACROSS
        leeway = LEEWAY * (high - low)[1]
        self.limits = np.array([low[1] - leeway, high[1] + leeway]).T
        self.centres = self.used @ self.marked.predictors / self.used.sum(axis=1, keepdims=True)

    def settle(
        self,
        at: int,
        recipe: Recipe,
        choose: Callable[[list[int]], int | None],
        fit: Callable[[int], Fit],
    ) -> tuple[int, Model, list[int]]:
        """For one set: the best candidate that it pins down, its model, and those passed over.

        `choose` gives the best position but for those listed, if any is left. If none is pinned
        down, the simplest is held to the range of y.
        """

        def fitted_to() -> Rows:
            return self.rows.take(self.blocks.rows_in(self.train[at]))

        tried: dict[int, Model] = {}
        while (best := choose([*tried])) is not None:
            model = recipe.model(self.family.name, self._continued(at, fit(best)), fitted_to)
            if self.family.accepts != "curve" or self._is_pinned(at, model):
                return best, model, [*tried]
            tried[best] = model
        best = min(tried, key=lambda position: len(tried[position].terms()))
        model = tried.pop(best)
        low, high = model.target.bounded(self.limits[at]).tolist()
        return best, replace(model, target=replace(model.target, bounds=(low, high))), [*tried]

    def _continued(self, at: int, fit: Fit) -> Fit:
        """Straight beyond the data, unless the curve is a law that the rows obey exactly."""
        if (straight := fit.continued()) is fit or self.family.accepts != "curve":
            return fit
        misses = (self.marked.y - fit.at(self.marked.predictors))[self.used[at]]
        return fit if self.marked.is_exact(misses @ misses / len(misses)) else straight

    def _is_pinned(self, at: int, model: Model) -> bool:
        across, (low, high) = self.across[at], self.limits[at].tolist()
        between = np.concatenate([across, model.fit.outline(across[0], across[-1])])
        if not model.fit.is_determined(self.marked.x[self.used[at]], between):
            return False
        predictors = self.centres[at, None].repeat(len(between), axis=0)
        predictors[:, 0] = between
        curve = model.target.back(model.fit.at(predictors), capped=False)
        return bool(low <= curve.min() and curve.max() <= high)


def _landmarks(rows: Rows) -> Array:
    """Positions of enough rows to judge a curve by."""
    sample = some_of(np.arange(len(rows)), SAMPLE)
    if len(rows) <= SAMPLE:
        return sample
    ends = [EXTREMES, len(rows) - EXTREMES]
    orders = (np.argpartition(values, ends) for values in (rows.x, rows.y))
    extremes = [part for order in orders for part in (order[:EXTREMES], order[-EXTREMES:])]
    return np.union1d(sample, extremes)
