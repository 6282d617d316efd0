"""Figures of fitted models. Like the report's, each draws on axes and returns its caption."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from foldbook.core.fit import Fit
from foldbook.core.rows import Array
from foldbook.datasets import Column
from foldbook.views.figures.drawing import Caption, label, scatter
from foldbook.views.figures.fit_figures import outline
from foldbook.views.sentences.quantities import X, Y, sentences, titled
from foldbook.views.style import INK, LOOKS, MUTED
from foldbook.wording import listing, number


def fits(
    axes: Axes,
    x: Array,
    y: Array,
    drawn: Mapping[str, Fit],
    columns: tuple[Column, Column] | None = None,
    truth: Callable[[Array], Array] | None = None,
) -> Caption:
    """The rows under some fits, which a legend names if there are several."""
    sampled, courses, columns = scatter(axes, x, y), [], columns or (X, Y)
    for (name, fit), look in zip(drawn.items(), ("bent-line", "polynomial", "ridge"), strict=False):
        grid = outline(fit, x.min(), x.max())
        line = fit.predict(grid)
        axes.plot(grid, line, **LOOKS[look].line, label=name)
        start, end = np.where(np.abs(line) > 1e-9 * np.ptp(y), line, 0)[[0, -1]]
        courses.append(f"{name} runs from {number(start)} to {number(end)}")
    _frame(axes, x, y, columns, truth)
    if len(drawn) > 1:
        axes.legend(fontsize=7.5, handlelength=2.4)
    return Caption(
        sentences(f"The {len(y):,} rows, with {listing(drawn)}.", sampled),
        f"A scatter plot of {columns[1].label} against {columns[0].label}: {listing(courses)}.",
    )


def forecasts(axes: Axes, day: Array, y: Array, drawn: Mapping[str, Fit], known: int) -> Caption:
    """Fits to the first `known` days, carried on over the rest."""
    alt = fits(axes, day, y, drawn, (Column("day"), Column("position"))).alt
    axes.axvspan(day[known], day[-1], color=MUTED, alpha=0.15, linewidth=0)
    return Caption("A random walk and two fits. Neither has seen the shaded days.", alt)


def refits(axes: Axes, x: Array, drawn: Sequence[Fit], truth: Callable[[Array], Array]) -> Caption:
    """One model fitted to many samples."""
    grid = outline(drawn[0], x.min(), x.max())
    lines = np.array([fit.predict(grid) for fit in drawn])
    axes.plot(grid, lines.T, **LOOKS["bent-line"].line, linewidth=0.6, alpha=0.45)
    _frame(axes, x, 1.5 * truth(x), (X, Y), truth)
    spread, miss = lines.std(axis=0).mean(), np.abs(lines.mean(axis=0) - truth(grid)).mean()
    return Caption(
        f"Fits to {len(drawn)} samples.",
        f"A bundle of curves that vary by about {number(spread, 2)}, and whose centre misses the "
        f"truth by about {number(miss, 2)}.",
    )


def predictions(axes: Axes, observed: Array, predicted: Array, y: Column) -> Caption:
    ends = [observed.min(), observed.max()]
    axes.plot(ends, ends, color=MUTED, linewidth=1)
    scatter(axes, observed, predicted, 1_000)
    axes.locator_params(axis="x", nbins=3)
    label(axes, titled("observed", y.unit), titled("predicted", y.unit))
    return Caption(
        "Predicted against observed values.",
        f"Predictions run from {number(predicted.min())} to {number(predicted.max())}.",
    )


def _frame(
    axes: Axes,
    x: Array,
    y: Array,
    columns: tuple[Column, Column],
    truth: Callable[[Array], Array] | None,
) -> None:
    """Hold the scale to the rows, however far a curve swings."""
    if truth:
        grid = np.linspace(x.min(), x.max(), 200)
        axes.plot(grid, truth(grid), color=INK, linestyle="--", linewidth=1.1, label="the truth")
    axes.set_ylim(y.min() - 0.15 * np.ptp(y), y.max() + 0.15 * np.ptp(y))
    axes.locator_params(axis="x", nbins=5)
    label(axes, *columns)
