"""What the exercises ask about one version's study."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from foldbook.api import Study
from foldbook.core.choosing import standard_error
from foldbook.core.curve import Curve, cross_validate
from foldbook.core.folds import Folds
from foldbook.core.rows import Array
from foldbook.datasets import Column
from foldbook.errors import FoldbookError
from foldbook.families.polynomial.family import Polynomial
from foldbook.options.spelling import quoted
from foldbook.teaching.handout.error_table import ErrorTable
from foldbook.teaching.handout.samples import Sample

RESHUFFLES, FOLDS_TO_RESHUFFLE = 10, 5
_FEWEST_VALUES = 3


class Counts(NamedTuple):
    """A fold's mean size, the fits that score every degree, and how many of them a row trains."""

    fold_size: float
    fits: int
    trained: int


@dataclass(frozen=True, eq=False)
class Lab:
    """A sample's study, and the predictor that the exercises on degrees draw curves along."""

    sample: Sample
    study: Study
    x: Column

    @classmethod
    def run(cls, sample: Sample) -> Self:
        study = sample.study()
        lab = cls(sample, study, _curve_predictor(sample, study))
        if study.is_exact or lab.degrees.rows.is_exact(lab.degrees.best_mse):
            raise FoldbookError(
                f"A model predicts {quoted(study.options.y)} exactly, which leaves no error to "
                "cross-validate. Choose another --y, or other predictors."
            )
        if len(lab.degrees.candidates) < 3:
            raise FoldbookError(
                f"Some fold's training rows hold too few distinct values of {quoted(lab.x.name)} "
                "to fit two of the degrees, so there is no curve to read. Choose another --x, or "
                "lower --degrees."
            )
        return lab

    @cached_property
    def degrees(self) -> Curve:
        """Textbook polynomials in x alone, on the study's folds. Degree 0 is the mean."""
        plan = self.study.plan
        once = plan.folds if plan.repeats == 1 else plan.deal(plan.k, plan.fold_seed)
        return self._degrees_on(once)

    @cached_property
    def degree_table(self) -> ErrorTable:
        return ErrorTable.of_degrees(self.degrees)

    @cached_property
    def family_table(self) -> ErrorTable:
        return ErrorTable.of_families(self.study)

    @property
    def counts(self) -> Counts:
        plan, degrees = self.study.plan, len(self.degrees.candidates)
        return Counts(len(plan.train) / plan.k, degrees * plan.k, degrees * (plan.k - 1))

    @property
    def degrees_recur(self) -> bool:
        """Whether the lowest error among the degrees is also some family's in the study."""
        errors = [family.curve.best_mse for family in self.study.families.values()]
        return bool(np.isclose(errors, self.degrees.mse.min(), 1e-6, 0).any())

    @property
    def flattered(self) -> list[str]:
        """The families whose best candidate has the lowest error, as printed."""
        table = self.family_table
        pairs = zip(table.names, table.plain, strict=True)
        return [name for name, mse in pairs if mse == min(table.plain)]

    @cached_property
    def pair(self) -> tuple[str, str]:
        """The closest contest between neighbours in the table that do not predict just alike."""
        families = self.study.families
        apart = {
            (a, b): abs(np.log(families[a].mse / families[b].mse))
            for a, b in pairwise(self.family_table.names)
        }
        return min(apart, key=lambda pair: (apart[pair] < 1e-4, apart[pair]))

    @cached_property
    def standard_errors(self) -> list[float]:
        """Of the nested MSE of each of the `pair`, and of their difference."""
        first, second = (self.study.families[name].squared_errors for name in self.pair)
        return standard_error(np.column_stack([first, second, first - second])).tolist()

    @cached_property
    def rmse(self) -> list[float]:
        """Of the chosen model and of the mean: on the test set, or failing that nested."""
        study = self.study
        if study.test is None:
            return [study.families[name].mse ** 0.5 for name in (study.chosen, "mean")]
        return [study.test.scores.rmse, study.test.baseline.rmse]

    @property
    def reshuffled_k(self) -> int:
        """Leave-one-out has nothing to shuffle, so it gives way to a few folds."""
        plan = self.study.plan
        return plan.k if plan.is_random else min(FOLDS_TO_RESHUFFLE, plan.k)

    @cached_property
    def reshuffled(self) -> dict[int, int]:
        """How many of the seeds from 1 to `RESHUFFLES` each degree wins."""
        dealt = (self.study.plan.deal(self.reshuffled_k, s) for s in range(1, RESHUFFLES + 1))
        wins = Counter(self._degrees_on(each, self.degrees.candidates).best for each in dealt)
        return dict(sorted(wins.items()))

    def _degrees_on(self, folds: Folds, degrees: Array | None = None) -> Curve:
        data, train = self.study.data, self.study.plan.train
        family = Polynomial([0, *sorted(data.options.degrees)] if degrees is None else degrees)
        x = data.values[data.columns.index(self.x)]
        return cross_validate(family, x[train], data.y[train], folds)


def rounded(value: float) -> str:
    """A number as the notebook prints it, and so as the key does."""
    return format(value, ".0f" if 1e4 <= abs(value) < 1e10 else ".5g")


def _curve_predictor(sample: Sample, study: Study) -> Column:
    """The study's x. If that cannot carry a curve, its pick among the columns that can."""
    data, plan = study.data, study.plan
    splits = [plan.train[fitted] for fitted, _ in plan.outer_folds]

    def carries_a_curve(values: Array) -> bool:
        enough = (len(np.unique(values[rows])) >= _FEWEST_VALUES for rows in splits)
        return not np.isnan(values).any() and all(enough)

    usable = {
        column.name: column
        for column, values in zip(data.columns, data.values, strict=True)
        if column.name == data.options.x or (not column.levels and carries_a_curve(values))
    }
    if not usable:
        raise FoldbookError(
            "The handout draws curves, which need a predictor of numbers or dates with no blanks "
            f"and {_FEWEST_VALUES} distinct values in every split, and there is none. "
            "If one has the values, name it with --x, which leaves out its blank rows."
        )
    x = study.x
    if x is None or x.name not in usable:
        x = sample.study(features=list(usable), categorical=None).x
    assert x is not None
    return usable[x.name]
