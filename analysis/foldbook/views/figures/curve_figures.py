"""Figures of cross-validation: by candidate, by fold seed, by family and by number of rows."""

import numpy as np
from matplotlib.axes import Axes

from foldbook.core import Curve, Parameter
from foldbook.datasets import Column
from foldbook.inference.resampling import LearningCurve, Stability
from foldbook.studies.analysis import Analysis
from foldbook.views.figures.drawing import Caption, candidate_axis, label, log_scale
from foldbook.views.sentences import choice
from foldbook.views.sentences.quantities import (
    X,
    Y,
    candidate,
    family_name,
    sentences,
    squared,
    target,
    the,
    titled,
)
from foldbook.views.style import BLUE, INK, LOOKS, MUTED, styled
from foldbook.wording import roughly

OFF_SCALE = "Triangles mark errors beyond the scale."


@styled()
def cv_curve(axes: Axes, curve: Curve, y: Column = Y, x: Column | None = None) -> Caption:
    """Validation and training error for each candidate, with the chosen one ringed."""
    parameter = Parameter(curve.family.parameter)
    at = candidate_axis(axes, parameter, curve.candidates, x or X)
    order, few = np.argsort(at), len(at) <= 20
    mse, train = (np.where(curve.rows.is_exact(e), 0, e) for e in (curve.mse, curve.train_mse))
    # Wild candidates would flatten the rest, so the scale stops a little above the simplest one.
    simplest = mse[curve.family.complexity(curve.candidates).argmin()]
    top = min(mse.max(), max(2 * simplest, 100 * mse.min()))
    if exact := mse.min() == 0:
        top = top or float(curve.rows.y.var())
    beyond, logarithmic = mse > top, top > 10 * mse.min() > 0

    color, marks = LOOKS["validate"].color, "both" if few else "line"
    low, high = (mse - curve.se)[order], (mse + curve.se)[order]
    axes.fill_between(at[order], low, high, color=color, alpha=0.14, linewidth=0)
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
        log_scale(axes, max(train.min(), mse.min() / 30) / 1.3, top * 1.5)
    else:
        ceiling = min(high.max(), 1.5 * top)
        bottom = max(0, min(train.min(), low.min()))
        axes.set_ylim(max(0, bottom - 0.06 * (ceiling - bottom)), ceiling * 1.02)
    if beyond.any():
        axes.plot(at[beyond], np.full(beyond.sum(), top * 1.35), "^", color=INK, markersize=4)
    label(axes, y=titled("MSE", squared(y)) + ", log scale" * bool(logarithmic))
    axes.legend(handlelength=2, fontsize=7.5)
    return Caption(
        sentences(
            f"Cross-validated error of {the(curve.family.name)} by {parameter}, with a band of one "
            "standard error. The ring marks the choice.",
            beyond.any() and OFF_SCALE,
        ),
        f"Validation error by {parameter}. It is lowest with "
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
        f"How often each {wins.parameter} won over {wins.wins.sum()} shuffles of the folds.",
        f"Bars of wins: {choice.wins(wins, x)}.",
    )


@styled()
def comparison(axes: Axes, study: Analysis) -> Caption:
    """Each family's nested error less the chosen family's, with a paired 95% interval."""
    chosen, families = study.chosen, study.families
    gaps = choice.gaps(study)
    # A family far behind would squeeze the close contests into a dot.
    ceiling = max(3 * families[chosen].mse, min(families[name].mse for name in gaps or families))
    close = [name for name in gaps if families[name].mse <= ceiling]
    ends = np.array([0.0, *(end for name in close for end in gaps[name].interval)])
    margin = 0.12 * np.ptp(ends) or 1.0
    right = ends.max() + margin
    axes.axvline(0, color=INK, linewidth=0.9)
    for row, name in enumerate(families):
        gap, look = gaps.get(name), LOOKS[name]
        if gap and not gap.estimate <= right:
            axes.text(right, row, f"{roughly(gap.estimate)} →", ha="right", va="center")
            continue
        if gap:
            axes.plot(gap.interval, [row, row], color=look.color, linestyle="-")
        axes.plot(gap.estimate if gap else 0, row, **look.points, markersize=6)
    names = [family_name(name) + " (chosen)" * (name == chosen) for name in families]
    axes.set_yticks(range(len(names)), names)
    axes.set(xlim=(ends.min() - margin, right), ylim=(len(names) - 0.5, -0.5))
    axes.grid(False, axis="y")
    label(axes, titled(f"nested MSE above that of {the(chosen)}", squared(target(study))))
    return Caption(
        sentences(
            f"Each family against {the(chosen)} on the same held-out rows, with 95% intervals.",
            "Where an interval crosses zero, the data cannot settle the order.",
            any(gap.estimate > right for gap in gaps.values()) and "Arrows point off the scale.",
        ),
        sentences("Intervals around each family’s excess error.", choice.contests(study)),
    )


@styled()
def learning_curve(axes: Axes, curve: LearningCurve, y: Column = Y) -> Caption:
    """Training and validation error by the number of training rows."""
    train, validation = curve.train_mse, curve.validation_mse
    axes.plot(curve.sizes, validation, **LOOKS["validate"].both, label="validation")
    axes.plot(curve.sizes, train, **LOOKS["train"].both, label="training")
    if logarithmic := bool(validation.max() > 10 * validation.min() > 0):
        log_scale(axes, max(train.min(), validation.min() / 30) / 1.3, validation.max() * 1.5)
    else:
        axes.set_ylim(0, 1.1 * max(validation.max(), train.max()) or 1)
    axes.locator_params(axis="x", integer=True, nbins=6)
    label(axes, "training rows", titled("MSE", squared(y)) + ", log scale" * logarithmic)
    axes.legend()
    return Caption(
        "Error of the chosen model as it is fitted to more of the training rows.",
        f"Validation error goes from {roughly(validation[0])} to {roughly(validation[-1])}, and "
        f"training error from {roughly(train[0])} to {roughly(train[-1])}.",
    )
