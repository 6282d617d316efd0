"""Nested cross-validation: tune inside each training set, then score on rows that it never saw."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from foldbook.core.curve import Curve, curve_from, score_curve
from foldbook.core.family import Family
from foldbook.core.fit import Fit
from foldbook.core.folds import WHOLE, Blocks, Folds
from foldbook.core.model import Model, Recipe
from foldbook.core.pinning import Judge
from foldbook.core.rows import Array, Rows
from foldbook.core.scoring import WORST, Scorer
from foldbook.core.tuning import Tuned

Pairs = Sequence[tuple[Recipe, Recipe]]


@dataclass(frozen=True, eq=False)
class Nested:
    """One family's plain and nested cross-validation on the same folds.

    Attributes:
        curve: The plain curve, from the outer folds.
        fold_mse: Each outer fold's error with the candidate chosen inside it.
        choices: Those candidates.
        residuals: Out-of-fold residuals, shape (repeats, n); NaN for rows never validated.
        models: The model of each outer fold, learned from its training rows alone.
        trained: The curve's best, fitted to all the rows. None if only winning would repay the fit.
    """

    curve: Curve
    fold_mse: Array
    choices: Array
    residuals: Array
    models: tuple[Model, ...]
    trained: Model | None

    @cached_property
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
    by_split: Pairs,
    finer: Folds | None = None,
    brief: bool = False,
) -> Nested:
    """Plain and nested cross-validation, sharing their summaries and solutions.

    `whole` was learned from all the rows. Each split has two recipes from its own training rows:
    one for the curve, on the columns that `whole` chose, and one that chose for itself. The curve
    comes from the `finer` folds, if given. `Tuned` says what is `brief`.
    """
    shown = rows_of(whole)
    candidates, count = family.candidates(shown), len(folds.partitions[0])
    residuals = np.full((len(folds.partitions), len(shown)), np.nan)
    plain, fold_mse = np.empty((2, len(folds), len(candidates))), np.empty(len(folds))
    choices, models, fit_whole = np.empty(len(folds), int), {}, None
    for repeat, recipe, splits, (for_curve, for_model) in _sharing_rows(by_split, count):
        partition, places = folds.partitions[repeat], repeat * count + splits
        rows = shown if recipe.key == whole.key else rows_of(recipe)
        # The fit to all rows comes almost free, unless the folds make do with a briefer search.
        free = rows is shown and repeat == 0 and not family.refits and family.effort == 1
        scorer = Scorer(family, rows, partition.blocks, candidates)
        tuned = Tuned(scorer, partition, splits, rule, free, brief)
        fit_whole = partial(tuned.scored.fit, -1) if free else fit_whole
        plain[:, places[for_curve]] = tuned.train_mse[for_curve], tuned.validation_mse[for_curve]
        judge = Judge(family, rows, partition.blocks, tuned.outer[0])
        for at in for_model.nonzero()[0].tolist():
            split, held = places.item(at), partition.blocks.rows_in(tuned.outer[1, at])
            choices[split], models[split], _ = judge.settle(
                at, by_split[split][1], partial(tuned.best_but, at), partial(tuned.scored.fit, at)
            )
            residuals[repeat, held], fold_mse[split] = _misses(models[split], rows.take(held))
    shares = folds.shares(shown.weights)
    if finer:
        curve = score_curve(family, shown, finer, rule)
    else:
        curve = curve_from(family, shown, candidates, plain[0], plain[1] * shares, rule)
    trained = None
    if fit_whole or family.accepts == "curve":
        curve, trained = refit(curve, whole, shown, fit_whole)
    in_order = tuple(models[split] for split in range(len(folds)))
    return Nested(curve, fold_mse * shares[:, 0], candidates[choices], residuals, in_order, trained)


def _sharing_rows(by_split: Pairs, count: int) -> Iterator[tuple[int, Recipe, Array, Array]]:
    """Each repeat and distinct recipe, its splits, and in which of its two roles each has it."""
    for first in range(0, len(by_split), count):
        pairs = by_split[first : first + count]
        keys = [(one.key, other.key) for one, other in pairs]
        for key, recipe in dict(zip(sum(keys, ()), sum(pairs, ()), strict=True)).items():
            roles = np.array([(one == key, other == key) for one, other in keys])
            splits = np.flatnonzero(roles.any(axis=1))
            yield first // count, recipe, splits, roles[splits].T


@np.errstate(over="ignore", invalid="ignore")
def _misses(model: Model, rows: Rows) -> tuple[Array, float]:
    missed = rows.in_units.y - model.at(rows.predictors)
    return missed, min(WORST, rows.mean(missed * missed))


def refit(
    curve: Curve, recipe: Recipe, rows: Rows, solved: Callable[[int], Fit] | None = None
) -> tuple[Curve, Model]:
    """The curve's best candidate that these rows pin down, fitted to them.

    `solved` gives the fit of any of the family's candidates, if they are at hand.
    """
    family, candidates = curve.family, curve.candidates

    def best(passed: list[int]) -> int | None:
        return curve.best_but(np.array([*curve.passed_over, *candidates[passed]]))

    def fit(at: int) -> Fit:
        if solved is None:
            return family.fit_rows(rows, candidates.item(at))
        return solved(family.candidates(rows).tolist().index(candidates.item(at)))

    judge = Judge(family, rows, Blocks.single(len(rows)), WHOLE)
    at, model, passed = judge.settle(0, recipe, best, fit)
    return replace(curve, best=candidates.item(at), passed_over=candidates[sorted(passed)]), model
