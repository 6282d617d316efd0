"""A quick leave-one-out test of several versions of y, with main effects on one design."""

from collections.abc import Iterator, Sequence

import numpy as np

from foldbook.core.rows import Array, Rows
from foldbook.families.additive.main_effects import MainEffects, standardised

STEPS = 3


def left_out(rows: Rows, targets: Sequence[Array]) -> Iterator[tuple[Array, Array]]:
    """For each target, its fitted values and each row's prediction from the other rows."""
    main = MainEffects(rows)
    design = main.design
    start = design.variances, design.noise
    for y in targets:
        design.variances, design.noise = start
        _, (unit,), (standard,) = standardised(y[None], design.weights)
        fitted = design.learn(standard * design.roots, STEPS)
        residuals = unit * (standard - fitted.coefficients @ design.columns / design.roots)
        leverage = fitted.leverage(design.columns) + design.weights / len(y)
        yield y - residuals, y - residuals / np.maximum(1 - leverage, 1e-6)
