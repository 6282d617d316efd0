"""The least-squares bend, and the best pair of bends in a table of intervals, both exactly.

One bend is found by branch and bound over the intervals between distinct x. For two, every pair of
knots is scored by one matrix product; a bound then rules out most pairs of intervals, and the rest
are solved in closed form.
"""

from typing import NamedTuple

import numpy as np

from foldbook.core import Array, pieces, ratio
from foldbook.families.bent_line.hinges import Hinges, Products
from foldbook.families.bent_line.space import Space

FIRST_CUT, LATER_CUTS = 400, 12
STRIP = 48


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


def best_pair(
    first: Hinges, second: Hinges, ranks: Array, widths: Array, allowed: Array, least: int
) -> Located:
    """The left bend comes from `first` and the right one from `second`, at the same knots.

    `ranks`, `widths` and `allowed` have shape (S, m) and describe the interval that each knot
    starts. The two intervals must be at least `least` ranks apart.
    """
    count, m = ranks.shape
    tables = first.products(), second.products()
    sets, i, j = _promising(first, second, tables, ranks, widths, allowed, least)
    found = Located(first.spans[0][:, :2].copy(), ranks[:, :2].copy(), np.full(count, -np.inf))
    stacked = [np.array([*table, widths]).reshape(7, -1) for table in tables]
    for piece in pieces(len(sets), numbers=4096):
        own, left, right = sets[piece], sets[piece] * m + i[piece], sets[piece] * m + j[piece]
        *one, one_width = stacked[0].take(left, axis=1)
        *two, two_width = stacked[1].take(right, axis=1)
        cross = first.pick(left).cross(second.pick(right))
        offsets, gain = _solve_cells(Products(*one), Products(*two), cross, one_width, two_width)
        np.maximum.at(found.gain, own, gain)
        won = np.flatnonzero(gain == found.gain[own])
        cells = np.array([left[won], right[won]])
        found.bends[own[won]] = (first.spans[0].take(cells) + offsets[:, won]).T
        found.ranks[own[won]] = ranks.take(cells).T
    return found


def _promising(
    first: Hinges,
    second: Hinges,
    tables: tuple[Products, Products],
    ranks: Array,
    widths: Array,
    allowed: Array,
    least: int,
) -> Array:
    """The set and the two intervals of every cell that could beat the best pair of knots.

    Take hinges of length 1, with correlation ρ and coefficients β at a corner of a cell. Inside
    the cell a fit is a blend of fits at the corners. So its gain exceeds that of some corner by at
    most (e₁β₁² + e₂β₂²) / (1 − (e₁ + e₂) / (1 − ρ²)), where e is a quarter of the squared distance
    that a hinge moves across its interval.
    """
    count, m = ranks.shape
    scales = [np.sqrt(ratio(1.0, table.uu, table.uu > table.tiny)) for table in tables]
    left, right = _factors(first, second)
    left, right = (left * scales[0]).transpose(1, 2, 0), (right * scales[1]).transpose(1, 0, 2)
    left, right = np.ascontiguousarray(left), np.ascontiguousarray(right)
    alone = [table.ur * scale for table, scale in zip(tables, scales, strict=True)]
    travel = [_travel(table, widths) for table in tables]
    earliest = np.where(allowed, ranks + least, 1 << 30).astype(np.int32)
    latest = np.where(allowed, ranks, -1).astype(np.int32)
    best, cells = np.zeros(count), []
    strips = [(slice(at, at + STRIP + 1), slice(at, m)) for at in range(0, m - 1, STRIP)]
    for sets in pieces(count, STRIP * m, 1 << 15):
        scored = []
        for i, j in strips:
            rho, first_alone = left[sets, i] @ right[sets, :, j], alone[0][sets, i, None]
            apart = np.maximum(1 - rho * rho, 1e-6)
            gain = alone[1][sets, None, j] - rho * first_alone
            second_beta = gain / apart
            gain *= second_beta
            gain += first_alone**2
            rho *= second_beta
            reach = np.square(np.subtract(first_alone, rho, out=rho), out=rho)
            reach *= travel[0][sets, i, None]
            second_beta *= second_beta
            second_beta *= travel[1][sets, None, j]
            reach += second_beta
            reach *= apart
            apart -= travel[0][sets, i, None]
            apart -= travel[1][sets, None, j]
            unbounded = apart <= 0
            reach /= np.maximum(apart, 1e-30, out=apart)
            reach += gain
            reach[unbounded] = np.inf
            feasible = earliest[sets, i, None] <= latest[sets, None, j]
            gain *= feasible
            best[sets] = np.maximum(best[sets], gain.max(axis=(1, 2)))
            scored.append((reach, feasible))
        for (i, j), (reach, feasible) in zip(strips, scored, strict=True):
            hot = reach >= best[sets, None, None] * (1 - 1e-7)
            hot = hot[:, 1:] | hot[:, :-1]
            hot = (hot[:, :, 1:] | hot[:, :, :-1]) & feasible[:, :-1, :-1]
            where = np.array(np.unravel_index(np.flatnonzero(hot), hot.shape))
            cells.append(where + np.array([[sets.start], [i.start], [j.start]]))
    return np.concatenate(cells, axis=1)


