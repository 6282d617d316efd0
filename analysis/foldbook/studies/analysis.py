"""One finished analysis of one table. The report, the book and results.json are views of it."""

import logging
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from foldbook.core.curve import Curve
from foldbook.core.family import Family
from foldbook.core.fit import Fit
from foldbook.core.metrics import Scores, scores
from foldbook.core.nested import Nested
from foldbook.core.rows import Array, Rows
from foldbook.datasets import Column, Dataset, Encoding
from foldbook.families import BentLine
from foldbook.families.bent_line.intervals import BendInference, infer_bends
from foldbook.inference import resampling
from foldbook.inference.diagnostics import Diagnostics, diagnose_rows
from foldbook.inference.means import ErrorEstimate, error_estimate
from foldbook.options import Options
from foldbook.studies import extras
from foldbook.studies.held_out import HeldOut
from foldbook.studies.model import Model
from foldbook.studies.plan import Plan, make_plan
from foldbook.studies.predictor import Predictor
from foldbook.studies.selection import Selection, select

log = logging.getLogger("foldbook")


@dataclass(frozen=True, eq=False)
class Test:
    """The chosen model, fitted to the training rows and scored once on the test rows.

    Attributes:
        error: The test MSE with its 95% interval.
        baseline: The scores of the training rows' mean on the same rows.
        predictions: One for each of `plan.test`.
        unseen: How many test rows hold a category that no training row does.
    """

    __test__ = False  # Not a test case, whatever its name.

    scores: Scores
    error: ErrorEstimate
    baseline: Scores
    predictions: Array
    unseen: int


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """Everything here follows from the data and the options; costly parts are computed when read.

    Attributes:
        data: The rows used, and an account of the others.
        selection: Each family's curve and nested error, and the choice, from training rows only.
        trained: The choice fitted to the training rows.
        test: The `scores` and `predictions` of `trained` on the test rows. None without any.
    """

    data: Dataset
    plan: Plan
    selection: Selection
    trained: Model
    test: Test | None

    @classmethod
    def run(cls, data: Dataset) -> Self:
        plan = make_plan(data)
        encoding = Encoding.learn(data, plan.train)
        selection = select(rows_of(data, encoding, plan.train), encoding, data.options, plan)
        curve = selection.families[selection.comparison.chosen].curve
        used = Encoding(columns_for(curve.family, encoding.columns, selection.x, data.options))
        trained = Model(
            curve.family.name,
            used,
            curve.family.fit_rows(rows_of(data, used, plan.train), curve.best),
        )
        if len(plan.test) == 0:
            return cls(data, plan, selection, trained, None)
        held = rows_of(data, used, plan.test)
        predictions = trained.fit.at(held.predictors)
        level = np.average(curve.rows.y, weights=curve.rows.weights)
        units = None if plan.units is None else plan.units[plan.test]
        test = Test(
            scores(held.y, predictions, held.weights),
            error_estimate((held.y - predictions) ** 2, held.weights, units),
            scores(held.y, np.full(len(held), level), held.weights),
            predictions,
            used.unseen(data, plan.test),
        )
        return cls(data, plan, selection, trained, test)

    @property
    def options(self) -> Options:
        return self.data.options

    @property
    def chosen(self) -> str:
        """The chosen family: "mean", "line", "ridge", "bent-line" or "polynomial"."""
        return self.selection.comparison.chosen

    @property
    def families(self) -> dict[str, Nested]:
        """Each family's `curve` and nested `mse`, from the simplest to the most flexible."""
        return self.selection.families

    @property
    def curve(self) -> Curve:
        """The chosen family's cross-validation curve."""
        return self.families[self.chosen].curve

    @property
    def x(self) -> Column | None:
        """The predictor that curves are drawn along."""
        return self.selection.x

    @cached_property
    def x_values(self) -> Array | None:
        """The values of `x` on all rows used."""
        names = [column.name for column in self.data.columns]
        return None if self.x is None else self.data.values[names.index(self.x.name)]

    @cached_property
    def model(self) -> Model:
        """The choice refitted on all rows used: the model that `predict` uses."""
        if self.test is None:
            return self.trained
        encoding, rows = self._inputs
        return Model(self.chosen, encoding, self.curve.family.fit_rows(rows, self.curve.best))

    @property
    def fit(self) -> Fit:
        """The `Fit` inside `model`."""
        return self.model.fit

    @property
    def rows(self) -> Rows:
        """All rows used, with the columns of `model`."""
        return self._inputs[1]

    @cached_property
    def held_out(self) -> HeldOut:
        """The chosen family's errors on rows that it was neither fitted to nor tuned on."""
        return self.held_out_of(self.chosen, None if self.test is None else self.test.predictions)

    def held_out_of(self, family: str, test_predictions: Array | None = None) -> HeldOut:
        return HeldOut.gather(self.data, self.plan, self.families[family], test_predictions)

    @cached_property
    def expected_mse(self) -> ErrorEstimate:
        """The error of `model` on new rows, from nested out-of-fold errors and the test set."""
        return self.held_out.error

    @cached_property
    def baseline_mse(self) -> ErrorEstimate:
        """The error of predicting the mean, found as `expected_mse` is and on the same rows."""
        level = self.families["mean"].curve.fit().level
        test = None if self.test is None else np.full(len(self.plan.test), level)
        return self.held_out_of("mean", test).error

    @cached_property
    def bend(self) -> BendInference | None:
        """Bends, slopes and the test of straightness, on all rows. None without a bent line."""
        if "bent-line" not in self.families:
            return None
        log.info("Testing for a bend")
        curve = self.families["bent-line"].curve
        assert isinstance(curve.family, BentLine)
        shape, options = curve.family.shape(curve.best), self.options
        rows = self.rows if curve is self.curve else self.inputs_for(curve.family)[1]
        tried = 1 if options.x else sum(c.kind != "category" for c in self.data.columns)
        return infer_bends(rows, shape, options.min_segment, self.plan.units, options.seed, tried)

    @cached_property
    def location_curve(self) -> Curve | None:
        """The cross-validated error of one bend by location: the user's grid, or an even one."""
        if "bent-line" not in self.families:
            return None
        return extras.location_curve(self.families["bent-line"].curve, self.plan)

    @property
    def has_extras(self) -> bool:
        return not self.options.by if self.options.extras is None else self.options.extras

    @cached_property
    def stability(self) -> dict[str, resampling.Stability]:
        """Wins over fold seeds, by family and by "bend-location". Empty for fixed folds."""
        if not (self.has_extras and self.plan.is_random):
            return {}
        log.info("Dealing the folds again")
        curves = {name: nested.curve for name, nested in self.families.items()}
        if self.location_curve is not None and self.location_curve not in curves.values():
            curves["bend-location"] = self.location_curve
        return extras.stabilities(curves, self.plan)

    @cached_property
    def learning_curve(self) -> resampling.LearningCurve | None:
        """Error against the number of training rows. None in time order, or without extras."""
        if not self.has_extras or self.plan.design == "forward":
            return None
        log.info("Drawing the learning curve")
        return extras.learning_curve(self.curve, self.plan)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        """The `Diagnostics` of `model`, on all rows used."""
        log.info("Checking the residuals")
        order = None if self.data.times is None else self.data.times.argsort(kind="stable")
        return diagnose_rows(self.fit, self.rows, self.model.names, self.plan.units, order)

    @cached_property
    def predictor(self) -> Predictor:
        """All that `predict` needs, which results.json stores."""
        log.info("Finding prediction intervals")
        blocks = self.plan.blocks_of_all_rows(20 if len(self.data) < 100_000 else 8)
        return Predictor(
            model=self.model,
            target=self.data.target,
            per=self.options.per,
            spread=self.held_out.spread(self.data),
            replicates=resampling.jackknife(self.curve.family, self.curve.best, self.rows, blocks),
            clustering=self.held_out.clustering,
        )

    def inputs_for(self, family: Family) -> tuple[Encoding, Rows]:
        """All rows used, with the columns that this family takes."""
        columns = columns_for(family, self.data.columns, self.x, self.options)
        encoding = Encoding(columns)
        return encoding, rows_of(self.data, encoding)

    @cached_property
    def _inputs(self) -> tuple[Encoding, Rows]:
        return self.inputs_for(self.curve.family)


def rows_of(data: Dataset, encoding: Encoding, index: Array | None = None) -> Rows:
    y, weights = (v if v is None or index is None else v[index] for v in (data.y, data.weights))
    assert y is not None
    predictors = encoding.matrix(data, index) if encoding.columns else np.zeros((len(y), 1))
    return Rows(predictors, y, weights)


def columns_for(
    family: Family, columns: tuple[Column, ...], x: Column | None, options: Options
) -> tuple[Column, ...]:
    """A curve takes covariates only beside an x that the user named. The mean keeps just that x."""
    if family.name == "mean":
        return columns[:1] if options.x else ()
    if family.needs_x and not options.x and x:
        return tuple(column for column in columns if column.name == x.name)
    return columns
