"""The figures that a study does not have. Like a study's, each returns its caption."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from foldbook.core.fit import Fit
from foldbook.core.rows import Array
from foldbook.datasets import Column
from foldbook.views.figures.drawing import Caption, candidate_axis, label, scatter
from foldbook.views.figures.fit_figures import outline
from foldbook.views.sentences.quantities import X, Y, sentences
from foldbook.views.style import INK, LOOKS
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
