"""Ridge regression: least squares plus λ times the sum of the squared standardised weights."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from foldbook.core.family import Family, Parameter, as_grid
from foldbook.core.folds import WHOLE, Blocks
from foldbook.core.rows import Array, Rows
from foldbook.core.summaries import Summary
from foldbook.errors import FoldbookError
from foldbook.families.ridge.solver import Grams, RidgeFit

MAX_PREDICTORS = 5_000


@dataclass(frozen=True, eq=False)
class RidgePath:
    """How the fit changes with λ.

    Attributes:
        names: The p predictors.
        penalties: Shape (C,).
        weights: Coefficients of the standardised predictors, shape (C, p).
        slopes: The same in the units of the data.
        degrees_of_freedom: Shape (C,).
    """

    names: list[str]
    penalties: Array
    weights: Array
    slopes: Array
    degrees_of_freedom: Array


class Ridge(Family):
    """Ridge regression on standardised predictors, with an unpenalised intercept.

    Means and population standard deviations come from the training rows of each fold. Row weights
    are scaled to average 1. By default λ runs from 0 to where every weight has all but vanished.
    Leave-one-out holds the scaling fixed, except for a row that supplies over three quarters of a
    column's variance, which is refitted.

    >>> Ridge(penalties=[3]).fit([0, 1, 2], [0, 2, 4]).slopes.round(6).tolist()
    [1.0]
    """

    name = "ridge"
    fit_type = RidgeFit
    label = "ridge"
    parameter = Parameter(
        "penalty", written="λ = {}", axis="log", heading="penalty λ", option="--penalties", least=0
    )

    def __init__(self, penalties: Iterable[float] | float | None = None) -> None:
        self.penalties = None if penalties is None else as_grid(penalties, "penalties")
        if self.penalties is not None and self.penalties.min() < 0:
            raise FoldbookError(f"penalties cannot be negative, but one is {self.penalties.min()}.")

    @classmethod
    def from_options(cls, options: Any) -> Family:
        return cls(options.penalties)

    def __repr__(self) -> str:
        return f"Ridge(penalties={None if self.penalties is None else self.penalties.tolist()})"

    def candidates(self, rows: Rows) -> Array:
        n, p = rows.predictors.shape
        if p > MAX_PREDICTORS:
            raise FoldbookError(f"Ridge takes at most {MAX_PREDICTORS:,} predictors, not {p:,}.")
        if self.penalties is not None:
            return self.penalties
        # The eigenvalues of standardised data sum to n·p, so no held-out value enters the grid.
        return np.array([0, *(float(f"{v:.3g}") for v in np.geomspace(1e-6 * n, 1e3 * n * p, 99))])

    def complexity(self, candidates: Array) -> Array:
        return -candidates

    def summarise(self, rows: Rows, blocks: Blocks, candidates: Array) -> Summary:
        return Grams(rows, blocks, candidates)

    def redundancy(self, rows: Rows) -> str:
        alone = len(rows.inputs) == 1 and rows.inputs[0].is_number
        return "on one predictor it is only a flatter line" * alone

    def path(self, x: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> RidgePath:
        """The coefficients at every λ, fitted to all rows."""
        rows, _ = self.checked(x, y, None, weights)
        return ridge_path(rows, self.candidates(rows), [each.name for each in rows.inputs])


def ridge_path(rows: Rows, penalties: Array, names: list[str]) -> RidgePath:
    solution = Grams(rows, Blocks.single(len(rows)), penalties).solve(WHOLE)
    slopes = solution.slopes[0].T
    return RidgePath(names, penalties, slopes * solution.spreads[0], slopes, solution.freedom[0])
