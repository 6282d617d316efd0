"""Figures of a fit against the data, and of its residuals."""

import numpy as np
from matplotlib.axes import Axes

from foldbook.core import Array
from foldbook.datasets import Column
from foldbook.errors import FoldbookError
from foldbook.inference.diagnostics import Diagnostics
from foldbook.studies.explained import Explained
from foldbook.views.figures.drawing import MOST_POINTS, Caption, label, scatter, uncrowd
from foldbook.views.figures.sketch import sketch
from foldbook.views.sentences import answer, checks
from foldbook.views.sentences.quantities import Y, amount, amounts, sentences, target, the, titled
from foldbook.views.style import LOOKS, MUTED, styled
from foldbook.wording import listing, number, plural


@styled()
def fit(axes: Axes, study: Explained, most_points: int = MOST_POINTS) -> Caption:
    """The model that `predict` uses, with its band; against its predictions if it has no one x."""
    if (drawn := sketch(study)) is None:
        return held_out(axes, study, most_points)
    x, y, color = drawn.x, target(study), LOOKS[study.chosen].color
    axes.fill_between(drawn.grid, drawn.lower, drawn.upper, color=color, alpha=0.16, linewidth=0)
    sampled = scatter(axes, drawn.along, drawn.observed, most_points)
    axes.plot(drawn.grid, drawn.line, "-", color=color, linewidth=2)
    if uncrowd(axes, "x", drawn.along, drawn.grid[0], drawn.grid[-1]):
        uncrowd(
            axes,
            "y",
            drawn.observed,
            min(drawn.lower.min(), drawn.observed.min()),
            max(drawn.upper.max(), drawn.observed.max()),
        )
    others = listing((column.label for column in study.model.preparation.columns[1:]), most=4)
    label(axes, x, Column(f"{y.label}, adjusted", unit=y.unit) if others else y)
    return Caption(
        sentences(
            "Each dot is a row, and the line is the prediction.",
            "The band should hold 95% of new values.",
            others and f"All are adjusted for {others}, to show an average row.",
            sampled,
        ),
        sentences(f"A scatter plot of {y.label} against {x.label}.", answer.shape(study)),
    )


@styled()
def held_out(axes: Axes, study: Explained, most_points: int = MOST_POINTS) -> Caption:
    """Actual against predicted, each row by a fit that never saw it."""
    held, y = study.held_out, target(study)
    sampled = _against_predictions(axes, held.predictions, held.y, y, most_points)
    return Caption(
        sentences(
            "Actual against predicted, each row by a fit that never saw it. Perfect predictions "
            "would lie on the diagonal.",
            sampled,
        ),
        f"Points lie about {amount(held.scores.rmse, y)} from the diagonal.",
    )


@styled()
def test_set(axes: Axes, study: Explained) -> Caption:
    """The test rows against their predictions from the training rows."""
    if study.test is None:
        raise FoldbookError("This study has no test set. Give it one with test_size.")
    y, plan = target(study), study.plan
    sampled = _against_predictions(axes, study.test.predictions, study.data.y[plan.test], y)
    return Caption(
        sentences(
            f"The {plural(len(plan.test), 'test row')}, predicted by {the(study.chosen)} as fitted "
            f"to the {len(plan.train):,} training rows.",
            sampled,
        ),
        f"Actual against predicted {y.label}: the points lie about "
        f"{amount(study.test.scores.rmse, y)} from the diagonal.",
    )


def _against_predictions(
    axes: Axes, predictions: Array, observed: Array, y: Column, most: int = MOST_POINTS
) -> str:
    low, high = min(predictions.min(), observed.min()), max(predictions.max(), observed.max())
    axes.plot([low, high], [low, high], "-", color=MUTED, linewidth=1)
    # A few huge rows would crowd all the others into a corner.
    for which in "xy":
        uncrowd(axes, which, observed, low, high)
    label(axes, *(Column(f"{side} {y.label}", unit=y.unit) for side in ("predicted", "actual")))
    return scatter(axes, predictions, observed, most)


@styled()
def residuals(axes: Axes, diagnostics: Diagnostics, y: Column = Y) -> Caption:
    """Residuals against fitted values."""
    values = diagnostics.residuals
    axes.axhline(0, color=MUTED, linewidth=1)
    sampled = scatter(axes, diagnostics.fitted, values)
    axes.locator_params(axis="x", nbins=4)
    label(axes, titled(f"fitted {y.label}", y.unit), titled("residual", y.unit))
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
