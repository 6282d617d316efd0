"""The answer in plain words. Like all sentences, these are plain text, and empty if moot."""

import numpy as np

from foldbook.core.rows import Rows
from foldbook.datasets import Column
from foldbook.families.bent_line.fit import BentFit
from foldbook.families.polynomial.fit import PolynomialFit
from foldbook.families.ridge.fit import RidgeFit
from foldbook.studies.analysis import Analysis
from foldbook.views.sentences.quantities import (
    amount,
    amounts,
    candidate,
    exact_place,
    level,
    place,
    sentences,
    step,
    target,
)
from foldbook.wording import listing, percent

_YEAR = 365.25


def headline(study: Analysis) -> str:
    """The whole answer in one sentence."""
    y = target(study)
    error, baseline = (amount(e.estimate**0.5, y) for e in (study.expected_mse, study.baseline_mse))
    if len(study.families) == 1:
        return f"Only the mean of {y.label} could be fitted; its typical error is {error}."
    if study.chosen == "mean":
        clearly = "" if study.selection.comparison.lowest == "mean" else "clearly "
        return (
            f"Nothing beats the mean: no model tried predicts {y.label} {clearly}better than its "
            f"average, {level(study.fit.level, y)}, which has a typical error of {error}."
        )
    columns = study.model.encoding.columns
    used = listing(c.label for c in columns) if len(columns) < 4 else f"{len(columns)} columns"
    if is_exact(study):
        return f"{model_name(study)} gives {y.label} exactly from {used}."
    return (
        f"{model_name(study)} predicts {y.label} from {used} with a typical error of {error}, "
        f"against {baseline} for the mean alone."
    )


def model_name(study: Analysis) -> str:
    """The chosen model, to open a sentence."""
    fit = study.fit
    if isinstance(fit, BentFit) and len(fit.bends) and study.x:
        return f"A line that bends at {listing(_turn(study, bend, study.x) for bend in fit.bends)}"
    if isinstance(fit, RidgeFit):
        return f"Ridge regression ({candidate('penalty', fit.penalty)})"
    if isinstance(fit, PolynomialFit) and fit.degree != 1:
        return f"A polynomial of degree {fit.degree}" if fit.degree else "The mean"
    return "A straight line"


def is_exact(study: Analysis) -> bool:
    """Whether even held-out rows are predicted to within rounding."""
    return study.expected_mse.estimate <= negligible_mse(study.curve.rows)


def negligible_mse(rows: Rows) -> float:
    """The largest error that is only rounding."""
    return max(1e-18 * float(rows.y.var()), 100 * rows.rounding_mse)


def shape(study: Analysis) -> str:
    """What the model says about the data, in its units."""
    fit, x, y = study.fit, study.x, target(study)
    if study.chosen == "mean":
        return "The prediction is the same for every row."
    if isinstance(fit, RidgeFit) or x is None:
        return _heaviest(study)
    opening = "Over time" if x.kind == "date" else f"As {x.label} increases"
    if len(study.model.encoding.columns) > 1:
        opening += ", with the other predictors held fixed"
    if isinstance(fit, BentFit):
        slopes, turns = fit.segment_slopes, fit.bends
        moves = [_rate(slope, x, y) for slope in slopes]
    else:
        assert isinstance(fit, PolynomialFit)
        grid = np.linspace(fit.x_range[0], fit.x_range[1], 1001)
        slopes = np.diff(fit.curve(grid)) / np.diff(grid)
        changes = np.flatnonzero(np.diff(slopes > 0)) + 1
        if len(changes) > 3:
            return f"{opening}, the curve of {y.label} turns {len(changes)} times."
        turns = grid[changes]
        moves = ["rises" if slope > 0 else "falls" for slope in slopes[[0, *changes]]]
        if not len(changes):
            moves = [_rate(slopes[0], x, y) if fit.degree == 1 else f"{moves[0]} along a curve"]
    ends = [f" until {_turn(study, turn, x)}" for turn in turns]
    return f"{opening}, {y.label} {', then '.join(map(str.__add__, moves, [*ends, '']))}."


def error(study: Analysis) -> str:
    """The error to expect on new rows, how sure that is, and what it gains over the mean."""
    if is_exact(study):
        return "Even on held-out rows, nothing but rounding is left."
    expected, y = study.expected_mse, target(study)
    rows = {"grouped": "rows of new groups", "forward": "later rows"}.get(study.plan.design)
    gain = 1 - expected.estimate / study.baseline_mse.estimate
    return sentences(
        f"On {rows or 'new rows'}, expect a root mean squared error (RMSE) of "
        + amount(expected.estimate**0.5, y)
        + (
            f" (95% interval {amounts(np.sqrt(expected.interval).tolist(), y)})."
            if expected.interval
            else "; there are too few independent units to give it an interval."
        ),
        study.chosen != "mean"
        and (
            f"That removes {percent(gain)} of the mean’s squared error"
            + (", so most of the variation is unexplained." if gain < 0.4 else ".")
            if gain > 0
            else "That is no better than the mean: its lead on the training rows did not last."
        ),
    )


def _turn(study: Analysis, value: float, x: Column) -> str:
    exact = study.chosen == "bent-line" and is_exact(study)
    return exact_place(value, x) if exact else place(value, x)


def _rate(slope: float, x: Column, y: Column) -> str:
    if abs(slope) * ((x.high or 0) - (x.low or 0)) <= 1e-10 * ((y.high or 0) - (y.low or 0)):
        return "stays level"
    yearly = x.kind == "date" and (x.high or 0) - (x.low or 0) > 3 * _YEAR
    return sentences(
        f"{'rises' if slope > 0 else 'falls'} by {amount(abs(slope), y)} per {step(x)}",
        yearly and f"({amount(abs(slope) * _YEAR, y)} a year)",
    )


def _heaviest(study: Analysis) -> str:
    """A category's levels count together, as the spread that they give the predictions."""
    rows, slopes = study.rows.predictors[:: len(study.rows) // 20_000 + 1], study.fit.slopes
    encoding, effects = study.model.encoding, {}
    for column in encoding.columns:
        own = [j for j, term in enumerate(encoding.terms) if term.column is column]
        sign = "" if column.levels else " (positive)" if slopes[own[0]] > 0 else " (negative)"
        effects[column.label + sign] = (rows[:, own] @ slopes[own]).std()
    if len(effects) == 1:
        return f"The prediction depends only on {encoding.columns[0].label}."
    largest = sorted(effects, key=lambda name: -effects[name])[: min(3, len(effects) - 1)]
    return f"The predictions move most with {listing(largest)}."
