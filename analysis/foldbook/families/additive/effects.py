"""The parts of an additive model: tables of values, joined by straight lines."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from foldbook.core.rows import Array
from foldbook.families.additive.basis import locate


@dataclass(frozen=True, eq=False)
class Effect:
    """What one predictor adds. A category's knots are its codes, from -1 for an unseen level.

    Attributes:
        input: Its position among the predictors.
        outer_slopes: Below the first knot and above the last.
        variances: Of `values`, as multiples of the noise variance.
    """

    input: int
    knots: Annotated[Array, "knots"]
    values: Annotated[Array, "knots"]
    outer_slopes: Annotated[Array, 2]
    variances: Annotated[Array, "knots"]

    def __post_init__(self) -> None:
        _check(self.knots)

    @property
    def slopes(self) -> Array:
        """Between each knot and the next."""
        return np.diff(self.values) / np.diff(self.knots)

    def at(self, x: Array) -> Array:
        outside = x - x.clip(self.knots[0], self.knots[-1])
        return np.interp(x, self.knots, self.values) + outside * np.where(
            outside < 0, *self.outer_slopes
        )

    def variance(self, x: Array) -> Array:
        """Outside the knots it grows as that of a straight line through them would."""
        low, high = self.knots[[0, -1]]
        reach = np.maximum(np.abs((x - low) + (x - high)) / (high - low), 1)
        return np.interp(x, self.knots, self.variances) * reach**2


@dataclass(frozen=True, eq=False)
class Interaction:
    """What two predictors add together, beyond their own effects. It is level outside its knots."""

    first: int
    second: int
    first_knots: Annotated[Array, "first"]
    second_knots: Annotated[Array, "second"]
    values: Annotated[Array, "first", "second"]

    def __post_init__(self) -> None:
        _check(self.first_knots)
        _check(self.second_knots)

    def at(self, first: Array, second: Array) -> Array:
        (row, down), (column, across) = (
            locate(self.first_knots, first),
            locate(self.second_knots, second),
        )
        flat, width = self.values.ravel(), len(self.second_knots)
        corner, steps = row * width + column, np.diff(flat)
        upper = flat[corner] + steps[corner] * across
        lower = flat[width:][corner] + steps[width:][corner] * across
        return upper + (lower - upper) * down


def _check(knots: Array) -> None:
    if knots.ndim != 1 or len(knots) < 2 or (knots[1:] <= knots[:-1]).any():
        raise ValueError("Expected two or more rising knots")
