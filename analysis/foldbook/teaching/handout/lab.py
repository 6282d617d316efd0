"""What the exercises ask about one version's study."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from foldbook.api import Study
from foldbook.core.curve import Curve, cross_validate
from foldbook.core.folds import Folds
from foldbook.core.metrics import scores
from foldbook.core.rows import Array
from foldbook.datasets import Column
from foldbook.errors import FoldbookError
from foldbook.families.polynomial.family import Polynomial
from foldbook.options.spelling import quoted
from foldbook.teaching.handout.samples import Sample
from foldbook.views.sentences.quantities import the

RESHUFFLES, FOLDS_TO_RESHUFFLE = 10, 5
_FEWEST_VALUES = 3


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
        if study.is_exact:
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
        if study.options.bends and "bent line" not in lab.curves:
            raise FoldbookError("None of --bends fits every fold. Choose bends inside x's range.")
        return lab

    @cached_property
    def degrees(self) -> Curve:
        """Textbook polynomials in x alone, on the study's folds. Degree 0 is the mean."""
        return self._degrees_on(self.study.plan.folds)

    @property
    def curves(self) -> dict[str, Curve]:
        """By the name in the lab's table. The bent line is absent if x has too few values."""
        fitted, taught = self.study.families, ("polynomial", "bent-line", "ridge")
        return {name.replace("-", " "): fitted[name].curve for name in taught if name in fitted}

    @cached_property
    def settings(self) -> dict[str, float]:
        """The degree, the bend and λ that were chosen."""
        return {
            name: curve.fit().bends[0] if name == "bent line" else curve.best
            for name, curve in self.curves.items()
        }

    @property
    def winner(self) -> str:
        """The lowest error as printed, so that a tie goes the same way on every computer."""
        return min(self.curves, key=lambda name: float(rounded(self.curves[name].best_mse)))

    @property
    def close_rivals(self) -> list[str]:
        """The other families, and the mean, whose errors are within the winner's standard error."""
        best = self.curves[self.winner]
        limit = best.best_mse + best.se[best.candidates == best.best][0]
        errors = {
            the(c.family.name): c.best_mse for name, c in self.curves.items() if c is not best
        }
        errors["the mean"] = self.degrees.mse[0]
        return [name for name, mse in errors.items() if mse <= limit]

    @cached_property
    def rmse(self) -> dict[str, float]:
        """Of the "winner" and of the "mean": on the test set, or failing that cross-validated."""
        best, study = self.curves[self.winner], self.study
        if study.test is None:
            return {"winner": np.sqrt(best.best_mse), "mean": np.sqrt(self.degrees.mse[0])}
        test = study.recipes.rows(study.recipes.trained(best.family), study.plan.test)
        winner = scores(test.y, best.fit().at(test.predictors))
        return {"winner": winner.rmse, "mean": study.test.baseline.rmse}

    @property
    def reshuffled_k(self) -> int:
        """Leave-one-out has nothing to shuffle, so it gives way to a few folds."""
        plan = self.study.plan
        return plan.k if plan.is_random else FOLDS_TO_RESHUFFLE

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
    data = study.data
    usable = {
        column.name: column
        for column, values in zip(data.columns, data.values, strict=True)
        if column.name == data.options.x
        or (not column.levels and len(np.unique(values[study.plan.train])) >= _FEWEST_VALUES)
    }
    if not usable:
        raise FoldbookError(
            f"The handout draws curves, which need a predictor of numbers or dates with at least "
            f"{_FEWEST_VALUES} distinct values, and there is none. Name one with --x."
        )
    x = study.x if study.x and study.x.name in usable else sample.study(features=list(usable)).x
    assert x is not None
    return usable[x.name]
