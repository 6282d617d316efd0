"""Figures of cross-validation: by candidate, by fold seed, by family and by number of rows."""

from typing import Literal

import numpy as np
from matplotlib.axes import Axes

from foldbook.core import Curve, Parameter
from foldbook.datasets import Column
from foldbook.inference.resampling import LearningCurve, Stability
from foldbook.studies.explained import Explained
from foldbook.studies.misses import contenders
from foldbook.views.figures.drawing import (
    OFF_SCALE,
    Caption,
    candidate_axis,
    key_above,
    label,
    log_scale,
    short,
)
from foldbook.views.sentences import choice
from foldbook.views.sentences.quantities import (
    X,
    Y,
    candidate,
    sentences,
    squared,
    target,
    the,
    titled,
)
from foldbook.views.style import BLUE, INK, LOOKS, MUTED, styled
from foldbook.wording import roughly


@styled()
def cv_curve(
    axes: Axes,
    curve: Curve,
    y: Column = Y,
    x: Column | None = None,
    measure: Literal["MSE", "RMSE"] = "MSE",
) -> Caption:
    """Validation and training error for each candidate, with the chosen one ringed."""
    parameter = Parameter(curve.family.parameter)
    at = candidate_axis(axes, parameter, curve.candidates, x or X)
    order, few = np.argsort(at), len(at) <= 20
    rows, power = curve.rows.in_units, 0.5 if measure == "RMSE" else 1
    squares = (curve.mse, curve.train_mse, curve.mse - curve.se, curve.mse + curve.se)
    mse, train, low, high = (np.where(rows.is_exact(e), 0, e) ** power for e in squares)
    # Wild candidates would flatten the rest, so the scale stops a little above the simplest one.
    simplest = mse[curve.family.complexity(curve.candidates).argmin()]
    top = min(mse.max(), max(2**power * simplest, 100**power * mse.min()))
    if exact := mse.min() == 0:
        top = top or float(rows.y.var()) ** power
    beyond, logarithmic = mse > top, top > (4 if power < 1 else 10) * mse.min() > 0

    color, marks = LOOKS["validate"].color, "both" if few else "line"
    axes.fill_between(at[order], low[order], high[order], color=color, alpha=0.14, linewidth=0)
    for errors, look, name in ((mse, "validate", "validation"), (train, "train", "training")):
        line = getattr(LOOKS[look], marks) | (
            {"linestyle": ""} if parameter.axis == "names" else {}
        )
        axes.plot(at[order], errors[order], **line, markersize=3, label=name)
    chosen = curve.candidates == curve.best
    axes.plot(at[chosen], mse[chosen], "o", color=INK, markersize=9, fillstyle="none")
    if exact:
        axes.set_ylim(-0.08 * top, 1.5 * top)
    elif logarithmic:
        log_scale(axes, max(train.min(), mse.min() / 30**power) / 1.3, top * 1.5)
    else:
        ceiling = min(high.max(), 1.5 * top)
        bottom = max(0, min(train.min(), low.min()))
        axes.set_ylim(max(0, bottom - 0.06 * (ceiling - bottom)), ceiling * 1.02)
    if beyond.any():
        axes.plot(at[beyond], np.full(beyond.sum(), top * 1.35), "^", color=INK, markersize=4)
    unit = y.unit if measure == "RMSE" else squared(y)
    label(axes, y=titled(measure, unit) + ", log scale" * bool(logarithmic))
    if measure == "RMSE":
        key_above(axes)
    else:
        axes.legend(handlelength=2, fontsize=7.5)
    return Caption(
        sentences(
            f"Cross-validated error of {the(curve.family.name)} by {parameter}, with a band of one "
            "standard error. The ring marks the choice.",
            beyond.any() and OFF_SCALE,
        ),
        f"Validation {measure} by {parameter}. It is lowest with "
        f"{candidate(parameter, curve.candidates[curve.mse.argmin()], x)}, at "
        f"{roughly(mse.min())}, and reaches {roughly(mse.max())}.",
    )


@styled()
def stability(axes: Axes, wins: Stability, x: Column | None = None) -> Caption:
    """How many fold seeds each candidate won."""
    at = candidate_axis(axes, wins.parameter, wins.candidates, x or X)
    won = wins.wins > 0
    axes.plot(at, np.zeros(len(at)), "|", color=MUTED, markersize=3)
    axes.vlines(at[won], 0, wins.wins[won], BLUE, lw=7 if len(at) < 15 else 2)
    axes.set_ylim(0, wins.wins.sum() * 1.04)
    axes.locator_params(axis="y", integer=True, nbins=4)
    label(axes, y="wins")
    return Caption(
        f"Wins over the shuffles, by {Parameter(wins.parameter).heading}.",
        f"Bars of wins: {choice.wins(wins, x)}.",
    )


@styled()
def comparison(axes: Axes, study: Explained) -> Caption:
    """Each family's nested RMSE, with a 95% interval for its gap to the chosen family's."""
    found = contenders(study)
    errors = {name: np.inf if each.nested is None else each.nested for name, each in found.items()}
    own, others = errors[study.chosen], [errors[name] for name in found if name != study.chosen]
    # A family far behind would squeeze the close contests into a dot.
    ceiling = max(1.75 * own, min(others, default=own))
    ends = np.array([e for n in found if errors[n] <= ceiling for e in found[n].interval], float)
    margin = 0.12 * (np.nanmax(ends) - np.nanmin(ends)) or 1.0
    right = np.nanmax(ends) + margin
    axes.axvline(own, color=INK, linewidth=0.9)
    for row, (name, each) in enumerate(found.items()):
        look = LOOKS[name if name in study.families else "test"]
        if errors[name] > right:
            axes.text(right, row, f"{roughly(errors[name])} →", ha="right", va="center")
        else:
            axes.plot(np.array(each.interval, float), [row, row], color=look.color, linestyle="-")
            axes.plot(errors[name], row, **look.points, markersize=6)
    names = [short(choice.called(study, n), 26) + " (chosen)" * (n == study.chosen) for n in found]
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set(xlim=(np.nanmin(ends) - margin, right), ylim=(len(names) - 0.5, -0.5))
    axes.grid(False, axis="y")
    label(axes, titled("nested RMSE", target(study).unit))
    return Caption(
        sentences(
            f"Each family against {the(study.chosen)} on the same held-out rows, with 95% "
            "intervals for the gap. The more of one lies across the upright line, the less sure "
            "the order.",
            max(errors.values()) > right and "Arrows point off the scale.",
        ),
        sentences("Intervals around each family’s error.", choice.contests(study)),
    )


@styled()
def learning_curve(axes: Axes, curve: LearningCurve, y: Column = Y) -> Caption:
    """Training and validation error by the number of training rows."""
    train, validation = np.sqrt([curve.train_mse, curve.validation_mse])
    axes.plot(curve.sizes, validation, **LOOKS["validate"].both, label="validation")
    axes.plot(curve.sizes, train, **LOOKS["train"].both, label="training")
    if logarithmic := bool(validation.max() > 4 * validation.min() > 0):
        log_scale(axes, max(train.min(), validation.min() / 6) / 1.3, validation.max() * 1.5)
    else:
        axes.margins(y=0.15)
    axes.locator_params(axis="x", integer=True, nbins=6)
    label(axes, "training rows", titled("RMSE", y.unit) + ", log scale" * logarithmic)
    key_above(axes)
    return Caption(
        "The chosen model, fitted to more and more of the rows.",
        f"Validation error goes from {roughly(validation[0])} to {roughly(validation[-1])}, and "
        f"training error from {roughly(train[0])} to {roughly(train[-1])}.",
    )
