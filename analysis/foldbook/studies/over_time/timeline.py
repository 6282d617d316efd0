"""A study's rows in time order, and its model refitted to the earlier of them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from foldbook.core import Array, Family, Model, Recipe, some_of
from foldbook.core.rows import ratio
from foldbook.datasets import Column, Dataset
from foldbook.inference.shifts import ShiftTest, find_shift
from foldbook.studies.movements import Directions, directions, take
from foldbook.studies.over_time.carry import history
from foldbook.studies.over_time.clock import Clock
from foldbook.studies.over_time.records import Regime

#: The most effects that may shift beside the level, and the rows that each of them needs.
MOST_EFFECTS, ROWS_AN_EFFECT = 4, 20


@dataclass(frozen=True, eq=False)
class Timeline:
    """Methods take positions among the rows used, in time order.

    Attributes:
        of_time: The names of the predictors that are only the time, or a part of it.
    """

    data: Dataset
    column: Column
    times: Array
    of_time: frozenset[str]
    family: Family

    @cached_property
    def clock(self) -> Clock:
        return Clock.of(self.column, self.times)

    @cached_property
    def order(self) -> Array:
        return self.times.argsort(kind="stable")

    @cached_property
    def steps(self) -> Array:
        return self.clock.steps(self.times).astype(int)

    @property
    def is_series(self) -> bool:
        """Whether time is all that there is to predict from."""
        return all(column.name in self.of_time for column in self.data.columns)

    def weights(self, index: Array) -> Array:
        return np.ones(len(index)) if self.data.weights is None else self.data.weights[index]

    def predicted(self, model: Model, index: Array) -> Array:
        return model.at(model.preparation.matrix(self.data.cells, index))

    def series(self, values: Array, index: Array) -> Array:
        """The mean of these rows' values at each step, with gaps bridged by straight lines."""
        steps, weights = self.steps[index] - self.steps[index[0]], self.weights(index)
        totals = np.bincount(steps, weights)
        held = np.flatnonzero(totals)
        means = np.bincount(steps, weights * values)[held] / totals[held]
        return np.interp(np.arange(len(totals)), held, means)

    def recent(self) -> Array:
        """The end of the series of y."""
        return self.series(self.data.y[self.order], self.order)[-history(self.clock.season) :]

    def lingers(self, model: Model, index: Array) -> bool:
        """Whether a step's mean residual says something of the next one's."""
        step = np.unique(self.steps[index], return_inverse=True)[1]
        means = np.bincount(step, self.data.y[index] - self.predicted(model, index)) / np.bincount(
            step
        )
        means -= means.mean()
        return bool(means[1:] @ means[:-1] > max(0.15, 2 / len(means) ** 0.5) * means @ means)

    def directions(self, model: Model, index: Array) -> Directions:
        most = int(np.clip(len(index) // ROWS_AN_EFFECT, 1, MOST_EFFECTS))
        return directions(model, take(self.data.cells, index), most, self.of_time)

    def shifts(self, model: Model, index: Array) -> list[ShiftTest]:
        """The shifts found in these rows, each after the one before; or a test that found none."""
        found: list[ShiftTest] = []
        while (test := self._shift(model, index)) and test.found:
            found.append(test)
            index = index[self.times[index] >= test.time]
        return found or ([test] if test else [])

    def _shift(self, model: Model, index: Array) -> ShiftTest | None:
        index = some_of(index, 200_000)
        free, held = self._columns(model, index)
        y = model.target.forward(self.data.y[index])[:, None]
        root = np.sqrt(self.weights(index))[:, None]
        seed = self.data.options.seed
        return find_shift(self.times[index], (y * root)[:, 0], free * root, held * root, seed)

    def refit(self, recipe: Recipe, candidate: Any, index: Array, y: Array | None = None) -> Model:
        """The candidate fitted to these rows, or to them with another y."""
        data, y = self.data, self.data.y[index] if y is None else y
        bounds = recipe.target.learn(data.y[index], data.options.limits).bounds
        recipe = Recipe(recipe.preparation, recipe.target.learn(y, bounds))
        weights = None if data.weights is None else data.weights[index]
        rows = recipe.rows(take(data.cells, index), y, weights)
        return recipe.model(self.family.name, self.family.fit_rows(rows, candidate), lambda: rows)

    def regimes(self, model: Model, candidate: Any, index: Array, time: float) -> list[Model]:
        """The models before and after a shift.

        Each is fitted to all the rows, with those on the other side restated by the shift. So what
        did not shift, such as the place of a bend, is still learned from every row.
        """
        free, held = self._columns(model, index)
        after, root = self.times[index] >= time, np.sqrt(self.weights(index))
        design = np.hstack([free * after[:, None], free, held]) * root[:, None]
        y = model.target.forward(self.data.y[index])
        step = free @ np.linalg.lstsq(design, y * root)[0][: free.shape[1]]
        unbent = replace(model.target, column=replace(model.target.column, high=1e300))
        restated = (unbent.inverse(y + by) for by in (-step * after, step * ~after))
        return [self.refit(model, candidate, index, each) for each in restated]

    def regime(self, model: Model, side: Array) -> Regime:
        times, mean = self.times[side].tolist(), self.predicted(model, self.order).mean()
        return Regime(len(times), min(times), max(times), model.equation, float(mean))

    def _columns(self, model: Model, index: Array) -> tuple[Array, Array]:
        """What may shift, and what is held: the rest of the fit, and any trend in time."""
        held = [model.fit.at(model.preparation.matrix(self.data.cells, index))]
        if any(c.name in self.of_time and not c.levels for c in self.data.columns):
            held.append(self.times[index])
        centred = np.column_stack(held) - np.mean(held, axis=1)
        return self.directions(model, index).values, ratio(centred, np.ptp(centred, axis=0))
