"""What held-out error loses without each column.

Each outer fold's own model predicts its held-out rows with one column unknown: the prediction is
averaged over that column's values in other rows. Nothing is refitted, so any family will do.
Predictions are held within the range of y, so that one wild extrapolation cannot set the order.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import pandas as pd
from scipy.special import ndtr

from foldbook.core import Array, Model
from foldbook.inference.comparison import SHARED_TRAINING
from foldbook.inference.means import student
from foldbook.studies.analysis import Analysis
from foldbook.studies.explanations import Importance
from foldbook.studies.movements import some_of

MOST_COLUMNS, MOST_ROWS, MOST_DONORS, DRAWS = 100, 4_000, 8, 600
#: Cells of the model's matrix that may be predicted from, in all.
BUDGET = 6e7
#: A column matters if its loss is this share of the largest: if it is clear of zero, and if not.
CLEAR_SHARE, UNCLEAR_SHARE, MOST_THAT_MATTER = 0.002, 0.05, 10
CORRELATED, IN_STEP = 0.7, 0.97
#: A row that is missed by so many typical errors says little of any column; few are left out.
WILD, MOST_WILD = 6, 0.01


def importance(study: Analysis) -> tuple[Importance, ...]:
    """For the columns of the chosen model, largest first. Test rows play no part."""
    if study.is_mean:
        return ()
    data, plan, random = study.data, study.plan, np.random.default_rng(study.options.seed)
    names = _worth_measuring(study, random)
    each_row = len(names) * len(study.model.preparation.inputs)
    wanted = min(len(plan.train), np.clip(BUDGET / (2 * each_row), 200, MOST_ROWS))
    donors = int(np.clip(BUDGET / (wanted * each_row), 2, MOST_DONORS))
    count = len(plan.outer_folds.partitions[0])
    splits = zip(study.families[study.chosen].models, islice(plan.outer_folds, count), strict=False)
    rows, squares, losses, limits = [], [], [], np.quantile(data.y[plan.train], [0, 1])
    for model, (train, held) in splits:
        rows.append(at := plan.train[some_of(held, int(wanted) // count + 2)])
        lenders = plan.train[random.choice(train, len(at) * donors)]
        own, lent = (model.preparation.matrix(data.cells, each) for each in (at, lenders))
        y, swapped = data.y[at], _swapped(model, own, lent, names).clip(*limits)
        squares.append((y - model.at(own).clip(*limits)) ** 2)
        # The variance of so few donors' mean would otherwise count as error.
        without = (y - swapped.mean(axis=1)) ** 2 - swapped.var(axis=1, ddof=1) / donors
        losses.append(without - squares[-1])
    errors = np.concatenate(squares)
    bulk = errors <= np.quantile(errors, 1 - MOST_WILD, method="higher")
    tame = bulk | (errors <= WILD**2 * errors[bulk].mean())
    at = np.concatenate(rows)[tame]
    weights, units = (None if v is None else v[at] for v in (data.weights, plan.units))
    estimates, intervals = _growth(errors[tame], np.hstack(losses)[:, tame], weights, units, random)
    found = map(Importance, names, estimates.tolist(), map(tuple, intervals.tolist()))
    return _with_partners(study, sorted(found, key=lambda each: -each.loss))


def that_matter(ranked: Sequence[Importance]) -> list[Importance]:
    """The first, then those clearly of use or perhaps of much. One twin speaks for all."""
    found, seen = list(ranked[:1]), set[str | None]()
    for earlier, each in pairwise(ranked):
        seen.add(earlier.column)
        least = ranked[0].loss * (CLEAR_SHARE if each.interval[0] > 0 else UNCLEAR_SHARE)
        if each.loss > least > 0 and each.twin not in seen:
            found.append(each)
    return found[:MOST_THAT_MATTER]


def positions(model: Model) -> dict[str, list[int]]:
    """Where each column lies in the model's matrix."""
    found: dict[str, list[int]] = {}
    for position, each in enumerate(model.preparation.inputs):
        found.setdefault(each.column.name, []).append(position)
    return found


def _growth(
    errors: Array,
    losses: Array,
    weights: Array | None,
    units: Array | None,
    random: np.random.Generator,
) -> tuple[Array, Array]:
    """How far each row of `losses` raises the RMSE, with intervals of shape (columns, 2).

    These come from a Bayesian bootstrap of the units, since losses are too skewed for a ± interval.
    """
    labels = np.arange(len(errors)) if units is None else np.unique(units, return_inverse=True)[1]
    draws = random.exponential(size=(DRAWS, labels.max() + 1))
    draws[0] = 1
    shares = draws[:, labels] * (1 if weights is None else weights)
    shares /= shares.sum(axis=1, keepdims=True)
    mse = shares @ errors
    losses = np.where(np.abs(losses) > 1e-10 * mse[0], losses, 0)
    growth = np.sqrt(np.maximum(mse + losses @ shares.T, 0)) - np.sqrt(mse)
    estimates, tail = growth[:, 0], ndtr(-SHARED_TRAINING * student(np.inf))
    gaps = np.quantile(growth, [tail, 1 - tail], axis=1) - estimates
    return estimates, (estimates + gaps * student(labels.max()) / student(np.inf)).T


def _swapped(model: Model, own: Array, lent: Array, names: Sequence[str]) -> Array:
    """Predictions with each column in turn taken from `lent`: shape (columns, donors, rows)."""
    repeated, places, found = np.tile(own, (len(lent) // len(own), 1)), positions(model), []
    for name in names:
        kept = repeated[:, at := places.get(name, [])]
        repeated[:, at] = lent[:, at]
        found.append(model.at(repeated))
        repeated[:, at] = kept
    return np.reshape(found, (len(names), -1, len(own)))


def _worth_measuring(study: Analysis, random: np.random.Generator) -> list[str]:
    """Of very many columns, those that move a few training rows' predictions most."""
    model, names = study.trained, [column.name for column in study.model.preparation.columns]
    if len(names) <= MOST_COLUMNS:
        return names
    some = random.choice(study.plan.train, (2, 24))
    own, lent = (model.preparation.matrix(study.data.cells, each) for each in some)
    moves = np.abs(_swapped(model, own, lent, names) - model.at(own))
    return [names[j] for j in np.argsort(-moves.sum(axis=(1, 2)), kind="stable")[:MOST_COLUMNS]]


def _with_partners(study: Analysis, ranked: list[Importance]) -> tuple[Importance, ...]:
    """By rank correlation, with a category's levels in the order of their mean y."""
    data, some = study.data, some_of(np.arange(len(study.data)), 2_000)
    y, used = pd.Series(data.y[some]), {each.column for each in ranked}
    ranks = pd.DataFrame(
        {
            column.name: y.groupby(values[some]).transform("mean")
            if column.levels
            else values[some]
            for column, values in zip(data.columns, data.values, strict=True)
            if column.name in used and 5 * len(column.levels) <= len(y)
        }
    ).rank()
    links = ranks.fillna(ranks.mean()).corr().abs()
    least = max(CORRELATED, 3.5 / len(y) ** 0.5)

    order = [each.column for each in ranked if each.column in links]

    def linked(each: Importance) -> Importance:
        if each.column not in links:
            return each
        own = links[each.column][order].drop(each.column)
        partners, twins = own[own > least].nlargest(3), own[own > max(least, IN_STEP)]
        return replace(each, shares_with=tuple(partners.index), twin=next(iter(twins.index), None))

    return tuple(map(linked, ranked))
