"""A study's tables, as DataFrames. Numbers stay numbers; `markdown.table` rounds them."""

from dataclasses import asdict
from functools import partial

import numpy as np
import pandas as pd

from foldbook import registry
from foldbook.core import Curve
from foldbook.datasets import Column
from foldbook.errors import FoldbookError
from foldbook.studies.explained import Explained
from foldbook.studies.misses import contenders
from foldbook.views.sentences import choice
from foldbook.views.sentences.presenter import presenter
from foldbook.views.sentences.quantities import (
    bare,
    candidate,
    family_name,
    levels,
    place,
    span,
    target,
    titled,
)
from foldbook.wording import beside, listing, plural, roughly

_NONE = (np.nan, np.nan)


def columns(study: Explained) -> pd.DataFrame:
    """The target and the predictors, with their ranges on the rows used."""
    data, per = study.data, study.options.per
    rows = [
        (
            column.name,
            titled(column.label, column.unit),
            "target" if column is data.target else "predictor",
            plural(len(column.levels), "category", "categories")
            if column.levels
            else _range(column) + (f" per {per}" if per and column is data.target else ""),
        )
        for column in (data.target, *data.columns)
    ]
    frame = pd.DataFrame(rows, columns=["column", "meaning", "role", "range"])
    return frame.drop(columns="meaning") if frame["meaning"].equals(frame["column"]) else frame


def _range(column: Column) -> str:
    """Each end is written to its own size, so that 0.026 is not 0 beside 1,279."""
    ends = [column.low or 0, column.high or 0]
    texts = [place(end, bare(column)) for end in ends]
    return " to ".join(texts) if texts[0] != texts[1] else span(ends, bare(column))


def dropped(study: Explained) -> pd.DataFrame:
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


def comparison(study: Explained) -> pd.DataFrame:
    """Each family's errors, and its paired gap in MSE to the chosen one, with an interval."""
    gaps, roots, rows = choice.gaps(study), contenders(study), []
    for name, nested in (study.families | study.selection.rivals).items():
        tuned, gap = nested.curve, gaps.get(name)
        best = candidate(tuned.family.parameter, tuned.best, study.x)
        untuned = name in (*registry.names("always"), *study.selection.rivals)
        rows.append(
            (
                choice.called(study, name),
                None
                if untuned or (len(tuned.candidates) == 1 and isinstance(tuned.best, str))
                else best,
                tuned.best_mse,
                nested.mse,
                *((gap.estimate, *gap.interval) if gap else (np.nan, *_NONE)),
                choice.standing(study, name),
                *np.array([roots[name].cv, roots[name].nested], float),
            )
        )
    headings = ["family", "best", "CV MSE", "nested MSE", "difference", "lower", "upper", "verdict"]
    return pd.DataFrame(rows, columns=[*headings, "CV RMSE", "nested RMSE"])


def importance(study: Explained) -> pd.DataFrame:
    """How much the held-out RMSE grows without each predictor, with a 95% interval."""
    rows = [(e.column, e.loss, *e.interval, ", ".join(e.shares_with)) for e in study.importance]
    return pd.DataFrame(rows, columns=["predictor", "loss", "lower", "upper", "shares with"])


def importance_in_print(study: Explained) -> pd.DataFrame:
    """The same as text, under headings that need no key."""
    ranked, columns = study.importance, study.probe.columns
    written = partial(beside, largest=max(abs(each.loss) for each in ranked))
    return pd.DataFrame(
        {
            "predictor": [columns[each.column].label for each in ranked],
            titled("RMSE grows by", target(study).unit): [written(each.loss) for each in ranked],
            "95% interval": [" to ".join(map(written, each.interval)) for each in ranked],
        }
    )


def effects(study: Explained) -> pd.DataFrame:
    """The mean prediction at each setting of the predictors that matter, with its 95% band."""
    rows = [
        (each.column, *row)
        for each in study.effects
        for row in zip(each.settings, each.values, each.lower, each.upper, strict=True)
    ]
    return pd.DataFrame(rows, columns=["predictor", "setting", "prediction", "lower", "upper"])


def errors(study: Explained) -> pd.DataFrame:
    """Held-out errors by range of the prediction, then for the levels where they are largest."""
    found, y = study.errors, bare(target(study))
    labels = {column.name: column.label for column in study.data.columns}
    names = [f"predicted {' to '.join(levels(each.span or (), y))}" for each in found.by_range]
    names += [f"{labels[str(each.column)]} = {each.level}" for each in found.by_level]
    parts = zip(names, (*found.by_range, *found.by_level), strict=True)
    rows = [(name, each.rows, each.rmse, each.bias) for name, each in parts]
    return pd.DataFrame(rows, columns=["where", "rows", "RMSE", "bias"])


def errors_in_print(study: Explained) -> pd.DataFrame:
    frame = errors(study)
    return in_print(frame.assign(bias=list(map(beside, frame["bias"], frame["RMSE"]))))


def test_scores(study: Explained) -> pd.DataFrame:
    """The chosen model and the mean on the test rows. RSE is the relative squared error."""
    if study.test is None:
        raise FoldbookError("This study has no test set. Give it one with test_size.")
    scored = {study.chosen: study.test.scores} | {next(iter(study.families)): study.test.baseline}
    frame = pd.DataFrame(map(asdict, scored.values()), dtype=float)[["mse", "rmse", "mae", "rse"]]
    frame = frame.rename(columns=str.upper)
    frame.insert(0, "model", [family_name(name) for name in scored])
    return frame


def coefficients(study: Explained, ranked: bool = False) -> pd.DataFrame:
    """The equation's terms, with 95% intervals and p-values where those are valid."""
    tested, rows = {each.term: each for each in study.diagnostics.coefficients}, []
    terms = study.model.terms()
    if ranked:
        ranks = {each.column: rank for rank, each in enumerate(study.importance)}
        terms.sort(
            key=lambda t: max(
                (ranks.get(f.input.column.name, len(ranks)) for f in t.factors), default=-1
            )
        )
    for term in terms:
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


def in_print(frame: pd.DataFrame, digits: int = 3) -> pd.DataFrame:
    """A table of estimates as text, in which 742,200,576 is 742,000,000."""
    return frame.assign(**frame.select_dtypes(float).map(roughly, digits=digits))


BY_NAME = {
    "comparison": comparison,
    "importance": importance,
    "effects": effects,
    "errors": errors,
    "test": test_scores,
    "coefficients": coefficients,
    "columns": columns,
    "dropped": dropped,
}
