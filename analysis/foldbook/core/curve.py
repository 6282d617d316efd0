"""Cross-validation of one family: an error for each candidate, and the choice."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from foldbook.core.choosing import choose, feasible, rule_margin, simplest_within, standard_error
from foldbook.core.designs import as_folds
from foldbook.core.family import Family
from foldbook.core.folds import Folds
from foldbook.core.rows import Array, Rows
from foldbook.core.scoring import CANCELLED, Scorer, mse_from_residuals
from foldbook.errors import FoldbookError
from foldbook.prepare import Preparation

# Without a shortcut, every fold costs a pass over the rows.
MAX_REFITS = 5_000
MAX_KEPT = 1_000_000


@dataclass(frozen=True, eq=False)
class Curve:
    """The cross-validated error of each candidate that every fold could fit.

    Attributes:
        candidates: Shape (C,), in the order given.
        mse: The mean of the folds' validation MSEs, shape (C,).
        se: The folds' standard deviation over √folds, shape (C,).
        train_mse: The mean of the folds' training MSEs, shape (C,). For the leave-one-out
            shortcut it is the training MSE of the fit to all rows.
        fold_mse: Each fold's validation MSE, shape (folds, C). None for leave-one-out when that
            would be over a million numbers.
        fold_train_mse: Each fold's training MSE, shape (folds, C). None for the shortcut.
        best: The candidate that the rule chose.
        left_out: The candidates that some fold could not fit; `family.requirement` says why.
        passed_over: In a study, better candidates that the rows do not pin down between their x.
    """

    family: Family
    candidates: Array
    mse: Array
    se: Array
    train_mse: Array
    fold_mse: Array | None = field(repr=False)
    fold_train_mse: Array | None = field(repr=False)
    best: Any
    left_out: Array
    rule: str
    rows: Rows = field(repr=False)
    preparation: Preparation | None = field(default=None, repr=False)
    passed_over: Array = field(default_factory=lambda: np.empty(0), repr=False)

    @property
    def best_mse(self) -> float:
        """The cross-validated error of the chosen candidate."""
        return float(self.mse[self.candidates == self.best][0])

    def best_but(self, barred: Array) -> int | None:
        passed = (self.candidates[:, None] == barred).any(axis=1)
        if not passed[own := int(np.argmax(self.candidates == self.best))]:
            return own
        errors = np.where(
            passed, np.nan, self.mse[None] if self.fold_mse is None else self.fold_mse
        )
        return (
            None
            if passed.all()
            else choose(self.family, self.candidates, errors, self.rule, self.rows).item()
        )

    def fit(self, candidate: Any = None) -> Any:
        """Refit the best candidate, or another, on all the rows that were cross-validated."""
        fitted = self.family.fit_rows(self.rows, self.best if candidate is None else candidate)
        return replace(fitted, preparation=self.preparation)


def cross_validate(
    family: Family,
    x: ArrayLike,
    y: ArrayLike,
    folds: Any = 10,
    *,
    covariates: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    rule: str = "min",
) -> Curve:
    """Score every candidate of a family on rows that it was not fitted to.

    Args:
        family: For example `Polynomial(degrees=range(1, 13))`.
        x: Shape (n,), or (n, p). A curve bends in the first column and is linear in the rest.
        y: Shape (n,).
        folds: `Folds`, a number of folds, a fold label for each row, a scikit-learn splitter,
            or pairs of training and validation positions.
        covariates: More columns that enter linearly. Text columns count as categories.
        weights: Shape (n,), positive; used in fitting and in scoring.
        rule: "min" for the lowest error, or "one-se" for the simplest candidate within one
            standard error of it.

    >>> from foldbook import Polynomial
    >>> cross_validate(Polynomial(), range(30), [x * x for x in range(30)], folds=5).best
    2
    """
    rows, preparation = family.checked(x, y, covariates, weights)
    curve = score_curve(family, rows, as_folds(folds, rows.predictors, rows.y), rule)
    return replace(curve, preparation=preparation)


def score_curve(family: Family, rows: Rows, folds: Folds, rule: str = "min") -> Curve:
    """`cross_validate` for arrays that need no checking."""
    candidates = family.candidates(rows)
    shortcut = folds.leaves_one_out and rows.scaled is None and not family.refits
    if shortcut and (curve := _leave_one_out(family, rows, folds, candidates, rule)):
        return curve
    if (count := max(map(len, folds.partitions))) > MAX_REFITS:
        raise FoldbookError(
            f"{family.name} would be refitted {count:,} times, and the limit is "
            f"{MAX_REFITS:,}. Use k-fold cross-validation."
        )
    parts = []
    for partition in folds.batches():
        scored = Scorer(family, rows, partition.blocks, candidates).score(*partition.splits)
        parts.append((scored.train_mse, scored.validation_mse))
    train_mse, fold_mse = np.concatenate(parts, axis=1)
    if rows.weights is not None:
        fold_mse *= folds.shares(rows.weights)
    return curve_from(family, rows, candidates, train_mse, fold_mse, rule)


def curve_from(
    family: Family, rows: Rows, candidates: Array, train_mse: Array, fold_mse: Array, rule: str
) -> Curve:
    """A curve from errors of shape (folds, C)."""
    mse, mean_train_mse = np.array([fold_mse, train_mse]).sum(axis=1) / len(fold_mse)
    kept = feasible(family, mse)
    best = candidates.item(choose(family, candidates, fold_mse, rule, rows).item())
    train_mse, fold_mse = train_mse[:, kept], fold_mse[:, kept]
    return Curve(
        family, candidates[kept], mse[kept], standard_error(fold_mse), mean_train_mse[kept],
        fold_mse, train_mse, best, candidates[~kept], rule, rows,
    )  # fmt: skip


def _leave_one_out(
    family: Family, rows: Rows, folds: Folds, candidates: Array, rule: str
) -> Curve | None:
    """From a single fit: the omitted row's error is its residual over 1 − leverage.

    None if the family has no shortcut. Each row's error counts in proportion to its weight.
    """
    solution = family.solve_rows(rows, candidates)
    omissions = solution.omissions()
    if omissions is None:
        return None
    n, total_weight = len(rows), rows.row_weights.sum()
    shares = folds.shares(rows.weights)
    each = np.empty((n, len(candidates))) if n * len(candidates) <= MAX_KEPT else None
    sums = np.zeros((2, len(candidates)))

    def add(where: Array | slice, squares: Array) -> None:
        if rows.weights is not None:
            squares *= shares[where]
        sums[0] += np.ones(len(squares)) @ squares
        sums[1] += np.einsum("nc,nc->c", squares, squares)
        if each is not None:
            each[where] = squares

    start, refit = 0, []
    for residuals, slack, doubtful in omissions:
        residuals[doubtful], slack[doubtful] = 0, 1
        residuals /= slack
        add(slice(start, start + len(slack)), np.square(residuals, out=residuals))
        refit.append(start + np.flatnonzero(doubtful))
        start += len(slack)
    remaining = np.concatenate(refit)
    for batch in folds.partitions[0].in_batches(remaining):
        scorer = Scorer(family, rows, batch.blocks, candidates)
        add(remaining[: len(batch)], scorer.score(*batch.splits, exact_train=0).validation_mse)
        remaining = remaining[len(batch) :]

    value, magnitude = (part[0] for part in solution.train)
    train_mse, cancelled = value / total_weight, value < CANCELLED * magnitude
    if cancelled.any():
        train_mse[cancelled] = mse_from_residuals(solution, 0, rows, cancelled)
    mse = np.where(np.isnan(value), np.nan, sums[0] / n)
    kept = feasible(family, mse)
    se = np.sqrt(np.maximum(sums[1] / n - mse**2, 0) / (n - 1))[kept]
    tried, left_out, mse = candidates[kept], candidates[~kept], mse[kept]
    margin = rule_margin(rule, se[mse.argmin()]) + rows.rounding_mse
    best = tried[simplest_within(mse, margin, family.complexity(tried))].item()
    fold_mse = None if each is None else each[:, kept]
    return Curve(
        family, tried, mse, se, train_mse[kept], fold_mse, None, best, left_out, rule, rows
    )
