"""The exact least-squares bend, by branch and bound over the intervals between distinct x."""

from typing import NamedTuple

import numpy as np

from foldbook.core.rows import Array, ratio
from foldbook.families.bent_line.space import Space

FIRST_CUT, LATER_CUTS = 400, 12


class Grid(NamedTuple):
    """Each set's distinct x, shape (S, most), their counts, and the least a segment must have."""

    values: Array
    counts: Array
    least: int

    def at(self, sets: Array, ranks: Array) -> Array:
        return self.values[sets[:, None], np.clip(ranks, 0, self.values.shape[1] - 1)]


class Located(NamedTuple):
    """Bends (S, k), the rank of the x that starts each one's interval, and the fall in RSS (S,).

    A set that cannot hold so many bends has a gain of −∞.
    """

    bends: Array
    ranks: Array
    gain: Array


def best_bend(space: Space, grid: Grid) -> Located:
    """Solve a spread of intervals exactly, and look closer only where a better bend could lie."""
    sets = np.arange(len(grid.counts))
    last = (grid.counts - grid.least)[:, None]
    low = np.full_like(last, grid.least - 1)
    high, cuts = np.maximum(last, low), FIRST_CUT
    found = Located(grid.values[:, :1].copy(), low.copy(), np.full(len(sets), -np.inf))
    while True:
        cuts = int(np.clip((high - low).max(), 1, cuts))
        edges = low[:, :, None] + (high - low)[:, :, None] * np.arange(cuts + 1) // cuts
        ranks = edges.reshape(len(sets), -1)
        knots = grid.at(sets, ranks)
        hinges = space.hinges(knots)
        products = hinges.products()
        following = grid.at(sets, ranks + 1)
        offsets, gains = products.best(following - knots)
        gains[ranks >= last] = -np.inf
        top = sets, gains.argmax(axis=1)
        better = gains[top] > found.gain
        found.bends[better, 0] = np.minimum(knots[top] + offsets[top], following[top])[better]
        found.ranks[better, 0], found.gain[better] = ranks[top][better], gains[top][better]

        unseen = np.diff(edges, append=edges[:, :, -1:]).reshape(ranks.shape) > 1
        if not unseen.any():
            return found
        # Across a wide cell, u + t·v misses the true hinge only on the rows inside it. That
        # bounds the angle between the two, and so the gain.
        _, sides, weight = hinges.spans[:3]
        below = np.where(sides > 0, space.weight[:, None] - weight, weight)
        width, inside = (np.diff(v, append=v[:, -1:]) * unseen for v in (knots, below))
        length = products.least_length(width)
        inside = np.abs(inside) + 1e-14 * space.weight[:, None]
        sine = np.where(length > products.tiny, np.sqrt(ratio(width**2 * inside, length)), 1)
        reach = np.sqrt(products.best(width)[1]) + np.sqrt(space.rss)[:, None] * sine
        alive = unseen & (reach**2 >= found.gain[:, None]) & ~space.exhausted[:, None]
        if not alive.any():
            return found
        order = np.argsort(~alive, axis=1, kind="stable")[:, : alive.sum(axis=1).max()]
        low = np.take_along_axis(ranks, order, axis=1)
        high = np.take_along_axis(np.where(alive, np.roll(ranks, -1, axis=1), ranks), order, axis=1)
        cuts = LATER_CUTS
