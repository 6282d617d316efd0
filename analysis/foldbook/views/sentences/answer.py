"""The answer in plain words. Like all sentences, these are plain text, and empty if moot."""

import numpy as np

from foldbook.studies.analysis import Analysis
from foldbook.views.sentences.presenter import presenter
from foldbook.views.sentences.quantities import (
    amount,
    amounts,
    level,
    sentences,
    target,
)
from foldbook.wording import listing, percent


def headline(study: Analysis) -> str:
    """The whole answer in one sentence."""
    y = target(study)
    error, baseline = (amount(e.estimate**0.5, y) for e in (study.expected_mse, study.baseline_mse))
    if len(study.families) == 1:
        return f"Only the mean of {y.label} could be fitted; its typical error is {error}."
    if study.is_mean:
        mean = study.model.at(study.rows.predictors[:1])[0]
        clearly = "" if study.selection.comparison.lowest == study.chosen else "clearly "
        return (
            f"Nothing beats the mean: no model tried predicts {y.label} {clearly}better than its "
            f"average, {level(mean, y)}, which has a typical error of {error}."
        )
    columns = study.model.preparation.columns
    used = listing(c.label for c in columns) if len(columns) < 4 else f"{len(columns)} columns"
    name = presenter(study.chosen).model_name(study)
    if study.is_exact:
        return f"{name} gives {y.label} exactly from {used}."
    return (
        f"{name} predicts {y.label} from {used} with a typical error of {error}, "
        f"against {baseline} for the mean alone."
    )


def shape(study: Analysis) -> str:
    """What the model says about the data, in its units."""
    return presenter(study.chosen).shape(study)


def error(study: Analysis) -> str:
    """The error to expect on new rows, how sure that is, and what it gains over the mean."""
    if study.is_exact:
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
        not study.is_mean
        and (
            f"That removes {percent(gain)} of the mean’s squared error"
            + (", so most of the variation is unexplained." if gain < 0.4 else ".")
            if gain > 0
            else "That is no better than the mean: its lead on the training rows did not last."
        ),
    )


def equation_key(study: Analysis) -> str:
    """How to read the terms that are not plain numbers. Empty if all are."""
    columns = () if study.is_mean else study.model.preparation.columns
    baselines = [f"{column.name} = {column.levels[0]}" for column in columns if column.levels]
    return sentences(
        any(column.kind == "date" for column in columns)
        and "In the equation, one date minus another is a number of days.",
        baselines
        and "A term in square brackets is 1 where it holds and 0 elsewhere; the baseline is "
        f"{listing(baselines, most=4)}.",
    )
