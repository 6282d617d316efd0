"""Comparing families row by row on the same held-out rows."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from foldbook.core import Array, Nested, Rows
from foldbook.inference.means import Interval, mean_of

# Folds share training rows, so their errors are correlated and the plain standard error is too
# small. This factor was set by simulation, on other seeds than those of docs/calibration.md.
SHARED_TRAINING = 1.2


@dataclass(frozen=True)
class Difference:
    """One family's nested MSE minus another's, with a paired standard error and 95% interval.

    It is too close to call if the interval holds 0, unless one error is over twice the other:
    a few wild predictions widen the interval, but they do not make the contest close.
    """

    estimate: float
    se: float
    interval: Interval
    too_close_to_call: bool

    def __neg__(self) -> "Difference":
        low, high = self.interval
        return replace(self, estimate=-self.estimate, interval=(-high, -low))


@dataclass(frozen=True)
class Comparison:
    """The verdict among families.

    Attributes:
        lowest: The eligible family with the lowest nested MSE.
        chosen: The simplest eligible family within one paired standard error of it.
        differences: `differences[a, b]` is a's nested MSE minus b's, for every ordered pair.
    """

    lowest: str
    chosen: str
    differences: dict[tuple[str, str], Difference]


@np.errstate(over="ignore", invalid="ignore")  # A wild polynomial loses all the same.
def compare(
    families: dict[str, Nested], eligible: Collection[str], rows: Rows, units: Array | None
) -> Comparison:
    """`families` run from the simplest to the most flexible."""
    held = next(iter(families.values())).held_out
    weights, units = (None if v is None else v[held] for v in (rows.weights, units))
    losses = {name: nested.squared_errors for name, nested in families.items()}
    differences = {}
    for a, b in combinations(families, 2):
        paired = mean_of(losses[a] - losses[b], weights, units)
        gap = families[a].mse - families[b].mse
        if abs(gap) <= rows.rounding_mse + 1e-9 * families[a].mse:
            gap = 0.0
        se = SHARED_TRAINING * paired.se
        reach = paired.critical * se
        close = abs(gap) <= min(reach, families[a].mse, families[b].mse)
        differences[a, b] = Difference(gap, se, (gap - reach, gap + reach), close)
        differences[b, a] = -differences[a, b]
    names = [name for name in families if name in eligible]
    lowest = names[int(np.argmin([families[name].mse for name in names]))]
    gaps = {name: differences.get((name, lowest)) for name in names}
    lowest_of_ties = next(name for name, gap in gaps.items() if not gap or gap.estimate == 0)
    chosen = next(name for name, gap in gaps.items() if not gap or gap.estimate <= gap.se)
    return Comparison(lowest_of_ties, chosen, differences)
