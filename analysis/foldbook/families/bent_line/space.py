"""The blocks' summaries for a bent line, and the straight fit that bends are added to.

Running sums give any hinge's cross-products without another look at the rows.
A hinge at knot a is u = |x − a| on one side of a and 0 on the other. Side +1 covers x > a and
side −1 covers x ≤ a. Sums are built outward from each end by adding positive terms, so they keep
their accuracy at the edges of the data and beside far outliers.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from foldbook.core import Array, Blocks, Rows, pieces, typical
from foldbook.core.least_squares import block_factors, check_covariates, project_out
from foldbook.core.threads import side_by_side
from foldbook.families.bent_line.hinges import Hinges


class Runs(NamedTuple):
    """The first and last x of runs of sorted rows, and their lengths unless all are 1."""

    first: Array
    last: Array
    sizes: Array | None


class Tails:
    """For each block, sums over the rows on either side of any knot.

    With j counting the columns 1, covariates, y, a knot has 2j + 1 moments: the weighted sums of
    each column, then of each column times u, then of u².
    """

    def __init__(self, blocks: "SortedBlocks", orders: Sequence[Array], grid: Array | None) -> None:
        """`orders` sort each block's rows. With a `grid`, only its knots may be asked about."""
        rows, xs = blocks.rows, blocks.xs
        self.j = rows.predictors.shape[1] + 1
        self._grid = np.empty(0), np.empty(0)
        # The sums advance a run at a time: one row, or all the rows between two knots of a grid.
        runs = [_runs(x, grid) for x in xs]
        self.lasts = [run.last for run in runs]
        self.sizes = np.array([len(x) for x in self.lasts])[:, None]
        self.starts = (self.sizes + 1).cumsum(axis=0) - self.sizes - 1
        self.anchors = [np.concatenate(self.lasts)] * 2
        if grid is not None:
            self.anchors[1] = np.concatenate([run.first for run in runs])
        # Entry i of a block covers its i outermost runs on each side, from their innermost row.
        self.sums = np.zeros((2 * self.j + 1, int(self.sizes.sum()) + len(xs), 2))

        def fill(block: int) -> None:
            order, run, start = orders[block], runs[block], self.starts.item(block)
            sums = self.sums[:, start + 1 : start + 1 + len(run.last)]
            columns = sums[: self.j, :, 0] if run.sizes is None else np.empty((self.j, len(order)))
            columns[0] = 1
            for piece in pieces(len(order), self.j):
                part = rows.take(order[piece])
                columns[-1, piece] = part.y - blocks.level
                if self.j > 2:
                    columns[1:-1, piece] = (part.covariates - blocks.centres[1:]).T
                if part.weights is not None:
                    columns[:, piece] *= part.weights
            if run.sizes is None:
                for column in sums[: self.j]:
                    column[:, 1] = column[::-1, 0]
            else:
                sums[:] = _own_moments(xs[block], columns, run)
            _carry_inward(sums, run)

        side_by_side(fill, range(len(xs)), rows.predictors.size)

    def moments(self, masks: Array, knots: Array, sides: Array) -> Array:
        """Sums over the blocks in each mask (S, B) at its knots and sides (S, m): (2j + 1, S, m).

        `knots` may also have shape (1, m), if all sets share them.
        """
        if len(knots) == 1:
            if (last := self._grid)[0] is not knots:  # A grid is asked for to fit, and to score.
                self._grid = last = knots, self._by_block(knots[0])
            shared = masks @ last[1]
            return np.where(sides > 0, shared[:, 1], shared[:, 0])
        values, position = np.unique(knots, return_inverse=True)
        by_block = self._by_block(values)
        right = (sides > 0).astype(int)
        if 2 * len(values) <= masks.shape[1] * knots.shape[1]:
            flat = (right * len(masks) + np.arange(len(masks))[:, None]) * len(values) + position
            return (masks @ by_block).reshape(len(by_block), -1).take(flat, axis=1)
        by_block = by_block.swapaxes(1, 2).reshape(len(by_block), masks.shape[1], -1)
        each = by_block.take(right * len(values) + position, axis=2)
        return np.einsum("sb,qbsm->qsm", masks * 1.0, each)

    def _by_block(self, knots: Array) -> Array:
        """Shape (2j + 1, sides, B, m)."""
        below = np.array([x.searchsorted(knots, "right") for x in self.lasts])
        entries = 2 * (self.starts + np.array([below, self.sizes - below]))
        entries[1] += 1
        sums = self.sums.reshape(len(self.sums), -1).take(entries, axis=1)
        # An empty side has no innermost row, but then any distance multiplies zeros.
        above = self.starts - np.arange(len(below))[:, None] + below
        left, right = self.anchors[0].take(above - 1), self.anchors[1].take(above, mode="clip")
        gap = np.abs(np.array([left, right]) - knots)
        sums[-1] += gap * (2 * sums[self.j] + gap * sums[0])
        sums[self.j : -1] += gap * sums[: self.j]
        return sums


