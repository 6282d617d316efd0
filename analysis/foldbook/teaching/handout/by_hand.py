"""A made-up example small enough to cross-validate with a pencil.

There are two values of x, so the least-squares line joins the two means of y, and a student can
fit it in their head. Every fit and every cross-validated error is a whole number.
"""

from dataclasses import dataclass

import numpy as np

from foldbook.core.rows import Array

X, FOLD = np.array([1, 2, 1, 2, 1, 2]), np.array([1, 1, 2, 2, 3, 3])
_LARGEST_Y, _LARGEST_ERROR = 18, 9
_TRAINS = FOLD[:, None] != FOLD  # for each row, the rows that its prediction is fitted to
_AVERAGES = {"mean": _TRAINS / 4, "line": (_TRAINS & (X[:, None] == X)) / 2}


@dataclass(frozen=True, eq=False)
class Working:
    """One model's prediction for each row, from the two folds that the row is not in."""

    predictions: Array
    squares: Array

    @property
    def fold_mse(self) -> Array:
        return self.squares.reshape(3, 2).mean(axis=1)

    @property
    def cv_mse(self) -> int:
        return round(self.squares.mean())


@dataclass(frozen=True, eq=False)
class HandExample:
    y: Array
    mean: Working
    line: Working

    @property
    def winner(self) -> str:
        return "line" if self.line.cv_mse < self.mean.cv_mse else "mean"

    @property
    def rows(self) -> list[tuple[int, ...]]:
        """Fold, x and y, then each model's prediction and squared error."""
        mean, line = self.mean, self.line
        columns = [FOLD, X, self.y, mean.predictions, mean.squares, line.predictions, line.squares]
        return list(map(tuple, np.column_stack(columns).tolist()))


def hand_examples(count: int, seed: int) -> list[HandExample]:
    """Different examples. The mean is as likely to win as the line, so guessing does not pay."""
    random = np.random.default_rng(seed)
    found: dict[bytes, HandExample] = {}
    while len(found) < count:
        wanted = random.choice(["mean", "line"])
        for y in _easy(random.integers(1, _LARGEST_Y + 1, (20_000, len(X)))):
            predictions = [(_AVERAGES[model] @ y).astype(int) for model in ("mean", "line")]
            example = HandExample(y, *(Working(each, (y - each) ** 2) for each in predictions))
            if example.winner == wanted and example.mean.cv_mse != example.line.cv_mse:
                found[y.tobytes()] = example
                break
    return list(found.values())


def _easy(candidates: Array) -> Array:
    """The rows of y that need no fractions or large squares, and whose lines all slope."""
    for averages in _AVERAGES.values():
        errors = candidates - candidates @ averages.T
        whole = (errors % 1 == 0).all(axis=1) & ((errors**2).mean(axis=1) % 1 == 0)
        candidates = candidates[whole & (np.abs(errors).max(axis=1) <= _LARGEST_ERROR)]
    rises = np.diff((candidates @ _AVERAGES["line"].T).reshape(-1, 3, 2))
    varied = [len(set(y)) >= len(X) - 1 for y in candidates]
    return candidates[(rises != 0).all(axis=(1, 2)) & np.array(varied, bool)]
