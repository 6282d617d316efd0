"""The least-squares bend, exactly: branch and bound over the intervals between distinct x."""

from typing import NamedTuple

import numpy as np

from foldbook.core import Array, ratio
from foldbook.families.bent_line.hinges import Hinges, Products
from foldbook.families.bent_line.space import Space

FIRST_CUT, LATER_CUTS = 400, 12


class Grid(NamedTuple):
    """Each set's distinct x, shape (S, most), their counts, and the least a segment must have."""

    values: Array
    counts: Array
    least: int

    def at(self, sets: Array, ranks: Array) -> Array:
        most = self.values.shape[1]
        return self.values.take(np.minimum(ranks, most - 1) + most * sets[:, None])


class Located(NamedTuple):
    """Bends (S, k), the rank of the x that starts each one's interval, and the fall in RSS (S,).

    A set that cannot hold so many bends has a gain of −∞.
    """

    bends: Array
    ranks: Array
    gain: Array


class Intervals(NamedTuple):
    """m of each set's intervals between distinct x, with the hinges at their starts."""

    ranks: Array
    widths: Array
    hinges: Hinges
    products: Products

    @staticmethod
    def of(grid: Grid, sets: Array, ranks: Array, hinges: Hinges) -> "Intervals":
        widths = grid.at(sets, ranks + 1) - hinges.spans[0]
        return Intervals(ranks, widths, hinges, hinges.products())

    def pick(self, flat: Array) -> "Intervals":
        """Those at positions in the flattened (S, m) table."""
        products = Products(*(values.take(flat) for values in self.products))
        return Intervals(
            self.ranks.take(flat), self.widths.take(flat), self.hinges.pick(flat), products
        )


def best_bend(space: Space, grid: Grid) -> tuple[Located, Intervals]:
    """Solve a spread of intervals exactly, and look closer only where a better bend could lie.

    Also returns the last intervals tried: all of them, if there are at most `FIRST_CUT`.
    """
    sets = np.arange(len(grid.counts))
    last = (grid.counts - grid.least)[:, None]
    low = np.full_like(last, grid.least - 1)
    high, cuts = np.maximum(last, low), FIRST_CUT
    found = Located(grid.values[:, :1].copy(), low.copy(), np.full(len(sets), -np.inf))
    while True:
        widest = int((high - low).max())
        cuts = max(min(widest, cuts), 1)
        steps = np.maximum(high - low, cuts)[:, :, None] * np.arange(cuts + 1) // cuts
        edges = np.minimum(low[:, :, None] + steps, high[:, :, None])
        ranks = edges.reshape(len(sets), -1)
        knots = grid.at(sets, ranks)
        _, widths, hinges, products = tried = Intervals.of(grid, sets, ranks, space.hinges(knots))
        gains = products.gain(offsets := products.offset(widths))
        gains[ranks >= last] = -np.inf
        top = sets, gains.argmax(axis=1)
        better, following = gains[top] > found.gain, grid.at(sets, ranks[top][:, None] + 1)[:, 0]
        found.bends[better, 0] = np.minimum(knots[top] + offsets[top], following)[better]
        found.ranks[better, 0], found.gain[better] = ranks[top][better], gains[top][better]
        if widest <= cuts:
            return found, tried

        unseen = np.diff(edges, append=edges[:, :, -1:]).reshape(ranks.shape) > 1
        # Across a wide cell, u + t·v misses the true hinge only on the rows inside it. That
        # bounds the angle between the two, and so the gain.
        _, sides, weight = hinges.spans[:3]
        below = np.where(sides > 0, space.weight[:, None] - weight, weight)
        width, inside = (np.diff(v, append=v[:, -1:]) * unseen for v in (knots, below))
        length = products.least_length(width)
        inside = np.abs(inside) + 1e-14 * space.weight[:, None]
        sine = np.where(length > products.tiny, np.sqrt(ratio(width**2 * inside, length)), 1)
        reach = np.sqrt(products.gain(products.offset(width))) + np.sqrt(space.rss)[:, None] * sine
        alive = unseen & (reach**2 >= found.gain[:, None]) & ~space.exhausted[:, None]
        if not alive.any():
            return found, tried
        order = np.argsort(~alive, axis=1, kind="stable")[:, : alive.sum(axis=1).max()]
        low = np.take_along_axis(ranks, order, axis=1)
        high = np.take_along_axis(np.where(alive, np.roll(ranks, -1, axis=1), ranks), order, axis=1)
        cuts = LATER_CUTS
