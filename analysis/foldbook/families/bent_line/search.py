"""Several bends, by moving two at a time to their best places while the others stay."""

from itertools import combinations

import numpy as np

from foldbook.core import Array, pieces
from foldbook.families.bent_line.best_bends import FIRST_CUT, Grid, Intervals, Located, best_bend
from foldbook.families.bent_line.pairs import best_pair
from foldbook.families.bent_line.space import Space

# Up to this many distinct x, a move tries every pair of intervals, so two bends are exact.
EXACT_LIMIT = FIRST_CUT
# Beyond it, a move tries this many spread intervals, and others near the ends and the bends.
SPREAD = 96
STARTS, FINALISTS, MAX_ROUNDS = 12, 4, 40
# With this many distinct x, local minima differ by a few rows' worth of error. That cannot sway
# cross-validation, so its folds seek three or four bends from fewer starts, among fewer places.
MANY = 2_000


def locate(space: Space, grid: Grid, most: int) -> dict[int, Located]:
    """The best 1, 2, … `most` bends for every set. Each search starts from the one before."""
    sets = np.arange(len(grid.counts))
    one, tried = best_bend(space, grid)
    found = {1: one}
    if most > 1 and grid.counts.max() <= EXACT_LIMIT:
        found[2] = _best_pair(space, grid, sets, tried, one.ranks[:, :0])
    elif most > 1:
        start = _move(space, grid, sets, one, [])
        found[2] = _improve(space, grid, sets, start, grid.counts > EXACT_LIMIT, MAX_ROUNDS)
    for k in range(3, most + 1):
        found[k] = _from_many_starts(space, grid, found[k - 1])
    return found


def _is_brief(grid: Grid) -> bool:
    return len(grid.counts) > 1 and grid.counts.min() > MANY


def _from_many_starts(space: Space, grid: Grid, fewer: Located) -> Located:
    count, held = len(grid.counts), fewer.bends.shape[1] - 1
    sets, places = np.arange(count), STARTS if held == 1 else STARTS // 2 + 1
    stages = ((3 * FINALISTS, 1), (FINALISTS, MAX_ROUNDS), (1, 0))
    if _is_brief(grid):
        places, stages = (3 if held == 1 else 1), ((2, 1), (1, MAX_ROUNDS), (1, 0))
    last = np.maximum(grid.counts - grid.least - 1, 0)
    spread = np.linspace(grid.least - 1, last, places, axis=1).astype(int)
    ranks = np.hstack([fewer.ranks, spread])
    bends = np.hstack([fewer.bends, grid.at(sets, spread)])
    starts = np.array(list(combinations(range(ranks.shape[1]), held)))
    every = sets.repeat(len(starts))
    bends, ranks = (values[:, starts].reshape(-1, held) for values in (bends, ranks))
    unmoved = Located(bends, ranks, np.zeros(len(every)))
    state = _move(space, grid, every, unmoved, list(range(held)))
    for keep, rounds in stages:
        gains = state.gain.reshape(count, -1)
        order = np.argsort(-gains, axis=1, kind="stable")
        # Starts that reached the same place count once.
        ordered = np.take_along_axis(gains, order, axis=1)
        ties = ordered[:, 1:] >= ordered[:, :-1] * (1 - 1e-9)
        repeated = np.hstack([np.zeros((count, 1), bool), ties])
        order = np.take_along_axis(order, np.argsort(repeated, axis=1, kind="stable"), axis=1)
        kept = (order[:, :keep] + sets[:, None] * gains.shape[1]).ravel()
        every, state = every[kept], Located(*(part[kept] for part in state))
        state = _improve(space, grid, every, state, np.ones(len(every), bool), rounds)
    return state


