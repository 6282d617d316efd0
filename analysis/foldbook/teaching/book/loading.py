"""Which table a chapter works on."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Literal

from foldbook import api, bundled
from foldbook.teaching.book.lesson import Lesson
from foldbook.teaching.book.suitability import check_suitable


def load(
    study_file: str | os.PathLike[str] | None = None,
    *,
    needs: Literal["a bend", "residuals", "several predictors"] | None = None,
) -> Lesson:
    """The table that the book works on, with its test split and folds.

    Args:
        study_file: By default `study.yml` in the working folder, or else the gas bills.
        needs: With "a bend", the gas bills stand in for a table that cannot hold a bent line,
            and with "residuals" for one that is fitted exactly.
            With "several predictors", the Auto MPG cars stand in for the gas bills.

    >>> data = load(bundled.path("gas.yml"))
    >>> len(data.y), len(data.test), data.first_bend
    (97, 20, 65.0)
    """
    nearby = Path("study.yml")
    study_file = study_file or (nearby if nearby.is_file() else bundled.book_study_file())
    check_suitable(study := api.study(study_file, extras=True))
    table, options = api.resolve(study_file, None, {})
    roles = (options.y, options.x, options.features)
    lesson = Lesson(study, bundled.is_gas(table) and roles == ("ccf", "temp", None))
    if needs == "several predictors" and lesson.is_gas:
        why = "The gas study has only one predictor"
        return replace(load(bundled.path("auto-mpg.yml")), stands_in=why)
    if needs == "residuals" and study.diagnostics.exact:
        why = "The book’s table is fitted exactly and leaves no residuals"
        return replace(load(bundled.path("gas.yml")), stands_in=why)
    if needs == "a bend" and (why := _why_no_bend(lesson)):
        return replace(load(bundled.path("gas.yml")), stands_in=why)
    return lesson


def _why_no_bend(lesson: Lesson) -> str:
    study, x = lesson.study, lesson.predictor.label
    if "bent-line" not in study.options.models:
        return "The book’s study leaves out the bent line"
    if study.bend is not None and not study.bend.bends:
        return "The rows of the book’s table lie exactly on a straight line"
    if study.options.bends and not len(lesson.bends):
        return "None of the bends that the book’s study lists can be fitted in every fold"
    if study.bend is None or study.bend.p_value is None or not len(lesson.bends):
        return f"The book’s table has too few distinct values of {x} for a bent line"
    return ""
