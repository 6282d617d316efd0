"""Further cross-validation that informs the reader but makes no choice.

How much is done depends on the size of the data, never on the clock.
"""

import numpy as np

from foldbook.core.curve import Curve, Infeasible, score_curve
from foldbook.core.rows import Array
from foldbook.families import BentLine
from foldbook.inference import resampling
from foldbook.studies.plan import Plan

FEWEST_SEEDS, MOST_SEEDS, SEED_BUDGET, LARGE = 2, 20, 4e6, 200_000


def location_curve(searched: Curve, plan: Plan) -> Curve | None:
    """The error of one bend held at each of a grid of places; a user's grid is that already."""
    family, rows = searched.family, searched.rows
    assert isinstance(family, BentLine)
    if family.bends is not None:
        return searched
    flat, grid = family.shape(searched.best).flat, _round_grid(rows.x.min(), rows.x.max())
    held = BentLine(grid, flat=None if flat == "middle" else flat, min_segment=family.min_segment)
    try:
        return score_curve(held, rows, plan.outer_folds)
    except Infeasible:
        return None


def stabilities(curves: dict[str, Curve], plan: Plan) -> dict[str, resampling.Stability]:
    """For each curve with a choice to make, its winners over the next few fold seeds."""
    tuned = {name: curve for name, curve in curves.items() if len(curve.candidates) > 1}
    width = max(curve.rows.predictors.shape[1] for curve in curves.values())
    work = len(plan.train) * (2 * width + 10) * plan.repeats * max(1, plan.k / 20) ** 2
    budget = SEED_BUDGET / max(curve.family.effort for curve in curves.values())
    others = range(1, int(np.clip(budget // work, FEWEST_SEEDS, MOST_SEEDS)))
    refolds = [plan.deal(plan.k, (plan.fold_seed + step) % 2**32, plan.repeats) for step in others]
    return {name: resampling.stability(curve, refolds) for name, curve in tuned.items()}


def learning_curve(curve: Curve, plan: Plan) -> resampling.LearningCurve | None:
    k, points = (5, 3) if len(plan.train) > LARGE else (10, 8)
    blocks = plan.deal(min(k, plan.training_units), plan.fold_seed).partitions[0].blocks
    return resampling.learning_curve(curve.family, curve.best, curve.rows, blocks, points)


def _round_grid(low: float, high: float) -> Array:
    """From 40 to 100 round numbers across the range."""
    unit = 10.0 ** np.floor(np.log10((high - low) / 40))
    step = unit * max(m for m in (1, 2, 5) if m * unit <= (high - low) / 40 * (1 + 1e-9))
    grid = np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step
    return np.round(grid, max(0, -int(np.log10(unit)) + 1))
