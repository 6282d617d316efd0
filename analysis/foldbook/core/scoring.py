"""Errors of every candidate on any splits of the same blocks."""

from dataclasses import dataclass

import numpy as np

from foldbook.core.fit import Fit
from foldbook.core.folds import Blocks
from foldbook.core.rows import Array, Rows, pieces, some_of
from foldbook.core.summaries import Solution, Tunable
from foldbook.core.threads import side_by_side

# A sum this much smaller than its terms has lost too many digits, and is redone from residuals.
CANCELLED = 1e-6
WORST = 1e300
NUMBERS_AT_ONCE = 1 << 22
# Off the linear scale, a curve's errors come from at most this many rows of each split.
SAMPLE = 5_000


@dataclass(frozen=True)
class Scored:
    """Mean squared errors, shape (splits, C), NaN where a candidate cannot be fitted."""

    train_mse: Array
    validation_mse: Array
    solutions: list[tuple[Solution, int]]

    def fit(self, split: int, candidate: int) -> Fit:
        solution, index = self.solutions[split]
        return solution.fit(index, candidate)


class Scorer:
    """One family's summary of one set of blocks."""

    def __init__(self, family: Tunable, rows: Rows, blocks: Blocks, candidates: Array) -> None:
        self.family, self.rows, self.blocks, self.candidates = family, rows, blocks, candidates
        self.summary = family.summarise(rows, blocks, candidates)
        self.weights = blocks.sizes
        if rows.weights is not None:
            self.weights = np.bincount(blocks.labels, rows.weights, blocks.count)

    # A high degree can overflow far outside its training range; it then simply loses.
    @np.errstate(over="ignore", invalid="ignore")
    def score(self, train: Array, validate: Array, *, exact_train: int | None = None) -> Scored:
        """Score splits given as masks of shape (splits, B). A repeated training set is solved once.

        Training errors are kept from cancelling for the first `exact_train` splits (default all).
        """
        places: dict[bytes, list[int]] = {}
        for split, mask in enumerate(train):
            places.setdefault(mask.tobytes(), []).append(split)
        groups = list(places.values())
        shape = (len(train), len(self.candidates))
        scored = Scored(np.empty(shape), np.empty(shape), [None] * len(train))  # type: ignore[list-item]
        exact = len(train) if exact_train is None else exact_train
        side_by_side(
            lambda piece: self._score_groups(groups[piece], train, validate, exact, scored),
            pieces(len(groups), self.summary.set_size, NUMBERS_AT_ONCE),
            len(groups) * self.summary.set_size * self.family.thread_safe,
        )
        if self.rows.scaled is not None:
            self._in_units(train, validate, scored)
        np.fmin(
            scored.validation_mse,
            WORST,
            where=~np.isnan(scored.train_mse),
            out=scored.validation_mse,
        )
        return scored

    def _score_groups(
        self, groups: list[list[int]], train: Array, validate: Array, exact: int, scored: Scored
    ) -> None:
        """Fill in the errors of groups of splits, each of which shares a training set."""
        solution = self.summary.solve(train[[group[0] for group in groups]])
        pairs = [(split, at) for at, group in enumerate(groups) for split in group]
        splits, sets = np.array(pairs).T
        lossy = self._from_summaries(solution, sets, splits, train, validate, scored)
        lossy[0, splits >= exact] = False
        for split, at in pairs:
            scored.solutions[split] = (solution, at)
        rebuilt: dict[int, Solution] = {}
        for row in (lossy.any(axis=(0, 2)) | solution.fragile[sets]).nonzero()[0].tolist():
            split, at = pairs[row]
            if solution.fragile[at]:
                if at not in rebuilt:
                    own = self.rows.take(self.blocks.rows_in(train[split]))
                    rebuilt[at] = self.family.solve_rows(own, self.candidates)
                lossy[:, row] = self._adopt(rebuilt[at], split, train[split], scored)
            for errors, mask, redo in zip(
                (scored.train_mse, scored.validation_mse),
                (train[split], validate[split]),
                lossy[:, row],
                strict=True,
            ):
                if redo.any():
                    own = self.rows.take(self.blocks.rows_in(mask))
                    errors[split, redo] = mse_from_residuals(*scored.solutions[split], own, redo)

    def _in_units(self, train: Array, validate: Array, scored: Scored) -> None:
        """Summaries give errors on the fitted scale. Those in the user's units take the rows."""
        assert self.rows.scaled is not None
        target, labels = self.rows.scaled[0], self.blocks.labels
        sample = some_of(np.arange(len(labels)), SAMPLE)
        for split, (solution, index) in enumerate(scored.solutions):
            fitted = np.flatnonzero(~np.isnan(scored.train_mse[split]))
            if not len(fitted):
                continue
            some = sample[train[split][labels[sample]]]
            held = np.concatenate([self.blocks.members[b] for b in np.flatnonzero(validate[split])])
            ratio = None
            for errors, rows in (
                (
                    scored.train_mse,
                    self.rows.take(some if len(some) else self.blocks.rows_in(train[split])),
                ),
                (scored.validation_mse, self.rows.take(some_of(held, SAMPLE))),
            ):
                y, weights = rows.in_units.y, rows.row_weights
                values = rows.y[:, None] - solution.residuals(index, rows, fitted)
                ratio = target.ratio_for(y, values, weights) if ratio is None else ratio
                misses = y[:, None] - ratio * target.inverse(values)
                errors[split, fitted] = weights @ misses**2 / weights.sum()

    def _from_summaries(
        self,
        solution: Solution,
        sets: Array,
        splits: Array,
        train: Array,
        validate: Array,
        scored: Scored,
    ) -> Array:
        """Fill in these splits' errors, and return which cancelled: shape (2, splits, C)."""
        which, block = validate[splits].nonzero()
        held = solution.errors(sets[which], block)
        starts = which.searchsorted(np.arange(len(splits)))
        train_weight, held_weight = (m[splits] @ self.weights[:, None] for m in (train, validate))
        held_mse, held_size = np.add.reduceat(held, starts, axis=1) / held_weight
        train_mse, train_size = np.asarray(solution.train)[:, sets] / train_weight
        scored.train_mse[splits] = np.maximum(train_mse, 0)
        scored.validation_mse[splits] = np.where(np.isnan(train_mse), np.nan, np.abs(held_mse))
        lost_train = train_mse < CANCELLED * train_size
        return np.array([lost_train, np.maximum(held_mse, train_mse) < CANCELLED * held_size])

    def _adopt(self, solution: Solution, split: int, train: Array, scored: Scored) -> Array:
        """Use a solution from the split's own rows, and return which errors are still to do."""
        value, magnitude = solution.train
        scored.solutions[split] = (solution, 0)
        scored.train_mse[split] = value[0] / (train @ self.weights)
        scored.validation_mse[split] = np.nan
        return np.array([value[0] < CANCELLED * magnitude[0], ~np.isnan(value[0])])


def mse_from_residuals(solution: Solution, index: int, rows: Rows, wanted: Array) -> Array:
    """The mean squared error on these rows of each candidate that `wanted` marks."""
    candidates = np.flatnonzero(wanted)
    total = np.zeros(len(candidates))
    for piece in pieces(len(rows), len(candidates), NUMBERS_AT_ONCE // 8):
        part = rows.take(piece)
        total += part.row_weights @ solution.residuals(index, part, candidates) ** 2
    return total / rows.row_weights.sum()
