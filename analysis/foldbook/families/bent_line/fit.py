"""A fitted bent line, and what results.json holds of the inference on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np

from foldbook.core import Array, Factor, LeastSquaresFit, Term, round_origin, straight_terms
from foldbook.prepare import Input

Number = float | None


@dataclass(frozen=True, eq=False)
class BentFit(LeastSquaresFit):
    """Straight segments that meet at `bends`, which is empty if the data is exactly straight.

    `coefficients` are θ₀, θ₁, θ₂, … of θ₀ + θ₁·x + θ₂·(x − c)⁺ + …, then the covariates'. With a
    flat segment there is no θ₁, and each hinge points away from the flat part.

    Attributes:
        shift: Subtracted from x first. Far from zero, a bend would otherwise lose digits.
        knots: The bends less the shift.
        sides: +1 where the stored hinge is (x − c)⁺ and −1 where it is (c − x)⁺.
        changes: The change of slope at each bend.
        x_range: The lowest and highest x in the training rows.
    """

    shift: float
    knots: Annotated[Array, "bends"]
    sides: Annotated[Array, "bends"]
    changes: Annotated[Array, "bends"]
    x_range: Annotated[Array, 2]

    @property
    def bends(self) -> Array:
        """Where the line bends, in increasing order."""
        return self.shift + self.knots

    @property
    def segment_slopes(self) -> Array:
        """The slope of each segment, from left to right."""
        return self.slopes[0] + self.slope_contrasts @ self.changes

    @property
    def slope_contrasts(self) -> Array:
        """What each stored hinge adds to each segment's slope, shape (segments, bends)."""
        after = np.arange(len(self.bends) + 1)[:, None] > np.arange(len(self.bends))
        return self.sides * (after == (self.sides > 0))

    @property
    def has_flat_segment(self) -> bool:
        return bool(self.slopes[0] == 0)

    @property
    def origin(self) -> float:
        """The number subtracted from x in the equation's straight term."""
        return round_origin(*self.x_range)

    def curve(self, x: Array) -> Array:
        return self.changes @ self.hinges(x, self.sides)

    def hinges(self, x: Array, sides: Array) -> Array:
        """Shape (bends, n)."""
        return np.maximum((x - self.shift - self.knots[:, None]) * sides[:, None], 0)

    def outline(self, low: float, high: float) -> Array:
        """The x at which to evaluate the line to draw it exactly: both ends and every bend."""
        return np.array([low, *(bend for bend in self.bends.tolist() if low < bend < high), high])

    def terms(self, inputs: Sequence[Input]) -> list[Term]:
        x, size = inputs[0], np.abs(self.x_range).max() / np.ptp(self.x_range)
        digits = 5 + max(0, int(np.log10(size)))
        hinges = [
            (Factor(x, bend, side=int(side), digits=digits),)
            for bend, side in zip(self.bends, self._written_sides, strict=True)
        ]
        # (c − x)⁺ = (x − c)⁺ − (x − c), so turning a hinge round changes the straight terms.
        turned = self.changes * (self.sides != self._written_sides)
        at_origin = np.concatenate([[self.origin], np.zeros(len(self.centres) - 1)]) - self.centres
        intercept = self.level + at_origin @ self.slopes + turned @ (self.bends - self.origin)
        slope = Term(self.slopes[0] - turned.sum(), (Factor(x, self.origin),))
        return [
            Term(intercept),
            *([] if self.has_flat_segment else [slope]),
            *map(Term, self.changes, hinges),
            *straight_terms(self.slopes[1:], inputs[1:]),
        ]

    def design(self, predictors: Array) -> Array:
        x = predictors[:, 0]
        straight = [np.ones(len(x))] + ([] if self.has_flat_segment else [x - self.origin])
        return np.column_stack([*straight, *self.hinges(x, self._written_sides), predictors[:, 1:]])

    @property
    def _written_sides(self) -> Array:
        return self.sides if self.has_flat_segment else np.ones(len(self.bends))


@dataclass(frozen=True)
class ByLocation:
    candidates: Annotated[list[float], "places"]
    cv_mse: Annotated[list[Number], "places"]


@dataclass(frozen=True)
class BendRecord:
    estimates: Annotated[list[float], "bends"]
    intervals: Annotated[list[tuple[Number, Number]], "bends"]
    p_value: Number
    open_ended: Annotated[list[tuple[bool, bool]], "bends"]
    at_edge: Annotated[list[bool], "bends"]
    slopes: Annotated[list[float], "segments"]
    slope_intervals: Annotated[list[tuple[Number, Number] | None], "segments"]
    flat: str | None
    base_level: Number
    by_location: ByLocation | None

    @classmethod
    def of(cls, found: Any, located: Any) -> Self:
        """From a `BendInference`, and the curve of one bend by location."""
        return cls(
            [each.estimate for each in found.bends],
            [each.interval for each in found.bends],
            found.p_value,
            [each.open_ended for each in found.bends],
            [each.at_edge for each in found.bends],
            [slope.estimate for slope in found.slopes],
            [slope.interval for slope in found.slopes],
            found.flat,
            found.base_level,
            located and ByLocation(located.candidates.tolist(), located.mse.tolist()),
        )
