"""Dates as people write them, as days since 1970-01-01. Times with an offset become UTC."""

import warnings
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from foldbook.tables.cells import Ambiguous, matches
from foldbook.tables.rules import ColumnRule

_TIME = r"(?:(?:T|,? +)\d{1,2}:\d\d.*)?"
_PARTS = r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d\d)"
_YEAR_FIRST = rf"\d{{4}}(?:[-/.]\d\d?[-/.]\d\d?{_TIME}|[-/]\d\d?)"
_MONTH = r"(?i:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_WORDED = (
    rf"(?:[A-Za-z]{{3,9}},? )?(?:{_DAY}[- /]?{_MONTH}|{_MONTH}[- /]{_DAY})"
    rf",?[- /]?\d\d(?:\d\d)?{_TIME}"
    rf"|(?:{_MONTH}[- /]|\d\d?/)\d{{4}}|\d{{4}}[- ]{_MONTH}"
)
# The periods of statistics offices, as their first months.
_PERIODS = [
    (r"^(\d{4})[- ]?M(\d\d)$", r"\1-\2"),
    *((rf"^(?:(\d{{4}})[- ]?Q{q}|Q{q}[- /](\d{{4}}))$", rf"\1\2-{3 * q - 2}") for q in range(1, 5)),
]
_EXCEL_1970 = 25_569
_TO_ISO = {"dmy": r"\3-\2-\1", "mdy": r"\3-\1-\2", "ymd": r"\1-\2-\3"}
_YEARS_AHEAD = 10


def parse_dates(
    text: pa.Array, order: str | None, rule: ColumnRule | None
) -> tuple[np.ndarray, str | None]:
    """Days, NaN for cells that are not dates, and the order in which they were written.

    `order` is the user's word. The order in a study's `rule` holds unless the cells forbid it.
    """
    cells = pc.utf8_normalize(text, "NFKC")
    for pattern, month in _PERIODS if matches(cells, r".*\d[- ]?[QM]\d+|Q\d.*").any() else ():
        cells = pc.replace_substring_regex(cells, pattern, month)
    days, likely, chosen = np.full(len(cells), np.nan), rule.date_order if rule else None, None
    found = matches(cells, _YEAR_FIRST)
    days[found] = _parse(cells.filter(found), "ISO8601")
    found = matches(cells, _WORDED)
    days[found] = _parse(cells.filter(found), "mixed")
    try:
        if (found := matches(cells, rf"{_MONTH}-\d\d")).any():
            days[found], chosen = _months(cells.filter(found), "my" in (order, likely)), "my"
        if (found := matches(cells, _PARTS + _TIME)).any():
            days[found], chosen = _numbered(cells.filter(found), order, likely)
        found = np.isfinite(days) & ~matches(cells, r"[^:]*\d{4}.*")
        days[found] = _in_their_century(days[found], rule)
    except Ambiguous as doubt:
        doubt.position = int(np.flatnonzero(found)[doubt.position])
        raise
    return days, chosen


def numeric_dates(numbers: np.ndarray, serials: bool) -> np.ndarray:
    """Days for numbers such as 20240131, or a spreadsheet's 45322, and NaN for all others."""
    days = np.where(
        serials & (numbers > 20_000) & (numbers < 70_000), numbers - _EXCEL_1970, np.nan
    )
    found = (numbers >= 1900_01_01) & (numbers <= 2100_12_31) & (numbers == np.floor(numbers))
    days[found] = _parse(pa.array(numbers[found].astype(np.int64)).cast(pa.string()), "%Y%m%d")
    return days


def stored_days(column: pa.ChunkedArray) -> np.ndarray:
    """Days from a column whose type is a date, a timestamp or a duration."""
    moments = column.to_numpy()
    origin = np.timedelta64(0, "s") if moments.dtype.kind == "m" else np.datetime64(0, "s")
    return (moments - origin) / np.timedelta64(1, "D")


def _months(cells: pa.Array, are_years: bool) -> np.ndarray:
    """Jan-05 is a month of 2005 where the months change more often than the numbers do."""
    months, numbers = np.array([cell.lower().split("-") for cell in cells.to_pylist()]).T
    changes = [(part[1:] != part[:-1]).sum() for part in (months, numbers)]
    if not are_years and changes[0] < changes[1] and all("01" <= n <= "31" for n in numbers):
        raise Ambiguous(
            0,
            "may be a day with no year, or a month and its year. Add the years, or give "
            "--date-order my if these are months",
        )
    return _parse(pa.array([f"{m[:3]}-{n}" for m, n in zip(months, numbers, strict=True)]), "%b-%y")


