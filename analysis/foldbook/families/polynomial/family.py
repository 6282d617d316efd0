"""Polynomials in x."""

from collections.abc import Iterable
from typing import Any

from foldbook.core.family import Family, Summary, as_grid
from foldbook.core.folds import Blocks
from foldbook.core.rows import Array, Rows
from foldbook.errors import FoldbookError
from foldbook.families.polynomial.fit import PolynomialFit
from foldbook.families.polynomial.solver import Factors
from foldbook.limits import MAX_DEGREE


class Polynomial(Family):
    """Least-squares polynomials in x, of each given degree.

    >>> Polynomial(degrees=[2]).fit([0, 1, 2, 3], [1, 4, 9, 16]).equation()
    'y = 1 + 2 × x + 1 × x²'
    """

    name = "polynomial"
    fit_type = PolynomialFit
    parameter = "degree"

    def __init__(self, degrees: Iterable[int] | int = range(1, 13)) -> None:
        grid = as_grid(degrees, "degrees")
        if ((grid < 0) | (grid > MAX_DEGREE) | (grid % 1 != 0)).any():
            raise FoldbookError(f"degrees must be whole numbers from 0 to {MAX_DEGREE}.")
        self.degrees = grid.astype(int)

    @classmethod
    def from_options(cls, options: Any) -> Family:
        return cls(options.degrees)

    def __repr__(self) -> str:
        return f"Polynomial(degrees={self.degrees.tolist()})"

    def candidates(self, rows: Rows) -> Array:
        return self.degrees

    def complexity(self, candidates: Array) -> Array:
        return candidates

    def summarise(self, rows: Rows, blocks: Blocks, candidates: Array) -> Summary:
        return Factors(rows, blocks, candidates, covariates=self.needs_x)