def _improve(
    space: Space, grid: Grid, sets: Array, state: Located, active: Array, rounds: int
) -> Located:
    """Move each pair of bends in turn, until a round gains nothing."""
    k = state.bends.shape[1]
    active = active & np.isfinite(state.gain) & ~space.exhausted[sets]
    for _ in range(rounds):
        rows = np.flatnonzero(active)
        if len(rows) == 0:
            break
        before = state.gain[rows]
        for held in combinations(range(k), k - 2):
            current = Located(*(part[rows] for part in state))
            moved = _move(space, grid, sets[rows], current, list(held))
            better = moved.gain > current.gain
            for part, new in zip(state, moved, strict=True):
                part[rows[better]] = new[better]
        rss = space.rss[sets[rows]]
        least = 0.05 / grid.counts.min() if k > 2 and _is_brief(grid) else 1e-11
        active[rows] = state.gain[rows] - before > least * (rss - before) + 1e-14 * rss
    return state


def _move(space: Space, grid: Grid, sets: Array, state: Located, held: list[int]) -> Located:
    """Keep the bends at positions `held`, and add the best two more."""
    shape = (len(sets), len(held) + 2)
    moved = Located(np.empty(shape), np.empty(shape, int), np.empty(len(sets)))
    for exact in (True, False):
        rows = np.flatnonzero((grid.counts[sets] <= EXACT_LIMIT) == exact)
        for piece in pieces(len(rows), numbers=128):
            own = rows[piece]
            counts = grid.counts[sets[own], None]
            if exact:
                ranks = np.arange(max(2, counts.max()))
            else:
                ranks = _tried(counts, state.ranks[own], grid.least, bool(held) and _is_brief(grid))
            ranks = np.sort(np.clip(ranks, 0, counts - 1), axis=1)
            fixed = state.bends[own][:, held], state.ranks[own][:, held]
            added = _add_pair(space, grid, sets[own], ranks, *fixed)
            for part, new in zip(moved, added, strict=True):
                part[own] = new
    return moved


def _tried(counts: Array, bends: Array, least: int, few: bool) -> Array:
    """Ranks spread over x, and ever more closely around its ends and the present bends."""
    places, near_by, far_off = (SPREAD // 4, 1, 4) if few else (SPREAD, 5, 8)
    spread = (counts - 1) * np.arange(places + 1) // places
    far = (
        np.geomspace(5, np.maximum((1 if few else 2) * counts[:, 0] / places, 12), far_off, axis=1)
        .round()
        .astype(int)
    )
    steps = np.hstack([np.zeros_like(counts) + np.arange(near_by), far])
    near = [bend[:, None] + side for bend in bends.T for side in (steps + 1, -steps)]
    return np.hstack([spread, least - 1 + steps, counts - least - steps, *near])


def _add_pair(
    space: Space, grid: Grid, sets: Array, ranks: Array, bends: Array, bend_ranks: Array
) -> Located:
    own = space.take(sets)
    hinges, gain = own.hinges(np.hstack([grid.at(sets, ranks), bends])), np.zeros(len(sets))
    for _ in range(bends.shape[1]):
        hinges, held_gain = hinges.given_last()
        gain += held_gain
    pair = _best_pair(own, grid, sets, Intervals.of(grid, sets, ranks, hinges), bend_ranks)
    bends, ranks = np.hstack([bends, pair.bends]), np.hstack([bend_ranks, pair.ranks])
    return Located(np.sort(bends), np.sort(ranks), gain + pair.gain)


def _best_pair(space: Space, grid: Grid, sets: Array, first: Intervals, held: Array) -> Located:
    """Among these intervals, leaving enough x at both ends and beside the ranks `held`."""
    ranks, second = first.ranks, first
    allowed = (ranks >= grid.least - 1) & (ranks < grid.counts[sets, None] - grid.least)
    for rank in held.T:
        allowed &= np.abs(ranks - rank[:, None]) >= grid.least
    allowed[(np.diff(np.sort(held)) < grid.least).any(axis=1)] = False
    if space.flat == "middle":
        second = Intervals.of(grid, sets, ranks, space.hinges(first.hinges.spans[0], order=1))
    return best_pair(first, second, allowed, grid.least)
