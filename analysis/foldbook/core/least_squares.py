"""Least squares from small triangular factors, one for each block of rows."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from foldbook.core.folds import Blocks
from foldbook.core.rows import Array, Rows, pieces, ratio
from foldbook.core.threads import side_by_side
from foldbook.errors import FoldbookError

MAX_COVARIATES, PIECE_ROWS = 300, 12_000
# Columns this close to dependent count as dependent, as in R's lm.
RANK_TOLERANCE = 1e-7
# Up to this condition, squaring the columns still leaves about eleven digits.
SQUARABLE = 300


class Projection(NamedTuple):
    """For each training set, the first k columns taken out of the other r.

    Attributes:
        whitening: Shape (S, k, k). The first columns times this are orthonormal, or zero.
        coordinates: Shape (S, k, r). The other columns in that orthonormal basis.
        remainder: Shape (S, r, r). The triangular factor of what is left of them.
        means: Shape (S, k + r). Each column's weighted mean.
    """

    whitening: Array
    coordinates: Array
    remainder: Array
    means: Array


def block_factors(rows: Rows, blocks: Blocks, columns: Callable[[Rows], Array]) -> Array:
    """Each block's `triangular_factor`, padded with zeros to shape (B, most rows, q)."""
    if len(rows) <= PIECE_ROWS:
        matrix = _weighted(rows, columns)
        factors = [_shortened(matrix.take(members, axis=1).T) for members in blocks.members]
    else:
        factor = partial(triangular_factor, rows, columns)
        factors = side_by_side(factor, blocks.members, rows.predictors.size)
    padded = np.zeros((len(factors), max(map(len, factors)), factors[0].shape[1]))
    for slot, own in zip(padded, factors, strict=True):
        slot[: len(own)] = own
    return padded


def triangular_factor(
    rows: Rows, columns: Callable[[Rows], Array], members: Array | None = None
) -> Array:
    """A short matrix with the cross-products of the weighted `columns`, which are (q, rows)."""
    factors = [
        _shortened(_weighted(rows.take(piece if members is None else members[piece]), columns).T)
        for piece in pieces(len(rows if members is None else members), numbers=PIECE_ROWS)
    ]
    return factors[0] if len(factors) == 1 else _shortened(np.vstack(factors))


def _weighted(rows: Rows, columns: Callable[[Rows], Array]) -> Array:
    matrix = columns(rows)
    if rows.weights is not None:
        matrix *= np.sqrt(rows.weights)
    return matrix


def project_out(factors: Array, train: Array, k: int) -> Projection:
    """Combine the training blocks, and take out the first k columns, of which the first is 1.

    Dependent columns get the least-norm solution in standard units: a constant column is
    dropped, twins share their weight, and an absent category predicts between the others.
    """
    sets, q = len(train), factors.shape[2]
    height = factors.shape[0] * factors.shape[1]
    chosen = np.zeros((sets, max(q, height), q))
    chosen[:, :height] = (train[:, :, None, None] * factors).reshape(sets, -1, q)
    factor = triangle(chosen)
    means = factor[:, 0] / factor[:, 0, :1]
    centred, coordinates, remainder = factor[:, 1:k, 1:k], factor[:, :k, k:], factor[:, k:, k:]
    whitening = np.zeros((sets, k, k))
    whitening[:, 0, 0] = 1 / factor[:, 0, 0]
    if k > 1:
        spread = np.sqrt((centred * centred).sum(axis=1))
        scale = ratio(1.0, spread, spread > 1e-12 * np.abs(factor[:, 0, 1:k]))
        if k == 2 and scale.all():
            inverse = 1 / centred
        else:
            left, singular, right = np.linalg.svd(centred * scale[:, None])
            kept = singular > RANK_TOLERANCE
            inverse = scale[:, :, None] * right.mT * ratio(1.0, singular, kept)[:, None]
            rotated = left.mT @ coordinates[:, 1:]
            coordinates[:, 1:] = rotated * kept[:, :, None]
            remainder = triangle(np.hstack([remainder, rotated * ~kept[:, :, None]]))
        whitening[:, 1:, 1:] = inverse
        whitening[:, :1, 1:] = -means[:, None, 1:k] @ inverse
    return Projection(whitening, coordinates, remainder, means)


def check_covariates(rows: Rows) -> None:
    if rows.covariates.shape[1] > MAX_COVARIATES:
        raise FoldbookError(
            f"A curve takes at most {MAX_COVARIATES} covariates, counting each category, but got "
            f"{rows.covariates.shape[1]}. Use fewer, or ridge on all the columns."
        )


def triangle(matrices: Array) -> Array:
    """R of the QR decomposition."""
    # The mode "r" takes as long to clear the lower triangle as a small matrix does to factor.
    packed = np.linalg.qr(matrices, mode="raw")[0].mT[..., : matrices.shape[-1], :]
    return packed * (np.arange(packed.shape[-2])[:, None] <= np.arange(packed.shape[-1]))


def _shortened(matrix: Array) -> Array:
    """A few rows are as good a summary as their triangle. Many have a quick one, if well spread."""
    height, width = matrix.shape
    if height <= max(width, 32):
        return matrix
    if height > 1_000:
        with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
            factor = np.linalg.cholesky(gram := matrix.T @ matrix).T
            lengths = np.sqrt(gram.diagonal())
            if lengths.min() > 1e-100 and np.abs(np.linalg.inv(factor / lengths)).max() < SQUARABLE:
                return factor
    return triangle(matrix)
