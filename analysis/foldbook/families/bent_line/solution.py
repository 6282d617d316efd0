"""Bent lines of given shapes, by search or on a grid: their coefficients and errors."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from foldbook.core import Array, Rows, pieces, ratio
from foldbook.core.folds import ranges_of
from foldbook.core.summaries import LEAST_SLACK, Omission, Solution, Summary, SumOfSquares
from foldbook.families.bent_line.best_bends import Grid
from foldbook.families.bent_line.fit import BentFit
from foldbook.families.bent_line.hinges import INDEPENDENT, Spans
from foldbook.families.bent_line.search import locate
from foldbook.families.bent_line.space import SortedBlocks, Space


class Shape(NamedTuple):
    """How many bends a line has, and which segment is flat, if any."""

    n_bends: int
    flat: str | None

    @property
    def parameters(self) -> int:
        return 1 + 2 * self.n_bends + (self.flat is None)


class Segments(Summary):
    """Sorted blocks, and the lines to fit to them."""

    def __init__(
        self, blocks: SortedBlocks, shapes: list[Shape], least: int, grid: Array | None = None
    ) -> None:
        self.blocks, self.shapes, self.least, self.grid = blocks, shapes, least, grid
        knots = 1024 if grid is None else len(grid)
        searched = len(blocks.rows) if grid is None else 0
        self.set_size = blocks.factors.size + searched + 8 * knots * blocks.tails.j

    def solve(self, train: Array) -> Solution:
        if self.grid is not None:
            space = Space(self.blocks, train, self.shapes[0].flat)
            return GridLines(space, self.grid, self.least)
        shapes = self.shapes
        grid = Grid(*self.blocks.distinct_in(train), self.least)
        lines = {}
        for flat in dict.fromkeys(shape.flat for shape in shapes):
            space = Space(self.blocks, train, flat)
            counts = [shape.n_bends for shape in shapes if shape.flat == flat]
            found = locate(space, grid, max(counts))
            for count in counts:
                bends, _, gain = found[count]
                lines[count, flat] = BentLines(space, bends[:, None], np.isfinite(gain)[:, None])
        return SideBySide([lines[shape] for shape in shapes])


class BentLines(Solution):
    """C bent lines with k bends each, for S training sets.

    `bends` has shape (S, C, k), or (1, C, k) if the sets share them, and `feasible` (S, C).
    """

    def __init__(self, space: Space, bends: Array, feasible: Array) -> None:
        self.space, self.bends = space, bends
        self.shape = shape = (len(space.train), *bends.shape[1:])
        self.knots = bends.reshape(len(bends), -1)
        self.sides = space.sides(self.knots, np.arange(self.knots.shape[1]) % shape[2])
        gram, products = self._sums(space.train, self.knots, self.sides)
        self.coordinates = products[..., :-1] @ space.whitening[:, None]
        pull = products[..., -1] - np.einsum("sckq,sq->sck", self.coordinates, space.target)
        lengths = np.einsum("sckk->sck", gram)
        self.gram = gram - np.einsum("sckq,sclq->sckl", self.coordinates, self.coordinates)
        if shape[2] == 1:
            feasible = feasible & (self.gram[..., 0, 0] > INDEPENDENT * lengths[..., 0])
            self.changes = ratio(pull, self.gram[..., 0], feasible[..., None])
        else:
            scale = np.sqrt(ratio(1.0, lengths))
            scaled = self.gram * scale[..., None] * scale[..., None, :]
            values, vectors = np.linalg.eigh(scaled)
            along = ((scale * pull)[..., None, :] @ vectors).mT
            along = ratio(along, values[..., None], (values > 1e-14 * values[..., -1:])[..., None])
            self.changes = scale * (vectors @ along)[..., 0]
        self.changes[space.exhausted] = 0
        rest = space.target[:, None] - np.einsum("sck,sckq->scq", self.changes, self.coordinates)
        self.straight = rest @ space.whitening.mT
        sse = np.where(feasible, space.rss[:, None] - (self.changes * pull).sum(axis=2), np.nan)
        self.train = SumOfSquares(
            sse, space.rss[:, None] + (self.changes * lengths * self.changes).sum(axis=2)
        )
        self.fragile = np.zeros(shape[0], bool)

    def _sums(self, masks: Array, knots: Array, sides: Array) -> tuple[Array, Array]:
        """The hinges' products with each other, and with the straight columns and y."""
        spans, products, _ = self.space.sums(masks, knots, sides)
        shape = (len(masks), *self.shape[1:])
        spans = spans.reshape(5, *shape)
        gram = spans[4][..., None]
        if shape[2] > 1:
            gram = Spans(*spans[..., None]).overlap(Spans(*spans[..., None, :]))[0]
        return gram, products.reshape(-1, *shape).transpose(1, 2, 3, 0)

    def errors(self, sets: Array, blocks: Array) -> SumOfSquares:
        masks = blocks[:, None] == np.arange(self.space.train.shape[1])
        knots = self.knots if len(self.knots) == 1 else self.knots[sets]
        gram, products = self._sums(masks, knots, self.sides[sets])
        changes, straight = self.changes[sets], self.straight[sets]
        factors = self.space.factors[blocks]
        misses = factors[:, None, :, -1] - straight @ factors[:, :, :-1].mT
        unbent = np.einsum("pcr,pcr->pc", misses, misses)
        pull = products[..., -1] - np.einsum("pckq,pcq->pck", products[..., :-1], straight)
        bent = changes * (np.einsum("pckl,pcl->pck", gram, changes) - 2 * pull)
        sse = unbent + bent.sum(axis=2)
        return SumOfSquares(
            sse, unbent + (changes * np.einsum("pckk->pck", gram) * changes).sum(axis=2)
        )

    def fit(self, index: int, candidate: int) -> BentFit:
        space, straight = self.space, self.straight[index, candidate]
        changes, blocks = self.changes[index, candidate], space.blocks
        bent, p, centres = changes != 0, len(blocks.centres), blocks.centres.copy()
        centres[0] += blocks.shift
        return BentFit(
            float(blocks.level + straight[0]),
            centres,
            np.concatenate([[0.0] if space.flat else straight[-1:], straight[1:p]]),
            blocks.shift,
            self.bends[index % len(self.bends), candidate][bent],
            self.sides[index].reshape(self.shape[1:])[candidate][bent],
            changes[bent],
            self._x_ranges[index],
        )

    @cached_property
    def _x_ranges(self) -> Array:
        blocks = self.space.blocks
        return (
            ranges_of(self.space.train, np.array([(x[0], x[-1]) for x in blocks.xs])) + blocks.shift
        )


