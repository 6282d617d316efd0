"""The lab's results, from the same calls that the notebook has students make."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from foldbook.core.curve import Curve, Infeasible, cross_validate
from foldbook.core.designs import kfold
from foldbook.core.metrics import scores
from foldbook.core.rows import Array, Rows
from foldbook.datasets import Column
from foldbook.errors import FoldbookError
from foldbook.families import BentLine, Polynomial
from foldbook.families.ridge.family import Ridge
from foldbook.options.spelling import quoted
from foldbook.studies.plan import Plan, make_plan
from foldbook.studies.screening import pick_predictor
from foldbook.teaching.handout.samples import Sample
from foldbook.views.sentences.quantities import the

RESHUFFLES, FOLDS_TO_RESHUFFLE = 10, 5
_FEWEST_VALUES = 3


@dataclass(frozen=True, eq=False)
class Lab:
    """One sample, cross-validated. Curves use x alone, and ridge every predictor.

    Attributes:
        curves: By the name in the lab's table. The bent line is absent if x has too few values.
        inputs: For each of those, its predictors on all rows.
    """

    sample: Sample
    plan: Plan
    x: Column
    y: Array
    curves: dict[str, Curve]
    inputs: dict[str, Array]

    @classmethod
    def run(cls, sample: Sample) -> Self:
        options, frame, plan = sample.data.options, sample.frame, make_plan(sample.data)
        column, y = _curve_predictor(sample, plan), frame.iloc[:, 0].to_numpy(float)
        x = frame[sample.headings[column.name]].to_numpy(float)
        models = {
            "polynomial": (Polynomial([0, *sorted(options.degrees)]), x),
            "bent line": (BentLine(options.bends, min_segment=options.min_segment), x),
            "ridge": (Ridge(options.penalties), pd.get_dummies(frame.iloc[:, 1:]).to_numpy(float)),
        }
        curves = {}
        for name, (family, inputs) in models.items():
            with suppress(Infeasible):
                curves[name] = cross_validate(family, inputs[plan.train], y[plan.train], plan.folds)
        lab = cls(sample, plan, column, y, curves, {name: models[name][1] for name in curves})
        lab._check()
        return lab

    @property
    def degrees(self) -> Curve:
        """The polynomials' curve, on which the paper exercises are set. Degree 0 is the mean."""
        return self.curves["polynomial"]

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
    def mean_wins(self) -> bool:
        return self.winner == "polynomial" and self.degrees.best == 0

    @property
    def close_rivals(self) -> list[str]:
        """The other families, and the mean, whose errors are within the winner's standard error."""
        best = self.curves[self.winner]
        limit = best.best_mse + best.se[best.candidates == best.best][0]
        errors = {the(name): c.best_mse for name, c in self.curves.items() if c is not best}
        errors |= {} if self.mean_wins else {"the mean": self.degrees.mse[0]}
        return [name for name, mse in errors.items() if mse <= limit]

    @cached_property
    def rmse(self) -> dict[str, float]:
        """Of the "winner" and of the "mean": on the test set, or failing that cross-validated."""
        best, train, test = self.curves[self.winner], self.plan.train, self.plan.test
        if len(test) == 0:
            return {"winner": np.sqrt(best.best_mse), "mean": np.sqrt(self.degrees.mse[0])}
        return {
            "winner": best.fit().score(self.inputs[self.winner][test], self.y[test]).rmse,
            "mean": scores(self.y[test], np.full(len(test), self.y[train].mean())).rmse,
        }

    @property
    def reshuffled_k(self) -> int:
        """Leave-one-out has nothing to shuffle, so it gives way to a few folds."""
        return self.plan.k if self.plan.is_random else FOLDS_TO_RESHUFFLE

    @cached_property
    def reshuffled(self) -> dict[int, int]:
        """How many of the seeds from 1 to `RESHUFFLES` each degree wins."""
        rows, family = self.degrees.rows, Polynomial(self.degrees.candidates)
        wins = Counter(
            cross_validate(family, rows.x, rows.y, kfold(len(rows), self.reshuffled_k, seed=s)).best
            for s in range(1, RESHUFFLES + 1)
        )
        return dict(sorted(wins.items()))

    def _check(self) -> None:
        options, x = self.sample.data.options, quoted(self.x.name)
        if len(self.degrees.candidates) < 3:
            raise FoldbookError(
                f"Some fold's training rows hold too few distinct values of {x} to fit two of the "
                "degrees, so there is no curve to read. Choose another --x, or lower --degrees."
            )
        if options.bends and "bent line" not in self.curves:
            raise FoldbookError(
                f"None of --bends leaves {options.min_segment} distinct values of {x} on each side "
                "in every fold. Choose bends inside its range, or leave them out."
            )
        for name, curve in self.curves.items():
            if curve.best_mse <= 1e-14 * self.y.var() + curve.rows.rounding_mse:
                raise FoldbookError(
                    f"The {name} model predicts {quoted(options.y)} exactly, which leaves no error "
                    "to cross-validate. Choose another --y, or other predictors."
                )


def rounded(value: float) -> str:
    """A number as the notebook prints it, and so as the key does."""
    return format(value, ".0f" if 1e4 <= abs(value) < 1e10 else ".5g")


def _curve_predictor(sample: Sample, plan: Plan) -> Column:
    """The x that was named, or else the best of the numeric columns on the training rows."""
    data = sample.data
    if data.options.x:
        return data.columns[0]
    values = np.column_stack(data.values).astype(float)[plan.train]
    distinct = {j: len(np.unique(values[:, j])) for j, c in enumerate(data.columns) if not c.levels}
    # A column with room for a bend makes the fuller lesson.
    for fewest in (4 * data.options.min_segment, _FEWEST_VALUES):
        if usable := [j for j, count in distinct.items() if count >= fewest]:
            rows = Rows(values, data.y[plan.train], None)
            return data.columns[pick_predictor(rows, usable, plan.outer_folds)[0]]
    raise FoldbookError(
        f"The handout draws curves, which need a predictor of numbers or dates with at least "
        f"{_FEWEST_VALUES} distinct values, and there is none. Name one with --x."
    )
