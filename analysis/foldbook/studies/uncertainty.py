"""What a prediction can miss by, beyond the noise that held-out rows show."""

from collections.abc import Mapping, Sequence

import numpy as np

from foldbook.core import Array, Fit, Model, Nested, Rows, pieces, ratio

# Beyond the data, the trend may be off by this share, and the noise grow so much for each range.
TREND_DOUBT, NOISE_GROWTH = 0.25, 2.0
LEVELS_TRIED = 6


def fit_variance(model: Model, replicates: Sequence[Fit], predictors: Array) -> Array:
    """The grouped jackknife's variance of each prediction, which grows with its leverage."""
    variance = np.zeros(len(predictors))
    for piece in pieces(len(predictors) if replicates else 0, len(replicates)):
        fitted = np.array([fit.at(predictors[piece]) for fit in replicates])
        spread = model.target.back(fitted, capped=False).var(axis=0)
        variance[piece] = (len(replicates) - 1) * spread
    return variance


def beyond_the_data(model: Model, predictors: Array) -> tuple[Array, Array]:
    """For each row: how much the noise grows, and the standard error of the trend out there."""
    inputs = model.preparation.inputs
    ends = [(i.column.low, i.column.high) if i.is_number else (-np.inf, np.inf) for i in inputs]
    low, high = np.array(ends or [(0, 0)], float).T
    within = np.clip(predictors, low, high)
    far = np.flatnonzero((within != predictors).any(axis=1))
    growth, drift = np.ones(len(predictors)), np.zeros(len(predictors))
    if len(far):
        growth[far] += NOISE_GROWTH * ratio(np.abs(predictors - within)[far], high - low).max(
            axis=1
        )
        drift[far] = TREND_DOUBT * (model.at(predictors[far]) - model.at(within[far]))
    return growth, drift


def unknown_variance(model: Model, predictors: Array, unknown: Mapping[str, Array]) -> Array:
    """How much the prediction would vary over the values that an unknown cell might hold."""
    variance, inputs = np.zeros(len(predictors)), model.preparation.inputs
    for column in model.preparation.columns:
        if column.name not in unknown or not len(rows := np.flatnonzero(unknown[column.name])):
            continue
        own = [j for j, each in enumerate(inputs) if each.column is column]
        tried: Sequence[float] | Array = np.arange(min(len(column.levels), LEVELS_TRIED))
        if not column.levels:
            tried, own = column.usual[::2] if column.usual else [0], own[:1]
        elif not model.preparation.coded:
            tried = np.eye(len(tried), len(own))
        changed, predictions = predictors[rows], []
        for values in tried:
            changed[:, own] = values
            predictions.append(model.at(changed))
        # Where training rows were blank too, held-out errors already hold a part of this.
        variance[rows] += np.var(predictions, axis=0) * (0.5 if column.blanks == "flag" else 1)
    return variance


def gain_from_more_rows(nested: Nested, unseen: float, mse: float) -> float:
    """The share of `mse`, past a fiftieth, saved by fitting this `unseen` share of rows too."""
    curve = nested.curve
    gap = nested.mse - curve.train_mse[curve.candidates == curve.best][0]
    return float(np.clip(np.nan_to_num(gap / 2 * unseen / (mse or 1)) - 0.02, 0, 0.23))


def risk_of_far_rows(rows: Rows) -> float:
    """The share that the error may gain from new rows far beyond a long tail of some number."""
    numbers = rows.sample(20_000).predictors[:, [each.is_number for each in rows.inputs]]
    sizes = np.abs(numbers - numbers.mean(axis=0))
    largest_shares = ratio(1.0, (ratio(sizes, sizes.max(axis=0)) ** 2).sum(axis=0))
    return float(np.clip(2 * (largest_shares.max(initial=0) - 12 / len(numbers)), 0, 0.22))
