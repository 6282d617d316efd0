"""The principal directions of standardised training sets, and leave-one-out errors from them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from foldbook.core import Array, Rows, pieces, ratio
from foldbook.core.least_squares import RANK_TOLERANCE
from foldbook.core.summaries import LEAST_SLACK, Omission

# Leave-one-out refits a row that supplies more than this share of a column's variance.
DOMINANT_SHARE = 0.75


# Without squaring the data, directions this much weaker than the strongest are still accurate.
RESOLVED = 1e-11


class Spectrum(NamedTuple):
    """The standardised predictors of S training sets, in r principal directions.

    Attributes:
        means: Of the predictors and then y, less the summary's centres; shape (S, p + 1).
        spreads: Of the predictors, shape (S, p); 0 for a constant one.
        values: Eigenvalues, shape (S, r); 0 for a direction without data.
        vectors: Shape (S, p, r).
        target: The product of y with each direction, shape (S, r).
        total: The sum of squares of y about its mean, shape (S,).
        mean_weight: The rows' mean weight, by which the sums above are divided; shape (S,).
    """

    means: Array
    spreads: Array
    values: Array
    vectors: Array
    target: Array
    total: Array
    mean_weight: Array


def spectra_of_grams(sums: Array, counts: Array) -> Spectrum:
    """From cross-products of the predictors, y and 1, shape (S, p + 2, p + 2)."""
    weight, root = sums[:, -1, -1], np.sqrt(counts)[:, None]
    means = sums[:, -1, :-1] / weight[:, None]
    moments = sums[:, :-1, :-1] / weight[:, None, None] - means[:, :, None] * means[:, None]
    spreads = np.sqrt(np.maximum(np.diagonal(moments, axis1=1, axis2=2)[:, :-1], 0))
    scale = ratio(root, spreads)
    values, vectors = np.linalg.eigh(moments[:, :-1, :-1] * scale[:, :, None] * scale[:, None])
    values *= values > RANK_TOLERANCE**2 * values[:, -1:]
    target = ((moments[:, -1, :-1] * scale * root)[:, None] @ vectors)[:, 0]
    total = counts * moments[:, -1, -1]
    return Spectrum(means, spreads, values, vectors, target, total, weight / counts)


def spectrum_of_factor(factor: Array, count: int, rank: int) -> Spectrum:
    """One set, in `rank` directions, from any matrix that has those cross-products."""
    ones = factor[:, -1]
    weight = ones @ ones
    means = ones @ factor[:, :-1] / weight
    centred = (factor[:, :-1] - np.outer(ones, means)) / np.sqrt(weight / count)
    predictors, y = centred[:, :-1], centred[:, -1]
    spreads = np.sqrt(np.einsum("np,np->p", predictors, predictors) / count)
    spreads *= spreads > 1e-12 * np.abs(means[:-1])
    scaled = np.zeros((max(len(y), rank), len(spreads)))
    scaled[: len(y)] = ratio(predictors, spreads)
    vectors, singular, left = np.linalg.svd(scaled.T, full_matrices=False)
    values = singular[:rank] ** 2 * (singular[:rank] > RESOLVED * singular[0])
    target = singular[:rank] * (left[:rank, : len(y)] @ y)
    return Spectrum(means, spreads, values, vectors[:, :rank], target, y @ y, weight / count)


def omissions(
    spectrum: Spectrum, rows: Rows, centres: Array, penalties: Array
) -> Iterator[Omission]:
    """Residual and slack are those of least squares plus what λ adds, so that nothing cancels."""
    means, spreads, values, vectors, target, _, mean_weight = (p[0] for p in spectrum)
    kept, n = values > 0, len(rows)
    roots = np.sqrt(values[kept])
    to_axes = ratio(vectors[:, kept], spreads[:, None]) / roots
    target, offset = target[kept] / roots, means[:-1] @ to_axes
    penalties = np.maximum(penalties, 1e-60)
    lost, to_penalties = _factored(penalties / (values[kept, None] + penalties), n)
    # A last column carries the least-squares part, which every λ shares.
    to_penalties = np.vstack([to_penalties, np.ones(len(penalties))])
    lost = np.column_stack([lost, -np.ones(len(lost))])
    lost_target = lost * target[:, None]
    for piece in pieces(n, numbers=1024):
        part = rows.take(piece)
        share = part.row_weights / mean_weight
        centred = part.predictors - centres[:-1]
        axes = centred @ to_axes
        axes -= offset
        residuals = axes @ lost_target
        slack = np.square(axes, out=axes) @ lost * share[:, None]
        leverage = -slack[:, -1]
        plain_slack = 1 - share / n - leverage
        interpolated = (plain_slack < 1e-9) | (kept.sum() >= n - 1)
        residuals[:, -1] += part.y - centres[-1] - means[-1]
        slack[:, -1] = plain_slack
        residuals[interpolated, -1] = slack[interpolated, -1] = 0
        refit = ~interpolated & (plain_slack < LEAST_SLACK)
        # A row's share of any one column's variance cannot exceed its leverage.
        high = np.flatnonzero(leverage > DOMINANT_SHARE * (1 - share / n))
        if len(high):
            largest = ratio(np.abs(centred[high] - means[:-1]), spreads).max(axis=1)
            refit[high] |= share[high] * largest**2 > DOMINANT_SHARE * (n - share[high])
        yield Omission(residuals @ to_penalties, slack @ to_penalties, refit)


def _factored(lost: Array, n: int) -> tuple[Array, Array]:
    """λ / (d + λ) is smooth in both, so two thin factors give it to rounding and save much work."""
    if n < 20 * max(lost.shape) or not lost.size:
        return lost, np.eye(lost.shape[1])
    scale = lost.max(axis=0)
    left, singular, right = np.linalg.svd(lost / scale, full_matrices=False)
    kept = singular > 1e-15 * singular[0]
    return left[:, kept] * singular[kept], right[kept] * scale
