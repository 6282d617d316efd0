"""The best pair of bends among given intervals, exactly.

One matrix product rules out nearly every cell, or pair of intervals. The rest are solved in
closed form.
"""

import numpy as np

from foldbook.core import Array, pieces, ratio
from foldbook.families.bent_line.best_bends import Intervals, Located
from foldbook.families.bent_line.hinges import Hinges, Products

STRIP, ASCENTS = 44, 3


def best_pair(first: Intervals, second: Intervals, allowed: Array, least: int) -> Located:
    """The left bend comes from `first` and the right one from `second`, at the same knots.

    The two intervals must both be `allowed`, and at least `least` ranks apart.
    """
    ranks, knots = first.ranks, first.hinges.spans[0]
    found = Located(knots[:, :2].copy(), ranks[:, :2].copy(), np.full(len(ranks), -np.inf))
    promising = _promising(first, second, allowed, least)
    for piece in pieces(promising.shape[1], numbers=4096):
        left, right = cells = promising[:, piece]
        one, two = first.pick(left), second.pick(right)
        offsets, gain = _solve_cells(
            one.products, two.products, one.hinges.cross(two.hinges), one.widths, two.widths
        )
        sets = left // ranks.shape[1]
        np.maximum.at(found.gain, sets, gain)
        won = (gain == found.gain[sets]).nonzero()[0]
        found.bends[sets[won]] = (knots.take(cells[:, won]) + offsets[:, won]).T
        found.ranks[sets[won]] = ranks.take(cells[:, won]).T
    return found


@np.errstate(invalid="ignore", divide="ignore")
def _promising(first: Intervals, second: Intervals, allowed: Array, least: int) -> Array:
    """The cells that could beat a good pair of knots, as flat positions of shape (2, cells).

    Two hinges gain more than g when M(u, u′) = g u·u′ − (u·r)(u′·r) is not positive on their
    plane, that is, when their correlation under M reaches ±1. Inside a cell each hinge is a blend
    of those at the ends of its interval, and is no shorter than its projection on either. So the
    correlation there is at most that at some corner, with such projections for lengths.
    """
    ranks, (count, m) = first.ranks, allowed.shape
    tables = first.products, second.products
    left, right = _factors(first.hinges, second.hinges)
    bar = _good_gain((left, right), tables, ranks, allowed, least) * (1 - 1e-7)
    scale, other_scale = _inverse_lengths(first, second, allowed, bar)
    left[:, :-1] *= (bar * scale)[:, None]
    right[:, :-1] *= other_scale[:, None]
    left[:, -1], right[:, -1] = -tables[0].ur * scale, tables[1].ur * other_scale

    too_near = (least - 2) // max((ranks[:, 1:] - ranks[:, :-1]).max(), 1)
    in_order, ends = ~np.tri(STRIP, m, too_near, bool), (scale != 0).cumsum(axis=1).argmax(axis=1)
    corners = [np.empty((2, 0), int)]
    for at in range(0, m - 1, STRIP):
        for sets in pieces(count, STRIP * (m - at)):
            end = max(ends[sets].tolist()) + 1
            correlation = left[sets, :, at : min(at + STRIP, end)].mT @ right[sets, :, at:end]
            ruled_out = np.abs(correlation, out=correlation) < 1  # NaN rules nothing out.
            _, height, width = shape = ruled_out.shape
            if len(kept := (in_order[:height, :width] > ruled_out).ravel().nonzero()[0]):
                own, *places = np.unravel_index(kept, shape)
                corners.append((own + sets.start) * m + at + places)
    one, two = np.concatenate(corners, axis=1)
    # A knot ends one interval and starts another. The last knot of a set starts none.
    apart = ranks.take(two) - ranks.take(one) >= least - 1
    one, two = (
        (one[apart] - [[0], [0], [1], [1]]).ravel(),
        (two[apart] - [[0], [1], [0], [1]]).ravel(),
    )
    valid = allowed.take(one) & allowed.take(two) & (ranks.take(two) - ranks.take(one) >= least)
    cells = np.sort(one[valid] * allowed.size + two[valid])
    return np.array(np.divmod(cells[np.diff(cells, prepend=-1) > 0], allowed.size))


