"""What is fitted in place of y, once a first fit has shown where the rows lie."""

import numpy as np

from foldbook.core.rows import Array, Rows

#: Off the linear scale a row's weight grows as this power of its prediction.
POWERS = {"log": 0.9, "sqrt": 0.2}
#: The least and most that it counts as, over the mean: no row is ignored, and none decides alone.
SHARES = (0.15, 2.0)
#: A row pulls as if it were at most this many times its prediction.
MOST_MULTIPLE = 3
#: Beyond about so many standard deviations, a residual keeps only this share of its pull.
OUTLYING, KEPT = 2.0, 0.2
#: Past this many rows outliers average out, and resisting them would only bias the mean.
ENOUGH_ROWS = 2000


def aimed_at_units(rows: Rows, predicted: Array) -> tuple[Array, Array]:
    """A y and weights for one step towards a quasi-likelihood fit of the mean in the user's units.

    Least squares on the log scale finds the geometric mean, and heeds a miss of 1 on 10 as much
    as one of 100 on 1,000. Errors are judged in the user's units.
    """
    assert rows.scaled
    target, amounts = rows.scaled
    shares = target.inverse(predicted) / np.average(amounts, weights=rows.weights)
    weights = rows.row_weights * shares.clip(*SHARES) ** POWERS[target.scale]
    if target.scale == "sqrt":
        return rows.y, weights
    return predicted + np.expm1(np.minimum(rows.y - predicted, np.log(MOST_MULTIPLE))), weights


def tempered(residuals: Array) -> Array:
    """Residuals whose fit is a Newton step towards a loss that outliers sway less."""
    reach = OUTLYING * 1.25 * np.abs(residuals).mean() * max(len(residuals) / ENOUGH_ROWS, 1)
    if not reach:
        return residuals
    near = 1 / (1 + (residuals / reach) ** 2)
    slope = KEPT + (1 - KEPT) * np.mean(near * (2 * near - 1))
    return residuals * (KEPT + (1 - KEPT) * near) / slope
