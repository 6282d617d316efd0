"""One finished analysis of one table. The report, the book and results.json are views of it."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from foldbook.core import Array, Curve, Family, Fit, Model, Nested, Rows, Scores, scores
from foldbook.core.nested import refit
from foldbook.core.threads import own_threads
from foldbook.datasets import Column, Dataset
from foldbook.families.bent_line.intervals import BendInference
from foldbook.inference import resampling
from foldbook.inference.diagnostics import Diagnostics, diagnose_rows
from foldbook.inference.means import ErrorEstimate, error_estimate
from foldbook.options import Options
from foldbook.prepare import Preparation
from foldbook.studies import extras
from foldbook.studies.held_out import HeldOut
from foldbook.studies.plan import Plan, make_plan
from foldbook.studies.predictor import Predictor
from foldbook.studies.recipes import Recipes
from foldbook.studies.selection import Selection, select
from foldbook.studies.uncertainty import fit_variance, gain_from_more_rows, risk_of_far_rows

log = logging.getLogger("foldbook")


@dataclass(frozen=True, eq=False)
class Test:
    """The chosen model, fitted to the training rows and scored once on the test rows.

    Attributes:
        error: The test MSE with its 95% interval.
        baseline: The scores of the training rows' mean on the same rows.
        predictions: One for each of `plan.test`.
        unseen: How many test rows hold a category that no training row does.
        level: The training rows' mean.
    """

    __test__ = False  # Not a test case, whatever its name.

    scores: Scores
    error: ErrorEstimate
    baseline: Scores
    predictions: Array
    unseen: int
    level: float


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
    recipes: Recipes
    selection: Selection
    trained: Model
    test: Test | None

    @classmethod
    @own_threads()
    def run(cls, data: Dataset, rivals: Mapping[str, Any] | None = None) -> Self:
        plan = make_plan(data)
        selection = select(recipes := Recipes(data, plan), rivals or {})
        nested = selection.families[selection.comparison.chosen]
        curve, recipe = nested.curve, recipes.trained(nested.curve.family)
        trained = nested.trained or refit(curve, recipe, curve.rows)[1]
        if len(plan.test) == 0:
            return cls(data, plan, recipes, selection, trained, None)
        held = recipes.rows(recipe, plan.test).in_units
        predictions = trained.at(held.predictors)
        level = np.average(curve.rows.in_units.y, weights=curve.rows.weights)
        units = None if plan.units is None else plan.units[plan.test]
        test = Test(
            scores(held.y, predictions, held.weights),
            error_estimate((held.y - predictions) ** 2, held.weights, units),
            scores(held.y, np.full(len(held), level), held.weights),
            predictions,
            recipe.preparation.unseen(data.cells, plan.test),
            float(level),
        )
        return cls(data, plan, recipes, selection, trained, test)

    @property
    def options(self) -> Options:
        return self.data.options

    @property
    def chosen(self) -> str:
        """The name of the chosen family, such as "mean" or "bent-line"."""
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
        return next((c for c in self.recipes.whole.columns if c.name == self.recipes.whole.x), None)

    @cached_property
    def x_values(self) -> Array | None:
        """The values of `x` on all rows used."""
        names = [column.name for column in self.data.columns]
        return None if self.x is None else self.x.filled(self.data.values[names.index(self.x.name)])

    @cached_property
    def _refitted(self) -> tuple[Curve, Model]:
        if self.test is None:
            return self.curve, self.trained
        return refit(self.curve, self.recipes.final(self.curve.family), self.rows)

    @property
    def model(self) -> Model:
        """The choice refitted on all rows used: the model that `predict` uses."""
        return self._refitted[1]

    @property
    def candidate(self) -> Any:
        """That of `model`: the curve's best, unless the test rows' x leave that one unpinned."""
        return self._refitted[0].best

    @property
    def fit(self) -> Fit:
        """The `Fit` inside `model`."""
        return self.model.fit

    @cached_property
    def rows(self) -> Rows:
        """All rows used, with the columns of `model`."""
        return self.inputs_for(self.curve.family)[1]

    @cached_property
    def held_out(self) -> HeldOut:
        """The chosen family's errors on rows that it was neither fitted to nor tuned on."""
        return self.held_out_of(self.chosen, None if self.test is None else self.test.predictions)

    def held_out_of(self, family: str, test_predictions: Array | None = None) -> HeldOut:
        return HeldOut.gather(self.data, self.plan, self.families[family], test_predictions)

    @cached_property
    def expected_mse(self) -> ErrorEstimate:
        """The error of `model` on new rows, from nested out-of-fold errors and the test set."""
        error = self.held_out.error
        if error.interval is None:
            return error
        unseen = 1 - len(self.plan.train) * (1 - 1 / self.plan.outer_k) / len(self.data)
        gain = gain_from_more_rows(self.families[self.chosen], unseen, error.estimate)
        risk = 0 if self.is_mean else risk_of_far_rows(self.curve.rows)
        low, high = error.interval
        return ErrorEstimate(error.estimate, (low * (1 - gain), high * (1 + risk)))

    @cached_property
    def baseline_mse(self) -> ErrorEstimate:
        """The error of predicting the mean, found as `expected_mse` is and on the same rows."""
        test = None if self.test is None else np.full(len(self.plan.test), self.test.level)
        return self.held_out_of(next(iter(self.families)), test).error

    @property
    def is_mean(self) -> bool:
        """Whether the choice ignores the predictors."""
        return self.curve.family.accepts == "nothing"

    @property
    def is_exact(self) -> bool:
        """Whether even held-out rows are predicted to within rounding."""
        return bool(self.curve.rows.in_units.is_exact(self.expected_mse.estimate))

    @property
    def equation(self) -> str:
        """The model that `predict` uses, as plain text. One date minus another is in days."""
        return self.model.equation

    @cached_property
    def inspections(self) -> dict[str, Any]:
        """What each family's own inference finds on all rows, where it has any."""
        found, options = {}, self.options
        tried = self.recipes.choices_of_x
        for name, nested in self.families.items():
            family, best = nested.curve.family, nested.curve.best
            if type(family).inspect is not Family.inspect:
                log.info("Looking closer: %s", name)
                if name == self.chosen:
                    own, best, fit = self.rows, self.candidate, self.fit
                else:
                    own = self.inputs_for(family)[1]
                    fit = family.fit_rows(own, best := family.to_describe(best, own))
                found[name] = family.inspect(fit, best, own, self.plan.units, options.seed, tried)
        return found

    @cached_property
    def side_curves(self) -> dict[str, Curve]:
        """Curves that inform the reader and make no choice, such as "bend-location"."""
        if self.options.thorough is False:
            return {}
        curves, folds = (nested.curve for nested in self.families.values()), self.plan.outer_folds
        return {name: side for c in curves for name, side in c.family.side_curves(c, folds).items()}

    @property
    def bend(self) -> BendInference | None:
        """Bends, slopes and the test of straightness, on all rows. None without a bent line."""
        return next((v for v in self.inspections.values() if isinstance(v, BendInference)), None)

    @property
    def location_curve(self) -> Curve | None:
        """The cross-validated error of one bend by location: the user's grid, or an even one."""
        return self.side_curves.get("bend-location")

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
        curves |= {name: c for name, c in self.side_curves.items() if c not in curves.values()}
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
        return diagnose_rows(self.fit, self.rows, self.plan.units, order)

    @cached_property
    def predictor(self) -> Predictor:
        """All that `predict` needs, which results.json stores."""
        log.info("Finding prediction intervals")
        brief, nested = self.options.thorough is False, self.families[self.chosen]
        fits = extras.jackknife(self.model, self.candidate, self.rows, nested, self.plan, brief)
        replicates = fits if self.is_exact else tuple(fit.continued() for fit in fits)
        variances = fit_variance(self.model, replicates, self.rows.sample(2_000).predictors)
        return Predictor(
            model=self.model,
            spread=self.held_out.spread(self.data),
            replicates=replicates,
            # Many held-out errors already span all but the most unusual leverages.
            usual_variance=float(np.quantile(variances, min(0.9, 0.45 + len(self.data) / 250))),
            clustering=self.held_out.clustering,
            reading=self.data.reading,
        )

    def inputs_for(self, family: Family) -> tuple[Preparation, Rows]:
        """All rows used, with the columns that this family takes."""
        recipe = self.recipes.final(family)
        return recipe.preparation, self.recipes.rows(recipe)
