"""A fitted polynomial, in a basis that stays accurate at high degree, on any x.

Each function is the one before times (x − node), where the node is the x at which the one before
is largest (Leja's order). Every value is then a short product with no cancellation, and at most 1
on the data, even for years, timestamps or a far outlier. QR makes the columns orthogonal.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
from numpy.polynomial import polynomial

from foldbook.core import Array, Factor, LeastSquaresFit, Term, round_origin, straight_terms
from foldbook.core.least_squares import triangle
from foldbook.core.terms import written_value
from foldbook.prepare import Input

# Beyond this many rows the nodes come from an even sample, with both tails.
SAMPLE = 4096


CHORD = 0.2  # of the range of x
# Between observed x, the curve may be at most twice as uncertain as a single observation.
MOST_LEVERAGE = 4


@dataclass(frozen=True, eq=False)
class PolynomialFit(LeastSquaresFit):
    """A fitted polynomial. `equation()` writes it in powers of x, or of x less a round number."""

    nodes: Annotated[Array, "degree"]
    scales: Annotated[Array, "degree"]
    weights: Annotated[Array, "degree"]
    x_range: Annotated[Array, 2]
    straight_beyond: bool = False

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
        if not self.straight_beyond:
            return self._powers(x)
        # The slope at the very end of a polynomial rests on a row or two, so take a chord's.
        within, (low, high) = np.clip(x, *self.x_range), self.x_range
        beyond, reach = x - within, CHORD * (high - low)
        ends = self._powers(np.array([low, low + reach, high - reach, high]))
        slopes = np.where(beyond < 0, ends[1] - ends[0], ends[3] - ends[2]) / reach
        return self._powers(within) + slopes * beyond

    def _powers(self, x: Array) -> Array:
        return self.weights @ basis(x, self.nodes, self.scales)

    def continued(self) -> Self:
        return replace(self, straight_beyond=True) if self.degree > 1 else self

    def domain(self, inputs: Sequence[Input]) -> str:
        if not self.straight_beyond:
            return ""
        low, high = (written_value(end, inputs[0], 12) for end in self.x_range)
        return f", for {inputs[0].name} from {low} to {high}, and straight beyond"

    def is_determined(self, seen: Array, between: Array) -> bool:
        """Repeats of an x show nothing of the shape beside it, so each distinct x counts once."""
        if self.degree < 2 or len(seen := np.unique(seen)) <= self.degree:
            return self.degree < 2
        at_seen, at_others = (self.design(x[:, None]) for x in (seen, between))
        with np.errstate(all="ignore"):
            axes = np.linalg.solve(triangle(at_seen).T, at_others.T)
        return bool((axes**2).sum(axis=0).max() <= MOST_LEVERAGE)

    def terms(self, inputs: Sequence[Input]) -> list[Term]:
        powers = as_powers(self.weights, self.nodes, self.scales, self.origin)
        return [
            Term(self.level + powers[0] - self.centres @ self.slopes),
            *(Term(powers[d], (Factor(inputs[0], self.origin, d),)) for d in range(1, len(powers))),
            *(straight_terms(self.slopes[1:], inputs[1:]) if self._has_covariates else ()),
        ]

    def design(self, predictors: Array) -> Array:
        functions = basis(predictors[:, 0], self.nodes, self.scales)
        covariates = predictors[:, 1:].T if self._has_covariates else ()
        return np.column_stack([np.ones(len(predictors)), *functions, *covariates])

    def to_terms(self, width: int) -> Array:
        matrix = np.eye(width)
        for column, unit in enumerate(np.eye(self.degree), 1):
            powers = as_powers(unit, self.nodes, self.scales, self.origin)
            matrix[: self.degree + 1, column] = powers
        return matrix

    @property
    def digits(self) -> int:
        """More where large terms cancel, so that the written equation gives the same curve."""
        grid = np.linspace(self.x_range[0], self.x_range[1], 50)
        rise = np.ptp(self.curve(grid))
        powers = np.vander(grid - self.origin, self.degree + 1, increasing=True)
        terms = self.coefficients[: self.degree + 1] * powers
        return int(np.clip(4 + np.ceil(np.log10(np.abs(terms).max() / rise)), 5, 17)) if rise else 5


def leja_nodes(x: Array, degree: int) -> tuple[Array, Array]:
    """Nodes and scales for as many degrees, up to `degree`, as the distinct x allow."""
    if degree == 0:
        return np.empty(0), np.empty(0)
    if len(x) > SAMPLE:
        ordered = np.sort(x)
        distinct = ordered[np.concatenate([[True], ordered[1:] != ordered[:-1]])]
        even = distinct[:: len(distinct) // SAMPLE + 1]
        x = np.concatenate([distinct[:256], even, distinct[-256:]])
    nodes, scales = [], []
    values, node = np.ones_like(x), np.sort(x)[len(x) // 2]
    for _ in range(degree):
        values *= x - node
        peak = np.abs(values).argmax()
        if values[peak] == 0:
            break
        nodes.append(node)
        scales.append(1 / abs(values[peak]))
        values *= scales[-1]
        node = x[peak]
    return np.array(nodes), np.array(scales)


def basis(x: Array, nodes: Array, scales: Array, out: Array | None = None) -> Array:
    """The basis functions of degree 1 and up, shape (degree, n)."""
    values = np.subtract(x, nodes[:, None], out=out)
    values *= scales[:, None]
    for degree in range(1, len(nodes)):
        values[degree] *= values[degree - 1]
    return values


def as_powers(weights: Array, nodes: Array, scales: Array, origin: float) -> Array:
    """The coefficients of 1, (x − origin), (x − origin)², … in a weighted sum of the basis."""
    powers, function = np.zeros(len(nodes) + 1), np.ones(1)
    for weight, node, scale in zip(weights, nodes, scales, strict=True):
        function = polynomial.polymul(function, [(origin - node) * scale, scale])
        powers[: len(function)] += weight * function
    return powers
