"""Ridge's leave-one-out errors at every λ, from the fit to all rows."""

from collections.abc import Iterator

import numpy as np

from foldbook.core.leverage import LEAST_SLACK
from foldbook.core.rows import Array, Rows, pieces, ratio
from foldbook.core.summaries import Omission
from foldbook.families.ridge.spectrum import Spectrum

# Leave-one-out refits a row that supplies more than this share of a column's variance.
DOMINANT_SHARE = 0.75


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
