"""The chosen model's diagnostics, arranged for the book."""

import pandas as pd

from foldbook.studies.analysis import Analysis
from foldbook.teaching.book.showing import panel
from foldbook.views import tables
from foldbook.views.figures import residual_figures
from foldbook.views.pages.page import Panel
from foldbook.wording import p_value

MOST_TERMS = 14


def panels(study: Analysis) -> list[Panel]:
    found, data = study.diagnostics, study.data
    return [
        panel(residual_figures.residuals, found, data.target),
        panel(residual_figures.quantiles, found),
        panel(residual_figures.influence, found, data.lines, data.line_word),
    ]


def one_column(study: Analysis) -> str:
    return (
        "The mean gives every row the same fitted value and the same leverage, so in two of the "
        "plots the points stand in a single column."
    ) * (study.chosen == "mean")


def coefficients(study: Analysis) -> tuple[pd.DataFrame, str]:
    """The table and its caption."""
    frame, caption = tables.coefficients(study), "The chosen model’s coefficients"
    if "p-value" in frame:
        frame["p-value"] = frame["p-value"].map(p_value, na_action="ignore")
    if len(frame) > MOST_TERMS:
        caption += f": the first {MOST_TERMS} of {len(frame):,}"
    return frame.head(MOST_TERMS), caption + "."
