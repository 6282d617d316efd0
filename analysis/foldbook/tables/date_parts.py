"""One date from several columns, such as year and month, or date and hour."""

import re
from typing import Protocol

import numpy as np

from foldbook.errors import FoldbookError
from foldbook.options.spelling import listed, quoted
from foldbook.tables.cells import Categories

# How the names begin in English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTHS = (
    *("j[aä]n|ene|gen", "f[eé][bv]", "m[aä]a?r|mrt", "a[pbv]r", "ma[yig]|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ao[uû]|ago", "se[pt]", "o[ckut]t", "nov", "d[eéi][cz]"),
)
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_NAMES = {
    "year": r"year|yr|y+|jahr|ann[eé]e|a[nñ]n?o|jaar",
    "quarter": r"quarter|qu?a?r?tr?|qu?|quartal|trimestre|kwartaal",
    "month": r"month|mon?|mnth|mth|mm?|monat|mois|m[eê]se?|maand",
    "week": r"week|wk|woche|kw|semaine|semana",
    "day": r"day|dy|dd?|doy|[yjm]day|tag|jour|d[ií]a|dag",
    "hour": r"hour|hr|hh?|time|stunde|heure|hora",
    "minute": r"minute|min|mi|mn",
}
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap])?\.?m?\.?")
_QUARTER = re.compile(r"(?:q|qtr|quarter)\W*0?([1-4])|([1-4])(?:st|nd|rd|th)? ?(?:q|qtr|quarter)")


class Columns(Protocol):
    def __len__(self) -> int: ...
    def kind(self, name: str) -> str: ...
    def numbers(self, name: str) -> np.ndarray: ...
    def categories(self, name: str) -> Categories: ...


def joined_days(table: Columns, parts: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Days since 1970, NaN where the parts make no date, and the rows where a part is blank."""
    found: dict[str, np.ndarray] = {}
    blank = np.zeros(len(table), dtype=bool)
    for name in parts:
        unit, values = _part(table, name, found)
        if unit in found:
            raise FoldbookError(f"{listed(parts)} hold the {unit} twice. Leave one out.")
        found[unit] = values
        blank |= table.categories(name).codes < 0
    calendar = found.keys() - {"hour", "minute"}
    if calendar != {"date"} and calendar - {"day"} not in (
        {"year"},
        {"year", "month"},
        *([] if "day" in calendar else [{"year", "quarter"}, {"year", "week"}]),
    ):
        raise FoldbookError(
            f"{listed(parts)} were read as {', '.join(found)}, which make no date. Give a year "
            "with its quarter, week, month or month and day, or a date with its time of day."
        )
    hours = found.get("hour", 0) + found.get("minute", 0) / 60
    days = found["date"] if "date" in found else _calendar_days(found)
    return days + np.where((hours >= 0) & (hours <= 24), hours, np.nan) / 24, blank


def _part(table: Columns, name: str, earlier: dict[str, np.ndarray]) -> tuple[str, np.ndarray]:
    """A column's unit, from its cells' wording, or its name, or else its place in the list."""
    if table.kind(name) == "date":
        return "date", table.numbers(name)
    codes, levels = table.categories(name)
    units, numbers = zip(*map(_worded, levels), (None, np.nan), strict=True)
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    named = (unit for word in words for unit, form in _NAMES.items() if re.fullmatch(form, word))
    places = ("hour", "minute") if "date" in earlier else ("year", "month", "day", "hour", "minute")
    unit = next(filter(None, (*units, *named, *(p for p in places if p not in earlier))), None)
    if unit is None:
        raise FoldbookError(f"Column {quoted(name)} is not a part of a date. Leave it out.")
    return unit, np.array(numbers)[codes]


def _worded(label: str) -> tuple[str | None, float]:
    """A cell's number, and its unit where the wording shows one: March, M03, Q1, 13:30."""
    label = label.lower()
    if re.fullmatch(r"\d+(?:\.\d+)?", label):
        return None, float(label)
    if label in _ROMAN:
        return None, _ROMAN[label]
    for month, start in enumerate(_MONTHS, 1):
        if re.fullmatch(rf"(?:{start})[^\W\d]{{0,7}}\.?", label):
            return "month", month
    if found := re.fullmatch(r"([mw])(\d\d?)", label):
        return "month" if found[1] == "m" else "week", int(found[2])
    if found := _QUARTER.fullmatch(label):
        return "quarter", int(found[1] or found[2])
    if found := _CLOCK.fullmatch(label):
        hour = int(found[1]) % 12 + 12 * (found[4] == "p") if found[4] else int(found[1])
        return "hour", hour + int(found[2]) / 60 + float(found[3] or 0) / 3600
    return None, np.nan


def _calendar_days(found: dict[str, np.ndarray]) -> np.ndarray:
    """A period stands for its first day. Without a month, days count from 1 January."""
    year = found["year"]
    year = year + np.select([year < 69, year < 100], [2000, 1900])
    one = np.ones_like(year)
    month = found.get("month", 3 * found.get("quarter", one) - 2)
    day, week = found.get("day", one), found.get("week", one)
    valid = np.ones(len(year), dtype=bool)
    for values, most in ((year, 9998), (month, 12), (day, 366), (week, 53)):
        valid &= (values >= 1) & (values <= most) & (values == np.floor(values))
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype(np.int64)
    first, following = (
        (months + ahead).astype("M8[M]").astype("M8[D]").astype(float)
        for ahead in (0, 1 if "month" in found else 12)
    )
    if "week" in found:  # ISO weeks: the first holds 4 January, and 1970 began on a Thursday.
        return np.where(valid, first + 3 - (first + 6) % 7 + 7 * (week - 1), np.nan)
    return np.where(valid & (first + day <= following), first + day - 1, np.nan)
