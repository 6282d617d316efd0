"""Which table a chapter works on, and its study as plain arrays."""

import os
import textwrap
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from foldbook import api, bundled
from foldbook.api import Study
from foldbook.core.choosing import Infeasible
from foldbook.core.curve import cross_validate
from foldbook.core.designs import kfold
from foldbook.core.folds import Folds
from foldbook.core.rows import Array
from foldbook.datasets import Column
from foldbook.errors import FoldbookError
from foldbook.families.bent_line.family import BentLine
from foldbook.families.polynomial.family import Polynomial
from foldbook.options.spelling import flag, quoted
from foldbook.prepare.preparation import Preparation
from foldbook.studies.analysis import Analysis
from foldbook.wording import SUPERSCRIPTS, listing

#: Degrees Fahrenheit: the customary base of heating degree days.
HEATING_BASE = 65
MOST_POWERS = 12
#: The chapters fit y itself, clip no prediction, and work on arrays with no gaps.
PINNED: dict[str, Any] = {"scale": "linear", "bounds": "none", "blanks": "drop"}


@dataclass(frozen=True, eq=False)
class Lesson:
    """A study's table as arrays, as `teaching.load` returns it.

    `x`, `y` and `X` hold every row used; `train` and `test` are positions among them.

    Attributes:
        study: The finished `Study` of the table.
        is_gas: Whether this is the bundled study of the gas bills.
        stands_in: Why a bundled table replaces the book's own; empty if it does not.
    """

    study: Study
    is_gas: bool = False
    stands_in: str = ""

    @property
    def x(self) -> Array:
        """The predictor that curves are drawn along. Dates are days since 1970."""
        assert self.study.x_values is not None
        return self.study.x_values

    @property
    def y(self) -> Array:
        """The target."""
        return self.study.data.y

    @property
    def X(self) -> Array:
        """Every predictor, with a 0/1 column for each category; or powers of the only one."""
        return self._columns[0]

    @property
    def names(self) -> list[str]:
        """A name for each column of `X`."""
        return self._columns[1]

    @property
    def predictor(self) -> Column:
        assert self.study.x is not None
        return self.study.x

    @property
    def target(self) -> Column:
        return self.study.data.target

    @property
    def xlabel(self) -> str:
        """The name and unit of `x`, for an axis."""
        return _axis_label(self.predictor)

    @property
    def ylabel(self) -> str:
        """The name and unit of `y`, for an axis."""
        return _axis_label(self.target)

    @property
    def train(self) -> Array:
        """The training rows, in the order that they are folded."""
        return self.study.plan.train

    @property
    def test(self) -> Array:
        """The test rows; empty if the study keeps none."""
        return self.study.plan.test

    @property
    def test_size(self) -> float:
        """The study's number of test rows, or if it keeps none, a share to practise with."""
        return len(self.test) or 0.25

    @property
    def seed(self) -> int:
        """The seed of the test split."""
        return self.study.options.seed

    @property
    def k(self) -> int:
        """The number of folds."""
        return self.study.plan.outer_k

    @property
    def fold_seed(self) -> int:
        """The seed of the folds."""
        return self.study.plan.fold_seed

    @property
    def folds(self) -> Folds:
        """The folds of the training rows."""
        return kfold(len(self.train), self.k, seed=self.fold_seed)

    @cached_property
    def top_degree(self) -> int:
        """The highest degree, up to 12, that every fold can fit."""
        x, y = self.x[self.train], self.y[self.train]
        return int(cross_validate(Polynomial(range(13)), x, y, self.folds).candidates.max())

    @cached_property
    def bends(self) -> Array:
        """Places for one bend that every fold can fit; there may be none."""
        if (located := self.study.location_curve) is None:
            return np.array([])
        x, y = self.x[self.train], self.y[self.train]
        try:
            return cross_validate(BentLine(located.candidates), x, y, self.folds).candidates
        except Infeasible:
            return np.array([])

    @property
    def first_bend(self) -> float:
        """A guess at the bend, made without looking at y."""
        guess = HEATING_BASE if self.is_gas else np.median(self.x[self.train])
        return self.bends[np.abs(self.bends - guess).argmin()].item()

    @property
    def penalties(self) -> list[int]:
        """Zero, and five powers of ten that take ridge from little shrinkage to much."""
        middle = max(2, round(np.log10(len(self.train))))
        return [0, *(10**power for power in range(middle - 2, middle + 3))]

    @property
    def has_one_predictor(self) -> bool:
        return len(self.study.data.columns) == 1

    @cached_property
    def _columns(self) -> tuple[Array, list[str]]:
        if self.has_one_predictor:
            seen = self.x[self.train]
            powers = np.arange(1, min(MOST_POWERS + 1, len(np.unique(seen))))
            matrix = (2 * (self.x - seen.min()) / np.ptp(seen) - 1)[:, None] ** powers
            names = ["u" + str(power).translate(SUPERSCRIPTS) * int(power > 1) for power in powers]
        else:
            preparation = Preparation.learn(self.study.data.cells, self.train)
            matrix = preparation.matrix(self.study.data.cells)
            names = [each.label for each in preparation.inputs]
        varying = np.flatnonzero(np.ptp(matrix[self.train], axis=0))
        return matrix[:, varying], [names[column] for column in varying]


def load(
    study_file: str | os.PathLike[str] | None = None,
    *,
    needs: Literal["a bend", "residuals", "several predictors"] | None = None,
) -> Lesson:
    """The table that the book works on, with its test split and folds.

    Whatever the study file says, y keeps its own scale and has no bounds, and rows with a blank
    are dropped.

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
    check_suitable(study := api.study(study_file, extras=True, **PINNED))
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


NOT_TAUGHT = ("by", "group", "time", "weights", "per")
FEWEST_DISTINCT_X = 3


def check_suitable(study: Analysis) -> None:
    """Refuse, with the reason, a study of which the chapters could not be true."""
    if asked := [flag(name) for name in NOT_TAUGHT if getattr(study.options, name)]:
        raise FoldbookError(
            "The book's chapters treat a table as one sample of independent, equally weighted "
            f"rows, so they cannot honour {listing(asked)}. Do without, or use `foldbook report`."
        )
    if study.x is None or study.x_values is None:
        raise FoldbookError(
            "The book draws curves, and no predictor is a number or a date. Name one with --x, "
            "or use `foldbook report`."
        )
    distinct = len(np.unique(study.x_values[study.plan.train]))
    if distinct < FEWEST_DISTINCT_X or "line" not in study.families:
        raise FoldbookError(
            f"The book compares curves, which takes {FEWEST_DISTINCT_X} distinct values of x, and "
            f"{quoted(study.x.name)} has fewer in a training set. Name another with --x."
        )


def _axis_label(column: Column) -> str:
    unit = "days since 1970" if column.kind == "date" else column.unit
    text = f"{column.label} ({unit})" if unit and unit != column.label else column.label
    return textwrap.fill(" ".join(text.split()), 28, max_lines=2, placeholder="…")
