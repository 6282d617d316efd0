"""Polynomials in x, the mean and the line, from each block's triangular factor."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

import numpy as np

from foldbook.core import Accepts, Blocks, Family, Parameter, as_grid
from foldbook.core.folds import ranges_of
from foldbook.core.least_squares import block_factors, check_covariates, project_out
from foldbook.core.rows import Array, Rows, pieces, typical
from foldbook.core.summaries import LEAST_SLACK, Omission, Solution, Summary, SumOfSquares
from foldbook.errors import FoldbookError
from foldbook.families.polynomial.fit import PolynomialFit, basis, leja_nodes
from foldbook.limits import MAX_DEGREE

# A basis made for all rows may suit one training set badly; past this condition it gets its own.
MAX_CONDITION = 1e5


class Polynomial(Family):
    """Least-squares polynomials in x, of each given degree.

    >>> Polynomial(degrees=[2]).fit([0, 1, 2, 3], [1, 4, 9, 16]).equation()
    'y = 1 + 2 × x + 1 × x²'
    """

    name = "polynomial"
    fit_type = PolynomialFit
    parameter = Parameter("degree", option="--degrees", least=1)
    accepts: ClassVar[Accepts] = "curve"
    catch_all: ClassVar[bool] = True
    requirement = "too few distinct values of x"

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
        return Factors(rows, blocks, candidates, covariates=self.accepts == "curve")


class _FixedDegree(Polynomial):
    degree: ClassVar[int]
    catch_all = False

    def __init__(self) -> None:
        super().__init__(self.degree)

    @classmethod
    def from_options(cls, options: Any) -> Family:
        return cls()

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Mean(_FixedDegree):
    """The mean of y, whatever the predictors."""

    name, degree, accepts = "mean", 0, "nothing"


class Line(_FixedDegree):
    """The least-squares straight line in x, with any covariates."""

    name, degree, label = "line", 1, "the straight line"


class Factors(Summary):
    """Each block's triangular factor of the columns 1, covariates, basis, y."""

    def __init__(self, rows: Rows, blocks: Blocks, degrees: Array, covariates: bool) -> None:
        self.rows, self.blocks, self.degrees = rows, blocks, degrees
        self.k = rows.predictors.shape[1] if covariates else 1
        if self.k > 1:
            check_covariates(rows)
        self.nodes, self.scales = leja_nodes(rows.x, degrees.max())
        self.centres, self.level = typical(rows.predictors), typical(rows.y)
        self.factors, self.ranges = block_factors(rows, blocks, self.columns), blocks.ends(rows.x)
        self.set_size = self.factors.size + self.factors.shape[2] * len(degrees)

    def columns(self, rows: Rows) -> Array:
        matrix = np.empty((self.k + len(self.nodes) + 1, len(rows)))
        matrix[0], matrix[-1] = 1, rows.y - self.level
        matrix[1 : self.k] = (rows.predictors[:, 1 : self.k] - self.centres[1 : self.k]).T
        basis(rows.x, self.nodes, self.scales, out=matrix[self.k : -1])
        return matrix

    def solve(self, train: Array) -> Solution:
        return _Polynomials(self, train)

    def distinct_counts(self, train: Array) -> Array:
        """Only small data often runs out of distinct x; in large data such a set is rebuilt."""
        if len(self.rows) > 500 or not len(self.nodes):
            return np.full(len(train), len(self.rows))
        values, position = np.unique(self.rows.x, return_inverse=True)
        present = np.zeros((self.blocks.count, len(values)))
        present[self.blocks.labels, position] = 1
        return np.count_nonzero(train @ present, axis=1)


class _Polynomials(Solution):
    def __init__(self, summary: Factors, train: Array) -> None:
        self.summary, k, top = summary, summary.k, len(summary.nodes)
        self.x_ranges = ranges_of(train, summary.ranges)
        self.whitening, coordinates, remainder, _ = project_out(summary.factors, train, k)
        lengths = np.sqrt(train @ (summary.factors**2).sum(axis=1))[:, k:-1]
        triangle, explained = remainder[:, :top, :top], remainder[:, :top, top]
        allowed = np.arange(1, top + 1) < summary.distinct_counts(train)[:, None]
        independent = np.abs(np.diagonal(triangle, axis1=1, axis2=2)) > 1e-10 * lengths
        usable = np.logical_and.accumulate(allowed & independent, axis=1)
        inverse = np.linalg.inv(np.where(usable[:, None], triangle, np.eye(top))) * usable[:, None]
        condition = np.abs(lengths[:, :, None] * inverse).max(axis=(1, 2), initial=0)
        self.fragile = (condition > MAX_CONDITION) | (allowed != usable).any(axis=1)

        # Column d of `included` marks the basis functions that candidate d uses.
        self.included = np.arange(top)[:, None] < summary.degrees
        through = self.whitening @ coordinates
        self.orthonormal = np.hstack([-through[:, :, :top] @ inverse, inverse])
        self.coefficients = self.orthonormal @ (explained[:, :, None] * self.included)
        self.coefficients[:, :k] += through[:, :, top:]
        sse = explained**2 @ ~self.included + remainder[:, top, top:] ** 2
        sse[summary.degrees > usable.sum(axis=1)[:, None]] = np.nan
        self.train = SumOfSquares(sse, sse)

    def errors(self, sets: Array, blocks: Array) -> SumOfSquares:
        factors = self.summary.factors[blocks]
        misses = factors[:, :, -1:] - factors[:, :, :-1] @ self.coefficients[sets]
        sse = np.einsum("prc,prc->pc", misses, misses)
        return SumOfSquares(sse, sse)

    def residuals(self, index: int, rows: Rows, candidates: Array) -> Array:
        columns = self.summary.columns(rows).T
        return columns[:, -1:] - columns[:, :-1] @ self.coefficients[index][:, candidates]

    def fit(self, index: int, candidate: int) -> PolynomialFit:
        summary, coefficients = self.summary, self.coefficients[index, :, candidate]
        k, degree = summary.k, summary.degrees.item(candidate)
        slopes = np.zeros(len(summary.centres))
        slopes[1:k] = coefficients[1:k]
        return PolynomialFit(
            float(summary.level + coefficients[0]),
            summary.centres,
            slopes,
            summary.nodes[:degree],
            summary.scales[:degree],
            coefficients[k : k + degree],
            self.x_ranges[index],
        )

    def omissions(self) -> Iterator[Omission]:
        summary, rows = self.summary, self.summary.rows
        fitted = ~np.isnan(self.train.value[0])
        for piece in pieces(len(rows), summary.factors.shape[2]):
            part = rows.take(piece)
            columns = summary.columns(part).T
            base = ((columns[:, : summary.k] @ self.whitening[0]) ** 2).sum(axis=1)
            leverage = base[:, None] + (columns[:, :-1] @ self.orthonormal[0]) ** 2 @ self.included
            slack = np.where(fitted, 1 - part.row_weights[:, None] * leverage, 1)
            residuals = columns[:, -1:] - columns[:, :-1] @ self.coefficients[0]
            yield Omission(residuals, slack, slack.min(axis=1) < LEAST_SLACK)
