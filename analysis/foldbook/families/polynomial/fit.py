"""A fitted polynomial."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from foldbook.core.fit import LeastSquaresFit
from foldbook.core.rows import Array
from foldbook.core.terms import Factor, Term, round_origin, straight_terms
from foldbook.families.polynomial import newton_basis
from foldbook.prepare.columns import Input


@dataclass(frozen=True, eq=False)
class PolynomialFit(LeastSquaresFit):
    """A fitted polynomial. `equation()` writes it in powers of x, or of x less a round number."""

    nodes: Annotated[Array, "degree"]
    scales: Annotated[Array, "degree"]
    weights: Annotated[Array, "degree"]
    x_range: Annotated[Array, 2]

    @property
    def degree(self) -> int:
        """The highest power of x."""
        return len(self.nodes)

    @property
    def origin(self) -> float:
        """The number subtracted from x in the equation."""
        return round_origin(*self.x_range) if self.degree else 0.0

    @property
    def _has_covariates(self) -> bool:
        """The mean has none, whatever columns it was given."""
        return bool(self.degree or self.slopes.any())

    def curve(self, x: Array) -> Array:
        return self.weights @ newton_basis.basis(x, self.nodes, self.scales)

    def terms(self, inputs: Sequence[Input]) -> list[Term]:
        powers = newton_basis.as_powers(self.weights, self.nodes, self.scales, self.origin)
        return [
            Term(self.level + powers[0] - self.centres @ self.slopes),
            *(Term(powers[d], (Factor(inputs[0], self.origin, d),)) for d in range(1, len(powers))),
            *(straight_terms(self.slopes[1:], inputs[1:]) if self._has_covariates else ()),
        ]

    def design(self, predictors: Array) -> Array:
        basis = newton_basis.basis(predictors[:, 0], self.nodes, self.scales)
        covariates = predictors[:, 1:].T if self._has_covariates else ()
        return np.column_stack([np.ones(len(predictors)), *basis, *covariates])

    def to_terms(self, width: int) -> Array:
        matrix = np.eye(width)
        for column, unit in enumerate(np.eye(self.degree), 1):
            powers = newton_basis.as_powers(unit, self.nodes, self.scales, self.origin)
            matrix[: self.degree + 1, column] = powers
        return matrix

    @property
    def digits(self) -> int:
        """More where large terms cancel, so that the written equation gives the same curve."""
        grid = np.linspace(self.x_range[0], self.x_range[1], 50)
        rise = np.ptp(self.curve(grid))
        terms = self.coefficients[: self.degree + 1] * np.vander(
            grid - self.origin, self.degree + 1, increasing=True
        )
        return int(np.clip(4 + np.ceil(np.log10(np.abs(terms).max() / rise)), 5, 17)) if rise else 5