def _numbered(cells: pa.Array, order: str | None, likely: str | None) -> tuple[np.ndarray, str]:
    """Dates such as 01/02/24, in the order under which the most of them are valid."""
    orders = ["dmy", "mdy", "ymd"]
    if order in orders:
        orders = [str(order)]
    elif matches(cells, r"\d+\..*").all() and likely != "ymd":
        orders = ["dmy"]  # No country puts the month first and writes points.
    elif not matches(cells, rf"\d\d\D\d\d\D\d\d{_TIME}").all():
        orders.remove("ymd")
    readings = {each: _in_order(cells, each) for each in orders}
    most = max(np.isfinite(days).sum() for days in readings.values())
    readings = {k: days for k, days in readings.items() if np.isfinite(days).sum() == most}
    if likely in readings:
        return readings[likely], likely
    if "ymd" in readings and len(readings) > 1:
        readings = _by_place_of_year(readings)
    (order, best), *rivals = readings.items()
    for _, rival in rivals:
        if (differs := ~np.isclose(best, rival, rtol=0, equal_nan=True)).any():
            question = "can be read as more than one date. Give --date-order dmy, mdy or ymd"
            raise Ambiguous(int(differs.argmax()), question)
    return best, order if not rivals else ""


def _by_place_of_year(readings: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Is 24/01/31 in 2024 or 2031? Rows tend to be in order of time, and to have happened."""
    last = {order: days for order, days in readings.items() if order != "ymd"}
    first_sorted, last_sorted = _is_sorted(readings["ymd"]), any(map(_is_sorted, last.values()))
    is_future = (_years(np.nan_to_num(readings["ymd"])) > date.today().year + 1).any()
    if first_sorted and not last_sorted:
        return readings if is_future else {"ymd": readings["ymd"]}
    return last if is_future or (last_sorted and not first_sorted) else readings


def _is_sorted(days: np.ndarray) -> bool:
    steps = np.diff(days[np.isfinite(days)])
    return len(steps) >= 5 and max((steps > 0).mean(), (steps < 0).mean()) > 0.98


def _in_order(cells: pa.Array, order: str) -> np.ndarray:
    iso = pc.replace_substring_regex(cells, f"^{_PARTS}", _TO_ISO[order])
    for years, century in ((r"^(69|[7-9]\d)-", r"19\1-"), (r"^(\d\d)-", r"20\1-")):
        iso = pc.replace_substring_regex(iso, years, century)
    days = np.full(len(cells), np.nan)
    valid = matches(iso, r"\d{4}-(?:0?[1-9]|1[0-2])-\d\d?(?:\D.*)?")
    days[valid] = _parse(iso.filter(valid), "ISO8601")
    return days


def _in_their_century(days: np.ndarray, rule: ColumnRule | None) -> np.ndarray:
    """Two-digit years are past, unless they run on from the present for a few years only.

    New rows take the century nearest to the study's dates.
    """
    parsed, now = _years(days), date.today().year
    centre = int(_years(np.array([rule.low / 2 + rule.high / 2]))[0]) if rule else now - 49
    years = centre - 50 + (parsed - centre + 50) % 100
    ahead = (years + 100 < 2069) & (rule is None)
    if ahead.any():
        first, last = years[ahead].min() + 100, years[ahead].max() + 100
        runs_on = (~ahead & (years >= first - _YEARS_AHEAD)).any()
        if last <= now + _YEARS_AHEAD and (runs_on or ahead.all()):
            years[ahead] += 100
        elif runs_on:
            row = int(np.where(ahead, years, 0).argmax())
            raise Ambiguous(row, f"may be in {last - 100} or {last}. Write the years in full")
    start, moved = ((each - 1970).astype("M8[Y]").astype("M8[D]") for each in (parsed, years))
    return days + (moved - start).astype(float)


def _years(days: np.ndarray) -> np.ndarray:
    return np.floor(days).astype(np.int64).astype("M8[D]").astype("M8[Y]").astype(np.int64) + 1970


def _parse(cells: pa.Array, form: str) -> np.ndarray:
    if not len(cells):
        return np.empty(0)
    with warnings.catch_warnings(action="ignore"):
        moments = pd.to_datetime(cells.to_pandas(), format=form, errors="coerce", utc=True)
    days = np.array(stored_days(pa.chunked_array([pa.array(moments)])))
    if form == "ISO8601":
        # Clock times such as 3:05 PM need the slower parser.
        again = np.isnan(days) & matches(cells, r".*:.*")
        days[again] = _parse(cells.filter(again), "mixed")
    return days
