"""The blocks' summaries for a bent line, and the straight fit that bends are added to."""

from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np

from foldbook.core.folds import Blocks
from foldbook.core.least_squares import block_factors, check_covariates, project_out
from foldbook.core.rows import Array, Rows, typical
from foldbook.families.bent_line.hinges import Hinges
from foldbook.families.bent_line.tails import Tails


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
        if blocks.count == 1:
            parts = [rows.take(rows.x.argsort())]
        else:
            parts = [rows.take(members[rows.x[members].argsort()]) for members in blocks.members]
        self.xs = [np.ascontiguousarray(part.x) for part in parts]
        self.tails = Tails(parts, self.centres, self.level, grid)
        self.factors = block_factors(parts, self.columns)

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
        """Each set's lowest distinct x and highest −x, inward; shape (count, 2, S), inf if few."""
        ends: Array = np.full((2, 1, len(self.distinct), count), np.inf)
        for block, values in enumerate(self.distinct):
            ends[:, 0, block, : len(values)] = values[:count], -values[: -count - 1 : -1]
        ends = np.where(train[:, :, None], ends, np.inf).reshape(2, len(train), -1)
        found = [ends.min(axis=2)]
        for _ in range(count - 1):
            found.append(np.where(ends > found[-1][:, :, None], ends, np.inf).min(axis=2))
        return np.array(found)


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
            u, v = (
                np.concatenate([u[:-1], [offset * u[0] + sides * second], u[-1:]]),
                np.concatenate([v[:-1], [offset * v[0] - u[0]], v[-1:]]),
            )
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
