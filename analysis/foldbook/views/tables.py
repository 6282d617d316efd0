"""A study's tables, as DataFrames. Numbers stay numbers; `markdown.table` rounds them."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from foldbook import registry
from foldbook.core import Curve, Rows
from foldbook.errors import FoldbookError
from foldbook.studies.analysis import Analysis
from foldbook.views.sentences import choice
from foldbook.views.sentences.presenter import presenter
from foldbook.views.sentences.quantities import bare, candidate, family_name, span, titled
from foldbook.wording import listing, plural, rounded

_NONE = (np.nan, np.nan)


def columns(study: Analysis) -> pd.DataFrame:
    """The target and the predictors, with their ranges on the rows used."""
    data, per = study.data, study.options.per
    rows = [
        (
            column.name,
            titled(column.label, column.unit),
            "target" if column is data.target else "predictor",
            plural(len(column.levels), "category", "categories")
            if column.levels
            else span([column.low or 0, column.high or 0], bare(column))
            + (f" per {per}" if per and column is data.target else ""),
        )
        for column in (data.target, *data.columns)
    ]
    frame = pd.DataFrame(rows, columns=["column", "meaning", "role", "range"])
    return frame.drop(columns="meaning") if frame["meaning"].equals(frame["column"]) else frame


def dropped(study: Analysis) -> pd.DataFrame:
    """The rows left out, by reason, with the first few of their places in the file."""
    rows = [
        (each.reason, each.count, listing([*map(str, each.lines), *["more"] * more]))
        for each in study.data.dropped
        for more in [each.count > len(each.lines)]
    ]
    return pd.DataFrame(rows, columns=["reason", "rows", f"at {study.data.line_word}"])


def curve(scored: Curve) -> pd.DataFrame:
    """Each candidate's errors."""
    return pd.DataFrame(
        {
            scored.family.parameter: scored.candidates,
            "training MSE": scored.train_mse,
            "validation MSE": scored.mse,
            "standard error": scored.se,
            "chosen": scored.candidates == scored.best,
        }
    )


def comparison(study: Analysis) -> pd.DataFrame:
    """Each family's errors, and its paired difference from the chosen one with a 95% interval."""
    gaps, rows = choice.gaps(study), []
    for name, nested in study.families.items():
        tuned, gap = nested.curve, gaps.get(name)
        best = candidate(tuned.family.parameter, tuned.best, study.x)
        verdict = choice.standing(study, name)
        difference = (gap.estimate, *gap.interval) if gap else (np.nan, *_NONE)
        shown = None if name in registry.names("always") else best
        rows.append((family_name(name), shown, tuned.best_mse, nested.mse, *difference, verdict))
    for name, nested in study.selection.rivals.items():
        difference, verdict = (
            (gaps[name].estimate, *gaps[name].interval),
            choice.standing(study, name),
        )
        rows.append((name, None, nested.mse, nested.mse, *difference, verdict))
    headings = ["family", "best", "CV MSE", "nested MSE", "difference", "lower", "upper", "verdict"]
    return pd.DataFrame(rows, columns=headings)


def test_scores(study: Analysis) -> pd.DataFrame:
    """The chosen model and the mean on the test rows. RSE is the relative squared error."""
    if study.test is None:
        raise FoldbookError("This study has no test set. Give it one with test_size.")
    scored = {study.chosen: study.test.scores} | {next(iter(study.families)): study.test.baseline}
    frame = pd.DataFrame(map(asdict, scored.values()), dtype=float)[["mse", "rmse", "mae", "rse"]]
    frame = frame.rename(columns=str.upper)
    frame.insert(0, "model", [family_name(name) for name in scored])
    return frame


def coefficients(study: Analysis) -> pd.DataFrame:
    """The equation's terms, with 95% intervals and p-values where those are valid."""
    tested, rows = {each.term: each for each in study.diagnostics.coefficients}, []
    for term in study.model.terms():
        value = term.coefficient
        inference = (*_NONE, np.nan)
        found = tested.get(term.text)
        # Among dependent columns, statsmodels may have shared the effect out differently.
        if found and found.interval and abs(found.estimate - value) <= 0.01 * (found.se or 0):
            hidden = presenter(study.chosen).is_searched(study, term)
            inference = (*found.interval, np.nan if hidden else found.p_value or 0.0)
        rows.append((term.text or "intercept", float(value), *inference))
    frame = pd.DataFrame(rows, columns=["term", "coefficient", "lower", "upper", "p-value"])
    return frame.dropna(axis="columns", how="all")


def estimates(frame: pd.DataFrame, rows: Rows | None = None) -> pd.DataFrame:
    """A table of errors to print, in which 742,200,576 is 742,000,000 and rounding is 0."""
    errors = frame.select_dtypes(float)
    return frame.assign(**(errors.mask(rows.is_exact(errors), 0) if rows else errors).map(rounded))


BY_NAME = {
    "comparison": comparison,
    "test": test_scores,
    "coefficients": coefficients,
    "columns": columns,
    "dropped": dropped,
}
