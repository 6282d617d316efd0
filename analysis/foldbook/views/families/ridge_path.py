"""The figure of ridge's weights as λ grows."""

import numpy as np
from matplotlib.axes import Axes

from foldbook.datasets import Column
from foldbook.errors import FoldbookError
from foldbook.families.ridge import family as ridge
from foldbook.families.ridge.family import Ridge, RidgePath
from foldbook.studies.analysis import Analysis
from foldbook.views.figures.drawing import Caption, candidate_axis, label, short
from foldbook.views.sentences.quantities import Y, candidate, fitted, sentences, titled
from foldbook.views.style import MUTED, SERIES, styled
from foldbook.wording import listing

_NAMED_PATHS = 5


@styled()
def ridge_path(axes: Axes, path: RidgePath, best: float | None = None, y: Column = Y) -> Caption:
    """Each standardised weight as λ grows, with the effective degrees of freedom along the top."""
    at = candidate_axis(axes, Ridge.parameter, path.penalties)
    order = np.argsort(at)
    marked = order[0] if best is None else np.abs(path.penalties - best).argmin()
    largest = np.argsort(-np.abs(path.weights[marked]), kind="stable")
    axes.plot(at[order], path.weights[order][:, largest[_NAMED_PATHS:200]], "-", c="#c3c9cf", lw=1)
    named = largest[:_NAMED_PATHS]
    lines = [
        axes.plot(at[order], path.weights[order, j], **look.line)[0]
        for j, look in zip(named, SERIES, strict=False)
    ]
    names = [short(path.names[j], 24) for j in named]
    axes.legend(
        lines, names, loc="center left", bbox_to_anchor=(1, 0.5), handlelength=2, fontsize=7.5
    )
    if best is not None:
        axes.axvline(at[marked], color=MUTED, linewidth=0.9)
    # Nearly dependent columns take vast weights near λ = 0, which would flatten all the rest.
    usual = np.abs(path.weights[[marked, order[len(order) // 2]]]).max()
    if clipped := np.abs(path.weights).max() > 10 * usual > 0:
        axes.set_ylim(-3 * usual, 3 * usual)
    ticks = order[np.unique(np.linspace(0, len(order) - 1, 6).round().astype(int))]
    above = axes.secondary_xaxis("top")
    above.set_xticks(at[ticks], [f"{value:.1f}" for value in path.degrees_of_freedom[ticks]])
    above.set_xticks([], minor=True)
    above.set_xlabel("effective degrees of freedom")
    label(axes, y=titled("weight per standard deviation", y.unit))
    return Caption(
        sentences(
            "Ridge weights of the standardised predictors as λ grows.",
            best is not None and f"The upright line is at {candidate(Ridge.parameter, best)}.",
            len(largest) > len(named) and "The largest weights are named.",
            clipped and "At small λ some run off the scale.",
        ),
        f"Lines shrink toward zero as λ grows. The largest belong to {listing(names)}.",
    )


def ridge_weights(axes: Axes, study: Analysis, index: int = 0) -> Caption:
    """A study's `ridge_path`, on its training rows."""
    if "ridge" not in study.families:
        raise FoldbookError("This study has no ridge model.")
    curve = study.families["ridge"].curve
    names = [each.label for each in curve.rows.inputs]
    path = ridge.ridge_path(curve.rows, curve.candidates, names)
    return ridge_path(axes, path, curve.best, fitted(study, "ridge"))
