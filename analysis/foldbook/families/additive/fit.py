"""A fitted additive model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from foldbook.core.fit import Fit
from foldbook.core.rows import Array, Rows, pieces
from foldbook.core.terms import Factor, Term
from foldbook.families.additive.effects import Effect, Interaction
from foldbook.prepare.columns import Input

#: A factor of the equation: a predictor's position, and a knot or a level's code; None if straight.
Key = tuple[int, float | None]


@dataclass(frozen=True, eq=False)
class AdditiveFit(Fit):
    """level + slopes · (predictors − centres) + effects + interactions.

    A predictor has a slope if it is straight, an effect if it bends or is a category, and neither
    if it is of no use alone.

    Attributes:
        slope_errors: The slopes' standard errors, as multiples of the noise's deviation.
        degrees_of_freedom: The effective number of coefficients, with the level.
        row_count: The rows fitted.
        overlap: What the parts' variances are multiplied by, as their errors are correlated.
    """

    level: float
    centres: Annotated[Array, "inputs"]
    slopes: Annotated[Array, "inputs"]
    slope_errors: Annotated[Array, "inputs"]
    effects: tuple[Effect, ...]
    interactions: tuple[Interaction, ...]
    degrees_of_freedom: float
    row_count: int
    overlap: float

    def __post_init__(self) -> None:
        used = [effect.input for effect in self.effects]
        used += [j for pair in self.interactions for j in (pair.first, pair.second)]
        if not set(used) <= set(range(len(self.centres))) or self.row_count < 1:
            raise ValueError("Expected positions among the predictors, and a count of rows")

    def at(self, predictors: Array) -> Array:
        predictions = np.empty(len(predictors))
        for piece in pieces(len(predictors), 8):
            part = predictors[piece]
            total = self.level + np.einsum("np,p->n", part - self.centres, self.slopes)
            columns = np.ascontiguousarray(part.T)
            for effect in self.effects:
                total += effect.at(columns[effect.input])
            for pair in self.interactions:
                total += pair.at(columns[pair.first], columns[pair.second])
            predictions[piece] = total
        return predictions

    def variance(self, predictors: Array) -> Array:
        """Roughly that of each prediction, old or new, as a multiple of the noise variance."""
        parts = np.square((predictors - self.centres) * self.slope_errors).sum(axis=1)
        for effect in self.effects:
            parts += effect.variance(predictors[:, effect.input])
        return 1 / self.row_count + self.overlap * parts

    def leverage(self, rows: Rows, share: float = 1.0) -> Array:
        weights = rows.row_weights / rows.row_weights.mean()
        found = weights * self.variance(rows.predictors) * self.row_count / len(rows)
        return np.minimum(found, 0.95)  # A penalised fit is never forced through a row.

    def outline(self, low: float, high: float) -> Array:
        knots = [effect.knots for effect in self.effects if effect.input == 0]
        return np.unique(np.concatenate([[low, high], *knots]).clip(low, high))

    @property
    def digits(self) -> int:
        return 6

    def terms(self, inputs: Sequence[Input]) -> list[Term]:
        sums: dict[tuple[Key, ...], float] = defaultdict(float, {(): self.level})
        for j in self.slopes.nonzero()[0].tolist():
            sums[()] -= self.slopes[j] * self.centres[j]
            sums[(j, None),] += self.slopes[j]
        for effect in self.effects:
            j, knots = effect.input, effect.knots
            keys, matrix = _expansion(j, knots, inputs)
            values = matrix @ effect.values
            below, above = effect.outer_slopes
            values[0] -= below * knots[0]
            values[1] -= below
            values[-1] += above
            if not inputs[j].column.levels:
                sums[(j, None),] += below
            for key, value in zip(keys, values, strict=True):
                sums[key] += value
        for pair in self.interactions:
            firsts, left = _expansion(pair.first, pair.first_knots, inputs)
            seconds, right = _expansion(pair.second, pair.second_knots, inputs)
            for (a, b), value in np.ndenumerate(left @ pair.values @ right.T):
                sums[firsts[a] + seconds[b]] += value
        order = sorted(sums, key=lambda keys: (len(keys), [(j, k is not None, k) for j, k in keys]))
        return [
            Term(float(sums[keys]), tuple(_factor(inputs[j], knot) for j, knot in keys))
            for keys in order
            if sums[keys] or not keys
        ]


def _expansion(
    j: int, knots: Array, inputs: Sequence[Input]
) -> tuple[list[tuple[Key, ...]], Array]:
    """A constant, then hinges or indicators; and the matrix from values to their coefficients."""
    each = np.eye(len(knots))
    if inputs[j].column.levels:
        knots, rest = knots[1:], each[1:] - each[0]
    else:
        slopes = np.diff(each, axis=0) / np.diff(knots)[:, None]
        rest = np.diff(slopes, axis=0, prepend=0, append=0)
    return [(), *(((j, knot),) for knot in knots.tolist())], np.vstack([each[0], rest])


def _factor(input: Input, knot: float | None) -> Factor:
    if knot is None:
        return Factor(input)
    if levels := input.column.levels:
        return Factor(Input(input.column, levels[int(knot)]))
    return Factor(input, knot, side=1)
