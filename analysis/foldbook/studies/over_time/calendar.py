"""A date's month or quarter, weekday and hour, as predictors."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow as pa

from foldbook.core import some_of
from foldbook.core.rows import Array
from foldbook.datasets import Column, Dataset
from foldbook.inference.means import mean_of
from foldbook.prepare.preparation import Preparation
from foldbook.studies.over_time.clock import whole_days
from foldbook.tables import Table

Part = Literal["month", "quarter", "weekday", "hour"]
LEVELS: dict[Part, list[str]] = {
    "hour": [f"{hour:02}h" for hour in range(24)],
    "weekday": ["Thu", "Fri", "Sat", "Sun", "Mon", "Tue", "Wed"],  # From 1 January 1970.
    "month": "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(),  # noqa: SIM905
    "quarter": ["Q1", "Q2", "Q3", "Q4"],
}
CYCLE_DAYS = {"hour": 1, "weekday": 7, "month": 365, "quarter": 365}
MOST_ROWS, MOST_INPUTS, BLOCKS = 20_000, 100, 10


@dataclass(frozen=True)
class Calendar:
    """One `part` of the date in the column `source`."""

    source: str
    part: Part

    @property
    def name(self) -> str:
        return f"{self.source} (calendar {self.part})"

    def codes(self, times: Array) -> Array:
        days = whole_days(times)
        months = days.astype("datetime64[M]").astype(int)
        hours = np.floor(times * 24 + 1e-4).astype(int)
        counts = {"hour": hours, "weekday": days.astype(int), "month": months}
        return counts.get(self.part, months // 3) % len(LEVELS[self.part])

    def added_to(self, table: Table) -> Table:
        """New rows, with this part as a column of their own."""
        times = table.read(self.source, "date").values
        known = np.isfinite(times)
        labels = np.array(LEVELS[self.part])[self.codes(np.where(known, times, 0))]
        cells = table.cells.drop_columns([self.name] * (self.name in table.names))
        return replace(table, cells=cells.append_column(self.name, pa.array(labels, mask=~known)))


def calendars_in(columns: tuple[Column, ...]) -> tuple[Calendar, ...]:
    """The columns that `with_calendar` added."""
    named = (column.name.removesuffix(")").rpartition(" (calendar ") for column in columns)
    return tuple(Calendar(source, part) for source, _, part in named if source and part in LEVELS)


def with_calendar(data: Dataset, train: Array, dates: dict[str, Array]) -> Dataset:
    """The data with each part of these dates that clearly lowers the training rows' error."""
    rows = some_of(train, MOST_ROWS)
    for source, times in dates.items():
        months = len(np.unique(Calendar(source, "month").codes(times[rows])))
        parts: tuple[Part, ...] = ("hour", "weekday", "month" if months > 4 else "quarter")
        for calendar in (Calendar(source, part) for part in parts):
            cycles = np.ptp(times[rows]) / CYCLE_DAYS[calendar.part]
            if cycles < 1.5 or any(column.name == calendar.name for column in data.columns):
                continue
            codes = calendar.codes(times)
            if _pays(data, rows, times[rows], codes[rows], cycles):
                label = calendar.part if len(dates) == 1 else calendar.name
                column = Column(calendar.name, "category", label, "", (*LEVELS[calendar.part],))
                learned = column.learned(codes)
                values = learned.codes_of(column.levels)[codes]
                data = replace(
                    data, columns=(*data.columns, learned), values=(*data.values, values)
                )
    return data


def _pays(data: Dataset, rows: Array, times: Array, codes: Array, cycles: float) -> bool:
    """Cross-validate over stretches of time, on what the predictors and a slow trend leave."""
    present = np.unique(codes)
    if len(present) < 2 or len(rows) < 1.5 * len(present) + 6:
        return False
    others = [np.ones((len(rows), 1)), _hinges(times, int(min(cycles / 2, len(rows) / 10, 30)))]
    for column, values in Preparation(data.columns).recoded(data.cells, rows):
        if sum(part.shape[1] for part in others) < min(MOST_INPUTS, len(rows) / 4):
            bends = 3 * (len(rows) >= 60 and column.kind == "number")
            is_level = values[:, None] == np.arange(min(len(column.levels), MOST_INPUTS))
            others.append(is_level if column.levels else _hinges(np.nan_to_num(values), bends))
    y = data.y[rows]
    both = np.column_stack([codes[:, None] == present, np.log(y) if y.min() > 0 else y])
    design = np.hstack(others)
    both = both - design @ np.linalg.lstsq(design, both)[0]
    levels, left = both[:, :-1], both[:, -1]
    block = np.sort(times).searchsorted(times) * BLOCKS // len(rows)
    gains = np.empty(len(rows))
    for held in (block == each for each in np.unique(block)):
        gram = levels[~held].T @ levels[~held] + 0.1 * np.eye(len(present))
        missed = left[held] - levels[held] @ np.linalg.solve(gram, levels[~held].T @ left[~held])
        gains[held] = left[held] ** 2 - missed**2
    gain = mean_of(gains, None, block)
    return gain.value > 1.5 * gain.se + 1e-20 * y.var()


def _hinges(values: Array, bends: int) -> Array:
    knots = np.quantile(values, np.arange(bends + 1) / (bends + 1))
    return np.maximum(values[:, None] - knots, 0) / (np.ptp(values) or 1)
