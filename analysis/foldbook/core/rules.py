"""Choosing a candidate from a finished table of errors."""

import numpy as np

from foldbook.core.rows import Array, Rows
from foldbook.core.summaries import Tunable
from foldbook.errors import FoldbookError

RULES = ("min", "one-se")


def choose(family: Tunable, candidates: Array, fold_mse: Array, rule: str, rows: Rows) -> int:
    """The position of the chosen candidate, given errors of shape (folds, C), NaN if unfitted."""
    mse, complexity = fold_mse.mean(axis=0), family.complexity(candidates)
    # Two searched parameters, as in a bend, pay the price of the modified BIC for change points.
    price = 1 + 3 * np.log(len(rows)) / len(rows)
    lowest = int(np.nanargmin(mse * price ** (complexity / 2) if family.cautious else mse))
    margin = rule_margin(rule, standard_error(fold_mse[:, lowest]))
    if family.cautious:
        margin = np.maximum(margin, standard_error(fold_mse - fold_mse[:, [lowest]]))
        mse = np.where(complexity <= complexity[lowest], mse, np.nan)
    return simplest_within(mse, margin + rows.rounding_mse, complexity)


def rule_margin(rule: str, standard_error: Array) -> Array:
    """How far above the lowest error the rule will go for a simpler candidate."""
    if rule not in RULES:
        raise FoldbookError(f"rule must be 'min' or 'one-se', not {rule!r}.")
    return standard_error * (rule == "one-se")


def simplest_within(mse: Array, margin: Array | float, complexity: Array) -> int:
    """The simplest candidate within a margin of the lowest error; among equals, the better."""
    close = np.flatnonzero(mse <= np.nanmin(mse) * (1 + 1e-11) + margin)
    return int(close[np.lexsort((mse[close], complexity[close]))[0]])


def standard_error(fold_values: Array) -> Array:
    """The usual standard error of a mean over folds, along the first axis."""
    count = len(fold_values)
    centred = fold_values - fold_values.sum(axis=0) / count
    return np.hypot.reduce(centred, axis=0, initial=0) / np.sqrt(max(1, count * (count - 1)))


class Infeasible(FoldbookError):
    """No candidate of a family can be fitted in every fold."""


def feasible(family: Tunable, mse: Array) -> Array:
    """Which candidates have an error; there must be one."""
    kept = np.isfinite(mse)
    if not kept.any():
        raise Infeasible(f"No {family.name} candidate fits every fold: {family.requirement}.")
    return kept
