"""One additive fit: main effects, then rounds that add pairs and detail where they pay."""

import numpy as np

from foldbook.core.rows import Array, Rows
from foldbook.families.additive.interactions import Screen
from foldbook.families.additive.main_effects import MANY_ROWS, MainEffects, standardised
from foldbook.families.additive.response import aimed_at_units, tempered
from foldbook.families.additive.solver import Posterior

#: REML is stopped early, which keeps penalties nearer to one another and predicts better.
FIRST_STEPS = 6
#: For each round: the most pairs and columns that it adds, and its steps of REML.
ROUNDS = ((12, 220, 2), (8, 200, 1))
#: The steps that follow, in which outliers count for less.
LAST_STEPS = 2
#: The signal-to-noise ratio that a column must promise in order to be built.
LEAST_SIGNAL = 0.1


def search(main: MainEffects, rows: Rows) -> tuple[Posterior, float]:
    """The fit, and the unit by which y was divided for it."""
    design = main.design
    (centre,), (unit,), (y,) = standardised(rows.y[None], design.weights)
    y = y * design.roots
    fitted = design.learn(y, FIRST_STEPS)
    if rows.scaled:
        predicted = centre + unit * (fitted.coefficients @ design.columns) / design.roots
        aim, weights = aimed_at_units(rows, predicted)
        design.reweigh(weights / weights.mean())
        y = design.centred((aim - centre) / unit * design.roots)
        fitted = design.learn(y, 1)
    screen = Screen(main, strengths(main, fitted)) if len(main.shapes) > 1 else None
    rigour = max(len(y) / MANY_ROWS, 1) ** 1.5
    for pairs, columns, steps in ROUNDS:
        if screen:
            screen.offer(y - fitted.coefficients @ design.columns, pairs, rigour)
        design.grow(columns, LEAST_SIGNAL * rigour)
        fitted = design.learn(y, steps)
    for _ in range(LAST_STEPS):
        predicted = fitted.coefficients @ design.columns
        fitted = design.learn(design.centred(predicted + tempered(y - predicted)), 1)
    return fitted, unit


def strengths(main: MainEffects, fitted: Posterior) -> Array:
    """Roughly the variance that each predictor explains."""
    design, strength = main.design, np.zeros(len(main.values))
    each = np.zeros(len(design.sizes))
    each[design.built] = fitted.coefficients**2 * design.sizes[design.built]
    strength[main.numbers] = each[: len(main.numbers)]
    for block in design.blocks:
        strength[list(block.predictors)] += each[block.span].sum()
    return strength
