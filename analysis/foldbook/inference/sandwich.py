"""Standard errors that hold when the spread of the errors varies, or rows come in clusters."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from foldbook.core.fit import Fit
from foldbook.core.folds import WHOLE
from foldbook.core.least_squares import block_factors, project_out
from foldbook.core.rows import Array, Rows, pieces, ratio


class Sandwich(NamedTuple):
    """For each contrast: its variance, degrees of freedom, and variance per unit of even noise."""

    variance: Array
    freedom: Array
    unit_variance: Array


def sandwich(
    fit: Fit, rows: Rows, jacobian: Callable[[Rows], Array], contrasts: Array, units: Array | None
) -> Sandwich:
    """HC3 variances of `contrasts` (m, q) of parameters whose derivatives have shape (q, n)."""
    factors = block_factors([rows], lambda part: np.vstack([jacobian(part), part.y]))
    whitening = project_out(factors, WHOLE, contrasts.shape[1]).whitening[0]
    directions = contrasts @ whitening
    rss = 0.0
    variance, fourth = np.zeros((2, len(contrasts)))
    clustered = np.zeros((2, len(contrasts), 0 if units is None else int(units.max()) + 1))
    for piece in pieces(len(rows), contrasts.shape[1], max(1 << 16, clustered.size)):
        part = rows.take(piece)
        root = np.sqrt(part.row_weights)
        axes = whitening.T @ jacobian(part) * root
        slack, pull = 1 - np.einsum("qn,qn->n", axes, axes), directions @ axes
        residuals = root * (part.y - fit.at(part.predictors))
        scores, rss = pull * ratio(residuals, slack, slack > 1e-8), rss + residuals @ residuals
        pull *= pull
        if units is None:
            variance += np.einsum("mn,mn->m", scores, scores)
            fourth += np.einsum("mn,mn->m", pull, pull)
        else:
            for sums, values in zip(clustered, (scores, pull), strict=True):
                sums += [np.bincount(units[piece], v, sums.shape[1]) for v in values]
    count, unit_variance = len(rows), (directions**2).sum(axis=1)
    if units is not None:
        count = int(np.count_nonzero(np.bincount(units)))
        variance, fourth = (clustered**2).sum(axis=2)
        variance *= count / max(count - 1, 1)
    # Satterthwaite: a contrast that rests on a few rows has few degrees of freedom.
    most = min(count - 1, len(rows) - contrasts.shape[1])
    freedom = np.minimum(ratio(unit_variance**2, fourth), most)
    # The fit can pass through those few rows, so the overall noise counts as two more of them.
    pooled = unit_variance * rss / max(len(rows) - contrasts.shape[1], 1)
    variance = np.maximum(variance, (freedom * variance + 2 * pooled) / (freedom + 2))
    return Sandwich(variance, freedom, unit_variance)
