"""Further cross-validation that informs the reader but makes no choice.

How much is done depends on the size of the data, never on the clock.
"""

from typing import Any

import numpy as np

from foldbook.core import Curve, Fit, Model, Nested, Rows
from foldbook.inference import resampling
from foldbook.studies.plan import Plan

FEWEST_SEEDS, MOST_SEEDS, SEED_BUDGET, LARGE = 2, 20, 4e6, 200_000
FEWEST_BLOCKS, MOST_BLOCKS = 8, 20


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


def jackknife(
    model: Model, candidate: Any, rows: Rows, nested: Nested, plan: Plan, brief: bool
) -> tuple[Fit, ...]:
    """`model` without each block of its rows. Where that is costly, the folds' fits may serve."""
    family = nested.curve.family
    costly = brief or family.refits or len(rows) >= LARGE / 2
    # The variance is scaled by their count, so fewer of them make up for the missing test rows.
    at_hand = nested.models[: min(plan.outer_k, 1 + plan.outer_k * len(plan.train) // len(rows))]
    enough = len(at_hand) >= FEWEST_BLOCKS and plan.design != "forward"
    if costly and enough and all(map(model.matches, at_hand)):
        return tuple(each.fit for each in at_hand)
    blocks = plan.blocks_of_all_rows(FEWEST_BLOCKS if costly else MOST_BLOCKS)
    return resampling.jackknife(family, candidate, rows, blocks)
