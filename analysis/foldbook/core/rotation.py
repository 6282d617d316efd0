"""Designs with three roles: rows that train, rows that choose, and rows that test."""

from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from foldbook.core.choosing import choose, feasible
from foldbook.core.designs import as_folds, train_validate_test_split
from foldbook.core.family import Family
from foldbook.core.folds import MAX_BLOCKS, Blocks
from foldbook.core.rows import Array, Rows
from foldbook.core.scoring import Scorer
from foldbook.core.tuning import Tuned
from foldbook.errors import FoldbookError


@dataclass(frozen=True, eq=False)
class ThreeWay:
    """Training, validation and test errors of each candidate, over several splits.

    Attributes:
        candidates: Shape (C,): those that every split could fit.
        train_mse: Shape (splits, C).
        validate_mse: Shape (splits, C).
        test_mse: Shape (splits, C).
        choices: For each test set, the candidate chosen without it.
        choice_mse: That candidate's error on the test set.
    """

    candidates: Array
    train_mse: Array
    validate_mse: Array
    test_mse: Array
    choices: Array
    choice_mse: Array

    @property
    def nested_mse(self) -> float:
        """The honest estimate: the mean test error of candidates chosen without the test set."""
        return float(self.choice_mse.mean())

    @property
    def train_rmse(self) -> Array:
        """The mean of the splits' training RMSEs, shape (C,)."""
        return np.sqrt(self.train_mse).mean(axis=0)

    @property
    def validate_rmse(self) -> Array:
        """The mean of the splits' validation RMSEs, shape (C,)."""
        return np.sqrt(self.validate_mse).mean(axis=0)

    @property
    def test_rmse(self) -> Array:
        """The mean of the splits' test RMSEs, shape (C,)."""
        return np.sqrt(self.test_mse).mean(axis=0)


def rotate(
    family: Family,
    x: ArrayLike,
    y: ArrayLike,
    folds: Any = 5,
    *,
    covariates: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    rule: str = "min",
) -> ThreeWay:
    """Use each of the k(k − 1) ordered pairs of folds as test fold and validation fold.

    The other k − 2 folds train. For the nested estimate, each test fold's own k − 1 validation
    scores choose a candidate, which is refitted on those k − 1 folds. Arguments are as for
    `cross_validate`.
    """
    rows, _ = family.checked(x, y, covariates, weights)
    partitions = as_folds(folds, rows.predictors, rows.y).partitions
    if any(p.listed is not None or not 3 <= len(p) <= MAX_BLOCKS for p in partitions):
        raise FoldbookError(f"The rotation needs from 3 to {MAX_BLOCKS} disjoint folds.")
    candidates = family.candidates(rows)
    errors, choices, choice_mse = [], [], []
    for partition in partitions:
        scorer, folds_in = Scorer(family, rows, partition.blocks, candidates), len(partition)
        pairs = np.array([*permutations(range(folds_in), 2)])
        test, validate = np.eye(folds_in, dtype=bool)[pairs.T]
        errors.append(_three_errors(scorer, validate, test))
        tuned = Tuned(scorer, partition, np.arange(folds_in), rule)
        choices += tuned.choices.tolist()
        choice_mse += tuned.validation_mse[np.arange(folds_in), tuned.choices].tolist()
    return _three_way(family, rows, np.concatenate(errors, axis=1), choices, choice_mse)


def train_validate_test(
    family: Family,
    x: ArrayLike,
    y: ArrayLike,
    fractions: tuple[float, float, float] = (0.6, 0.2, 0.2),
    *,
    repeats: int = 1,
    seed: int = 0,
    covariates: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> ThreeWay:
    """Train on one share of the rows, choose on a second and test on the third, `repeats` times."""
    rows, _ = family.checked(x, y, covariates, weights)
    candidates = family.candidates(rows)
    _, validate, test = np.eye(3, dtype=bool)[:, None]
    parts = []
    for split in train_validate_test_split(len(rows), fractions, seed=seed, repeats=repeats):
        role = np.zeros(len(rows), np.uint8)
        role[split.validate], role[split.test] = 1, 2
        scorer = Scorer(family, rows, Blocks(role, 3), candidates)
        parts.append(_three_errors(scorer, validate, test))
    errors = np.concatenate(parts, axis=1)
    feasible(family, errors[1].mean(axis=0))
    choices = choose(family, candidates, errors[1, :, None], "min", rows).tolist()
    return _three_way(family, rows, errors, choices, errors[2, np.arange(repeats), choices])


def _three_errors(scorer: Scorer, validate: Array, test: Array) -> Array:
    train = ~(validate | test)
    scored = scorer.score(np.vstack([train, train]), np.vstack([validate, test]))
    return np.array([scored.train_mse[: len(train)], *np.split(scored.validation_mse, 2)])


def _three_way(
    family: Family, rows: Rows, errors: Array, choices: list[int], choice_mse: Any
) -> ThreeWay:
    candidates = family.candidates(rows)
    kept = feasible(family, errors[1].mean(axis=0))
    train, validate, test = errors[:, :, kept]
    chosen = candidates[choices]
    return ThreeWay(candidates[kept], train, validate, test, chosen, np.array(choice_mse))
