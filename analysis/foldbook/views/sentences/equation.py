"""The chosen model's equation, with dates written as dates."""

import re
from collections.abc import Iterable

import numpy as np

from foldbook.core.fit import Term, written_equation
from foldbook.datasets import Column
from foldbook.studies.analysis import Analysis
from foldbook.views.sentences.answer import is_exact
from foldbook.views.sentences.quantities import date, digits_for, sentences
from foldbook.wording import listing

_NUMBER = r"[\d.]+(?:e[-+]\d+)?"


def equation(study: Analysis) -> str:
    """The model that `predict` uses, in the columns' own names."""
    per, model = study.options.per, study.model
    terms = [Term(value, dated(text, model.encoding.columns)) for value, text in _terms(study)]
    y = study.data.target.name + (f" / {per}" if per else "")
    return written_equation(y, terms, digits(study))


def digits(study: Analysis) -> int:
    """Enough for terms that cancel, and for a y that varies little for its size."""
    return max(study.fit.digits, digits_for(study.data.target) + 2)


def key(study: Analysis) -> str:
    """How to read the terms that are not plain numbers. Empty if all are."""
    columns = () if study.chosen == "mean" else study.model.encoding.columns
    baselines = [f"{column.name} = {column.levels[0]}" for column in columns if column.levels]
    return sentences(
        any(column.kind == "date" for column in columns)
        and "In the equation, one date minus another is a number of days.",
        baselines
        and "A term in square brackets is 1 where it holds and 0 elsewhere; the baseline is "
        f"{listing(baselines, most=4)}.",
    )


def dated(term: str, columns: Iterable[Column]) -> str:
    """A term with its days since 1970 turned back into a date."""
    for column in (column for column in columns if column.kind == "date"):
        name = re.escape(column.name)
        if found := re.fullmatch(rf"(\(|max\(0, ){name} ([−+]) ({_NUMBER})(\)\S*)", term):
            opening, sign, days, closing = found.groups()
            origin = float(days) * (1 if sign == "−" else -1)
            return f"{opening}{column.name} − {date(origin)}{closing}"
        if found := re.fullmatch(rf"max\(0, (−?{_NUMBER}) − {name}\)", term):
            return f"max(0, {date(float(found[1].replace('−', '-')))} − {column.name})"
        if found := re.fullmatch(rf"{name}([⁰¹²³⁴-⁹]*)", term):
            return f"({column.name} − {date(0)}){found[1]}"
    return term


def _terms(study: Analysis) -> list[Term]:
    """A term that is only rounding is written as the zero that it is."""
    terms, fit, dust = study.model.terms(), study.fit, 1e-11 * np.ptp(study.rows.y)
    if not is_exact(study) or any(column.levels for column in study.model.encoding.columns):
        return [Term(value if text or abs(value) > dust else 0.0, text) for value, text in terms]
    design = fit.design(study.rows.predictors[:: len(study.rows) // 1_000 + 1])
    sizes = np.abs(design @ np.linalg.inv(fit.to_terms(len(terms)))).max(axis=0)
    return [
        Term(value if abs(value) * size > dust else 0.0, text)
        for (value, text), size in zip(terms, sizes, strict=True)
    ]
