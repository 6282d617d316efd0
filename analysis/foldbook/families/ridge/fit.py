"""A fitted ridge model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldbook.core.fit import Fit, Term
from foldbook.core.rows import Array


@dataclass(frozen=True, eq=False)
class RidgeFit(Fit):
    """A fitted ridge model. `coefficients` are in the units of the data, intercept first.

    Attributes:
        level: The intercept for standardised predictors, which is the mean of y.
        centres: The predictors' means.
        spreads: Their population standard deviations; 0 for a constant column, which is dropped.
        penalty: λ.
        degrees_of_freedom: The effective number of weights, not counting the intercept.
    """

    spreads: Array
    penalty: float
    degrees_of_freedom: float

    @property
    def weights(self) -> Array:
        """The coefficients of the standardised predictors."""
        return self.slopes * self.spreads

    @property
    def shrinkage(self) -> float:
        return self.penalty

    def curve(self, x: Array) -> float:
        return 0.0

    def terms(self, names: Sequence[str]) -> list[Term]:
        return [Term(self.level - self.centres @ self.slopes, ""), *map(Term, self.slopes, names)]

    def design(self, predictors: Array) -> Array:
        return np.column_stack([np.ones(len(predictors)), predictors])
