"""The model's columns. Each term offers many, and only those that the data can use are built."""

from collections.abc import Callable
from enum import IntEnum
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from foldbook.core.rows import Array, pieces
from foldbook.families.additive.basis import Basis
from foldbook.families.additive.solver import Posterior, solve

#: Extra degrees of freedom that a term must earn before it keeps a variance of its own.
SCEPTICISM = 1.0
#: Degrees of freedom of belief in the last variance, which keep an update from leaping.
INERTIA = 0.2
#: The least noise variance, as a share of y's, so that an exact fit stays well conditioned.
LEAST_NOISE = 1e-9
#: Room for later columns, which costs nothing until it is used and saves copying the others.
SPARE_COLUMNS = 450


class Kind(IntEnum):
    """Columns of a kind share a variance, so that one term's evidence informs the others."""

    STRAIGHT, LOGARITHM, BENDS, LEVELS, PAIR = range(5)


class Block(NamedTuple):
    """One term's columns: their places among those offered, and how to build any of them."""

    predictors: tuple[int, ...]
    bases: tuple[Basis, ...]
    span: slice
    columns: Callable[[Array], Array]


class Design:
    """Centred, weighted columns with their Gram matrix, and each coefficient's prior variance.

    A column's variance is `relative × (variances[kind] + variances[group])`.

    Attributes:
        built: For each column of `columns`, its place among those offered.
        means: What was taken from each column to centre it.
    """

    def __init__(self, weights: Array) -> None:
        self.weights, self.roots = weights, np.sqrt(weights)
        self.blocks: list[Block] = []
        self.relative, self.sizes, self.means = np.empty((3, 0))
        self.kinds, self.groups, self.built = np.empty((3, 0), int)
        self.variances, self.noise = np.zeros(len(Kind)), 0.3
        self.columns = self._room = np.empty((0, len(weights)))
        self.gram: Array | None = np.empty((0, 0))

    def offer(
        self,
        predictors: tuple[int, ...],
        bases: tuple[Basis, ...],
        columns: Callable[[Array], Array],
        kinds: Array | Kind,
        variance: float,
    ) -> None:
        """Add every product of the bases' shapes, in a group for each kind."""
        relative = reduce(np.outer, [basis.variances for basis in bases]).ravel()
        sizes = reduce(np.outer, [basis.sizes for basis in bases]).ravel()
        kinds, start = np.broadcast_to(kinds, len(sizes)), len(self.sizes)
        self.blocks.append(Block(predictors, bases, slice(start, start + len(sizes)), columns))
        self._extend(relative, sizes, kinds, kinds - kinds[0], variance)

    def offer_straight(self, standard: Array, variance: float) -> None:
        """Add standardised columns, each a group of its own. They must come first."""
        count = len(standard)
        self.blocks.append(Block((), (), slice(count), partial(standard.take, axis=0)))
        ones = np.ones(count)
        self._extend(ones, ones, np.full(count, Kind.STRAIGHT), np.arange(count), variance)

    def _extend(
        self, relative: Array, sizes: Array, kinds: Array, groups: Array, variance: float
    ) -> None:
        self.relative = np.concatenate([self.relative, relative])
        self.sizes = np.concatenate([self.sizes, sizes])
        self.kinds = np.concatenate([self.kinds, kinds])
        self.groups = np.concatenate([self.groups, groups + len(self.variances)])
        self.variances = np.concatenate([self.variances, np.full(groups[-1] + 1, variance)])

    @property
    def priors(self) -> Array:
        """The variance of every column on offer."""
        return self.relative * (self.variances[self.kinds] + self.variances[self.groups])

    def grow(self, most: int, least_signal: float) -> None:
        """Build up to `most` more columns, those whose signal-to-noise ratio promises enough."""
        signal = self.priors * self.sizes * len(self.weights) / self.noise
        signal[self.built] = 0
        signal[np.argsort(-signal, kind="stable")[most:]] = 0
        self.build(signal > least_signal)

    def build(self, wanted: Array) -> None:
        """Build the columns on offer where this mask holds."""
        old, added = len(self.built), int(wanted.sum())
        if not added:
            return
        if len(self._room) < old + added:
            self._room = np.empty((old + added + SPARE_COLUMNS, len(self.weights)))
            self._room[:old] = self.columns
        columns, end = self._room[: old + added], old
        for block in self.blocks:
            which = wanted[block.span].nonzero()[0]
            for piece in pieces(len(which), len(self.weights)):
                columns[end:][piece] = block.columns(which[piece])
            end += len(which)
        new = columns[old:]
        means = self._prepare(new)
        if self.gram is None or len(columns) > 1.3 * len(self.weights):
            self.gram = None
        else:
            gram = np.empty((len(columns), len(columns)))
            gram[:old, :old], gram[old:, old:] = self.gram, new @ new.T
            gram[old:, :old] = new @ self.columns.T
            gram[:old, old:], self.gram = gram[old:, :old].T, gram
        self.columns, self.means = columns, np.concatenate([self.means, means])
        self.built = np.concatenate([self.built, wanted.nonzero()[0]])

    def reweigh(self, weights: Array) -> None:
        """Change to other weights, whose mean is 1."""
        self.columns /= self.roots
        self.weights, self.roots = weights, np.sqrt(weights)
        self.means = self.means + self._prepare(self.columns)
        if self.gram is not None:
            self.gram = self.columns @ self.columns.T

    def _prepare(self, columns: Array) -> Array:
        """Centre and weight these columns in place, and return their means."""
        means = columns @ self.weights / len(self.weights)
        columns -= means[:, None]
        columns *= self.roots
        return means

    def mean_square(self, which: Array, coefficients: Array) -> float:
        """That of a sum of some columns."""
        if self.gram is None:
            return float(np.mean((coefficients @ self.columns[which]) ** 2))
        return coefficients @ self.gram[which[:, None], which] @ coefficients / len(self.weights)

    def centred(self, y: Array) -> Array:
        """A weighted y, less its mean."""
        return y - self.roots * (y @ self.roots / len(y))

    def learn(self, y: Array, steps: int) -> Posterior:
        """Fellner–Schall steps towards the REML variances. y is weighted, of size about 1."""
        moments = self.columns @ y
        owners = np.stack([self.kinds[self.built], self.groups[self.built]])
        relative, count = self.relative[self.built], len(self.variances)
        doubt = np.where(np.arange(count) < len(Kind), INERTIA, INERTIA + SCEPTICISM)
        for _ in range(steps):
            parts = self.variances[owners]
            priors = relative * parts.sum(axis=0)
            fitted = solve(self.columns, self.gram, y, moments, priors / self.noise)
            shares = parts / parts.sum(axis=0)
            found, expected = (
                np.bincount(owners.ravel(), (shares * each).ravel(), count)
                for each in (fitted.coefficients**2 / priors, fitted.freedom)
            )
            self.variances = self.variances * (found + INERTIA) / (expected + doubt)
            spare = max(len(y) - 1 - fitted.freedom.sum(), 1)
            self.noise = max(fitted.rss / spare, LEAST_NOISE)
        return fitted
