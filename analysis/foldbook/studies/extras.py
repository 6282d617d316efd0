"""Further cross-validation that informs the reader but makes no choice.

How much is done depends on the size of the data, never on the clock.
"""

import numpy as np

from foldbook.core import Curve
from foldbook.inference import resampling
from foldbook.studies.plan import Plan

FEWEST_SEEDS, MOST_SEEDS, SEED_BUDGET, LARGE = 2, 20, 4e6, 200_000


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
    if len(plan.train) > LARGE and curve.family.refits:
        return None
    k, points = (5, 3) if len(plan.train) > LARGE or curve.family.refits else (10, 8)
    blocks = plan.deal(min(k, plan.training_units), plan.fold_seed).partitions[0].blocks
    return resampling.learning_curve(curve.family, curve.best, curve.rows, blocks, points)
