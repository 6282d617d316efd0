"""The scale on which y is fitted, chosen from training rows alone."""

import numpy as np

from foldbook.core.rows import Array, Rows
from foldbook.families.additive.evidence import evidence, varies
from foldbook.families.additive.left_out import left_out
from foldbook.prepare.columns import Column
from foldbook.prepare.target import Scale, Target

MIN_ROWS, MAX_ROWS = 20, 3000
#: Another scale must cut the absolute error by this share.
LEAST_GAIN = 0.005
#: The standard errors by which it must cut the absolute error, and the squared error.
MARGINS = (1.0, -0.5)
#: With one predictor the equation is the answer, and is best read in the user's units.
ONE_PREDICTOR_MARGINS = (2.0, 1.0)


def choose_scale(rows: Rows) -> Scale:
    """Linear, unless an additive model clearly predicts left-out rows better on another scale.

    Errors are in the user's units. Absolute errors lead, as a few rows would decide the squares.
    """
    lowest = rows.y.min()
    scales: list[Scale] = ["linear", "sqrt", "log"] if lowest > 0 else ["linear", "sqrt"]
    rows = evidence(rows, MAX_ROWS)
    if lowest < 0 or len(rows) < MIN_ROWS or not varies(rows):
        return "linear"
    if rows.predictors.shape[1] == 1 and _is_polynomial(rows):
        return "linear"
    y, weights = rows.y / rows.y.max(), rows.row_weights / rows.row_weights.mean()
    targets = [Target(Column("y"), scale=scale).learn(y, (0, None)) for scale in scales]
    errors = {}
    trials = left_out(rows, [target.forward(y) for target in targets])
    for target, (fitted, predicted) in zip(targets, trials, strict=True):
        ratio = 1 if target.scale == "linear" else target.ratio_for(y, fitted, weights)
        errors[target.scale] = np.abs(y - ratio * target.back(predicted))

    linear = errors["linear"]
    if linear.mean() < 1e-3 * y.std():  # A straight law is a power law too.
        return "linear"
    margins = ONE_PREDICTOR_MARGINS if rows.predictors.shape[1] == 1 else MARGINS
    better = {
        scale: weights @ own
        for scale, own in errors.items()
        if weights @ own < (1 - LEAST_GAIN) * (weights @ linear)
        and _exceeds(weights * (linear - own), margins[0])
        and _exceeds(weights * (linear**2 - own**2), margins[1])
    }
    return min(better, key=better.__getitem__, default="linear")


def _is_polynomial(rows: Rows) -> bool:
    """Whether y is exactly a low power series in x, which another scale could only blur."""
    x = (rows.x - rows.x.min()) / (np.ptp(rows.x) or 1)
    powers = np.vander(x, 5)
    misses = rows.y - powers @ np.linalg.lstsq(powers, rows.y)[0]
    return bool(rows.is_exact(np.mean(misses**2)))


def _exceeds(gains: Array, standard_errors: float) -> bool:
    return bool(gains.mean() > standard_errors * gains.std() / np.sqrt(len(gains)))
