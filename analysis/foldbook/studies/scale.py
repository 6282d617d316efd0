"""The scale on which y is fitted, chosen from training rows alone."""

from collections.abc import Iterator, Sequence

import numpy as np

from foldbook.core.rows import Array, Rows, pieces, ratio, some_of
from foldbook.families.additive.evidence import evidence, varies
from foldbook.families.additive.left_out import left_out, left_out_of_curves
from foldbook.prepare.columns import Column
from foldbook.prepare.target import Scale, Target

MIN_ROWS, MAX_ROWS = 20, 3000
#: Another scale must cut the absolute error by this share.
LEAST_GAIN = 0.005
#: The standard errors by which it must cut the absolute error, and the squared error.
MARGINS = (1.0, -0.5)
#: With one predictor the equation is the answer, and is best read in the user's units.
CURVE_MARGINS = (2.0, 1.0)

_SCALES: tuple[Scale, ...] = ("linear", "sqrt", "log")
#: For a y that has been divided by its largest value.
_TARGETS = [Target(Column("y", high=1.0), scale=scale) for scale in _SCALES]


def choose_scale(rows: Rows) -> Scale:
    """Linear, unless an additive model clearly predicts left-out rows better on another scale."""
    lowest = rows.y.min()
    rows = evidence(rows, MAX_ROWS)
    if lowest < 0 or len(rows) < MIN_ROWS or not varies(rows):
        return "linear"
    y = rows.y / rows.y.max()
    targets = [target.forward(y) for target in _TARGETS[: 3 if lowest > 0 else 2]]
    trials = np.array(list(left_out(rows, targets)))[:, :, None]
    return _SCALES[_best(y[None], rows.row_weights[None], trials, MARGINS)[0]]


def choose_curve_scales(rows: Rows, sets: Sequence[Array]) -> Iterator[Scale]:
    """The same for one number, in many sets of its rows at once. No set sees another's rows."""
    sets = [some_of(index, MAX_ROWS) for index in sets]
    longest = max(map(len, sets))
    for piece in pieces(len(sets), longest):
        counts = np.array([len(index) for index in sets[piece]])
        # A short set is padded with its own last row, at no weight.
        places = np.minimum(np.arange(longest), counts[:, None] - 1)
        index = np.concatenate(sets[piece])[places + (counts.cumsum() - counts)[:, None]]
        weights = rows.row_weights[index] * (np.arange(longest) < counts[:, None])
        y = rows.y[index]
        usable = (y.min(axis=1) >= 0) & (counts >= MIN_ROWS)
        y = ratio(np.abs(y), np.abs(y).max(axis=1, keepdims=True))
        logs = np.log(np.where(y.all(axis=1, keepdims=True), y, 1))
        trials = left_out_of_curves(rows.x[index], np.array([y, np.sqrt(y), logs]), weights)
        best = _best(y, weights, trials, CURVE_MARGINS) * usable
        for own, at in zip(sets[piece], best.tolist(), strict=True):
            yield "linear" if at and _is_polynomial(rows.take(own)) else _SCALES[at]


def _best(y: Array, weights: Array, trials: Array, margins: tuple[float, float]) -> Array:
    """Each set's scale, by position. `trials` has shape (scales, fitted or left out, sets, rows).

    Errors are in the user's units. Absolute errors lead, as a few rows would decide the squares.
    """
    counts, shares = (weights > 0).sum(axis=1), weights / weights.sum(axis=1, keepdims=True)
    back = np.array([t.inverse(each) for t, each in zip(_TARGETS, trials, strict=False)])
    mean, predicted = np.vecdot(shares, y), np.maximum(back[:, 1], 0)
    predicted[1:] *= ratio(mean, np.vecdot(shares, back[1:, 0]))[..., None]
    errors = np.abs(y - predicted)
    losses = shares * errors
    totals = losses.sum(axis=2)
    better = totals < (1 - LEAST_GAIN) * totals[0]
    for each, margin in zip((losses, losses * errors), margins, strict=True):
        gains = each[0] - each
        gain = gains.sum(axis=2)
        better &= gain > margin * np.sqrt(np.abs(np.vecdot(gains, gains) - gain**2 / counts))
    better[2:] &= y.all(axis=1)
    # A straight law is a power law too.
    better &= totals[0] ** 2 > 1e-6 * np.vecdot(shares, (y - mean[:, None]) ** 2) + 1e-24
    return np.where(better, totals, np.inf).argmin(axis=0)


def _is_polynomial(rows: Rows) -> bool:
    """Whether y is exactly a low power series in x, which another scale could only blur."""
    x = (rows.x - rows.x.min()) / (np.ptp(rows.x) or 1)
    powers = np.vander(x, 5)
    misses = rows.y - powers @ np.linalg.lstsq(powers, rows.y)[0]
    return bool(rows.is_exact(np.mean(misses**2)))