def _runs(x: Array, grid: Array | None) -> Runs:
    if grid is None or len(x) < 4 * len(grid) + 500:
        return Runs(x, x, None)
    cuts = np.unique(np.concatenate([[0, len(x)], x.searchsorted(grid, "right")]))
    return Runs(x[cuts[:-1]], x[cuts[1:] - 1], np.diff(cuts))


def _own_moments(x: Array, columns: Array, runs: Runs) -> Array:
    """Each run's moments about its last row, and in reverse about its first: (2j + 1, runs, 2)."""
    assert runs.sizes is not None
    starts, sides = runs.sizes.cumsum() - runs.sizes, []
    plain = np.add.reduceat(columns, starts, axis=1)
    for distances in (runs.last.repeat(runs.sizes) - x, x - runs.first.repeat(runs.sizes)):
        products = columns * distances
        distances *= products[0]
        first, second = (np.add.reduceat(v, starts, axis=-1) for v in (products, distances))
        sides.append(np.vstack([plain, first, second]))
    return np.stack([sides[0], sides[1][:, ::-1]], axis=-1)


def _carry_inward(sums: Array, runs: Runs) -> None:
    """Add to each run's own moments those of all the runs outside it, moved to its anchor."""
    j, leftward, rightward = len(sums) // 2, runs.last, runs.first[::-1]
    for piece in pieces(len(leftward) - 1, len(sums)):
        span = slice(piece.start, piece.stop + 1)  # It starts on a finished entry.
        plain, first, second = sums[:j, span], sums[j:-1, span], sums[-1, span]
        steps = np.empty((len(second) - 1, 2))
        np.subtract(leftward[span][1:], leftward[piece], out=steps[:, 0])
        np.subtract(rightward[piece], rightward[span][1:], out=steps[:, 1])
        _accumulate(plain)
        moved = plain[:, :-1] * steps
        first[:, 1:] += moved
        _accumulate(first)
        second[1:] += steps * (2 * first[0, :-1] + moved[0])
        _accumulate(second)


def _accumulate(pairs: Array) -> None:
    """Running sums down the rows of (…, n, 2), in place. As complex numbers it takes one pass."""
    both = pairs.view(complex)[..., 0]
    np.add.accumulate(both, axis=-1, out=both)


class SortedBlocks:
    """Each block's running sums, and its triangular factor of 1, covariates, x and y."""

    def __init__(
        self, rows: Rows, blocks: Blocks, shift: float = 0.0, grid: Array | None = None
    ) -> None:
        check_covariates(rows)
        self.shift = shift
        if shift:
            rows = replace(rows, predictors=np.column_stack([rows.x - shift, rows.covariates]))
        self.rows, self.centres, self.level = rows, typical(rows.predictors), typical(rows.y)

        def in_order(members: Array) -> tuple[Array, Array]:
            order = members.take(rows.x[members].argsort())
            return order, rows.x[order]

        orders, self.xs = zip(*side_by_side(in_order, blocks.members, len(rows)), strict=True)
        self.tails = Tails(self, orders, grid)
        self.factors = block_factors(rows, blocks, self.columns)

    def columns(self, rows: Rows) -> Array:
        matrix = np.empty((len(self.centres) + 2, len(rows)))
        matrix[0], matrix[-2], matrix[-1] = 1, rows.x - self.centres[0], rows.y - self.level
        matrix[1:-2] = (rows.covariates - self.centres[1:]).T
        return matrix

    @cached_property
    def distinct(self) -> list[Array]:
        """Each block's distinct x, in order."""
        return [_distinct(x) for x in self.xs]

    def distinct_in(self, train: Array) -> tuple[Array, Array]:
        """Each set's distinct x in order, padded with its last, and their counts."""
        merged = []
        for mask in train.tolist():
            parts = [x for x, used in zip(self.distinct, mask, strict=True) if used]
            merged.append(
                parts[0] if len(parts) == 1 else _distinct(np.sort(np.concatenate(parts)))
            )
        counts = np.array([len(values) for values in merged])
        padded = np.empty((len(merged), counts.max()))
        for row, values in zip(padded, merged, strict=True):
            row[: len(values)], row[len(values) :] = values, values[-1]
        return padded, counts

    def outermost(self, train: Array, count: int) -> Array:
        """Each set's `count`-th lowest distinct x, and −x: shape (2, S), inf if too few."""
        ends = np.full((2, 1, len(self.xs), count), np.inf)
        for block, values in enumerate(self.distinct):
            ends[0, 0, block, : len(values)] = values[:count]
            ends[1, 0, block, : len(values)] = -values[: -count - 1 : -1]
        ordered = np.where(train[:, :, None], ends, np.inf).reshape(2, len(train), -1)
        ordered.sort()
        ordered[..., 1:][ordered[..., 1:] == ordered[..., :-1]] = np.inf
        ordered.sort()
        return ordered[..., count - 1]


