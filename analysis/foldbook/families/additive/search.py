"""One additive fit: main effects, then rounds that add pairs and detail where they pay."""

import numpy as np

from foldbook.core.rows import Array
from foldbook.families.additive.interactions import Screen
from foldbook.families.additive.main_effects import MainEffects
from foldbook.families.additive.solver import Posterior

#: REML is stopped early, which keeps penalties nearer to one another and predicts better.
FIRST_STEPS = 4
#: For each round: the most pairs and columns that it adds, and its steps of REML.
ROUNDS = ((12, 220, 3), (8, 200, 4))
#: The signal-to-noise ratio that a column must promise in order to be built.
LEAST_SIGNAL = 0.1
#: Past this many rows more is asked of a pair or a column: what is detectable may still be trivial.
MANY_ROWS = 4000


def search(main: MainEffects, y: Array) -> Posterior:
    """y has a weighted mean of 0 and variance of 1."""
    design = main.design
    y = y * design.roots
    fitted = design.learn(y, FIRST_STEPS)
    screen = Screen(main, strengths(main, fitted)) if len(main.shapes) > 1 else None
    rigour = max(len(y) / MANY_ROWS, 1) ** 1.5
    for pairs, columns, steps in ROUNDS:
        if screen:
            screen.offer(y - fitted.coefficients @ design.columns, pairs, rigour)
        design.grow(columns, LEAST_SIGNAL * rigour)
        fitted = design.learn(y, steps)
    return fitted


def strengths(main: MainEffects, fitted: Posterior) -> Array:
    """Roughly the variance that each predictor explains."""
    design, strength = main.design, np.zeros(len(main.values))
    each = np.zeros(len(design.sizes))
    each[design.built] = fitted.coefficients**2 * design.sizes[design.built]
    strength[main.numbers] = each[: len(main.numbers)]
    for block in design.blocks:
        strength[list(block.predictors)] += each[block.span].sum()
    return strength
