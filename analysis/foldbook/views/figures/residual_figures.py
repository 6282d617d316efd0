"""Figures of a fit's residuals."""

import numpy as np
from matplotlib.axes import Axes

from foldbook.core.rows import Array
from foldbook.datasets import Column
from foldbook.inference.diagnostics import Diagnostics
from foldbook.views.figures.drawing import Caption, label, scatter
from foldbook.views.sentences import checks
from foldbook.views.sentences.quantities import Y, amounts, sentences, titled
from foldbook.views.style import LOOKS, MUTED, styled
from foldbook.wording import number


@styled()
def residuals(axes: Axes, diagnostics: Diagnostics, y: Column = Y) -> Caption:
    """Residuals against fitted values."""
    values = diagnostics.residuals
    axes.axhline(0, color=MUTED, linewidth=1)
    sampled = scatter(axes, diagnostics.fitted, values)
    axes.locator_params(axis="x", nbins=4)
    label(axes, titled("fitted value", y.unit), titled("residual", y.unit))
    return Caption(
        sentences("Residuals against fitted values: a good fit leaves a level band.", sampled),
        sentences(
            f"Residuals run from {amounts([values.min(), values.max()], y)}.",
            checks.spread(diagnostics),
        ),
    )


@styled()
def quantiles(axes: Axes, diagnostics: Diagnostics) -> Caption:
    """The normal Q-Q plot of the studentised residuals."""
    expected = diagnostics.normal_quantiles
    ends = [expected.min(), expected.max()]
    axes.plot(ends, ends, color=MUTED, linewidth=1)
    scatter(axes, expected, diagnostics.studentised)
    label(axes, "normal quantile", "studentised residual")
    return Caption(
        "Q-Q plot: normal errors would follow the line.",
        sentences("Sorted residuals against normal quantiles.", checks.tails(diagnostics)),
    )


@styled()
def influence(
    axes: Axes, diagnostics: Diagnostics, lines: Array | None = None, line_word: str = "row"
) -> Caption:
    """Residuals against leverage. `lines` numbers all the rows; by default they count from 1."""
    leverage, studentised = diagnostics.leverage, diagnostics.studentised
    axes.axhline(0, color=MUTED, linewidth=1)
    scatter(axes, leverage, studentised)
    top = np.argsort(-diagnostics.cooks_distance, kind="stable")[:3]
    names = diagnostics.rows[top] + 1 if lines is None else lines[diagnostics.rows[top]]
    axes.plot(leverage[top], studentised[top], "o", color=LOOKS["validate"].color)
    # Each label takes its own side, since influential rows often lie together.
    sides = np.array([(-4, 2), (2, 5), (4, -7)])[leverage[top].argsort().argsort()]
    for row, name, offset in zip(top, names, sides, strict=True):
        axes.annotate(
            str(name), (leverage[row], studentised[row]), offset, textcoords="offset points",
            ha="left" if offset[0] > 0 else "right", fontsize=7,
        )  # fmt: skip
    axes.margins(0.12)
    axes.locator_params(axis="x", nbins=3)
    label(axes, "leverage", "studentised residual")
    return Caption(
        f"Influence: the rows that move the fit most carry their {line_word} numbers.",
        f"Residuals against leverage. The largest Cook’s distance is "
        f"{number(diagnostics.cooks_distance[top[0]], 2)}, on {line_word} {names[0]}.",
    )
