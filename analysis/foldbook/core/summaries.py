"""How a family's fits are scored: from a summary of each block of rows, or by plain refitting.

A summary solves for any union of blocks, all candidates together, and the solution scores itself
on any block. Shapes use S for training sets, B for blocks and C for candidates.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from foldbook.core.fit import Fit
from foldbook.core.folds import Blocks
from foldbook.core.rows import Array, Rows

# A leverage this close to 1 leaves too few digits, so the row is refitted.
LEAST_SLACK = 1e-5


class SumOfSquares(NamedTuple):
    """Weighted squared errors, and the size of the terms that cancelled to give them."""

    value: Array
    magnitude: Array


class Omission(NamedTuple):
    """For some rows, what leave-one-out needs from the fit to all rows.

    Attributes:
        residuals: Shape (rows, C).
        slack: One minus the leverage, shape (rows, C). Both may share any factor.
        refit: Shape (rows,). Rows for which the shortcut does not hold.
    """

    residuals: Array
    slack: Array
    refit: Array


class Solution(ABC):
    """Every candidate, fitted to each of S training sets.

    Attributes:
        train: Shape (S, C); NaN where the set cannot support the candidate.
        fragile: Shape (S,). Sets that must be solved again from their own rows.
    """

    train: SumOfSquares
    fragile: Array

    @abstractmethod
    def errors(self, sets: Array, blocks: Array) -> SumOfSquares:
        """The errors of set `sets[i]` on block `blocks[i]`, shape (pairs, C)."""

    @abstractmethod
    def fit(self, index: int, candidate: int) -> Fit:
        """One set's fit for the candidate at this position."""

    def residuals(self, index: int, rows: Rows, candidates: Array) -> Array:
        """Shape (rows, candidates)."""
        return np.array([rows.y - self.fit(index, c).at(rows.predictors) for c in candidates]).T

    def omissions(self) -> Iterator[Omission] | None:
        """The leave-one-out shortcut, if the design is fixed. Only asked of a fit to all rows."""
        return None


class Summary(ABC):
    """The blocks' summaries. `set_size` is about how many numbers solving one set takes."""

    set_size: int

    @abstractmethod
    def solve(self, train: Array) -> Solution:
        """Fit every candidate to each training mask; `train` has shape (S, B)."""


# A training error makes no choice, so that of a larger set is measured on a sample.
TRAINING_ERROR_ROWS = 30_000


@dataclass
class Refits(Summary):
    """No summary at all: each training set is fitted from its rows."""

    rows: Rows
    blocks: Blocks
    fit_all: Callable[[Rows], Sequence[Fit | None]]

    def __post_init__(self) -> None:
        self.set_size = 500 * len(self.rows)

    def solve(self, train: Array) -> Solution:
        return _Refitted(self, train)


class _Refitted(Solution):
    def __init__(self, summary: Refits, train: Array) -> None:
        self.summary, self.fits, self.fragile = summary, [], np.zeros(len(train), bool)
        errors = []
        for index, mask in enumerate(train):
            rows = summary.rows if mask.all() else summary.rows.take(summary.blocks.rows_in(mask))
            self.fits.append(summary.fit_all(rows))
            some = rows.sample(TRAINING_ERROR_ROWS)
            whole = rows.row_weights.sum() / some.row_weights.sum()
            errors.append(np.multiply(self._squares(index, some), whole))
        self.train = SumOfSquares(np.array(errors), np.array(errors))

    def _squares(self, index: int, rows: Rows) -> list[float]:
        return [
            rows.row_weights @ (rows.y - fit.at(rows.predictors)) ** 2 if fit else np.nan
            for fit in self.fits[index]
        ]

    def errors(self, sets: Array, blocks: Array) -> SumOfSquares:
        parts = (self.summary.rows.take(self.summary.blocks.members[block]) for block in blocks)
        squares = np.array(list(map(self._squares, sets, parts)))
        return SumOfSquares(squares, squares)

    def fit(self, index: int, candidate: int) -> Fit:
        fit = self.fits[index][candidate]
        assert fit is not None, "an unfitted candidate has no error, and so is never chosen"
        return fit


class Tunable(Protocol):
    """All that scoring and choosing need of a `Family`."""

    name: ClassVar[str]
    thread_safe: ClassVar[bool]
    requirement: str

    @property
    def cautious(self) -> bool: ...
    def complexity(self, candidates: Array) -> Array: ...
    def summarise(self, rows: Rows, blocks: Blocks, candidates: Array) -> Summary: ...
    def solve_rows(self, rows: Rows, candidates: Array) -> Solution: ...
