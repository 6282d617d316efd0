"""The few knots that a curve needs, and how it goes on beyond them."""

import numpy as np

from foldbook.core.rows import Array, ratio

#: The share of a curve's range over which its slope at one end is judged.
END = 0.3
#: How much an uncertain slope, and that of a curve that is levelling off, are eased.
DOUBT, EASING = 0.3, 0.4


def needed(knots: Array, values: Array, tolerance: float) -> Array:
    """A mask of the knots without which some column of `values` would move by over `tolerance`."""
    keep = np.zeros(len(knots), bool)
    keep[[0, -1]] = True
    while True:
        (ends,) = keep.nonzero()
        left = np.minimum(keep.cumsum(), len(ends) - 1) - 1
        start, stop = ends[left], ends[left + 1]
        along = (knots - knots[start]) / (knots[stop] - knots[start])
        drawn = values[start] + (values[stop] - values[start]) * along[:, None]
        excess = np.where(keep, 0, np.abs(values - drawn).max(axis=1) - tolerance)
        worst = np.maximum.reduceat(excess, ends[:-1])
        if not worst.max() > 0:
            return keep
        keep |= (excess == worst[left]) & (excess > 0)


def outer_slopes(knots: Array, values: Array, variances: Array, caution: float) -> Array:
    """Below the first knot and above the last: never steeper than the last segment, nor against it.

    Each is the slope near that end, eased if it is uncertain or if the curve is levelling off.
    `caution`, from 0 to 1, is how much of that easing is applied.
    """
    ends, inward = [0, -1], END * (knots[-1] - knots[0]) * np.array([1, -1])
    change = np.interp(knots[ends] + inward, knots, values) - values[ends]
    certainty = ratio(change**2, change**2 + DOUBT * variances[ends])
    persistence = ratio(np.abs(change), END * np.ptp(values)).clip(max=1) ** EASING
    last = (np.diff(values) / np.diff(knots))[ends]
    eased = change / inward * certainty * persistence
    eased = eased.clip(np.minimum(last, 0), np.maximum(last, 0))
    return caution * eased + (1 - caution) * last
