"""The students' figures. None of them, nor any caption or alt text, depends on what was chosen."""

from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from foldbook.core.designs import kfold
from foldbook.teaching.handout.lab import Lab
from foldbook.views.figures.curve_figures import OFF_SCALE, cv_curve
from foldbook.views.figures.drawing import Caption, label, scatter
from foldbook.views.figures.fold_diagram import fold_diagram
from foldbook.views.pages.page import compose
from foldbook.views.sentences.quantities import sentences
from foldbook.views.style import LOOKS, styled
from foldbook.wording import listing


def figures(lab: Lab) -> dict[str, tuple[Figure, Caption]]:
    return {
        "folds": compose([partial(fold_diagram, folds=kfold(20, 5))], 1.75),
        "fits": _fits(lab),
        "curve": compose([partial(_unmarked_curve, lab=lab)], 2.3),
    }


def _shown_degrees(lab: Lab) -> list[int]:
    """The lowest, a middling and the highest degree, whatever their errors."""
    degrees = lab.degrees.candidates.tolist()
    degrees = degrees[1:] if len(degrees) > 3 else degrees
    return [degrees[0], degrees[max(1, len(degrees) // 4)], degrees[-1]]


@styled()
def _fits(lab: Lab) -> tuple[Figure, Caption]:
    degrees, y = _shown_degrees(lab), lab.study.data.target
    panels = [partial(_fit, lab=lab, degree=degree) for degree in degrees]
    figure, _ = compose(panels, 1.9, titles=[f"degree {degree}" for degree in degrees])
    label(figure.axes[0], y=y)
    for axes in figure.axes[1:]:
        axes.tick_params(labelleft=False)
    fitted = f"Polynomials of degree {listing(map(str, degrees))}, fitted to the training rows."
    return figure, Caption(fitted, f"Three scatter plots of {y.label} by {lab.x.label}. {fitted}")


def _fit(axes: Axes, lab: Lab, degree: int) -> Caption:
    rows = lab.degrees.rows
    scatter(axes, rows.x, rows.y, markersize=3 if len(rows) < 300 else 2)
    grid = np.linspace(rows.x.min(), rows.x.max(), 400)
    axes.plot(grid, lab.degrees.fit(degree).predict(grid), "-", color=LOOKS["polynomial"].color)
    margin = 0.15 * np.ptp(rows.y)
    axes.set_ylim(rows.y.min() - margin, rows.y.max() + margin)
    axes.locator_params(nbins=4)
    label(axes, lab.x)
    return Caption("", "")


def _unmarked_curve(axes: Axes, lab: Lab) -> Caption:
    own = cv_curve(axes, replace(lab.degrees, best=None), lab.study.data.target)
    return Caption(
        sentences(
            "Training MSE and CV MSE (validation) by degree. The band is ± one standard error.",
            OFF_SCALE in own.text and OFF_SCALE,
        ),
        "Two lines show training and validation error by degree. The table of errors gives the "
        "validation values.",
    )
