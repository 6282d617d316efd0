"""An analysis that minds time: calendars, a dated shift, and predictions past the last row."""

import logging
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from foldbook.core import Array, Model, Recipe
from foldbook.datasets import Column, Dataset
from foldbook.inference.means import ErrorEstimate, student
from foldbook.studies.analysis import Analysis
from foldbook.studies.movements import contrasts, sizes_of
from foldbook.studies.over_time.ahead import Ahead, Earlier, TimedPredictor, Timing, Way, uses_model
from foldbook.studies.over_time.calendar import Calendar, calendars_in, with_calendar
from foldbook.studies.over_time.clock import holds_years
from foldbook.studies.over_time.forward import Forward
from foldbook.studies.over_time.judging import Judged
from foldbook.studies.over_time.records import Effect, Outlook, Shift
from foldbook.studies.over_time.timeline import Timeline
from foldbook.studies.plan import make_plan
from foldbook.studies.predictor import Predictor

log = logging.getLogger("foldbook")

FEWEST_MOMENTS, ORIGINS, TEST_ORIGINS = 8, 16, 8


class Timed(Analysis):
    @classmethod
    def run(cls, data: Dataset, *arguments: Any) -> Self:
        pairs = zip(data.columns, data.values, strict=True)
        dates = {c.name: v for c, v in pairs if c.kind == "date" and not np.isnan(v).any()}
        if data.time and data.time.kind == "date" and data.times is not None:
            dates[data.time.name] = data.times
        if dates and data.options.calendar == "auto":
            data = with_calendar(data, make_plan(data).train, dates)
        return super().run(data, *arguments)

    @property
    def calendar(self) -> tuple[Calendar, ...]:
        """The parts of dates that validation kept as predictors."""
        return calendars_in(self.data.columns)

    @cached_property
    def timeline(self) -> Timeline | None:
        """Along the `time` column, or without one along a date or a year that is the x."""
        data, column, times = self.data, self.data.time, self.data.times
        is_the_x = self.options.x or not self.recipes.has_choice_of_x
        if column is None and is_the_x and self.x and self.x_values is not None:
            is_time = self.x.kind == "date" or holds_years(self.x, self.x_values)
            column, times = (self.x, self.x_values) if is_time else (None, None)
        if column is None or times is None or np.isnan(times).any() or self.is_exact:
            return None
        parts = (part.name for part in self.calendar if part.source == column.name)
        own = frozenset([column.name, *parts])
        column = Column(column.name, column.kind, column.label, column.unit).learned(times)
        line = Timeline(data, column, times, own, self.curve.family)
        return line if len(np.unique(times)) >= FEWEST_MOMENTS and line.steps.min() < -5 else None

    @cached_property
    def shift(self) -> Shift | None:
        """The test that the relation shifted at some time. None without `time`, or enough rows."""
        return self._shifted[0]

    @property
    def regimes(self) -> list[Model]:
        """The models before and after a shift that was found, or `model` alone."""
        return self._shifted[1]

    @property
    def outlook(self) -> Outlook | None:
        """How `predict` goes past the last row, with its forward errors and the baselines'."""
        return self._ahead[0] if self._ahead else None

    @cached_property
    def expected_mse(self) -> ErrorEstimate:
        """The error of `predict` on new rows: with `time`, on the next `outlook.horizon` steps."""
        timed = self.options.time and self.outlook
        return timed.expected_mse if timed else super().expected_mse

    @cached_property
    def baseline_mse(self) -> ErrorEstimate:
        """The error of predicting the mean, found as `expected_mse` is and on the same rows."""
        timed = self.options.time and self.outlook
        return timed.baseline_mse if timed else super().baseline_mse

    @property
    def is_exact(self) -> bool:
        return bool(self.curve.rows.in_units.is_exact(self.held_out.error.estimate))

    @property
    def equation(self) -> str:
        """The model that `predict` uses, in the present regime. `outlook` says what time adds."""
        return self.regimes[-1].equation

    @cached_property
    def predictor(self) -> Predictor:
        """All that `predict` needs, which results.json stores."""
        plain = self._plain_predictor
        if not (self._ahead or self.calendar or len(self.regimes) > 1):
            return plain
        before, earlier = self.regimes[0], None
        if self.shift and self.shift.found:
            earlier = Earlier(self.shift.time, before.fit.to_dict(), before.target)
        timing = Timing(self.calendar, self._ahead[1] if self._ahead else None, earlier)
        return TimedPredictor.of(replace(plain, model=self.regimes[-1]), timing)

    @cached_property
    def _plain_predictor(self) -> Predictor:
        return vars(Analysis)["predictor"].func(self)

    @cached_property
    def _shifted(self) -> tuple[Shift | None, list[Model]]:
        line, cells = self.timeline, self.data.cells
        if not (self.options.time and line and (tests := line.shifts(self.model, line.order))):
            return None, [self.model]
        *earlier, test = tests
        shift = Shift(test.found, **asdict(test), earlier=tuple(each.time for each in earlier))
        if not test.found:
            return shift, [self.model]
        models = line.regimes(self.model, self.candidate, line.order, test.time)
        before, after = map(line.regime, models, (line.times < test.time, line.times >= test.time))
        wanted = contrasts(models[1], cells, line.directions(self.model, line.order).names)
        sizes = zip(wanted, *sizes_of(models, cells, wanted).tolist(), strict=True)
        effects = tuple(Effect(**asdict(each), before=old, after=new) for each, old, new in sizes)
        return replace(shift, before=before, after=after, effects=effects), models

    @cached_property
    def _ahead(self) -> tuple[Outlook, Ahead] | None:
        """The way is chosen on the training rows, and then tried on the test rows too."""
        if (line := self.timeline) is None:
            return None
        log.info("Predicting ahead from earlier moments")
        count, season = 1 - line.steps.min(), line.clock.season
        horizon = int(min(max(8, season, min(count // 40, 100)), count // 4))
        end = int(line.steps[self.plan.train].max()) if self.options.time else -(count // 5)
        train = line.order[line.steps[line.order] <= end]
        start = max(end - ORIGINS * horizon, end - (count + end) // 2, 5 - count)
        origins = [np.linspace(start, end - 1, ORIGINS), np.linspace(end, -1, TEST_ORIGINS)]
        moments = np.unique(line.steps)[:-1]
        early, late = (np.unique(moments[moments.searchsorted(o, "right") - 1]) for o in origins)

        shift, model = None, self.trained
        if self.options.time and (tests := line.shifts(model, train)) and tests[-1].found:
            shift = tests[-1].time
            model = line.regimes(model, self.curve.best, train, shift)[1]
        lingers = line.lingers(model, train if shift is None else train[line.times[train] >= shift])
        carries: tuple[Way, ...] = ("carried", "series") if lingers or line.is_series else ()
        forward = Forward(line, horizon, self._tuned, carries)
        tried = Judged(line, forward.run(early, end, shift)[0], horizon)
        way = tried.choice(model, lingers)

        shift = self.shift.time if self.shift and self.shift.found else None
        trial, paths = forward.run(np.union1d(early, late), 0, shift, self.regimes[-1])
        if len(np.unique(trial.rows)) < 3:
            return None
        judged, ordinary = Judged(line, trial, horizon), None
        if uses_model(way) and not line.is_series:
            pairs = zip(self.data.columns, self.data.values, strict=True)
            columns = {column.name: values[trial.rows] for column, values in pairs}
            reach = self._plain_predictor.spread.reach(columns, trial.predictions["regression"])
            ordinary = reach / student(1e9)
        is_test = np.isin(trial.rows, self.plan.test) & bool(self.options.time)
        ahead = Ahead(line.clock, way, paths[way], judged.widening(way, ordinary))
        return judged.outlook(ahead, is_test), ahead

    def _tuned(self, step: int) -> tuple[Recipe, Any]:
        """What the latest forward fold that had ended by this step chose."""
        nested, ends = self.families[self.chosen], self._fold_ends
        if step >= ends[-1]:
            return self.trained, self.curve.best
        fold = max(int(ends.searchsorted(step, "right")) - 1, 0)
        return nested.models[fold], nested.choices.item(fold)

    @cached_property
    def _fold_ends(self) -> Array:
        if not (self.options.time and self.timeline):
            return np.array([-np.inf])
        steps = self.timeline.steps[self.plan.train]
        return np.array([*(steps[train].max() for train, _ in self.plan.outer_folds), steps.max()])
