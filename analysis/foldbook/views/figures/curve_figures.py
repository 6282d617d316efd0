"""Figures of one family's candidates: their errors, their weights and how often each wins."""

import numpy as np
from matplotlib.axes import Axes

from foldbook.core.curve import Curve
from foldbook.datasets import Column, Encoding
from foldbook.errors import FoldbookError
from foldbook.families.ridge import family as ridge
from foldbook.families.ridge.family import RidgePath
from foldbook.inference.resampling import Stability
from foldbook.studies.analysis import Analysis
from foldbook.studies.rounding import roughly
from foldbook.views.figures.drawing import Caption, candidate_axis, label, log_scale, short
from foldbook.views.sentences import tuning
from foldbook.views.sentences.answer import negligible_mse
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
from foldbook.views.style import INK, LOOKS, MUTED, styled
from foldbook.wording import listing, number

OFF_SCALE = "Triangles mark errors beyond the scale."
_NAMED_PATHS = 5


@styled()
def cv_curve(axes: Axes, curve: Curve, y: Column = Y, x: Column | None = None) -> Caption:
    """Validation and training error for each candidate, with the chosen one ringed."""
    parameter, floor = curve.family.parameter, negligible_mse(curve.rows)
    at = candidate_axis(axes, parameter, curve.candidates, x or X)
    order, few = np.argsort(at), len(at) <= 20
    mse, train = (np.where(each > floor, each, 0) for each in (curve.mse, curve.train_mse))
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
        line = getattr(LOOKS[look], marks) | ({} if parameter != "shape" else {"linestyle": ""})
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
def ridge_path(axes: Axes, path: RidgePath, best: float | None = None, y: Column = Y) -> Caption:
    """Each standardised weight as λ grows, with the effective degrees of freedom along the top."""
    at = candidate_axis(axes, "penalty", path.penalties)
    order = np.argsort(at)
    marked = order[0] if best is None else np.abs(path.penalties - best).argmin()
    largest = np.argsort(-np.abs(path.weights[marked]), kind="stable")
    axes.plot(at[order], path.weights[order][:, largest[_NAMED_PATHS:200]], "-", c="#c3c9cf", lw=1)
    named = largest[:_NAMED_PATHS]
    looks = [LOOKS[name] for name in ("bent-line", "polynomial", "ridge", "line", "test")]
    lines = [
        axes.plot(at[order], path.weights[order, j], **look.line)[0]
        for j, look in zip(named, looks, strict=False)
    ]
    names = [short(path.names[j], 24) for j in named]
    axes.legend(lines, names, loc="center left", bbox_to_anchor=(1, 0.5))
    if best is not None:
        axes.axvline(at[marked], color=MUTED, linewidth=0.9)
    # Nearly dependent columns take vast weights near λ = 0, which would flatten all the rest.
    usual = np.abs(path.weights[[marked, order[len(order) // 2]]]).max()
    if clipped := np.abs(path.weights).max() > 10 * usual > 0:
        axes.set_ylim(-3 * usual, 3 * usual)
    ticks = order[np.unique(np.linspace(0, len(order) - 1, 8).round().astype(int))]
    above = axes.secondary_xaxis("top")
    above.set_xticks(at[ticks], [f"{value:.1f}" for value in path.degrees_of_freedom[ticks]])
    above.set_xticks([], minor=True)
    above.set_xlabel("effective degrees of freedom")
    label(axes, y=titled("weight per standard deviation", y.unit))
    return Caption(
        sentences(
            "Ridge weights of the standardised predictors as λ grows.",
            best is not None
            and f"The upright line is at {candidate('penalty', best)}, which leaves "
            f"{number(path.degrees_of_freedom[marked])} effective degrees of freedom.",
            len(largest) > len(named) and f"The {len(named)} largest weights are named.",
            clipped and "At small λ some run off the scale.",
        ),
        f"Lines shrink toward zero as λ grows. The largest belong to {listing(names)}.",
    )


def ridge_weights(axes: Axes, study: Analysis) -> Caption:
    """A study's `ridge_path`, on its training rows."""
    if "ridge" not in study.families:
        raise FoldbookError("This study has no ridge model.")
    curve, terms = study.families["ridge"].curve, Encoding.learn(study.data, study.plan.train).terms
    names = [t.label for t in terms]
    path = ridge.ridge_path(curve.rows, curve.candidates, names)
    return ridge_path(axes, path, curve.best, target(study))


@styled()
def stability(axes: Axes, wins: Stability, x: Column | None = None) -> Caption:
    """How many fold seeds each candidate won."""
    at = candidate_axis(axes, wins.parameter, wins.candidates, x or X)
    won = wins.wins > 0
    axes.plot(at, np.zeros(len(at)), "|", color=MUTED, markersize=3)
    axes.vlines(at[won], 0, wins.wins[won], LOOKS["bent-line"].color, lw=7 if len(at) < 15 else 2)
    axes.set_ylim(0, wins.wins.sum() * 1.04)
    axes.locator_params(axis="y", integer=True, nbins=4)
    label(axes, y="wins")
    return Caption(
        f"How often each {wins.parameter} won over {wins.wins.sum()} shuffles of the folds.",
        f"Bars of wins: {tuning.wins(wins, x)}.",
    )
