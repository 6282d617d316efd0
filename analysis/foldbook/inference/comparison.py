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
# A few rows can make the standard error as large as any gap. So the gap is also judged with this
# share of the rows' differences clipped: it is steady if it then exceeds so many standard errors.
CLIPPED, STEADY = 0.05, 2.5
# A small sample lacks the rare large differences, so its margin is wider by this many over n.
FEW = 12
# A mean absolute error above the yardstick's by this share is a real cost. The mean, which noise
# alone must not unseat, is allowed BY_CHANCE / n more.
ABSOLUTE_COST, BY_CHANCE = 0.015, 4.5


@dataclass(frozen=True)
class Difference:
    """One family's nested MSE minus another's, with a paired standard error and 95% interval.

    It is too close to call if the interval holds 0, unless one error is over twice the other:
    a few wild predictions widen the interval, but they do not make the contest close.
    It is `steady` if it is clear once the largest rows' differences are clipped.
    """

    estimate: float
    se: float
    interval: Interval
    too_close_to_call: bool
    steady: bool

    def __neg__(self) -> "Difference":
        low, high = self.interval
        return replace(self, estimate=-self.estimate, interval=(-high, -low))


@dataclass(frozen=True)
class Comparison:
    """The verdict among families.

    Attributes:
        lowest: The eligible family with the lowest nested MSE.
        chosen: The simplest eligible family whose gap to it is within its margin.
        margins: Its allowance; or 0, if the bulk of the rows shows a real cost.
        allowances: One paired standard error, widened in a small sample.
        differences: `differences[a, b]` is a's nested MSE minus b's, for every ordered pair.
    """

    lowest: str
    chosen: str
    margins: dict[str, float]
    allowances: dict[str, float]
    differences: dict[tuple[str, str], Difference]


@np.errstate(over="ignore", invalid="ignore")  # A wild polynomial loses all the same.
def compare(
    families: dict[str, Nested],
    eligible: Collection[str],
    rows: Rows,
    units: Array | None,
    outdone: Collection[str] = (),
    searched: int = 1,
) -> Comparison:
    """`families` run from the simplest to the most flexible. The `outdone` get no margin.

    x was the best of `searched` columns, each of which gave noise a chance to beat the mean.
    """
    held = next(iter(families.values())).held_out
    weights, units = (None if v is None else v[held] for v in (rows.weights, units))
    losses = {name: nested.squared_errors for name, nested in families.items()}
    differences, costly = {}, set()
    for a, b in combinations(families, 2):
        paired = mean_of(losses[a] - losses[b], weights, units)
        gap = families[a].mse - families[b].mse
        if rows.is_exact(abs(gap)) or abs(gap) <= 1e-9 * families[a].mse:
            gap = 0.0
        se = SHARED_TRAINING * paired.se
        reach = paired.critical * se
        bulk = mean_of(_clipped(losses[a] - losses[b]), weights, units)
        ahead, behind = (a, b) if gap < 0 else (b, a)
        lead = bulk.value * np.sign(gap)
        steady = bool(lead > STEADY * bulk.critical / 1.96 * bulk.se)
        if steady or lead > mean_of(_clipped(losses[ahead]), weights).value:  # or twice the error
            costly.add((behind, ahead))
        close = not steady and abs(gap) <= min(reach, families[a].mse, families[b].mse)
        differences[a, b] = Difference(gap, se, (gap - reach, gap + reach), close, steady)
        differences[b, a] = -differences[a, b]
    names = [name for name in families if name in eligible]
    lowest = names[int(np.argmin([families[name].mse for name in names]))]
    gaps = {name: differences.get((name, lowest)) for name in names}
    lowest_of_ties = next(name for name, gap in gaps.items() if not gap or gap.estimate == 0)
    count = mean_of(losses[lowest], weights, units).units
    few = dict.fromkeys(names, FEW) | {names[0]: min(searched - 1, FEW)}
    wider = {name: min(1 + few[name] / count, 1.5) for name in names}
    allowances = {name: wider[name] * gap.se if gap else 0.0 for name, gap in gaps.items()}
    costly |= {(name, lowest) for name in outdone}
    margins = {name: most * ((name, lowest) not in costly) for name, most in allowances.items()}
    chosen = next(name for name, gap in gaps.items() if not gap or gap.estimate <= margins[name])
    return Comparison(lowest_of_ties, chosen, margins, allowances, differences)


def outdone_by(yardstick: str, families: dict[str, Nested], rows: Rows) -> set[str]:
    """The families whose absolute errors are larger than the yardstick's, by enough to matter.

    With many predictors and few rows, a few lucky rows often give such a family the lower MSE.
    """
    weights = rows.row_weights[families[yardstick].held_out]
    errors = {name: weights @ np.sqrt(each.squared_errors) for name, each in families.items()}
    costs = dict.fromkeys(families, ABSOLUTE_COST)
    costs[next(iter(families))] += BY_CHANCE / len(weights)
    return {name for name in families if errors[name] > (1 + costs[name]) * errors[yardstick]}


def _clipped(values: Array) -> Array:
    sizes = np.abs(values[:: len(values) // 100_000 + 1])
    at = max(len(sizes) - 1 - max(2, round(CLIPPED * len(sizes))), 0)
    most = np.partition(sizes, at)[at]
    return np.clip(np.nan_to_num(values, nan=most), -most, most)
