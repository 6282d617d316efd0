"""Ridge regression: least squares plus λ times the sum of the squared standardised weights."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from foldbook.core import WHOLE, Blocks, Family, Parameter, as_grid
from foldbook.core.fit import Fit, LinearFit, ridge_leverage
from foldbook.core.least_squares import triangular_factor
from foldbook.core.rows import Array, Rows, pieces, ratio, typical
from foldbook.core.summaries import Omission, Solution, Summary, SumOfSquares
from foldbook.core.terms import Term, straight_terms
from foldbook.core.threads import side_by_side
from foldbook.errors import FoldbookError
from foldbook.families.ridge.spectrum import (
    Spectrum,
    omissions,
    spectra_of_grams,
    spectrum_of_factor,
)
from foldbook.prepare import Input

MAX_PREDICTORS = 5_000
# Squaring the data squares its condition number; past this a set is solved by QR and SVD.
MAX_CONDITION = 1e6


@dataclass(frozen=True, eq=False)
class RidgeFit(LinearFit):
    """A fitted ridge model. `coefficients` are in the units of the data, intercept first.

    Attributes:
        level: The intercept for standardised predictors, which is the mean of y.
        centres: The predictors' means.
        spreads: Their population standard deviations; 0 for a constant column, which is dropped.
        penalty: λ.
        degrees_of_freedom: The effective number of weights, not counting the intercept.
    """

    spreads: Annotated[Array, "inputs"]
    penalty: float
    degrees_of_freedom: float

    @property
    def weights(self) -> Array:
        """The coefficients of the standardised predictors."""
        return self.slopes * self.spreads

    def terms(self, inputs: Sequence[Input]) -> list[Term]:
        return [Term(self.level - self.centres @ self.slopes), *straight_terms(self.slopes, inputs)]

    def leverage(self, rows: Rows, share: float = 1.0) -> Array:
        return ridge_leverage(rows.predictors, rows.row_weights, self.penalty * share)


@dataclass(frozen=True, eq=False)
class RidgePath:
    """How the fit changes with λ.

    Attributes:
        names: The p predictors.
        penalties: Shape (C,).
        weights: Coefficients of the standardised predictors, shape (C, p).
        slopes: The same in the units of the data.
        degrees_of_freedom: Shape (C,).
    """

    names: list[str]
    penalties: Array
    weights: Array
    slopes: Array
    degrees_of_freedom: Array


class Ridge(Family):
    """Ridge regression on standardised predictors, with an unpenalised intercept.

    Means and population standard deviations come from the training rows of each fold. Row weights
    are scaled to average 1. By default λ runs from 0 to where every weight has all but vanished.
    Leave-one-out holds the scaling fixed, except for a row that supplies over three quarters of a
    column's variance, which is refitted.

    >>> Ridge(penalties=[3]).fit([0, 1, 2], [0, 2, 4]).slopes.round(6).tolist()
    [1.0]
    """

    name = "ridge"
    fit_type = RidgeFit
    label = "ridge"
    thread_safe = True
    parameter = Parameter(
        "penalty", written="λ = {}", axis="log", heading="penalty λ", option="--penalties", least=0
    )

    def __init__(self, penalties: Iterable[float] | float | None = None) -> None:
        self.penalties = None if penalties is None else as_grid(penalties, "penalties")
        if self.penalties is not None and self.penalties.min() < 0:
            raise FoldbookError(f"penalties cannot be negative, but one is {self.penalties.min()}.")

    @classmethod
    def from_options(cls, options: Any) -> Family:
        return cls(options.penalties)

    def __repr__(self) -> str:
        return f"Ridge(penalties={None if self.penalties is None else self.penalties.tolist()})"

    def candidates(self, rows: Rows) -> Array:
        n, p = rows.predictors.shape
        if p > MAX_PREDICTORS:
            raise FoldbookError(f"Ridge takes at most {MAX_PREDICTORS:,} predictors, not {p:,}.")
        if self.penalties is not None:
            return self.penalties
        # The eigenvalues of standardised data sum to n·p, so no held-out value enters the grid.
        return np.array([0, *(float(f"{v:.3g}") for v in np.geomspace(1e-6 * n, 1e3 * n * p, 99))])

    def complexity(self, candidates: Array) -> Array:
        return -candidates

    def summarise(self, rows: Rows, blocks: Blocks, candidates: Array) -> Summary:
        return Grams(rows, blocks, candidates)

    def redundancy(self, rows: Rows) -> str:
        alone = len(rows.inputs) == 1 and rows.inputs[0].is_number
        return "on one predictor it is only a flatter line" * alone

    def path(self, x: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> RidgePath:
        """The coefficients at every λ, fitted to all rows."""
        rows, _ = self.checked(x, y, None, weights)
        return ridge_path(rows, self.candidates(rows), [each.name for each in rows.inputs])


def ridge_path(rows: Rows, penalties: Array, names: list[str]) -> RidgePath:
    solution = Grams(rows, Blocks.single(len(rows)), penalties).solve(WHOLE)
    slopes = solution.slopes[0].T
    return RidgePath(names, penalties, slopes * solution.spreads[0], slopes, solution.freedom[0])


class Grams(Summary):
    """Each block's cross-products of the predictors, y and 1, and if need be its QR factor."""

    def __init__(self, rows: Rows, blocks: Blocks, penalties: Array) -> None:
        self.rows, self.blocks, self.penalties = rows, blocks, penalties
        self.centres = np.append(typical(rows.predictors), typical(rows.y))
        n, p = rows.predictors.shape
        # With more predictors than rows, the rows themselves are the smaller summary.
        self.wide = p > max(n, 50)
        self.set_size = p * (len(penalties) + 3 * min(n, p))
        members = [] if self.wide else blocks.members
        self.grams = np.array(side_by_side(self._gram, members, rows.predictors.size))

    @cached_property
    def factors(self) -> list[Array]:
        return [triangular_factor(self.rows, self.columns, own) for own in self.blocks.members]

    def _gram(self, members: Array) -> Array:
        p = len(self.centres) - 1
        gram = np.zeros((p + 2, p + 2))
        for piece in pieces(len(members), numbers=max(512, (1 << 16) // p)):
            part = self.rows.take(members[piece])
            predictors, ends = part.predictors, np.ones((2, len(part)))
            predictors -= self.centres[:-1]
            ends[0] = part.y - self.centres[-1]
            if part.weights is not None:
                root = np.sqrt(part.weights)
                predictors *= root[:, None]
                ends *= root
            gram[:p, :p] += predictors.T @ predictors
            gram[p:, :p] += ends @ predictors
            gram[p:, p:] += ends @ ends.T
        gram[:p, p:] = gram[p:, :p].T
        return gram

    def solve(self, train: Array) -> "Shrinkage":
        counts, p = train @ self.blocks.sizes, len(self.centres) - 1
        rank = min(p, counts.max()) if self.wide else p
        if self.wide:
            shapes = (p + 1,), (p,), (rank,), (p, rank), (rank,), (), ()
            spectrum = Spectrum(*(np.empty((len(train), *shape)) for shape in shapes))
            doubtful = np.ones(len(train), bool)
        else:
            spectrum = spectra_of_grams(np.tensordot(train, self.grams, 1), counts)
            values, offsets = spectrum.values, spectrum.means[:, :-1] ** 2
            least = np.where(values > 0, values, np.inf).min(axis=1) + self.penalties.min()
            doubtful = values[:, -1] > MAX_CONDITION * least
            doubtful |= (offsets > MAX_CONDITION * spectrum.spreads**2).any(axis=1)
        for index in np.flatnonzero(doubtful):
            stacked = np.vstack(list(compress(self.factors, train[index])))
            exact = spectrum_of_factor(stacked, counts[index], rank)
            for part, own in zip(spectrum, exact, strict=True):
                part[index] = own
        return Shrinkage(self, spectrum)

    def columns(self, rows: Rows) -> Array:
        """The predictors and y, centred, and 1; shape (p + 2, n)."""
        centred = (rows.predictors - self.centres[:-1]).T
        return np.vstack([centred, rows.y - self.centres[-1], np.ones(len(rows))])


class Shrinkage(Solution):
    """The slopes, shape (S, p, C), and effective degrees of freedom, shape (S, C)."""

    def __init__(self, summary: Grams, spectrum: Spectrum) -> None:
        self.summary, self.spectrum, self.spreads = summary, spectrum, spectrum.spreads
        values, target = spectrum.values[:, :, None], spectrum.target[:, :, None]
        inverse = ratio(1.0, values + summary.penalties, values > 0)
        rotated = inverse * target
        self.slopes = ratio(spectrum.vectors, spectrum.spreads[:, :, None]) @ rotated
        self.freedom = (spectrum.values[:, None] @ inverse)[:, 0]
        explained = np.einsum("src,src->sc", rotated, 2 * target - values * rotated)
        total, unit = spectrum.total[:, None], spectrum.mean_weight[:, None]
        self.train = SumOfSquares(unit * (total - explained), unit * (total + explained))
        means = spectrum.means
        self.intercepts = means[:, -1:] - (means[:, None, :-1] @ self.slopes)[:, 0]
        self.fragile = np.zeros(len(values), bool)
        if summary.blocks.count > 1:  # Only leave-one-out needs these large arrays again.
            self.spectrum = spectrum._replace(vectors=np.empty(0))

    def errors(self, sets: Array, blocks: Array) -> SumOfSquares:
        sse, magnitude = np.empty((2, len(sets), self.slopes.shape[2]))
        for block in np.unique(blocks):
            own = blocks == block
            intercepts = self.intercepts[sets[own], None]
            contrast = np.hstack([self.slopes[sets[own]], np.full_like(intercepts, -1), intercepts])
            if self.summary.wide:
                misses = self.summary.factors[block] @ contrast
                sse[own] = magnitude[own] = (misses**2).sum(axis=1)
            else:
                gram = self.summary.grams[block]
                sse[own] = np.einsum("sqc,sqc->sc", gram @ contrast, contrast)
                magnitude[own] = gram.diagonal() @ contrast**2
        return SumOfSquares(sse, magnitude)

    def residuals(self, index: int, rows: Rows, candidates: Array) -> Array:
        columns = self.summary.columns(rows).T
        fitted = columns[:, :-2] @ self.slopes[index][:, candidates]
        return columns[:, -2:-1] - self.intercepts[index, candidates] - fitted

    def fit(self, index: int, candidate: int) -> Fit:
        means = self.summary.centres + self.spectrum.means[index]
        slopes = self.slopes[index, :, candidate]
        # Far from zero the stored means are rounded; the level makes up for it.
        rounding = (means - self.summary.centres - self.spectrum.means[index])[:-1]
        return RidgeFit(
            float(means[-1] + rounding @ slopes),
            means[:-1],
            slopes,
            self.spreads[index],
            float(self.summary.penalties[candidate]),
            float(self.freedom[index, candidate]),
        )

    def omissions(self) -> Iterator[Omission]:
        summary = self.summary
        return omissions(self.spectrum, summary.rows, summary.centres, summary.penalties)
