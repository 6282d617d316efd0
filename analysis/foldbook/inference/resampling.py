"""What changes when the folds are dealt again, or the training set shrinks or loses a part."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from foldbook.core import Array, Blocks, Curve, Family, Fit, Folds, Rows, each_in_turn, score_curve
from foldbook.core.choosing import Infeasible
from foldbook.core.scoring import Scorer


@dataclass(frozen=True, eq=False)
class Stability:
    """How many times each of a curve's candidates won, over several fold seeds."""

    parameter: str
    candidates: Array
    wins: Array


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """Errors of the chosen model by the mean number of training rows."""

    sizes: Array
    train_mse: Array
    validation_mse: Array

    @property
    def gain_from_doubling(self) -> float:
        """The share by which twice the rows should lower the MSE.

        The two errors close in on the noise from either side, each at about the rate 1/n. So
        doubling n takes a quarter of their gap off the validation error.
        """
        gap = self.validation_mse[-1] - self.train_mse[-1]
        return float(max(gap, 0) / (4 * self.validation_mse[-1] or 1))


def stability(curve: Curve, refolds: Iterable[Folds]) -> Stability:
    """Count the curve's own winner, and the winner on each of the other folds."""
    winners = [curve.best]
    for folds in refolds:
        try:
            again = score_curve(curve.family, curve.rows, folds, curve.rule)
            winners.append(again.candidates.item(again.best_but(curve.passed_over) or 0))
        except Infeasible:
            continue
    candidates = curve.family.candidates(curve.rows)
    wins = (candidates[:, None] == np.array(winners)).sum(axis=1)
    shown = (wins > 0) | ~(candidates[:, None] == curve.left_out).any(axis=1)
    return Stability(curve.family.parameter, candidates[shown], wins[shown])


def learning_curve(
    family: Family, candidate: Any, rows: Rows, blocks: Blocks, points: int
) -> LearningCurve | None:
    """Validate each block on the 2, 3, … blocks that follow it round a circle."""
    count = blocks.count
    taken = np.unique(np.linspace(min(2, count - 1), count - 1, points).round().astype(int))
    ahead = (np.arange(count) - np.arange(count)[:, None]) % count
    train = ((ahead > 0) & (ahead <= taken[:, None, None])).reshape(-1, count)
    validate = np.tile(ahead == 0, (len(taken), 1))
    scored = Scorer(family, rows, blocks, np.array([candidate])).score(train, validate)
    values = np.array([train @ blocks.sizes, scored.train_mse[:, 0], scored.validation_mse[:, 0]])
    means = values.reshape(3, len(taken), count).mean(axis=2)
    fitted = ~np.isnan(means[2])
    return LearningCurve(*means[:, fitted]) if fitted.sum() > 1 else None


def jackknife(family: Family, candidate: Any, rows: Rows, blocks: Blocks) -> tuple[Fit, ...]:
    """The model refitted without each block in turn, where it can be."""
    scorer = Scorer(family, rows, blocks, np.array([candidate]))
    scored = scorer.score(*each_in_turn(np.ones(blocks.count, bool)), exact_train=0)
    fitted = np.flatnonzero(~np.isnan(scored.train_mse[:, 0]))
    return tuple(scored.fit(int(split), 0) for split in fitted)
