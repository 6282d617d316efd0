"""What the book says of polynomials, in training and on held-out rows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from foldbook.core.curve import Curve
from foldbook.core.fit import Fit
from foldbook.core.metrics import Scores
from foldbook.core.rows import Array
from foldbook.datasets import Column
from foldbook.errors import FoldbookError
from foldbook.families import Polynomial
from foldbook.teaching.book.lesson import Lesson
from foldbook.views.sentences.quantities import amount, sentences
from foldbook.wording import distinct, interval, listing, number, percent, plural


def three_degrees(x: Array, y: Array) -> dict[str, Fit]:
    """Degrees 1, 3 and 12, or as near as the distinct values of x allow."""
    fits = {}
    for wanted in (1, 3, 12):
        for degree in range(wanted, 0, -1):
            try:
                fits[f"degree {degree}"] = Polynomial(degree).fit(x, y)
                break
            except FoldbookError:
                continue
    return fits


def without_rounding(errors: ArrayLike, scale: float) -> Array:
    """An error that is tiny beside `scale` is what arithmetic makes of zero."""
    return np.where(np.asarray(errors) > 1e-18 * scale, errors, 0.0)


def training_errors(fits: Mapping[str, Fit], x: Array, y: Array) -> str:
    errors = without_rounding([fit.score(x, y).mse for fit in fits.values()], y.var())
    if errors[0] == 0:
        return "The straight line already passes through every row, and leaves nothing to improve."
    shown = (f"{mse} with {name}" for mse, name in zip(distinct(errors), fits, strict=True))
    values = len(np.unique(x))
    return sentences(
        f"The training MSE is {listing(shown)}.",
        values <= 12 and f"With {values} distinct values of x, no higher degree can be fitted.",
    )


def score_table(scored: Mapping[str, Scores]) -> pd.DataFrame:
    frame = pd.DataFrame(map(asdict, scored.values()), dtype=float)[["mse", "rmse", "mae", "rse"]]
    return frame.rename(columns=str.upper).set_axis(list(scored)).reset_index(names="model")


def against_the_mean(model: str, mse: float, baseline: float) -> str:
    """`model` is named as within a sentence."""
    if mse >= baseline:
        return (
            f"Always predicting the mean scores {number(baseline)} on the same rows, so {model} "
            "is no improvement on that."
        )
    gain = 1 - mse / baseline
    return (
        f"Always predicting the mean scores {number(baseline)} on the same rows, so {model} "
        f"removes {percent(gain)} of that error" + (", which is not much." if gain < 0.1 else ".")
    )


def tested(data: Lesson, fit: Fit, predictors: Array) -> str:
    """The one look at the test rows."""
    if not len(data.test):
        return "This study keeps no test set, so there is no independent score to report."
    y = data.y[data.test]
    scored, level = fit.score(predictors[data.test], y), data.y[data.train].mean()
    return sentences(
        f"On the {plural(len(y), 'test row')} the final fit has an MSE of {number(scored.mse)}, "
        f"which is an RMSE of {amount(scored.rmse, data.target)}.",
        against_the_mean("the fit", scored.mse, np.square(y - level).mean()),
    )


def one_split(curve: Curve) -> str:
    """How the validation error behaves beyond its lowest point."""
    top, best = curve.candidates[-1], curve.best
    opening = f"Here the validation error is lowest at degree {best}"
    opening += ", so on this split x does not help at all." if best == 0 else "."
    if best == top:
        return f"{opening} That is the highest degree fitted, so this split shows no overfitting."
    if curve.mse[-1] <= 1.1 * curve.best_mse + curve.rows.rounding_mse:
        return f"{opening} Degree {top} does almost as well, so little is lost by going too high."
    return (
        f"{opening} By degree {top} it has gone from {number(curve.best_mse)} to "
        f"{number(curve.mse[-1])}, while the training error is down to "
        f"{number(curve.train_mse[-1])}: that is overfitting."
    )


def winners(curves: Sequence[Curve], noun: str) -> str:
    """Which degrees won, over curves that differ only in their `noun`."""
    wins = Counter(curve.best for curve in curves).most_common()
    lows = [curve.best_mse for curve in curves]
    return sentences(
        f"Degree {wins[0][0]} wins with all {plural(len(curves), noun)}."
        if len(wins) == 1
        else f"The {plural(len(curves), noun)} choose {len(wins)} different degrees, from "
        f"{min(wins)[0]} to {max(wins)[0]}; the most successful wins {wins[0][1]} of them.",
        max(lows) > curves[0].rows.rounding_mse
        and f"The winner’s error runs from {interval(min(lows), max(lows))}.",
    )


def two_rules(lowest: Curve, cautious: Curve, y: Column) -> str:
    """What the one-standard-error rule changes."""
    if cautious.best == lowest.best:
        return f"Here both rules choose degree {lowest.best}."
    before, after = (amount(curve.best_mse**0.5, y) for curve in (lowest, cautious))
    return f"Here the rule moves from degree {lowest.best} to degree {cautious.best}, " + (
        "at no visible cost in error."
        if before == after
        else f"and the cross-validated RMSE from {before} to {after}."
    )
