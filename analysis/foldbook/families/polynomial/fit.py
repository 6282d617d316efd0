"""A fitted polynomial."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldbook.core.fit import Fit, Term, round_origin, shifted
from foldbook.core.rows import Array
from foldbook.families.polynomial import newton_basis
from foldbook.wording import SUPERSCRIPTS


@dataclass(frozen=True, eq=False)
class PolynomialFit(Fit):
    """A fitted polynomial. `equation()` writes it in powers of x, or of x less a round number."""

    nodes: Array
    scales: Array
    weights: Array
    x_range: Array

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

    def terms(self, names: Sequence[str]) -> list[Term]:
        powers = newton_basis.as_powers(self.weights, self.nodes, self.scales, self.origin)
        x = f"({shifted(names[0], self.origin)})" if self.origin else names[0]
        return [
            Term(self.level + powers[0] - self.centres @ self.slopes, ""),
            *(
                Term(powers[d], x + (str(d).translate(SUPERSCRIPTS) if d > 1 else ""))
                for d in range(1, self.degree + 1)
            ),
            *(map(Term, self.slopes[1:], names[1:]) if self._has_covariates else ()),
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