def _factors(first: Hinges, second: Hinges) -> tuple[Array, Array]:
    """Arrays (S, r, m) whose products give u·u′ for a left knot and a right one; row r is spare."""
    knots, sides, _, own_first, own_second = first.spans
    _, other_sides, _, other_first, other_second = second.spans
    knots = knots - knots[:, knots.shape[1] // 2, None]
    rightward, leftward, spare = sides > 0, other_sides < 0, np.zeros(knots.shape)
    left = [rightward, -knots * rightward, own_second - knots * own_first, own_first]
    right = [other_second + knots * other_first, other_first, leftward, knots * leftward]
    return np.stack([*left, *-first.u, spare], axis=1), np.stack([*right, *second.u, spare], axis=1)


def _good_gain(
    factors: tuple[Array, Array],
    tables: tuple[Products, Products],
    ranks: Array,
    allowed: Array,
    least: int,
) -> Array:
    """A gain, shape (S, 1), that some pair of knots reaches. Each moves in turn to its best."""
    sets, best = np.arange(len(ranks)), np.zeros(len(ranks))
    inverses = [ratio(1.0, table.uu, allowed & (table.uu > table.tiny)) for table in tables]
    for start in (0, 1):
        held = (tables[start].ur ** 2 * inverses[start]).argmax(axis=1)
        for step in range(start, start + ASCENTS):
            side, other = step % 2, 1 - step % 2
            inverse, pull = inverses[side][sets, held, None], tables[side].ur[sets, held, None]
            cross = (factors[side][sets, None, :, held] @ factors[other])[:, 0]
            share = 1 - cross**2 * inverse * inverses[other]
            added = (tables[other].ur - cross * (pull * inverse)) ** 2 * inverses[other]
            gap = ranks[sets, held, None] - ranks if side else ranks - ranks[sets, held, None]
            added *= (gap >= least) / np.maximum(share, 1e-6)
            held = added.argmax(axis=1)
            found = (inverse[:, 0] > 0) & (added[sets, held] > 0)
            best = np.maximum(best, found * ((pull**2 * inverse)[:, 0] + added[sets, held]))
    return best[:, None]


def _inverse_lengths(first: Intervals, second: Intervals, allowed: Array, bar: Array) -> Array:
    """For left knots and right ones, one over that length: NaN if none, 0 if no bend may be near.

    Each is projected on its neighbour towards the other bend, which rules out near pairs too.
    """
    lengths, cosines = left = _under_m(first, allowed, bar)
    other_lengths, other_cosines = left if second is first else _under_m(second, allowed, bar)
    inverses = np.array([lengths * cosines, other_lengths])
    inverses[1, :, 1:] *= other_cosines[:, :-1]
    near = allowed.copy()
    near[:, 1:] |= allowed[:, :-1]
    return np.where(near, 1 / np.where(inverses > 0, inverses, np.nan), 0)


def _under_m(intervals: Intervals, allowed: Array, bar: Array) -> tuple[Array, Array]:
    """The length of each interval's first hinge, and its correlation with the last."""
    table, widths = intervals.products, intervals.widths
    pull = table.ur + widths * table.vr
    start = np.sqrt(bar * table.uu - table.ur**2) * (table.uu > table.tiny)
    end = np.sqrt(bar * table.length(widths) - pull**2)
    cosines = (bar * (table.uu + widths * table.uv) - table.ur * pull) / (start * end)
    return start * (1 - 1e-7), np.where(allowed, np.minimum(cosines, 1), 1)


def _solve_cells(
    one: Products, two: Products, cross: tuple[Array, ...], one_width: Array, two_width: Array
) -> tuple[Array, Array]:
    """The best offsets (2, cells) in pairs of intervals, and their gain.

    The best point is on an edge of the cell, or where three separate lines happen to meet.
    """
    uu, uv, vu, vv = cross
    none, turned = np.zeros(len(uu)), (uu, vu, uv, vv)
    # With both u and v of the first bend taken out, the second bend is free of it.
    without_u, _ = _given(two, one, none, cross)
    slope = ratio(-one.uv, one.uu, one.uu > one.tiny)
    length = one.vv + slope * one.uv
    step = Products(one.vr + slope * one.ur, none, length, none, none, 1e-11 * one.vv)
    without_both, _ = _given(without_u, step, none, (vu + slope * uu, vv + slope * uv, uu, uu))

    # One bend is held, at an end or at that inner place, and the other goes to its best.
    held_one = np.array([none, one_width])
    held_two = np.array([none, two_width, without_both.offset(two_width)])
    given_one, one_gain = _given(two, one, held_one, cross)
    given_two, two_gain = _given(one, two, held_two, turned)
    free_one, free_two = given_two.offset(one_width), given_one.offset(two_width)
    gain = np.concatenate(
        [one_gain + given_one.gain(free_two), two_gain + given_two.gain(free_one)]
    )
    offsets = np.array([[*held_one, *free_one], [*free_two, *held_two]])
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