def _factors(first: Hinges, second: Hinges) -> tuple[Array, Array]:
    """Arrays of shape (r, S, m) whose products give u·u′ for a left knot and a right one."""
    knots, sides, _, own_first, own_second = first.spans
    _, other_sides, _, other_first, other_second = second.spans
    knots = knots - knots[:, knots.shape[1] // 2, None]
    rightward, leftward = sides > 0, other_sides < 0
    left = [rightward, -knots * rightward, own_second - knots * own_first, own_first]
    right = [other_second + knots * other_first, other_first, leftward, knots * leftward]
    return np.concatenate([left, -first.u]), np.concatenate([right, second.u])


def _travel(table: Products, widths: Array) -> Array:
    """e for each knot: the larger from the intervals on its two sides."""
    moved = widths**2 * table.vv / 4
    moved[:, 1:] = np.maximum(moved[:, 1:], moved[:, :-1])
    return np.where(table.uu > table.tiny, ratio(moved, table.uu), 1) + 1e-6


def _solve_cells(
    one: Products, two: Products, cross: tuple[Array, ...], one_width: Array, two_width: Array
) -> tuple[Array, Array]:
    """The best offsets (2, cells) in pairs of intervals, and their gain.

    The best point is on an edge of the cell, or where three separate lines happen to meet.
    """
    uu, uv, vu, vv = cross
    ends = np.array([0 * one_width, one_width]), np.array([0 * two_width, two_width])
    given, first_gain = _given(two, one, ends[0], (uu, uv, vu, vv))
    free_two, second_gain = given.best(two_width)
    gains = [first_gain + second_gain]
    given, first_gain = _given(one, two, ends[1], (uu, vu, uv, vv))
    free_one, second_gain = given.best(one_width)
    gains.append(first_gain + second_gain)

    # With both u and v of the first bend taken out, the second bend is free of it.
    without_u, _ = _given(two, one, ends[0][0], cross)
    slope = ratio(-one.uv, one.uu, one.uu > one.tiny)
    step = Products(
        one.vr + slope * one.ur, 0 * uu, one.vv + slope * one.uv, 0 * uu, 0 * uu, 1e-11 * one.vv
    )
    without_both, _ = _given(without_u, step, 0 * uu, (vu + slope * uu, vv + slope * uv, uu, uu))
    inner_two = without_both.best(two_width)[0]
    given, first_gain = _given(one, two, inner_two, (uu, vu, uv, vv))
    inner_one, second_gain = given.best(one_width)

    offsets = np.array([[*ends[0], *free_one, inner_one], [*free_two, *ends[1], inner_two]])
    gain = np.vstack([*gains, first_gain + second_gain])
    top = gain.argmax(axis=0), np.arange(len(uu))
    return offsets[:, top[0], top[1]], gain[top]


def _given(
    free: Products, fixed: Products, t: Array, cross: tuple[Array, ...]
) -> tuple[Products, Array]:
    """Take the fixed hinge at offset t out of the free one; also returns the fixed one's gain."""
    length = fixed.length(t)
    inverse = ratio(1.0, length, length > fixed.tiny)
    u, v, r = cross[0] + t * cross[2], cross[1] + t * cross[3], fixed.ur + t * fixed.vr
    along_u, along_v = u * inverse, v * inverse
    return Products(
        free.ur - along_u * r,
        free.vr - along_v * r,
        free.uu - along_u * u,
        free.uv - along_u * v,
        free.vv - along_v * v,
        free.tiny,
    ), r * r * inverse
