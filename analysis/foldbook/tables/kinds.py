"""Whether a column holds numbers, dates or categories, and its cells read as that kind."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldbook.prepare.columns import Kind
from foldbook.tables.cells import NO_NUMBER, as_mask, as_text, matches
from foldbook.tables.dates import numeric_dates, parse_dates, stored_days
from foldbook.tables.numbers import parse_numbers, plain_numbers


@dataclass(frozen=True)
class Reading:
    """`values` (n,) are NaN where a cell is `blank` or unreadable, and may be infinite."""

    kind: Kind
    values: np.ndarray
    blank: np.ndarray
    percent: bool = False

    def take(self, rows: np.ndarray) -> "Reading":
        return replace(self, values=self.values[rows], blank=self.blank[rows])


def read_numbers(
    column: pa.ChunkedArray, decimal: str | None, table_mark: Callable[[], str | None]
) -> Reading:
    stored = column.type
    if pa.types.is_duration(stored):
        return _complete("number", stored_days(column))
    if pa.types.is_integer(stored) or pa.types.is_floating(stored):
        return _complete("number", column.cast(pa.float64(), safe=False).to_numpy())
    text = as_text(column)
    trust_points = pa.types.is_decimal(stored) or (decimal or table_mark()) in (None, "point")
    if trust_points and (values := plain_numbers(text)) is not None:
        return _complete("number", values)
    blank = _blank(text)
    if trust_points and (values := plain_numbers(pc.if_else(blank, None, text))) is not None:
        return _complete("number", values)
    percent = bool(as_mask(pc.ends_with(text, "%")).any())
    return Reading("number", parse_numbers(text, decimal, table_mark), blank, percent)


def read_dates(column: pa.ChunkedArray, order: str | None) -> Reading:
    if is_dated(column):
        return _complete("date", stored_days(column))
    text = as_text(column)
    days = parse_dates(text, order)
    bare = matches(text, r"\d{8}|\d{5}(?:\.\d+)?")
    days[bare] = numeric_dates(text.filter(bare).cast(pa.float64()).to_numpy(), serials=True)
    return Reading("date", days, _blank(text))


def is_dated(column: pa.ChunkedArray) -> bool:
    return pa.types.is_timestamp(column.type) or pa.types.is_date(column.type)


def is_convincing(reading: Reading) -> bool:
    """Whether the unreadable cells are slips, and not levels like the "4+" of 1, 2, 3, 4+."""
    readable = ~np.isnan(reading.values)
    good = int(readable.sum())
    bad = len(readable) - good - int(reading.blank.sum())
    if good < max(bad, 1):
        return False
    return bad <= max(1, good // 20) or len(np.unique(reading.values[readable])) > max(
        5, min(bad, 10)
    )


def stands_for_dates(name: str, reading: Reading) -> bool:
    """A spreadsheet's day count looks like any number, so there the name must say "date"."""
    serials = re.search(r"(?<![a-z])(?:date|datum)|Date|DATE", name) is not None
    first = reading.values[:1000]
    first = first[~np.isnan(first)]
    return len(first) > 1 and bool(np.isfinite(numeric_dates(first, serials)).all())


def _complete(kind: Kind, values: np.ndarray) -> Reading:
    return Reading(kind, values, np.isnan(values))


def _blank(text: pa.ChunkedArray) -> np.ndarray:
    return as_mask(pc.is_in(pc.utf8_trim_whitespace(text), pa.array(NO_NUMBER)))
