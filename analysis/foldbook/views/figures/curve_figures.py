"""Figures of one family's candidates: their errors, their weights and how often each wins."""

import numpy as np
from matplotlib.axes import Axes

from foldbook.core.curve import Curve
from foldbook.core.family import Parameter
from foldbook.datasets import Column
from foldbook.inference.resampling import Stability
from foldbook.views.figures.drawing import Caption, candidate_axis, label, log_scale
from foldbook.views.sentences import tuning
from foldbook.views.sentences.quantities import (
    X,
    Y,
    candidate,
    sentences,
    squared,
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
    mse, train = (
        np.where(curve.rows.is_exact(each), 0, each) for each in (curve.mse, curve.train_mse)
    )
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
            {} if parameter.axis != "names" else {"linestyle": ""}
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
        f"Bars of wins: {tuning.wins(wins, x)}.",
    )
