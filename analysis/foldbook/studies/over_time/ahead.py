"""Predicting with time in mind, from stored numbers alone."""

from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, Literal, Self

import numpy as np

from foldbook.core import Array, Model
from foldbook.inference.means import student
from foldbook.prepare import Target
from foldbook.storage import restored
from foldbook.studies.new_rows import as_table, require
from foldbook.studies.over_time.calendar import Calendar
from foldbook.studies.over_time.carry import along
from foldbook.studies.over_time.clock import Clock
from foldbook.studies.predictor import Predictor
from foldbook.tables import Table

#: The baselines; the model; the model plus its carried residuals; the series' own course.
Way = Literal["mean", "last", "season", "drift", "regression", "carried", "series"]
BASELINES: tuple[Way, ...] = ("mean", "last", "season", "drift")


def uses_model(way: Way) -> bool:
    return way in ("regression", "carried")


@dataclass(frozen=True)
class Widening:
    """The typical error h steps ahead is `size` × h^`growth` × a unit.

    Attributes:
        horizon: The furthest step that was tried. Past it the exponent is `far_growth`.
        power: The unit is the prediction to this power, or if None the model's ordinary error.
        freedom: The degrees of freedom of `size`.
        together: The correlation of two errors from one origin.
    """

    size: float
    growth: float
    horizon: int
    far_growth: float
    power: float | None
    freedom: float
    together: float

    def reach(self, steps: Array, predictions: Array, ordinary: Array, level: float) -> Array:
        near = np.minimum(steps, self.horizon)
        sizes = self.size * near**self.growth * (steps / near) ** self.far_growth
        if self.power is None:
            return sizes * ordinary * student(self.freedom, level) / student(1e9, level)
        return sizes * np.abs(predictions) ** self.power * student(self.freedom, level)


@dataclass(frozen=True, eq=False)
class Ahead:
    """Past the last row, a prediction is `path`, plus the model if the way uses it."""

    clock: Clock
    way: Way
    path: Annotated[Array, "steps"]
    widening: Widening

    def __post_init__(self) -> None:
        if not (0 < self.clock.season < len(self.path) and self.clock.step > 0):
            raise ValueError("`clock` does not fit `path`")


@dataclass(frozen=True)
class Earlier:
    """The model that holds before the time `until`, as far as it differs from the present one."""

    until: float
    fit: dict[str, Any]
    target: Target


@dataclass(frozen=True)
class Timing:
    calendar: tuple[Calendar, ...]
    ahead: Ahead | None
    earlier: Earlier | None


@dataclass(frozen=True, eq=False, kw_only=True)
class TimedPredictor(Predictor):
    """`model` is that of the present regime."""

    timing: Timing
    earlier: Model | None

    @classmethod
    def of(cls, plain: Predictor, timing: Timing) -> Self:
        model, earlier = plain.model, None
        if stored := timing.earlier:
            fit = restored(type(model.fit), stored.fit, inputs=len(model.preparation.inputs) or 1)
            earlier = replace(model, fit=fit, target=stored.target)
        shared = {item.name: getattr(plain, item.name) for item in fields(plain)}
        return cls(**shared, timing=timing, earlier=earlier)

    @property
    def ahead(self) -> Ahead | None:
        return self.timing.ahead

    def added_columns(self, table: Table, level: float) -> dict[str, Array]:
        table = self._dated(table)
        added, times = super().added_columns(table, level), self._times(table)
        if self.ahead is None:
            return added
        if (
            self.earlier
            and self.timing.earlier
            and (before := times < self.timing.earlier.until).any()
        ):
            theirs = Predictor.added_columns(replace(self, model=self.earlier), table, level)
            added = {name: np.where(before, theirs[name], added[name]) for name in added}
        clock, way, target = self.ahead.clock, self.ahead.way, self.model.target
        # The ordinary intervals include the errors that a shift caused, so these replace them.
        rows = (times > clock.last) | bool(self.earlier and way == "regression")
        steps = np.fmax(clock.steps(times[rows]), 1)
        lengths = table.numbers(target.per)[rows] if target.per else 1.0
        fitted, lower, upper = (added[n][rows] / lengths for n in ("prediction", "lower", "upper"))
        rates = target.bounded(
            along(self.ahead.path, clock.season, steps) + uses_model(way) * fitted
        )
        reach = self.ahead.widening.reach(
            steps, rates, np.fmax(upper - fitted, fitted - lower), level
        )
        for name, side in (("prediction", 0), ("lower", -1), ("upper", 1)):
            added[name][rows] = target.bounded(rates + side * reach) * lengths
        if way != "regression":
            untimed = np.isnan(times) & (added["note"] == "")
            added["note"][untimed] = f"with no {clock.column.name}, nothing is carried forward"
        return added

    def totals(self, table: Table, level: float) -> list[dict[str, Any]]:
        (total,) = super().totals(self._dated(table), level)
        if self.ahead is None or not total["rows"]:
            return [total]
        added = self.added_columns(table, level)
        counted = ~np.isnan(added["prediction"])
        if "actual" in total:
            counted &= ~np.isnan(table.numbers(self.model.target.column.name))
        each, lower, upper = (added[name][counted] for name in ("prediction", "lower", "upper"))
        expected, reach = float(each.sum()), total["upper"] - total["expected"]
        if (self._times(table)[counted] > self.ahead.clock.last).any():
            reaches, share = np.maximum(upper - each, each - lower), self.ahead.widening.together
            own = np.sqrt((1 - share) * reaches @ reaches + share * reaches.sum() ** 2)
            reach = reach if self.ahead.way == "regression" and reach > own else float(own)
        total |= {"expected": expected, "lower": expected - reach, "upper": expected + reach}
        if "actual" in total:
            gap = total["actual"] - expected
            total |= {
                "difference": gap,
                "difference_lower": gap - reach,
                "difference_upper": gap + reach,
            }
        return [total]

    def at_times(self, times: Array) -> dict[str, Array]:
        """Predictions with 95% intervals, for a study whose one predictor is time."""
        assert self.ahead
        column, per = self.ahead.clock.column, self.model.target.per
        dated = (times * 86_400).astype(np.int64).astype("datetime64[s]")
        cells = {column.name: dated if column.kind == "date" else times}
        return self.added_columns(
            as_table(cells | ({per: np.ones(len(times))} if per else {})), 0.95
        )

    def _dated(self, table: Table) -> Table:
        for part in self.timing.calendar:
            require(table, [part.source])
            table = part.added_to(table)
        return table

    def _times(self, table: Table) -> Array:
        """Rows with no time are taken to be of the present regime, with nothing carried."""
        column = self.ahead and self.ahead.clock.column
        if not column or column.name not in table:
            return np.full(len(table), np.nan)
        times = table.read(column.name, column.kind).values
        return np.where(np.isfinite(times), times, np.nan)
