"""Figures of held-out errors and of the splits behind them. Each returns its caption."""

from collections.abc import Mapping, Sequence
from itertools import permutations

import numpy as np
from matplotlib.axes import Axes

from foldbook.core.curve import Curve
from foldbook.core.rows import Array
from foldbook.datasets import Column
from foldbook.views.figures.drawing import Caption, candidate_axis, label, log_scale
from foldbook.views.sentences.quantities import X, sentences, squared, titled
from foldbook.views.style import INK, LOOKS
from foldbook.wording import number

_SERIES = ("validate", "train", "ridge", "bent-line", "mean")


def errors(
    axes: Axes,
    parameter: str,
    candidates: Array,
    series: Mapping[str, Array],
    what: str,
    text: str,
    x: Column = X,
) -> Caption:
    """Some measures of error by candidate, with the lowest point of the first ringed."""
    at = candidate_axis(axes, parameter, candidates, x)
    for (name, values), look in zip(series.items(), _SERIES, strict=False):
        marks = LOOKS[look].both if len(at) <= 20 else LOOKS[look].line
        axes.plot(at, values, **marks, markersize=3, label=name)
    name, first = next(iter(series.items()))
    axes.plot(at[first.argmin()], first.min(), "o", color=INK, markersize=9, fillstyle="none")
    label(axes, y=what)
    if len(series) > 1:
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return Caption(
        text,
        f"The {name} starts at {number(first[0])}, is lowest at {number(first.min())} with "
        f"{parameter} {number(candidates[first.argmin()], trim=True)}, and ends at "
        f"{number(first[-1])}.",
    )


def split_curves(axes: Axes, curves: Sequence[Curve], y: Column) -> Caption:
    """The same validation curve from several splits."""
    floor = curves[0].rows.rounding_mse
    candidate_axis(axes, "degree", max((curve.candidates for curve in curves), key=len))
    for curve in curves:
        mse = np.maximum(curve.mse, floor)
        axes.plot(curve.candidates, mse, **LOOKS["validate"].line, linewidth=0.9, alpha=0.6)
        axes.plot(curve.best, max(curve.best_mse, floor), "o", color=INK, fillstyle="none")
    lows = np.maximum([curve.best_mse for curve in curves], floor)
    highest = max(curve.mse.max() for curve in curves)
    if logarithmic := bool(highest > 5 * lows.min()):
        log_scale(axes, lows.min() / 1.3, 1.3 * min(highest, 40 * lows.max()))
    label(axes, y=titled("validation MSE", squared(y)) + ", log scale" * logarithmic)
    return Caption(
        sentences(
            f"Validation error by degree for {len(curves)} splits of the same rows.",
            "A ring marks each split’s winner.",
            highest > 52 * lows.max() and "Some curves leave the top of the scale.",
        ),
        f"Curves whose lowest points run from {number(lows.min())} to {number(lows.max())}.",
    )


def rotation(axes: Axes, k: int) -> Caption:
    """Each fold's part in each split of the rotation."""
    pairs = list(permutations(range(1, k + 1), 2))
    for split, (test, validate) in enumerate(pairs, 1):
        for fold in range(1, k + 1):
            letter, color = {test: ("T", INK), validate: ("V", "#a84400")}.get(
                fold, ("", "#cfe6f5")
            )
            axes.bar(split, 0.86, 0.86, fold - 0.43, color=color)
            axes.text(split, fold, letter, color="white", ha="center", va="center")
    axes.set(xticks=range(1, len(pairs) + 1), yticks=range(1, k + 1), ylim=(k + 0.5, 0.5))
    axes.set(xlim=(0.5, len(pairs) + 0.5), xlabel="split", ylabel="fold", frame_on=False)
    axes.tick_params(length=0)
    axes.grid(False)
    return Caption(
        f"The {len(pairs)} splits of a rotation over {k} folds. T marks the test fold and V the "
        "validation fold; the pale folds train.",
        f"A grid in which T stays on each fold for {k - 1} splits while V visits the others.",
    )
