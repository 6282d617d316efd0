"""The summary that fits bent lines of given shapes, by search or on a grid."""

from typing import NamedTuple

import numpy as np

from foldbook.core.rows import Array
from foldbook.core.summaries import Solution, Summary
from foldbook.families.bent_line.one_bend import Grid
from foldbook.families.bent_line.search import locate
from foldbook.families.bent_line.solution import BentLines, GridLines, SideBySide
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
        searched = len(blocks.rows) // 2 if grid is None else 0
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
