"""Figures of the choice among families, and of what more rows would do for it."""

import numpy as np
from matplotlib.axes import Axes

from foldbook.datasets import Column
from foldbook.inference.resampling import LearningCurve
from foldbook.studies.analysis import Analysis
from foldbook.views.figures.drawing import Caption, label, log_scale
from foldbook.views.sentences import choice
from foldbook.views.sentences.quantities import (
    Y,
    family_name,
    sentences,
    squared,
    target,
    the,
    titled,
)
from foldbook.views.style import INK, LOOKS, styled
from foldbook.wording import roughly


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
