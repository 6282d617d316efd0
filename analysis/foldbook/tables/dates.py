"""Dates as people write them, as days since 1970-01-01. Times with an offset become UTC."""

import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from foldbook.tables.cells import Ambiguous, matches

_TIME = r"(?:(?:T|,? +)\d{1,2}:\d\d.*)?"
_PARTS = r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d\d)"
_YEAR_FIRST = rf"\d{{4}}(?:[-/.]\d\d?[-/.]\d\d?{_TIME}|[-/]\d\d?)"
_MONTH = r"(?i:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_WORDED = (
    rf"(?:[A-Za-z]{{3,9}},? )?(?:{_DAY}[- /]?{_MONTH}|{_MONTH}[- /]{_DAY})"
    rf",?[- /]?\d\d(?:\d\d)?{_TIME}"
    rf"|(?:{_MONTH}[- /]|\d\d?/)\d{{4}}"
)
_EXCEL_1970 = 25_569
_TO_ISO = {"dmy": r"\3-\2-\1", "mdy": r"\3-\1-\2", "ymd": r"\1-\2-\3"}


def parse_dates(text: pa.ChunkedArray, order: str | None) -> np.ndarray:
    """Days, with NaN for cells that are not dates. Each distinct cell is parsed once."""
    encoded = pc.utf8_trim_whitespace(text).dictionary_encode().combine_chunks()
    cells, codes = pc.utf8_normalize(encoded.dictionary, "NFKC"), encoded.indices.to_numpy()
    days = np.full(len(cells), np.nan)
    for pattern, form in (
        (_YEAR_FIRST, "ISO8601"),
        (rf"{_MONTH}-\d\d", "%b-%y"),
        (_WORDED, "mixed"),
    ):
        found = matches(cells, pattern) & np.isnan(days)
        days[found] = _parse(cells.filter(found), form)
    if (found := matches(cells, _PARTS + _TIME)).any():
        best, *rivals = _best_readings(cells.filter(found), order)
        for rival in rivals:
            if (differs := ~np.isclose(best, rival, rtol=0, equal_nan=True)).any():
                raise Ambiguous(
                    int((codes == np.flatnonzero(found)[differs.argmax()]).argmax()),
                    "can be read as more than one date. Give --date-order dmy, mdy or ymd",
                )
        days[found] = best
    return days[codes]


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


def _best_readings(cells: pa.Array, order: str | None) -> list[np.ndarray]:
    """The readings of dates such as 01/02/2024 under which the most cells are valid."""
    if order:
        orders = [order]
    elif matches(cells, r"\d+\..*").all():
        orders = ["dmy"]  # No country puts the month first and writes points.
    else:
        orders = (
            ["dmy", "mdy", "ymd"] if matches(cells, r"\d\d-\d\d-\d\d").all() else ["dmy", "mdy"]
        )
    readings = []
    for each in orders:
        iso = pc.replace_substring_regex(cells, f"^{_PARTS}", _TO_ISO[each])
        for years, century in ((r"^(69|[7-9]\d)-", r"19\1-"), (r"^(\d\d)-", r"20\1-")):
            iso = pc.replace_substring_regex(iso, years, century)
        days = np.full(len(cells), np.nan)
        valid = matches(iso, r"\d{4}-(?:0?[1-9]|1[0-2])-\d\d?(?:\D.*)?")
        days[valid] = _parse(iso.filter(valid), "ISO8601")
        readings.append(days)
    counts = [np.isfinite(days).sum() for days in readings]
    return [days for days, count in zip(readings, counts, strict=True) if count == max(counts)]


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
