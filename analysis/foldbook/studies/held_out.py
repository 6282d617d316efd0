"""A family's errors on rows that it never saw: nested out-of-fold rows, then the test rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldbook.core import Array, Nested, Scores, scores
from foldbook.datasets import Dataset
from foldbook.inference.means import ErrorEstimate, Mean, error_estimate, mean_of
from foldbook.inference.spread import SAMPLE, Spread, fit_spread
from foldbook.studies.plan import Plan


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Arrays have an entry for each of `rows`, which are positions among the rows used.

    With repeated folds, `residuals` come from the first repeat and `squared_errors` from all.
    """

    rows: Array
    every_y: Array
    residuals: Array
    repeated_squares: Array | None
    weights: Array | None
    units: Array | None

    @staticmethod
    def gather(
        data: Dataset, plan: Plan, nested: Nested, test_predictions: Array | None
    ) -> "HeldOut":
        rows, residuals = plan.train[nested.held_out], nested.residuals[0, nested.held_out]
        squared = nested.squared_errors
        if test_predictions is not None:
            missed = data.y[plan.test] - test_predictions
            rows, residuals = np.append(rows, plan.test), np.append(residuals, missed)
            squared = np.append(squared, missed**2)
        weights, units = (None if v is None else v[rows] for v in (data.weights, plan.units))
        return HeldOut(
            rows, data.y, residuals, squared if plan.repeats > 1 else None, weights, units
        )

    # These two are not kept: on ten million rows, each would hold 80 MB.
    @property
    def y(self) -> Array:
        return self.every_y[self.rows]

    @property
    def squared_errors(self) -> Array:
        return self.residuals**2 if self.repeated_squares is None else self.repeated_squares

    @property
    def predictions(self) -> Array:
        return self.y - self.residuals

    @cached_property
    def scores(self) -> Scores:
        return scores(self.y, self.predictions, self.weights)

    @cached_property
    def error(self) -> ErrorEstimate:
        return error_estimate(self.squared_errors, self.weights, self.units)

    def mean_error(self, part: slice) -> Mean:
        weights, units = (None if v is None else v[part] for v in (self.weights, self.units))
        return mean_of(self.squared_errors[part], weights, units)

    @property
    def clustering(self) -> float:
        """How many times the variance of a sum of errors exceeds that for independent rows."""
        if self.units is None:
            return 1.0
        together, apart = (mean_of(self.residuals, None, u).se for u in (self.units, None))
        return max(1.0, (together / (apart or 1)) ** 2)

    def spread(self, data: Dataset) -> Spread:
        """How the size of the errors varies, judged from an even sample of very large data."""
        some = slice(None, None, len(self.rows) // SAMPLE + 1)
        pairs = zip(data.columns, data.values, strict=True)
        columns = {c.name: c.filled(values[self.rows[some]]) for c, values in pairs if not c.levels}
        if self.weights is not None:
            columns[str(data.options.weights or data.options.per)] = self.weights[some]
        return fit_spread(self.residuals[some], self.predictions[some], columns)
