"""The terms of one predictor each, with which every fit starts."""

from functools import partial

import numpy as np

from foldbook.core.rows import Array, Rows
from foldbook.families.additive.basis import (
    Places,
    Shapes,
    at_places,
    level_shapes,
    locate,
    number_shapes,
)
from foldbook.families.additive.design import Design, Kind
from foldbook.families.additive.evidence import level_counts

#: In a wider table, the numbers least related to y stay straight.
MAX_CURVES = 60
#: The share of y's variance that each kind of term is first expected to explain.
FIRST_SHARE = 0.2
#: The waves that all curves start with together, and the fewest and most for each.
FIRST_WAVES, FEWEST_WAVES, MOST_WAVES = 160, 3, 24
#: Past this many rows more is asked of a pair or a column: what is detectable may still be trivial.
MANY_ROWS = 4000


class MainEffects:
    """A design with a straight part for each number, a few bends, and every level.

    Attributes:
        numbers: The positions of the numbers that vary. They are the design's first columns.
        shapes: By position, for each predictor that may bend or interact.
        places: Where its rows lie among its knots.
    """

    def __init__(self, rows: Rows, first_waves: int = FIRST_WAVES) -> None:
        self.values = np.ascontiguousarray(rows.predictors.T)
        weights = rows.row_weights / rows.row_weights.mean()
        levels = level_counts(rows)
        y = standardised(rows.y[None], weights)[2][0]
        self.varying = np.ptp(self.values, axis=1).nonzero()[0]
        self.numbers = np.array([j for j in self.varying if not levels[j]], int)
        self.centres, self.scales, standard = standardised(self.values[self.numbers], weights)
        self.design = design = Design(weights)
        variance = FIRST_SHARE / max(len(self.varying), 1)
        design.variances[:] = variance
        if len(self.numbers):
            design.offer_straight(standard, variance)

        self.shapes: dict[int, Shapes] = {}
        self.places: dict[int, Places] = {}
        curved = set(self.numbers[_most_related(standard, y * weights)].tolist())
        for j in self.varying.tolist():
            x = self.values[j]
            if not levels[j] and j not in curved:
                continue
            self.shapes[j] = (
                level_shapes(x, levels[j]) if levels[j] else number_shapes(x, not rows.scaled)
            )
            basis = self.shapes[j].alone
            self.places[j], count = locate(basis.knots, x), len(basis.variances)
            kinds: Array | Kind = Kind.LEVELS if count > 1 else Kind.STRAIGHT
            if not levels[j]:
                kinds = np.where(np.arange(count), Kind.BENDS, Kind.LOGARITHM)
            if levels[j] or count > 1:
                columns = partial(at_places, basis.shapes, self.places[j])
                design.offer((j,), (basis,), columns, kinds, variance)
        curves = max(int((design.kinds == Kind.LOGARITHM).sum()), 1)
        # With many rows a few waves are enough to show which curves need more.
        together = min(len(y) / 1.5, first_waves * min(MANY_ROWS / len(y), 1) ** 0.6)
        waves = min(np.sqrt(len(y)) / 2, together / curves)
        least = (int(min(max(waves, FEWEST_WAVES), MOST_WAVES)) + 0.5) ** -2
        design.build((design.kinds != Kind.BENDS) | (design.relative > least))


def standardised(values: Array, weights: Array) -> tuple[Array, Array, Array]:
    """Each row of `values`: its mean, its standard deviation, and itself in those units."""
    centres = values @ weights / len(weights)
    centred = values - centres[:, None]
    # Dividing first keeps the squares of huge or tiny numbers in range.
    reach = np.abs(centred).max(axis=1)
    centred /= reach[:, None]
    spread = np.sqrt(np.square(centred) @ weights / len(weights))
    centred /= spread[:, None]
    return centres, reach * spread, centred


def _most_related(standard: Array, y: Array) -> Array | slice:
    """The numbers that may bend: few, if they so outnumber the rows that luck would pick them."""
    most = int(np.clip(len(y) ** 2 / (2 * len(standard) + 1), 3, MAX_CURVES))
    if len(standard) <= most:
        return slice(None)
    # |x| finds a U, and 0.36 is its variance for a normal x.
    related = np.square(standard @ y) + np.square(np.abs(standard) @ y) / 0.36
    return np.argsort(-related, kind="stable")[:most]
