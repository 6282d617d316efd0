"""A quick leave-one-out test of several versions of y, which share one design."""

from collections.abc import Iterator, Sequence

import numpy as np

from foldbook.core.rows import Array, Rows, ratio
from foldbook.families.additive.main_effects import MainEffects, standardised

STEPS, WAVES = 3, 80
#: Where a lone number's curve may bend, as quantiles, and the penalty on each bend, per row.
BENDS, STIFFNESS = np.linspace(0, 1, 10)[1:-1], 7e-4


def left_out(rows: Rows, targets: Sequence[Array]) -> Iterator[tuple[Array, Array]]:
    """For each target, its fitted values and each row's prediction from the other rows."""
    main = MainEffects(rows, WAVES)
    design = main.design
    start = design.variances, design.noise
    for y in targets:
        design.variances, design.noise = start
        _, (unit,), (standard,) = standardised(y[None], design.weights)
        fitted = design.learn(standard * design.roots, STEPS)
        residuals = unit * (standard - fitted.coefficients @ design.columns / design.roots)
        leverage = fitted.leverage(design.columns) + design.weights / len(y)
        yield y - residuals, y - residuals / np.maximum(1 - leverage, 1e-6)


def left_out_of_curves(x: Array, targets: Array, weights: Array) -> Array:
    """The same for one number with fixed penalties, so that many sets of rows go at once.

    x and weights have shape (sets, rows), and the answer (targets, 2, sets, rows).
    """
    counts = (weights > 0).sum(axis=1, keepdims=True)
    weights = weights * (counts / weights.sum(axis=1, keepdims=True))
    low, high = x.min(axis=1, keepdims=True), x.max(axis=1, keepdims=True)
    straight = ratio(x - low, high - low)
    # The logarithm of a positive x, so that a power law is straight.
    mean = np.vecdot(weights, straight)[:, None] / counts
    start = np.where(low > 0, ratio(low, high - low), mean / 20).clip(1e-12, 1)
    even = np.log1p(straight / start) / np.log1p(1 / start)
    ordered = np.sort(np.where(weights > 0, straight, 1))
    knots = ordered[np.arange(len(x))[:, None], (BENDS * counts).astype(int)]
    columns = np.empty((len(x), 3 + len(BENDS), x.shape[1]))
    columns[:, 0], columns[:, 1], columns[:, 2] = 1, straight, even
    np.minimum(straight[:, None], knots[..., None], out=columns[:, 3:])
    weighted = columns * weights[:, None]
    # Where the knots crowd together, a bend moves the curve less and so may be sharper.
    penalties = np.zeros(columns.shape[:2])
    penalties[:, 1:] = 1e-9
    penalties[:, 3:] += STIFFNESS * np.minimum(knots / BENDS, 1)
    system = weighted @ columns.mT + (penalties * counts)[..., None] * np.eye(3 + len(BENDS))
    influence = np.linalg.inv(system) @ weighted
    slack = np.maximum(1 - np.einsum("skn,skn->sn", influence, columns), 1e-6)
    fitted = (targets.swapaxes(0, 1) @ influence.mT @ columns).swapaxes(0, 1)
    return np.stack([fitted, targets - (targets - fitted) / slack], axis=1)
