"""What the book says of the bent line: a guessed bend, a grid of them, and the exact one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from foldbook.core.curve import Curve
from foldbook.core.rows import Array
from foldbook.datasets import Column
from foldbook.families import BentLine
from foldbook.families.bent_line.fit import BentFit
from foldbook.teaching.book.lesson import Lesson
from foldbook.views.sentences.quantities import amount, place, sentences, span, step
from foldbook.wording import distinct, interval, number, percent


def by_fold(fits: Sequence[BentFit], errors: Sequence[float]) -> pd.DataFrame:
    """θ₀ is the height of the left segment at x = 0, however far away that is."""
    rows = [
        (split, fit.predict(fit.bends)[0] - left * fit.bends[0], left, right - left, mse)
        for split, (fit, mse) in enumerate(zip(fits, errors, strict=True), 1)
        for left, right in [fit.segment_slopes]
    ]
    return pd.DataFrame(rows, columns=["split", "θ₀", "θ₁", "θ₂", "validation MSE"])


def fold_spread(frame: pd.DataFrame) -> str:
    changes, errors = frame["θ₂"], frame["validation MSE"]
    return sentences(
        f"The change of slope θ₂ runs from {interval(changes.min(), changes.max())}"
        + (
            ", so the splits disagree even on its sign."
            if changes.min() < 0 < changes.max()
            else "."
        ),
        f"The validation MSE runs from {interval(errors.min(), errors.max())}, and averages "
        f"{number(errors.mean())}.",
    )


def chosen_bend(data: Lesson, curve: Curve, line: Curve) -> str:
    """The grid's winner against the first guess, and against not bending at all."""
    x, guessed = data.predictor, curve.mse[curve.candidates == data.first_bend][0]
    _, guess = distinct([curve.best_mse, guessed])
    gain = 1 - curve.best_mse / line.best_mse
    return sentences(
        f"The bend at {place(curve.best, x)} wins"
        + (
            ": our first guess."
            if curve.best == data.first_bend
            else f"; our guess scored {guess}."
        ),
        len(curve.candidates) > 1
        and curve.best in (curve.candidates.min(), curve.candidates.max())
        and "That is an end of the grid, which is a reason to distrust it.",
        "Set beside a straight line on the same folds, "
        + (
            "even the best bend does not help. We would keep the line, but shall go on with the "
            "bend to show the remaining steps."
            if gain <= 0
            else f"the bend removes {percent(gain)} of the error"
            + (", a modest gain." if gain < 0.1 else ".")
        ),
    )


def slopes(fit: BentFit, x: Column, y: Column) -> str:
    left, right = (
        f"{'rises' if slope > 0 else 'falls'} by {amount(abs(slope), y)}"
        for slope in fit.segment_slopes
    )
    return (
        f"Up to {place(fit.bends[0], x)}, the fitted {y.label} {left} per {step(x)}; beyond, it "
        f"{right} per {step(x)}."
    )


def agreement(curve: Curve, search: Any) -> str:
    """Of scikit-learn's finished `GridSearchCV`, or None if it is not installed."""
    if search is None:
        return (
            "This copy of the book was built without scikit-learn, so that code did not run and "
            "the two results were not compared."
        )
    gap = np.abs(curve.mse + search.cv_results_["mean_test_score"]).max() / curve.mse.max()
    if gap > 1e-6:
        return (
            f"Here the two curves differ by up to {percent(gap, 2)} of the largest error. They "
            "solve the same problem, so rounding in one of them is to blame."
        )
    same = curve.candidates[search.best_index_] == curve.best
    return "The two curves agree to within one part in a million" + (
        ", and choose the same bend." if same else "; they break a tie for the lowest differently."
    )


def profile(x: Array, y: Array, bends: Array) -> Array:
    """The training MSE with the bend held at each place."""
    return np.array([BentLine(bend).fit(x, y).score(x, y).mse for bend in bends])


def other_valley(bends: Array, errors: Array) -> float:
    """Where a descent from the right-hand end comes to rest."""
    return float(bends[np.flatnonzero(np.diff(errors) < 0)[-1] + 1])


def exact_bend(data: Lesson, fit: BentFit, grid: Curve) -> str:
    """The least-squares bend, and how it moves from fold to fold."""
    x, rows = data.predictor, grid.rows
    refits = (BentLine().fit(rows.x[train], rows.y[train]) for train, _ in data.folds)
    found = np.concatenate([refit.bends for refit in refits])
    reach = np.ptp(found) / np.ptp(rows.x)
    return sentences(
        f"The least-squares bend is at {place(fit.bends[0], x)}; the grid’s winner was "
        f"{place(grid.best, x)}.",
        f"Found again in each of the {data.k} training sets, the exact bend "
        + (f"runs from {span([min(found), max(found)], x)}" if reach > 1e-6 else "never moves")
        + (": so wide a range that the data hardly locates a bend." if reach > 0.25 else "."),
    )
