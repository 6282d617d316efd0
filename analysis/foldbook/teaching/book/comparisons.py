"""Sentences that compare the errors of fits, candidates and designs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from foldbook.core.curve import Curve
from foldbook.core.fit import Fit
from foldbook.core.rotation import ThreeWay
from foldbook.core.rows import Array
from foldbook.datasets import Column
from foldbook.errors import FoldbookError
from foldbook.families.bent_line.family import BentLine
from foldbook.families.bent_line.fit import BentFit
from foldbook.families.polynomial.family import Polynomial
from foldbook.families.ridge.family import Ridge
from foldbook.teaching.book.lesson import Lesson
from foldbook.views.sentences.quantities import amount, candidate, place, sentences, span, step
from foldbook.wording import distinct, interval, listing, number, percent, plural

PENALTY = Ridge.parameter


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


def gain(curve: Curve) -> str:
    """What the best penalty gains over none. The grid must start at 0."""
    chosen, plain = candidate(curve.family.parameter, curve.best), curve.mse[0]
    if curve.best == 0:
        return "Cross-validation chooses λ = 0: on these rows ridge gains nothing on least squares."
    share, freedom = 1 - curve.best_mse / plain, curve.fit().degrees_of_freedom
    best, unpenalised = distinct([curve.best_mse, plain])
    return sentences(
        f"Cross-validation chooses {chosen}, with an MSE of {best} against {unpenalised} for least "
        "squares.",
        "A gain of under 1% is of no practical use."
        if share < 0.01
        else f"That is a gain of {percent(share)}.",
        freedom < 0.05
        and "At this penalty the weights have all but vanished: ridge has found that the mean "
        "predicts best.",
    )


def nested_choices(rotation: ThreeWay, plain: Curve) -> str:
    """What each test fold chose, and the nested estimate beside the lowest plain one."""
    if set(rotation.choices) == {plain.best}:
        return (
            f"Here every test fold gets {candidate(PENALTY, plain.best)}, which plain "
            "cross-validation chooses too, so the two errors are the same. Nesting costs nothing "
            "unless it changes a choice."
        )
    picks = listing(number(penalty, trim=True) for penalty in np.unique(rotation.choices))
    change = rotation.nested_mse / plain.best_mse - 1 if plain.best_mse else 0.0
    size = "less than 1%" if abs(change) < 0.01 else f"{abs(change):,.0%}"
    return sentences(
        f"Plain cross-validation takes {candidate(PENALTY, plain.best)} for every fold, whereas "
        f"the inner loops choose λ = {picks}.",
        f"That {'lowers' if change < 0 else 'raises'} the estimated error by {size}.",
        change < 0
        and "Nesting raises it on average, but not in every sample, and not in this one.",
    )
