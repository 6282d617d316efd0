"""The arrays that every model sees."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldbook.prepare import Input
from foldbook.prepare.target import Target

Array = NDArray[Any]

# Pieces of about this many numbers stay in the processor's cache.
CACHED_NUMBERS = 1 << 16
_ONE = np.ones(1).tobytes()


@dataclass(frozen=True)
class Rows:
    """Finite float arrays with one entry for each row.

    Attributes:
        predictors: Shape (n, p). A curve bends in column 0 and is linear in the others.
        y: Shape (n,).
        weights: Shape (n,), positive, or None when rows count equally.
        inputs: What each column of `predictors` holds. Empty if all are unnamed numbers.
        scaled: If y is not on the linear scale: its target, and y in the user's units.
    """

    predictors: Array
    y: Array
    weights: Array | None = None
    inputs: tuple[Input, ...] = ()
    scaled: tuple[Target, Array] | None = None

    def __len__(self) -> int:
        return len(self.y)

    @property
    def x(self) -> Array:
        return self.predictors[:, 0]

    @property
    def covariates(self) -> Array:
        return self.predictors[:, 1:]

    @property
    def row_weights(self) -> Array:
        """The weights, as ones when there are none."""
        if self.weights is None:
            return np.ndarray(len(self.y), float, _ONE, strides=0)
        return self.weights

    def mean(self, values: Array) -> float:
        """The weighted mean of a value for each row."""
        if self.weights is None:
            return float(values.sum()) / len(values)
        return float(self.weights @ values / self.weights.sum())

    @cached_property
    def rounding_mse(self) -> float:
        """A mean squared error that rounding alone explains: smaller differences are ties."""
        sample = self.y[:: len(self) // 1024 + 1]
        middle = typical(sample)
        sample = sample - middle
        return float(1e-21 * (sample @ sample) / len(sample) + (1e-15 * middle) ** 2)

    @property
    def in_units(self) -> "Rows":
        """The same rows with y in the user's units, in which errors are measured."""
        return self if self.scaled is None else replace(self, y=self.scaled[1], scaled=None)

    def sample(self, most: int) -> "Rows":
        """At most this many rows, well spread."""
        return self if len(self) <= most else self.take(some_of(np.arange(len(self)), most))

    def is_exact(self, mse: Any) -> Any:
        """Whether an error so small makes a fit exact. A fit's own rounding is allowed for."""
        return mse <= 1_000 * self.rounding_mse

    def take(self, index: Array | slice) -> "Rows":
        """The rows at these positions."""
        weights = None if self.weights is None else self.weights[index]
        scaled = self.scaled and (self.scaled[0], self.scaled[1][index])
        if isinstance(index, slice):
            return Rows(self.predictors[index], self.y[index], weights, self.inputs, scaled)
        return Rows(
            self.predictors.take(index, axis=0), self.y.take(index), weights, self.inputs, scaled
        )

    def only(self, column: int) -> "Rows":
        """The same rows with one predictor."""
        return Rows(np.ascontiguousarray(self.predictors[:, [column]]), self.y, self.weights)


def pieces(length: int, width: int = 1, numbers: int = CACHED_NUMBERS) -> Iterator[slice]:
    """Slices that cover `length` rows, each of about `numbers` numbers."""
    step = max(1, numbers // max(1, width))
    return (slice(start, min(start + step, length)) for start in range(0, length, step))


def typical(values: Array) -> Array:
    """A middling value of each column, which no outlier moves: the place to centre sums."""
    sample = values[:: len(values) // 128 + 1].copy()
    sample.sort(axis=0)
    return sample[len(sample) // 2]


def ratio(numerator: Array | float, denominator: Array, where: Array | None = None) -> Array:
    """The quotient where the denominator is positive (or `where` holds), and 0 elsewhere."""
    return numerator / np.where(denominator > 0 if where is None else where, denominator, np.inf)


def moderate(weights: Array | None) -> Array | None:
    """Weights of an extreme size, brought near 1 by a power of two, which changes no digit."""
    if weights is None or 1e-3 < (mean := weights.mean()) < 1e3:
        return weights
    return np.ldexp(weights, -np.frexp(mean)[1])


def some_of(index: Array, most: int) -> Array:
    """At most so many, in order and well spread. Every k-th could be the same hour of each day."""
    if len(index) <= most:
        return index
    return index[np.unique((np.arange(most) * (5**0.5 - 1) / 2 % 1 * len(index)).astype(int))]
