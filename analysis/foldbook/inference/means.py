"""The mean of some per-row errors, and how sure it is."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import dnrm2
from scipy.special import stdtrit

from foldbook.core import Array

Interval = tuple[float, float]


@dataclass(frozen=True)
class Mean:
    """A weighted mean, its standard error, and the effective number of independent units."""

    value: float
    se: float
    units: float

    @property
    def critical(self) -> float:
        """The multiple of the standard error that a 95% interval spans on each side."""
        return student(self.units - 1)


@dataclass(frozen=True)
class ErrorEstimate:
    """A mean squared error with its 95% interval, which is None for fewer than 3 units."""

    estimate: float
    interval: Interval | None


def mean_of(values: Array, weights: Array | None = None, units: Array | None = None) -> Mean:
    """Rows with the same label in `units` may be correlated, and count as one."""
    shares = np.full(len(values), 1 / len(values)) if weights is None else weights / weights.sum()
    value = shares @ values
    deviations = shares * (values - value)
    if units is not None:
        deviations, shares = np.bincount(units, deviations), np.bincount(units, shares)
    count = int(np.count_nonzero(shares))
    # Squares of squared errors could overflow, and this norm never takes them.
    se = dnrm2(deviations) * np.sqrt(count / max(count - 1, 1))
    return Mean(float(value), float(se), float(1 / (shares @ shares)))


def error_estimate(
    squared_errors: Array, weights: Array | None = None, units: Array | None = None
) -> ErrorEstimate:
    """The MSE of held-out predictions, with an interval that is even on the log scale but for skew.

    A sample that happens to lack the rare large errors has both a low mean and a low spread. So
    the standard error is never taken below that for normal errors, and the upper side is widened
    by a factor that fades as the sample grows. docs/calibration.md shows the coverage.
    """
    mean = mean_of(squared_errors, weights, units)
    if mean.units < 2.5:
        return ErrorEstimate(mean.value, None)
    relative = max(mean.se / (mean.value or 1), np.sqrt(2 / len(squared_errors)))
    reach, root = mean.critical * relative, np.sqrt(mean.units)
    below, above = reach * (1 + 1 / root), reach * (1 + min(4 / root, 0.6))
    return ErrorEstimate(mean.value, (mean.value * np.exp(-below), mean.value * np.exp(above)))


def student(freedom: Array | float, level: float = 0.95) -> float:
    """The two-sided critical value of Student's t."""
    return float(stdtrit(max(float(freedom), 1.0), 0.5 + level / 2))