class GridLines(BentLines):
    """One bend at each of the given locations: a fixed design, so leverages apply."""

    def __init__(self, space: Space, locations: Array, least: int) -> None:
        ends = space.blocks.outermost(space.train, least)
        self.low, self.high = ends[0, :, None], -ends[1, :, None]
        feasible = (locations >= self.low) & (locations <= self.high) & (self.low < self.high)
        super().__init__(space, locations[None, :, None] * 1.0, feasible)

    def _columns(self, rows: Rows) -> Array:
        columns = self.space.blocks.columns(rows).T
        return np.delete(columns, -2, axis=1) if self.space.flat else columns

    def _hinges(self, index: int, rows: Rows, candidates: Array) -> Array:
        beyond = rows.x[:, None] - self.knots[0, candidates]
        return np.maximum(beyond * self.sides[index, candidates], 0)

    def residuals(self, index: int, rows: Rows, candidates: Array) -> Array:
        columns = self._columns(rows)
        bent = self._hinges(index, rows, candidates) * self.changes[index, candidates, 0]
        return columns[:, -1:] - columns[:, :-1] @ self.straight[index, candidates].T - bent

    def omissions(self) -> Iterator[Omission]:
        rows, every = self.space.blocks.rows, np.arange(self.shape[1])
        inverse = ratio(1.0, self.gram[0, :, 0, 0], ~np.isnan(self.train.value[0]))
        # Omitting one of the outermost x, if it has no twin, can leave a segment too short.
        outer = rows.x[(rows.x <= self.low[0]) | (rows.x >= self.high[0])]
        values, counts = np.unique(outer, return_counts=True)
        for piece in pieces(len(rows), len(every)):
            part = rows.take(piece)
            axes = self._columns(part)[:, :-1] @ self.space.whitening[0]
            beyond = self._hinges(0, part, every) - axes @ self.coordinates[0, :, 0].T
            leverage = (axes**2).sum(axis=1, keepdims=True) + beyond**2 * inverse
            slack = 1 - part.row_weights[:, None] * leverage
            refit = (slack.min(axis=1) < LEAST_SLACK) | np.isin(part.x, values[counts == 1])
            yield Omission(self.residuals(0, part, every), slack, refit)


class SideBySide(Solution):
    """Solutions of one candidate each, as one solution."""

    def __init__(self, parts: list[BentLines]) -> None:
        self.parts, self.fragile = parts, parts[0].fragile
        self.train = SumOfSquares(*np.concatenate([part.train for part in parts], axis=2))

    def errors(self, sets: Array, blocks: Array) -> SumOfSquares:
        return SumOfSquares(*np.concatenate([p.errors(sets, blocks) for p in self.parts], axis=2))

    def fit(self, index: int, candidate: int) -> BentFit:
        return self.parts[candidate].fit(index, 0)
