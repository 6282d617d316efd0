"""Polynomials in x, and the two that any other model has to beat: the mean and the line."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

import numpy as np

from foldbook.core.family import Accepts, Family, Finding, Parameter, as_grid
from foldbook.core.folds import Blocks
from foldbook.core.rows import Array, Rows
from foldbook.core.summaries import Summary
from foldbook.errors import FoldbookError
from foldbook.families.polynomial.fit import PolynomialFit
from foldbook.families.polynomial.solver import Factors
from foldbook.limits import MAX_DEGREE
from foldbook.wording import roughly


class Polynomial(Family):
    """Least-squares polynomials in x, of each given degree.

    >>> Polynomial(degrees=[2]).fit([0, 1, 2, 3], [1, 4, 9, 16]).equation()
    'y = 1 + 2 × x + 1 × x²'
    """

    name = "polynomial"
    fit_type = PolynomialFit
    parameter = Parameter("degree", option="--degrees", least=1)
    accepts: ClassVar[Accepts] = "curve"
    requirement = "too few distinct values of x"

    def __init__(self, degrees: Iterable[int] | int = range(1, 13)) -> None:
        grid = as_grid(degrees, "degrees")
        if ((grid < 0) | (grid > MAX_DEGREE) | (grid % 1 != 0)).any():
            raise FoldbookError(f"degrees must be whole numbers from 0 to {MAX_DEGREE}.")
        self.degrees = grid.astype(int)

    @classmethod
    def from_options(cls, options: Any) -> Family:
        return cls(options.degrees)

    def __repr__(self) -> str:
        return f"Polynomial(degrees={self.degrees.tolist()})"

    def candidates(self, rows: Rows) -> Array:
        return self.degrees

    def complexity(self, candidates: Array) -> Array:
        return candidates

    def summarise(self, rows: Rows, blocks: Blocks, candidates: Array) -> Summary:
        return Factors(rows, blocks, candidates, covariates=self.accepts == "curve")

    def findings(self, fit: PolynomialFit, rows: Rows, inspection: None) -> Iterator[Finding]:
        """Cross-validation sees a curve only at the x that occur."""
        if fit.degree < 4:
            return
        seen = np.unique(rows.x[:: len(rows) // 100_000 + 1])
        at_seen = np.asarray(fit.curve(seen))
        between = fit.curve((seen[1:] + seen[:-1]) / 2)
        swing = np.abs(
            between - np.clip(between, *np.sort([at_seen[1:], at_seen[:-1]], axis=0))
        ).max()
        if swing > 0.1 * np.ptp(at_seen):
            yield Finding(
                "swinging-curve",
                f"Between observed values of {rows.inputs[0].name} the curve swings out by as "
                f"much as {roughly(swing)}, where no row could test it.",
                "To predict there, lower --degrees or use --rule one-se.",
            )


class _FixedDegree(Polynomial):
    degree: ClassVar[int]

    def __init__(self) -> None:
        super().__init__(self.degree)

    @classmethod
    def from_options(cls, options: Any) -> Family:
        return cls()

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Mean(_FixedDegree):
    """The mean of y, whatever the predictors."""

    name, degree, accepts = "mean", 0, "nothing"


class Line(_FixedDegree):
    """The least-squares straight line in x, with any covariates."""

    name, degree, label = "line", 1, "the straight line"
