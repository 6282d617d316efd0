"""Picking the predictor that curves are drawn along, from training rows only."""

import numpy as np

from foldbook.core.folds import Folds
from foldbook.core.rows import Array, Rows
from foldbook.core.scoring import Scorer
from foldbook.families.polynomial.family import Polynomial

SCREEN = Polynomial(degrees=(1, 2, 3))


def pick_predictor(rows: Rows, columns: list[int], folds: Folds) -> tuple[int, Array]:
    """The best column on all rows, and on each split's training rows: shape (repeats, splits).

    The best has the lowest generalised cross-validation error with a polynomial up to a cubic.
    """
    picks = []
    for partition in folds.partitions:
        train = np.vstack([np.ones(partition.blocks.count, bool), partition.splits[0]])
        sizes = (train @ partition.blocks.sizes)[:, None]
        freedom = np.maximum(1 - (SCREEN.degrees + 1) / sizes, 1e-9)
        errors = []
        for column in columns:
            scorer = Scorer(SCREEN, rows.only(column), partition.blocks, SCREEN.degrees)
            validate = np.vstack([train[1], partition.splits[1]])
            mse = scorer.score(train, validate).train_mse + rows.rounding_mse
            errors.append(np.nan_to_num(mse / freedom**2, nan=np.inf).min(axis=1))
        # Copies of a column tie, and the first of them wins.
        picks.append(
            np.take(columns, np.argmax(errors <= np.min(errors, axis=0) * (1 + 1e-9), axis=0))
        )
    return int(picks[0][0]), np.array(picks)[:, 1:]
