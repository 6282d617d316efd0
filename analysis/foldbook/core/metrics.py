"""Measures of prediction error."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from foldbook.core.arguments import as_rows


@dataclass(frozen=True)
class Scores:
    """How far predictions fall from the truth. Weights, if any, apply to every sum.

    Attributes:
        mse: Mean squared error.
        rmse: Its square root, in the units of y.
        mae: Mean absolute error.
        rse: Relative squared error, Σ(y − ŷ)² / Σ(y − ȳ)², not the residual standard error.
            None if y does not vary.
        cv_rmse: RMSE over the mean of y. None unless that mean is positive.
        nmbe: The mean of y − ŷ over the mean of y. None unless that mean is positive.
    """

    mse: float
    rmse: float
    mae: float
    rse: float | None
    cv_rmse: float | None
    nmbe: float | None


def scores(y: ArrayLike, predictions: ArrayLike, weights: ArrayLike | None = None) -> Scores:
    """Score predictions of y.

    >>> scores([1, 2, 3], [1, 2, 6]).mse
    3.0
    """
    rows, _ = as_rows(predictions, y, weights=weights)
    mean = rows.mean
    errors, level = rows.y - rows.x, mean(rows.y)
    mse = mean(errors**2)
    return Scores(
        mse=mse,
        rmse=mse**0.5,
        mae=mean(np.abs(errors)),
        rse=mse / mean((rows.y - level) ** 2) if np.ptp(rows.y) > 0 else None,
        cv_rmse=mse**0.5 / level if level > 0 else None,
        nmbe=mean(errors) / level if level > 0 else None,
    )