class Space:
    """The straight fits of S training sets, with a slope in x unless a segment is flat.

    Attributes:
        whitening: Shape (S, k, k), for the columns 1, covariates and perhaps x.
        target: y in that orthonormal basis, shape (k, S, 1).
        rss: The straight fit's residual sum of squares, shape (S,).
    """

    def __init__(self, blocks: SortedBlocks, train: Array, flat: str | None) -> None:
        self.blocks, self.train, self.flat = blocks, train, flat
        self.factors = np.delete(blocks.factors, -2, axis=2) if flat else blocks.factors
        self.k = self.factors.shape[2] - 1
        self.whitening, coordinates, remainder, means = project_out(self.factors, train, self.k)
        self.target, self.rss = coordinates[:, :, 0], remainder[:, 0, 0] ** 2
        self.weight, self.pivot = self.whitening[:, 0, 0] ** -2.0, blocks.centres[0] + means[:, -2]

    def take(self, sets: Array) -> "Space":
        """Some of the sets, perhaps repeated."""
        taken = copy(self)
        for name in ("train", "whitening", "target", "rss", "weight", "pivot"):
            setattr(taken, name, getattr(self, name)[sets])
        return taken

    @property
    def exhausted(self) -> Array:
        """Sets whose straight fit leaves nothing but rounding."""
        return self.blocks.rows.is_exact(self.rss / self.weight)

    def sides(self, knots: Array, order: Array | int = 0) -> Array:
        """Which way the hinges point; `order` counts the bends from the left."""
        if self.flat is None:
            # Beside a slope in x either way gives the same model, and the shorter cancels less.
            return np.where(knots >= self.pivot[:, None], 1.0, -1.0)
        side = {"left": 1.0, "right": -1.0, "middle": 2.0 * np.asarray(order) - 1}[self.flat]
        return np.zeros((len(self.train), knots.shape[1])) + side

    def sums(self, masks: Array, knots: Array, sides: Array) -> tuple[Array, Array, Array]:
        """The spans, and the products of u and of v with the straight columns and then y."""
        moments = self.blocks.tails.moments(masks, knots, sides)
        j = self.blocks.tails.j
        v, u, second = -sides * moments[:j], moments[j:-1], moments[-1]
        spans = np.array([knots + 0 * sides, sides, moments[0], u[0], second])
        if not self.flat:
            offset = knots - self.blocks.centres[0]
            v = np.concatenate([v[:-1], [offset * v[0] - u[0]], v[-1:]])
            u = np.concatenate([u[:-1], [offset * u[0] + sides * second], u[-1:]])
        return spans, u, v

    def hinges(self, knots: Array, order: Array | int = 0) -> Hinges:
        """Hinges at knots of shape (S, m), or (1, m) if shared."""
        spans, *products = self.sums(self.train, knots, self.sides(knots, order))
        raw = np.array(products).transpose(0, 2, 1, 3)
        coordinates = self.whitening.mT @ raw[:, :, :-1]
        residual = raw[:, :, -1] - (self.target[:, None] @ coordinates)[:, :, 0]
        u, v = np.ascontiguousarray(coordinates.swapaxes(1, 2))
        return Hinges(spans, u, v, residual)


def _distinct(ordered: Array) -> Array:
    new = ordered[1:] != ordered[:-1]
    return ordered if new.all() else ordered[np.concatenate([[True], new])]
