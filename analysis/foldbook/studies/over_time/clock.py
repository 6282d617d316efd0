"""The regular steps, such as months or working days, in which a table's times are counted."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from foldbook.core.rows import Array
from foldbook.prepare.columns import Column

Unit = Literal["month", "working day", "day", "year", "number"]


@dataclass(frozen=True)
class Clock:
    """A step is `step` units long, step 0 is at the time `last`, and a season has `season` steps.

    Days may be fractions, and "year" is a column of numbers such as 1991 or 1991.25.
    """

    column: Column
    unit: Unit
    step: float
    last: float
    season: int

    @classmethod
    def of(cls, column: Column, times: Array) -> Self:
        moments = np.unique(times)
        unit = _unit(column, moments)
        places = np.unique(_in_units(moments, unit))
        gaps = np.sort(np.diff(places))
        step = float(gaps[(len(gaps) - 1) // 2])
        if np.ptp(places) > 4 * step * len(gaps):  # Bursts of rows have no step of their own.
            step = float(gaps.mean())
        cycles = {"month": [12], "working day": [5], "day": [7, 1, 364], "year": [1]}.get(unit, [])
        for cycle in cycles:
            count, seen = round(cycle / step), np.ptp(places) / cycle
            is_whole = abs(count * step / cycle - 1) < (0.05 if unit == "year" else 1e-3)
            if is_whole and 2 <= count <= 170 and seen >= (6 if count > 60 else 1.9):
                return cls(column, unit, cycle / count, float(moments[-1]), count)
        return cls(column, unit, step, float(moments[-1]), 1)

    def steps(self, times: Array) -> Array:
        """Whole steps after the last time, as floats: NaN where the time is unknown."""
        places = _in_units(np.append(np.nan_to_num(times), self.last), self.unit)
        return np.where(np.isnan(times), np.nan, np.round((places[:-1] - places[-1]) / self.step))

    def times(self, steps: Array) -> Array:
        """The times of these steps."""
        units, day = steps * self.step, whole_days(np.array(self.last))
        if self.unit == "month":
            month = day.astype("datetime64[M]")
            firsts = (month + units.round().astype(int)).astype("datetime64[D]").astype(float)
            return firsts + min((day - month).astype(int), 27)
        if self.unit == "working day":
            return np.busday_offset(day, units.round().astype(int)).astype(float)
        return self.last + units


def holds_years(column: Column, values: Array) -> bool:
    """Whether numbers are years: they look it, and are either named so or evenly spaced."""
    if column.kind != "number" or not 1000 <= values.min() <= values.max() <= 2200:
        return False
    if any(word in column.name.lower() for word in ("year", "yr", "date", "time")):
        return True
    gaps = np.diff(np.unique(values))
    return bool(values.min() >= 1700 and len(gaps) and np.mean(gaps == 1) >= 0.8)


def whole_days(times: Array) -> Array:
    return np.floor(times + 1e-6).astype(np.int64).astype("datetime64[D]")


def _unit(column: Column, moments: Array) -> Unit:
    if column.kind != "date":
        return "year" if holds_years(column, moments) else "number"
    gaps = np.diff(moments)
    if np.median(gaps) >= 26 and (gaps % 7).any():
        return "month"
    is_daily = np.median(gaps) == 1 and np.ptp(moments) > 13
    return "working day" if is_daily and np.is_busday(whole_days(moments)).all() else "day"


def _in_units(times: Array, unit: Unit) -> Array:
    if unit == "month":
        return whole_days(times).astype("datetime64[M]").astype(float)
    if unit == "working day":
        return np.busday_count("1970-01-01", whole_days(times)).astype(float)
    return times
