"""From the folds' errors to a candidate. Any leading axes are separate choices."""

import numpy as np

from foldbook.core.rows import Array, Rows
from foldbook.core.summaries import Tunable
from foldbook.errors import FoldbookError

RULES = ("min", "one-se")


def choose(family: Tunable, candidates: Array, fold_mse: Array, rule: str, rows: Rows) -> Array:
    """The position of the chosen candidate, given errors of shape (…, folds, C).

    NaN marks a candidate that a fold could not fit. A fold that fitted none does not count.
    """
    counted = (fold_mse == fold_mse).any(axis=-1, keepdims=True)
    mse = fold_mse.sum(axis=-2, where=counted) / counted.sum(axis=-2)
    mse, complexity = np.fmin(mse, np.inf), family.complexity(candidates)
    margin: Array | float = 0.0
    if family.cautious or rule != "min":
        lowest = priced(family, candidates, mse, rows).argmin(axis=-1)[..., None]
        least = np.take_along_axis(fold_mse, lowest[..., None], axis=-1)
        margin = rule_margin(rule, standard_error(least, counted))
    if family.cautious:
        margin = np.fmax(margin, standard_error(fold_mse - least, counted))
        mse = np.where(complexity <= complexity[lowest], mse, np.inf)
    return simplest_within(mse, margin + rows.in_units.rounding_mse, complexity)


def priced(family: Tunable, candidates: Array, mse: Array, rows: Rows) -> Array:
    """Errors in which two searched parameters, as in a bend, pay the modified BIC's price."""
    price = 1 + 3 * np.log(len(rows)) / len(rows)
    return mse * price ** (family.complexity(candidates) / 2) if family.cautious else mse


def rule_margin(rule: str, standard_error: Array) -> Array:
    """How far above the lowest error the rule will go for a simpler candidate."""
    if rule not in RULES:
        raise FoldbookError(f"rule must be 'min' or 'one-se', not {rule!r}.")
    return standard_error * (rule == "one-se")


def simplest_within(mse: Array, margin: Array | float, complexity: Array) -> Array:
    """The simplest candidate within a margin of the lowest error; among equals, the better."""
    close = mse <= mse.min(axis=-1, keepdims=True) * (1 + 1e-11) + margin
    return np.lexsort((mse, np.where(close, complexity, np.inf)))[..., 0]


def standard_error(fold_values: Array, counted: Array | None = None) -> Array:
    """The usual standard error of a mean over the folds, from shape (…, folds, C) to (…, C)."""
    count = len(fold_values) if counted is None else counted.sum(axis=-2, keepdims=True)
    where = True if counted is None else counted
    centred = fold_values - fold_values.sum(axis=-2, keepdims=True, where=where) / count
    length = np.hypot.reduce(centred, axis=-2, keepdims=True, initial=0, where=where)
    return (length / np.sqrt(np.maximum(1, count * (count - 1))))[..., 0, :]


class Infeasible(FoldbookError):
    """No candidate of a family can be fitted in every fold."""


def feasible(family: Tunable, mse: Array) -> Array:
    """Which candidates have an error; there must be one, in each choice."""
    kept = np.isfinite(mse)
    if not kept.any(axis=-1).all():
        raise Infeasible(f"No {family.name} candidate fits every fold: {family.requirement}.")
    return kept
