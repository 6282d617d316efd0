"""The figure behind a bend's interval."""

import numpy as np
from matplotlib.axes import Axes

from foldbook.datasets import Column
from foldbook.errors import FoldbookError
from foldbook.studies.analysis import Analysis
from foldbook.views.figures.drawing import Caption, label
from foldbook.views.sentences.quantities import fitted, place, span, target, titled
from foldbook.views.style import INK, LOOKS, MUTED, styled

PROFILE = (
    "The RMSE of the fit to all rows as a bend moves. Its 95% interval, shaded, spans the places "
    "under the dashed threshold."
)


@styled()
def bend_profile(axes: Axes, study: Analysis, index: int = 0) -> Caption:
    """The fit's RMSE as one bend moves, and the threshold that gives its interval."""
    if not (study.bend and study.x and index < len(study.bend.bends)):
        raise FoldbookError("This study has no such bend to draw.")
    bend, x, color = study.bend.bends[index], study.x, LOOKS["bent-line"].color
    axes.axvspan(*bend.interval, color=color, alpha=0.16, linewidth=0)
    total = study.rows.row_weights.sum()
    rmse, threshold = np.sqrt(bend.rss / total), np.sqrt(bend.threshold / total)
    axes.plot(bend.locations, rmse, "-", color=color)
    axes.axhline(threshold, color=INK, linestyle="--", linewidth=0.9)
    axes.axvline(bend.estimate, color=MUTED, linewidth=0.9)
    # Far from a clear bend the curve climbs so high that the crossing would be lost.
    least, rise = rmse.min(), threshold - rmse.min()
    if 1e-5 * rmse.max() < 12 * rise < np.ptp(rmse):
        near = bend.locations[rmse < least + 12 * rise]
        axes.set(ylim=(least - rise, least + 12 * rise))
        if np.ptp(near) > 0:
            axes.set_xlim(near.min(), near.max())
    axes.locator_params(axis="x", nbins=5)
    which = f"bend {index + 1}" if len(study.bend.bends) > 1 else "the bend"
    along = Column("", x.kind, f"{which} in {x.label}", x.unit)
    y = fitted(study, "bent-line")
    label(axes, along, titled("RMSE", y.unit) + ", on the fitted scale" * (y != target(study)))
    return Caption(
        PROFILE,
        f"A curve that is lowest at {place(bend.estimate, x)} and under its threshold from "
        f"{span(bend.interval, x)}.",
    )
