"""The bent line: straight segments that meet."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from foldbook.core import Curve, Family, Finding, Parameter, as_count, as_grid, score_curve
from foldbook.core.choosing import Infeasible
from foldbook.core.folds import Blocks, Folds
from foldbook.core.rows import Array, Rows, typical
from foldbook.core.summaries import Summary
from foldbook.errors import FoldbookError
from foldbook.families.bent_line.fit import BentFit
from foldbook.families.bent_line.intervals import infer_bends
from foldbook.families.bent_line.solution import Segments, Shape
from foldbook.families.bent_line.space import SortedBlocks
from foldbook.limits import MAX_BENDS

FLAT_CHOICES = (None, "left", "right", "middle", "auto")
PLACE = Parameter("bend", written="a bend at {}", axis="x", option="--bends")
COUNT = Parameter("number of bends", written="{} bend{s}")
SHAPE = Parameter("shape", written="{}", axis="names", heading="shape of the line")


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
    accepts = "curve"
    thread_safe = True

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
        self.parameter = PLACE if self.bends is not None else SHAPE if flat == "auto" else COUNT
        self.requirement = f"a segment would have fewer than {min_segment} distinct values of x"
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
            sorted_blocks = SortedBlocks(rows, blocks, grid=candidates)
            return Segments(sorted_blocks, [Shape(1, self.flat)], self.min_segment, candidates)
        middle = float(typical(rows.x))
        spread = float(typical(np.abs(rows.x[:4096] - middle)))
        far = abs(middle) > 1e4 * spread > 0
        shapes = [self.shape(candidate) for candidate in candidates.tolist()]
        return Segments(SortedBlocks(rows, blocks, middle * far), shapes, self.min_segment)

    def side_curves(self, curve: Curve, folds: Folds) -> dict[str, Curve]:
        """The error of one bend held at each of a grid of places; a user's grid is that already."""
        if self.bends is not None:
            return {"bend-location": curve}
        flat = self.shape(curve.best).flat
        grid = _round_grid(curve.rows.x.min(), curve.rows.x.max())
        held = BentLine(grid, flat=None if flat == "middle" else flat, min_segment=self.min_segment)
        try:
            return {"bend-location": score_curve(held, curve.rows, folds)}
        except Infeasible:
            return {}

    def inspect(
        self, fit: Any, candidate: Any, rows: Rows, units: Array | None, seed: int, tried: int
    ) -> Any:
        flat = self.shape(candidate).flat
        if self.bends is not None:  # Intervals surround the least-squares bend, not a grid's.
            fit = BentLine(flat=flat, min_segment=self.min_segment).fit_rows(rows, 1)
        return infer_bends(fit, rows, flat, self.min_segment, units, seed, tried)

    def to_describe(self, best: Any, rows: Rows) -> Any:
        """More bends than cross-validation kept, if all the rows leave no doubt of them."""
        counts = self.candidates(rows)
        if self.parameter != COUNT or len(rows) > 5_000 or best == counts.max():
            return best
        counts, price = counts[counts >= best], 1 + 5 * np.log(len(rows)) / len(rows)
        rss = self.solve_rows(rows, counts).train.value[0] + 1e3 * rows.rounding_mse * len(rows)
        return counts.item(int(np.nanargmin(rss * price**counts)))

    def findings(self, fit: BentFit, rows: Rows, inspection: Any) -> Iterator[Finding]:
        if any(each.at_edge for each in inspection.bends):
            yield Finding(
                "bend-at-edge",
                "A bend is at the edge of the range: its outer segment has the fewest values of x "
                "allowed, so a few rows decide it.",
                "Check those rows, gather more at that end, or raise --min-segment.",
            )


def _round_grid(low: float, high: float) -> Array:
    """From 40 to 100 round numbers across the range."""
    unit = 10.0 ** np.floor(np.log10((high - low) / 40))
    step = unit * max(m for m in (1, 2, 5) if m * unit <= (high - low) / 40 * (1 + 1e-9))
    grid = np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step
    return np.round(grid, max(0, -int(np.log10(unit)) + 1))
