"""The shapes that one predictor may take, as tables of values at its knots.

Every shape is straight between knots, so any sum of them is a bent line that cannot swing. A
category's knots are its codes, from -1 for a level that was never seen.
"""

from typing import NamedTuple

import numpy as np

from foldbook.core.rows import Array

KNOTS = 48
#: An interaction has a coarser grid, and takes only a category's commonest levels.
PAIR_KNOTS, PAIR_SHAPES, PAIR_LEVELS = 18, 8, 60
#: How far waves are spaced by rank rather than by distance.
BY_RANK = 0.6
#: A category's rarer levels are treated as unseen.
MAX_LEVELS = 1000


class Basis(NamedTuple):
    """K shapes on G knots.

    Attributes:
        shapes: Shape (K, G).
        variances: Shape (K,). The prior variance of each coefficient, relative to the others.
        sizes: Shape (K,). Roughly each shape's mean square over the rows.
    """

    knots: Array
    shapes: Array
    variances: Array
    sizes: Array

    def at(self, x: Array, which: Array | slice = slice(None)) -> Array:
        """Some of the shapes at x, which lies among the knots. Shape (shapes, n)."""
        left, along = locate(self.knots, x)
        shapes = self.shapes[which]
        values = np.diff(shapes).take(left, axis=1)
        values *= along
        values += shapes.take(left, axis=1)
        return values


class Shapes(NamedTuple):
    """What a predictor offers alone, beyond any straight part, and in an interaction."""

    alone: Basis
    paired: Basis


def locate(knots: Array, x: Array) -> tuple[Array, Array]:
    """The knot to the left of each x, and how far x is towards the next, from 0 to 1."""
    position = np.interp(x, knots, np.arange(len(knots), dtype=float))
    left = np.minimum(position.astype(np.intp), len(knots) - 2)
    return left, position - left


def number_shapes(x: Array) -> Shapes:
    """x with its tails drawn in, then cosine waves whose variances fall as a random walk's do."""
    ordered = np.sort(x)
    knots = _knots(ordered)
    ranks = ordered.searchsorted(knots) + ordered.searchsorted(knots, "right")
    even = _evened(knots, ordered)
    position = BY_RANK * _from_0_to_1(ranks) + (1 - BY_RANK) * _from_0_to_1(even)
    seen = np.interp(ordered, knots, even)
    order = np.arange(len(knots) if len(knots) > 2 else 1, dtype=float)
    shapes = np.sqrt(2) * np.cos(np.pi * order[:, None] * position)
    shapes[0] = (even - seen.mean()) / seen.std()
    alone = Basis(knots, shapes, np.maximum(order, 1) ** -2, np.ones(len(order)))

    coarse = np.unique(np.linspace(0, len(knots) - 1, PAIR_KNOTS).round().astype(int))
    count = min(PAIR_SHAPES, len(coarse) - 1)
    # The first wave says little that the first shape does not.
    paired = shapes[[0, *range(2, count + 1)]][:, coarse]
    variances = np.arange(1.0, count + 1) ** -2
    return Shapes(alone, Basis(knots[coarse], paired, variances, np.ones(count)))


def level_shapes(codes: Array, levels: int) -> Shapes:
    """An indicator for each level present, commonest first; two levels need only one contrast."""
    shares = np.bincount(codes.astype(int) + 1, minlength=levels + 1)[1:] / len(codes)
    present = np.argsort(-shares, kind="stable")[: min(np.count_nonzero(shares), MAX_LEVELS)]
    shapes = np.zeros((len(present), levels + 1))
    shapes[np.arange(len(present)), present + 1] = 1
    sizes = shares[present]
    if len(present) == 2:
        contrast = np.sqrt(sizes[::-1] / sizes) * (1, -1)
        shapes, sizes = (contrast @ shapes)[None], np.ones(1)
    knots = np.arange(-1.0, levels)
    alone = Basis(knots, shapes, np.ones(len(sizes)), sizes)
    return Shapes(alone, Basis(knots, *(part[:PAIR_LEVELS] for part in alone[1:])))


def _knots(ordered: Array) -> Array:
    """Every distinct value, or else quantiles, closer together in the tails."""
    # 0.1 + 0.2 is 0.3: two knots there would put a cliff between them.
    fresh = np.append(True, np.diff(ordered) > 1e-14 * np.abs(ordered[1:]))
    distinct = ordered[fresh]
    if len(distinct) <= KNOTS:
        return distinct if len(distinct) > 1 else ordered[[0, -1]]
    steps = np.linspace(0, 1, KNOTS * 3 // 4 + 1)
    steps = steps / 2 + (1 - np.cos(np.pi * steps)) / 4
    # Quantiles of the distinct values serve a column that is mostly one value.
    of_rows = fresh.cumsum()[(steps * (len(ordered) - 1)).round().astype(int)] - 1
    return distinct[np.union1d(of_rows, (steps[::3] * (len(distinct) - 1)).round().astype(int))]


def _evened(knots: Array, ordered: Array) -> Array:
    """The knots' logarithms if x has a long upper tail, or the like if x can be negative."""
    mean, median = ordered.mean(), ordered[len(ordered) // 2]
    if knots[0] < 0:
        return np.arcsinh((knots - median) / np.abs(ordered - median).mean())
    if mean <= median * (1 + 1e-9):
        return _from_0_to_1(knots)
    start = knots[0] or max(knots[1], mean / 20)
    return _from_0_to_1(np.log(knots - knots[0] + start))


def _from_0_to_1(rising: Array) -> Array:
    return (rising - rising[0]) / (rising[-1] - rising[0])
