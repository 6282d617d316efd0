"""Sentences on what each diagnostic means for this fit."""

import numpy as np

from foldbook.core import LeastSquaresFit
from foldbook.inference.diagnostics import Diagnostics
from foldbook.studies.explained import Explained
from foldbook.views.sentences.presenter import presenter
from foldbook.views.sentences.quantities import sentences
from foldbook.wording import fixed, number, p_value, plural


def scope(study: Explained) -> str:
    """Which fit and which rows the diagnostics are of."""
    checked, n = len(study.diagnostics.rows), len(study.data)
    if study.diagnostics.exact:
        return "The fit passes through every row, so there are no residuals to examine."
    return f"These checks are of the chosen model fitted to all {n:,} rows" + (
        f", examined on {checked:,} of them, evenly spaced." if checked < n else "."
    )


def spread(diagnostics: Diagnostics) -> str:
    if (p := diagnostics.breusch_pagan) is None:
        return ""
    test = f"(Breusch–Pagan {p_value(p, named=True)})"
    if p < 0.05:
        return f"The residuals’ spread is uneven {test}; prediction intervals follow it."
    return f"The residuals’ spread shows no clear trend {test}."


def tails(diagnostics: Diagnostics) -> str:
    studentised = np.abs(diagnostics.studentised)
    far, expected = int((studentised > 3).sum()), 0.0027 * len(studentised)
    if far == 0:
        return "No residual is beyond three standard errors."
    usual = f"about {number(round(expected))}" if expected >= 1 else "one at most, as a rule"
    heavy = far > expected + 3 * np.sqrt(expected) + 1 or studentised.max() > 6
    return sentences(
        f"Beyond three standard errors there {'is' if far == 1 else 'are'} "
        f"{plural(far, 'residual')}, where normal errors would give {usual}.",
        heavy and "So large misses are more common than the RMSE suggests.",
    )


def neighbours(study: Explained) -> str:
    if (statistic := study.diagnostics.durbin_watson) is None:
        return ""
    correlation, data = 1 - statistic / 2, study.data
    rows = f"Residuals of neighbouring rows in {'the file' if data.times is None else 'time'}"
    test = f"(Durbin–Watson {fixed(statistic, 2)}; 2 means unrelated)"
    if abs(correlation) <= max(0.1, 2 / np.sqrt(len(data))):
        return f"{rows} show no clear link {test}."
    if correlation < 0:
        return f"{rows} tend to alternate in sign {test}."
    return sentences(
        f"{rows} are alike {test}.",
        data.groups is not None and "That is expected where a group’s rows lie together.",
    )


def influence(study: Explained) -> str:
    diagnostics, data = study.diagnostics, study.data
    if diagnostics.exact or not diagnostics.leverage.any():
        return ""
    row = diagnostics.cooks_distance.argmax()
    distance, alone = diagnostics.cooks_distance[row], int((diagnostics.leverage > 1 - 1e-8).sum())
    return sentences(
        f"The most influential row is {data.line_word} {data.lines[diagnostics.rows[row]]}, with a "
        f"Cook’s distance of {number(distance, 2)}: "
        + ("enough to move the fit alone." if distance > 1 else "below the usual limit of 1."),
        alone and f"The fit is forced through {plural(alone, 'row')} with a leverage of 1.",
    )


def collinearity(diagnostics: Diagnostics) -> str:
    if not diagnostics.vif:
        return ""
    name, factor = max(diagnostics.vif.items(), key=lambda item: item[1])
    if factor > 1e9:
        return f"The other predictors determine {name} exactly, so its own effect is unknown."
    return f"The largest variance inflation factor is {number(factor, 2)}, for {name}: " + (
        "the predictors overlap too much to read their coefficients one by one."
        if factor > 10
        else "the predictors are distinct enough to tell apart."
    )


def coefficients(study: Explained) -> str:
    """What the coefficient table's intervals assume, or why it has none."""
    diagnostics, own = study.diagnostics, presenter(study.chosen).on_the_coefficients(study)
    if not isinstance(study.fit, LeastSquaresFit):
        return own
    if all(each.interval is None for each in diagnostics.coefficients):
        sampled = len(diagnostics.rows) < len(study.data)
        return "Coefficients have no intervals here, as only a sample was examined." * sampled
    return sentences(
        "The 95% intervals allow for uneven spread"
        + ("." if study.plan.units is None else " and for rows that are not independent."),
        own,
    )
