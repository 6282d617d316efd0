"""The principal directions of standardised training sets."""

from typing import NamedTuple

import numpy as np

from foldbook.core.least_squares import RANK_TOLERANCE
from foldbook.core.rows import Array, ratio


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
    vectors, singular, _ = np.linalg.svd(scaled.T, full_matrices=False)
    values = singular[:rank] ** 2 * (singular[:rank] > RANK_TOLERANCE * singular[0])
    target = y @ scaled[: len(y)] @ vectors[:, :rank]
    return Spectrum(means, spreads, values, vectors[:, :rank], target, y @ y, weight / count)


def blank_spectra(sets: int, p: int, rank: int) -> Spectrum:
    shapes = (p + 1,), (p,), (rank,), (p, rank), (rank,), (), ()
    return Spectrum(*(np.empty((sets, *shape)) for shape in shapes))
