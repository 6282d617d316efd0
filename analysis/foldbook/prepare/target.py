"""From the user's y to what a model fits, and back."""

import re
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from foldbook.prepare.columns import Column

Scale = Literal["linear", "sqrt", "log"]
Bounds = tuple[float | None, float | None]
#: The largest rows that measure a tail, and how many of their mean excesses lie under the ceiling.
TAIL_ROWS, TAIL_REACH = 8, 2
_SHARE = re.compile(r"%|percent|share|proportion|fraction|probab|(?<![a-z])(pct|prop|frac)", re.I)


@dataclass(frozen=True)
class Target:
    """What is predicted. Errors are measured in `column`'s units, or with `per` in its rate.

    Attributes:
        per: The column of period lengths, if the model predicts a rate.
        scale: What is fitted: y, its square root or its logarithm.
        bounds: The least and the most that a prediction can be, if there is any.
        ratio: Off the linear scale, what makes a prediction the mean of y and not its median.
        ceiling: What a prediction stops at, though y itself may not.
    """

    column: Column
    per: str | None = None
    scale: Scale = "linear"
    bounds: Bounds = (None, None)
    ratio: float = 1.0
    ceiling: float | None = None

    def learn(self, rates: np.ndarray, bounds: Bounds | None = None) -> Self:
        """With the range of these training rows, and unless given, the bounds that they show."""
        column = self.column.learned(rates)
        return replace(self, column=column, bounds=bounds or self._plain_bounds(column, rates))

    def capped(self, rates: np.ndarray) -> Self:
        """Off the linear scale effects multiply, so a row extreme in many ways could go far astray.

        The ceiling passes the largest of these rates by as much as their own tail makes plausible.
        """
        count = min(TAIL_ROWS, len(rates) // 4)
        tail = np.sort(np.partition(rates, -count - 1)[-count - 1 :])
        if self.scale == "linear" or not count or tail[0] <= 0:
            return replace(self, ceiling=None)
        excess = np.log(tail[1:] / tail[0]).mean()
        return replace(self, ceiling=float(tail[-1] * (1 + TAIL_REACH * excess)))

    @property
    def name(self) -> str:
        """The left side of an equation."""
        return self.column.name + (f" / {self.per}" if self.per else "")

    def rates(self, amounts: np.ndarray, lengths: np.ndarray | None) -> np.ndarray:
        return amounts / lengths if self.per and lengths is not None else amounts

    def amounts(self, rates: np.ndarray, lengths: np.ndarray | None) -> np.ndarray:
        return rates * lengths if self.per and lengths is not None else rates

    def forward(self, y: np.ndarray) -> np.ndarray:
        """y as it is fitted. A value that the scale cannot take lies just below all others."""
        if self.scale == "linear":
            return y
        if self.scale == "sqrt":
            return np.sqrt(np.maximum(y, 0))
        return np.log(y if y.min() > 0 else np.where(y > 0, y, y.min(where=y > 0, initial=1) / 2))

    def inverse(self, fitted: np.ndarray, high: float | None = None) -> np.ndarray:
        """Undo `forward`; so that nothing explodes, along the tangent above `high` or y's own."""
        if self.scale == "linear":
            return fitted
        top = float(self.forward(np.array([high or self.column.high]))[0])
        within, above = np.minimum(fitted, top), np.maximum(fitted - top, 0)
        if self.scale == "sqrt":
            return np.maximum(within, 0) ** 2 + 2 * top * above
        return np.exp(within) * (1 + above)

    def ratio_for(self, y: np.ndarray, fitted: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The `ratio` that gives these training rows their true total, for each column fitted."""
        total = weights @ self.inverse(fitted)
        return np.where(total > 0, weights @ y / np.where(total > 0, total, 1), 1)

    def back(self, fitted: np.ndarray, capped: bool = True) -> np.ndarray:
        """Predictions in the user's units."""
        ceiling = self.ceiling if capped else None
        values = self.bounded(self.inverse(fitted, ceiling) * self.ratio)
        return np.minimum(values, ceiling) if ceiling else values

    def bounded(self, values: np.ndarray) -> np.ndarray:
        low, high = self.bounds
        values = values if low is None else np.maximum(values, low)
        return values if high is None else np.minimum(values, high)

    def _plain_bounds(self, column: Column, rates: np.ndarray) -> Bounds:
        """Never negative; and a share or a percentage if it is called one, or reaches the top."""
        if column.low is None or column.high is None or column.low < 0:
            return None, None
        named = _SHARE.search(f"{column.name} {column.label} {column.unit}")
        if not self.per and column.high <= 1 and (named or column.high > 0.8):
            return 0.0, 1.0
        if not self.per and column.high <= 100 and (named or np.count_nonzero(rates == 100) > 1):
            return 0.0, 100.0
        return 0.0, None
