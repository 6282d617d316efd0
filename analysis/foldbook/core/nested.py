"""Nested cross-validation: tune inside each training set, then score on rows that it never saw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from foldbook.core.curve import Curve, curve_from
from foldbook.core.family import Family
from foldbook.core.fit import Fit
from foldbook.core.folds import Folds, Partition
from foldbook.core.model import Model, Recipe
from foldbook.core.pinning import landmarks_of, settle
from foldbook.core.rows import Array, Rows
from foldbook.core.scoring import WORST, Scorer, choose, feasible


class Tuned(NamedTuple):
    """Each outer split's errors, shape (splits, C), and what its inner folds make of them.

    Attributes:
        choose: For a split, the best candidate outside a mask; None if there is none.
    """

    train_mse: Array
    validation_mse: Array
    choose: Callable[[int, Array], int | None]
    fit: Callable[[int, int], Fit]

    @property
    def choices(self) -> list[int]:
        none = np.zeros(self.train_mse.shape[1], bool)
        return [self.choose(at, none) or 0 for at in range(len(self.train_mse))]


@dataclass(frozen=True, eq=False)
class Nested:
    """One family's plain and nested cross-validation on the same folds.

    Attributes:
        curve: The plain curve, from the outer folds.
        fold_mse: Each outer fold's error with the candidate chosen inside it.
        choices: Those candidates.
        residuals: Out-of-fold residuals, shape (repeats, n); NaN for rows never validated.
        models: The model of each outer fold, learned from its training rows alone.
    """

    curve: Curve
    fold_mse: Array
    choices: Array
    residuals: Array
    models: tuple[Model, ...]

    @property
    def mse(self) -> float:
        return float(self.fold_mse.mean())

    @property
    def held_out(self) -> Array | slice:
        """Selects the rows that were validated."""
        missing = np.isnan(self.residuals[0])
        return ~missing if missing.any() else slice(None)

    @property
    def squared_errors(self) -> Array:
        """Of those rows, averaged over the repeats."""
        return np.square(self.residuals[:, self.held_out]).mean(axis=0)


def nested_cross_validate(
    family: Family,
    rows_of: Callable[[Recipe], Rows],
    folds: Folds,
    rule: str,
    whole: Recipe,
    by_split: Sequence[tuple[Recipe, Recipe]],
) -> Nested:
    """Plain and nested cross-validation, sharing their summaries and solutions.

    `whole` was learned from all the rows. Each split has two recipes from its own training rows:
    one for the curve, on the columns that `whole` chose, and one that chose for itself.
    """
    shown = rows_of(whole)
    candidates, count = family.candidates(shown), len(folds.partitions[0])
    residuals = np.full((len(folds.partitions), len(shown)), np.nan)
    plain, fold_mse = np.empty((2, len(folds), len(candidates))), np.empty(len(folds))
    choices, models = np.empty(len(folds), int), {}
    for repeat, partition in enumerate(folds.partitions):
        first, recipes = repeat * count, by_split[repeat * count : (repeat + 1) * count]
        for key, recipe in {each.key: each for pair in recipes for each in pair}.items():
            rows = shown if key == whole.key else rows_of(recipe)
            wanted = np.array([[each.key == key for each in pair] for pair in recipes])
            splits = np.flatnonzero(wanted.any(axis=1))
            scorer = Scorer(family, rows, partition.blocks, candidates)
            tuned = tune(scorer, partition, splits, rule)
            marks = landmarks_of(family, rows)
            for at, split in enumerate(splits.tolist()):
                if wanted[split, 0]:
                    plain[:, first + split] = tuned.train_mse[at], tuned.validation_mse[at]
                if wanted[split, 1]:
                    train, validate = (masks[split] for masks in partition.splits)
                    choice, model, _ = settle(
                        family,
                        recipes[split][1],
                        partial(_rows_in, rows, partition, train),
                        partial(tuned.choose, at),
                        partial(tuned.fit, at),
                        len(candidates),
                        None
                        if marks is None
                        else rows.take(marks[train[partition.blocks.labels[marks]]]),
                    )
                    part = rows.take(held := partition.blocks.rows_in(validate)).in_units
                    with np.errstate(over="ignore", invalid="ignore"):
                        residuals[repeat, held] = missed = part.y - model.at(part.predictors)
                        mse = np.average(missed**2, weights=part.weights)
                    fold_mse[first + split] = np.fmin(mse, WORST)
                    choices[first + split], models[first + split] = choice, model
    shares = folds.shares(shown.weights)
    curve = curve_from(family, shown, candidates, plain[0], plain[1] * shares, rule)
    in_order = tuple(models[split] for split in range(len(folds)))
    return Nested(curve, fold_mse * shares[:, 0], candidates[choices], residuals, in_order)


def _rows_in(rows: Rows, partition: Partition, blocks: Array) -> Rows:
    return rows.take(partition.blocks.rows_in(blocks))


def tune(scorer: Scorer, partition: Partition, splits: Array, rule: str) -> Tuned:
    """Choose a candidate for each of these outer splits from its own inner folds."""
    family, candidates = scorer.family, scorer.candidates
    outer = tuple(masks[splits] for masks in partition.splits)
    inner = [partition.inner(train) for train in outer[0]] if len(candidates) > 1 else []
    inner = [(train[train.any(axis=1)], held[train.any(axis=1)]) for train, held in inner]
    scored = scorer.score(*np.concatenate([outer, *inner], axis=1), exact_train=len(splits))
    ends = np.cumsum([len(splits)] + [len(train) for train, _ in inner])

    def best(at: int, passed: Array) -> int | None:
        fitted = feasible(family, scored.train_mse[at]) & ~passed
        if not fitted.any():
            return None
        errors = scored.validation_mse[ends[at] : ends[at + 1]] if inner else np.empty((0, 1))
        if len(errors) and partition.blocks.count == len(scorer.rows):
            shares = inner[at][1] @ scorer.weights  # As in `Folds.shares`.
            errors = errors * (shares / shares.mean())[:, None]
        errors = np.where(fitted, errors, np.nan)
        errors = errors[~np.isnan(errors).all(axis=1)]
        if len(errors) and not np.isnan(errors.sum(axis=0)).all():
            return choose(family, candidates, errors, rule, scorer.rows)
        return int(np.where(fitted, family.complexity(candidates), np.inf).argmin())

    return Tuned(scored.train_mse[: ends[0]], scored.validation_mse[: ends[0]], best, scored.fit)


def refit(curve: Curve, recipe: Recipe, rows: Rows) -> tuple[Curve, Model]:
    """The curve's best candidate that these rows pin down, fitted to them."""
    family, candidates, marks = curve.family, curve.candidates, landmarks_of(curve.family, rows)

    def best(passed: Array) -> int | None:
        return curve.best_but(np.array([*curve.passed_over, *candidates[passed]]))

    def fit(at: int) -> Fit:
        return family.fit_rows(rows, candidates.item(at))

    landmarks = None if marks is None else rows.take(marks)
    at, model, passed = settle(family, recipe, lambda: rows, best, fit, len(candidates), landmarks)
    return replace(curve, best=candidates.item(at), passed_over=candidates[passed]), model
