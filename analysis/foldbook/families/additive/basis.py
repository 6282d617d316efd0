"""The shapes that one predictor may take, as tables of values at its knots.

Every shape is straight between knots, so any sum of them is a bent line that cannot swing. A
category's knots are its codes, from -1 for a level that was never seen.
"""

from typing import NamedTuple

import numpy as np

from foldbook.core.rows import Array

KNOTS = 48
#: With over so many values, a gap in the upper tail that is wider in logarithms is cut into parts.
FEW_VALUES, WIDEST_GAP, MOST_PARTS = 12, 0.5, 8
#: x is long-tailed if its mean is this many medians. In a pair, x itself then takes this share of
#: its logarithm's variance.
SKEWED, AS_IT_IS = 1.2, 0.3
#: An interaction has a coarser grid, and takes only a category's commonest levels.
PAIR_KNOTS, PAIR_SHAPES, PAIR_LEVELS = 18, 8, 60
#: How far waves are spaced by rank rather than by distance.
BY_RANK = 0.6
#: A category's rarer levels are treated as unseen.
MAX_LEVELS = 1000

_EVEN = np.linspace(0, 1, KNOTS * 3 // 4 + 1)
_QUANTILES = _EVEN / 2 + (1 - np.cos(np.pi * _EVEN)) / 4


Places = tuple[Array, Array]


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


class Shapes(NamedTuple):
    """What a predictor offers alone, beyond any straight part, and in an interaction."""

    alone: Basis
    paired: Basis


def locate(knots: Array, x: Array) -> Places:
    """The knot to the left of each x, and how far x is towards the next, from 0 to 1."""
    position = np.interp(x, knots, np.arange(len(knots), dtype=float))
    left = np.minimum(position.astype(np.intp), len(knots) - 2)
    return left, position - left


def at_places(shapes: Array, places: Places, which: Array | slice = slice(None)) -> Array:
    """Some of the shapes, at the places that `locate` found. Shape (shapes, n)."""
    (left, along), shapes = places, shapes[which]
    values = (shapes[:, 1:] - shapes[:, :-1]).take(left, axis=1, mode="clip")
    values *= along
    values += shapes.take(left, axis=1, mode="clip")
    return values


def number_shapes(x: Array, products: bool = False) -> Shapes:
    """x with its tails drawn in, then cosine waves whose variances fall as a random walk's do.

    With `products`, an interaction may also use a long-tailed x as it is.
    """
    ordered = np.sort(x)
    knots, mean = _knots(ordered), ordered.sum() / len(x)
    ranks = ordered.searchsorted(knots) + ordered.searchsorted(knots, "right")
    even, shift = _evened(knots, ordered, mean)
    position = BY_RANK * _from_0_to_1(ranks) + (1 - BY_RANK) * _from_0_to_1(even)
    order = np.arange(len(knots) if len(knots) > 2 else 1, dtype=float)
    shapes = np.sqrt(2) * np.cos(np.pi * order[:, None] * position)
    shapes[0] = even
    count = max(min(PAIR_SHAPES, len(order) - 1), 1)
    if shift is not None and len(knots) > FEW_VALUES:
        knots, shapes = _with_gaps_filled(knots, shapes, shift)
    shapes[0] = _standard(shapes[0], np.interp(ordered, knots, shapes[0]))
    alone = Basis(knots, shapes, np.maximum(order, 1) ** -2, np.ones(len(order)))

    steps = min(PAIR_KNOTS, len(knots)) - 1
    coarse = (np.arange(steps + 1) * ((len(knots) - 1) / steps)).round().astype(int)
    # The first wave says little that the first shape does not.
    paired = shapes[[0, *range(2, count + 1)]][:, coarse]
    variances = np.arange(1.0, count + 1) ** -2
    if products and count > 1 and mean > SKEWED * ordered[len(x) // 2] > 0:
        paired = np.vstack([_standard(knots[coarse] / mean, ordered / mean), paired])
        variances = np.concatenate([(AS_IT_IS, 1 - AS_IT_IS), variances[1:]])
    return Shapes(alone, Basis(knots[coarse], paired, variances, np.ones(len(variances))))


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
    fresh = np.ones(len(ordered), bool)
    fresh[1:] = ordered[1:] - ordered[:-1] > 1e-14 * np.abs(ordered[1:])
    distinct = ordered[fresh]
    if len(distinct) <= KNOTS:
        return distinct if len(distinct) > 1 else ordered[[0, -1]]
    # Quantiles of the distinct values serve a column that is mostly one value.
    of_rows = ordered[(_QUANTILES * (len(ordered) - 1)).round().astype(int)]
    chosen = np.zeros(len(distinct), bool)
    chosen[distinct.searchsorted(of_rows, "right") - 1] = True
    chosen[(_QUANTILES[::3] * (len(distinct) - 1)).round().astype(int)] = True
    return distinct[chosen]


def _evened(knots: Array, ordered: Array, mean: float) -> tuple[Array, float | None]:
    """With a long upper tail, log(knots + shift) and that shift; the like if x can be negative."""
    median = ordered[len(ordered) // 2]
    if knots[0] < 0:
        return np.arcsinh((knots - median) / np.abs(ordered - median).mean()), None
    if mean <= median * (1 + 1e-9):
        return _from_0_to_1(knots), None
    shift = 0 if knots[0] else max(knots[1], mean / 20)
    return np.log1p((knots - knots[0]) / (knots[0] + shift)), shift


def _with_gaps_filled(knots: Array, shapes: Array, shift: float) -> tuple[Array, Array]:
    """More knots in a sparse upper tail, where one chord would be far from a power law.

    The first shape is the logarithm, and the others are straight in it across each gap.
    """
    widths = shapes[0, 1:] - shapes[0, :-1]
    widths[: len(widths) // 2] = 0
    if widths.max() <= WIDEST_GAP:
        return knots, shapes
    parts = np.ceil(widths / WIDEST_GAP).clip(1, MOST_PARTS).astype(int)
    left = np.arange(len(parts)).repeat(parts)
    along = (np.arange(len(left)) - (parts.cumsum() - parts)[left]) / parts[left]
    filled = knots[left] + (knots[left] + shift) * np.expm1(widths[left] * along)
    shapes = np.hstack([at_places(shapes, (left, along)), shapes[:, -1:]])
    return np.append(filled, knots[-1]), shapes


def _standard(shape: Array, seen: Array) -> Array:
    """Scaled so that its values at the rows, `seen`, have mean 0 and variance 1."""
    mean = seen.sum() / len(seen)
    seen = seen - mean
    return (shape - mean) / np.sqrt(seen @ seen / len(seen))


def _from_0_to_1(rising: Array) -> Array:
    return (rising - rising[0]) / (rising[-1] - rising[0])
