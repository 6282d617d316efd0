"""The bent line: straight segments that meet."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from foldbook.core.arguments import as_count
from foldbook.core.family import Family, Solution, Summary, as_grid
from foldbook.core.folds import Blocks
from foldbook.core.rows import Array, Rows, typical
from foldbook.errors import FoldbookError
from foldbook.families.bent_line.fit import BentFit
from foldbook.families.bent_line.one_bend import Grid
from foldbook.families.bent_line.search import locate
from foldbook.families.bent_line.solution import BentLines, GridLines, SideBySide
from foldbook.families.bent_line.space import SortedBlocks, Space
from foldbook.limits import MAX_BENDS

FLAT_CHOICES = (None, "left", "right", "middle", "auto")


class Shape(NamedTuple):
    """How many bends a line has, and which segment is flat, if any."""

    n_bends: int
    flat: str | None

    @property
    def parameters(self) -> int:
        return 1 + 2 * self.n_bends + (self.flat is None)


class BentLine(Family):
    """A continuous line with bends.

    Args:
        bends: Locations for one bend, among which cross-validation picks. Without them the bends
            are found by least squares, afresh in every fold: one bend is the exact global
            optimum, and so are two when x has at most 400 distinct values.
        n_bends: Fit exactly this many bends, from 1 to 4.
        max_bends: Let cross-validation pick the number. An extra bend must lower the error by
            a paired standard error, and by a share 3 ln(n) / n.
        flat: Hold the "left", "right" or "middle" segment level; "auto" tries each, and none.
        min_segment: The fewest distinct x in a segment.

    >>> BentLine().fit(range(9), [8, 6, 4, 2, 1, 1, 1, 1, 1]).bends.round(6).tolist()
    [3.5]
    """

    name = "bent-line"
    fit_type = BentFit

    def __init__(
        self,
        bends: Iterable[float] | float | None = None,
        *,
        n_bends: int | None = None,
        max_bends: int | None = None,
        flat: str | None = None,
        min_segment: int = 3,
    ) -> None:
        self.bends = None if bends is None else as_grid(bends, "bends")
        self.flat, self.min_segment = flat, as_count(min_segment, "min_segment", 2)
        if flat not in FLAT_CHOICES:
            raise FoldbookError(f"flat must be left, right, middle or auto, not {flat!r}.")
        if n_bends is not None and max_bends is not None:
            raise FoldbookError("Give n_bends to fix the number of bends, or max_bends; not both.")
        given = max_bends if n_bends is None else n_bends
        default = 2 if flat in ("middle", "auto") else 1
        most = as_count(default if given is None else given, "The number of bends", 1, MAX_BENDS)
        if self.bends is not None and (most > 1 or flat == "auto"):
            raise FoldbookError("A grid of bends places one bend, with no flat middle or auto.")
        if flat == "middle" and most != 2:
            raise FoldbookError(f"A flat middle segment needs 2 bends, not {most}.")
        counts = range(1 if n_bends is None and flat != "middle" else most, most + 1)
        self.shapes: dict[Any, Shape] = {count: Shape(count, flat) for count in counts}
        if flat == "auto":
            flats = [Shape(1, "left"), Shape(1, "right"), Shape(2, "middle")]
            self.shapes = {f"flat {s.flat}": s for s in flats if s.n_bends in counts} | {
                f"{count} bend{'s' * (count > 1)}": Shape(count, None) for count in counts
            }

    @classmethod
    def from_options(cls, options: Any) -> Family:
        most = options.max_bends or (1 if options.bends or options.flat in ("left", "right") else 2)
        return cls(
            options.bends, max_bends=most, flat=options.flat, min_segment=options.min_segment
        )

    def __repr__(self) -> str:
        tried = list(self.shapes) if self.bends is None else self.bends.tolist()
        return f"BentLine({self.parameter}: {tried}, flat={self.flat!r})"

    @property
    def parameter(self) -> str:
        if self.bends is not None:
            return "bend"
        return "shape" if self.flat == "auto" else "number of bends"

    @property
    def requirement(self) -> str:
        return f"a segment would have fewer than {self.min_segment} distinct values of x"

    @property
    def cautious(self) -> bool:
        return self.bends is None

    @property
    def effort(self) -> int:
        return 1_000 if any(shape.n_bends > 2 for shape in self.shapes.values()) else 1

    def shape(self, candidate: Any) -> Shape:
        """The shape of the line that a candidate stands for."""
        if self.bends is not None:
            return Shape(1, self.flat)
        if candidate not in self.shapes:
            raise FoldbookError(f"The {self.parameter} must be one of {list(self.shapes)}.")
        return self.shapes[candidate]

    def candidates(self, rows: Rows) -> Array:
        return np.array(list(self.shapes)) if self.bends is None else self.bends

    def complexity(self, candidates: Array) -> Array:
        if self.bends is not None:
            return np.zeros(len(candidates))
        return np.array([self.shapes[candidate].parameters for candidate in candidates.tolist()])

    def summarise(self, rows: Rows, blocks: Blocks, candidates: Array) -> Summary:
        if self.bends is not None:
            return Segments(self, SortedBlocks(rows, blocks, grid=candidates), candidates)
        middle = float(typical(rows.x))
        spread = float(typical(np.abs(rows.x[:4096] - middle)))
        far = abs(middle) > 1e4 * spread > 0
        return Segments(self, SortedBlocks(rows, blocks, middle * far), candidates)


class Segments(Summary):
    """Sorted blocks, and the lines to fit to them."""

    def __init__(self, family: BentLine, blocks: SortedBlocks, candidates: Array) -> None:
        self.family, self.blocks, self.candidates = family, blocks, candidates
        knots = 1024 if family.bends is None else len(candidates)
        searched = len(blocks.rows) // 2 if family.bends is None else 0
        self.set_size = blocks.factors.size + searched + 8 * knots * blocks.tails.j

    def solve(self, train: Array) -> Solution:
        family = self.family
        if family.bends is not None:
            space = Space(self.blocks, train, family.flat)
            return GridLines(space, self.candidates, family.min_segment)
        shapes = [family.shape(candidate) for candidate in self.candidates.tolist()]
        grid = Grid(*self.blocks.distinct_in(train), family.min_segment)
        lines = {}
        for flat in dict.fromkeys(shape.flat for shape in shapes):
            space = Space(self.blocks, train, flat)
            counts = [shape.n_bends for shape in shapes if shape.flat == flat]
            found = locate(space, grid, max(counts))
            for count in counts:
                bends, _, gain = found[count]
                lines[count, flat] = BentLines(space, bends[:, None], np.isfinite(gain)[:, None])
        return SideBySide([lines[shape] for shape in shapes])
