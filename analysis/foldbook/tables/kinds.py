"""Whether a column holds numbers, dates or categories, and its cells read as that kind."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldbook.prepare.columns import Kind
from foldbook.tables.cells import NO_NUMBER, Ambiguous, as_mask, as_text, matches
from foldbook.tables.dates import numeric_dates, parse_dates, stored_days
from foldbook.tables.missing import find_codes
from foldbook.tables.numbers import parse_numbers, plain_numbers, without_footnotes
from foldbook.tables.rules import ColumnRule, whole_of

_YEAR_9999 = 2_932_532  # where databases put a date that has not come


@dataclass(frozen=True)
class Reading:
    """`values` (n,) are NaN where a cell is `blank` or unreadable, and may be infinite.

    Attributes:
        coded: The blank cells that hold a code for "missing", if any do.
        marked: The cells whose footnote mark was passed over, if any has one.
        percent: The cells that have a percent sign, if any has.
        rule: What the whole column showed, for reading new rows alike.
    """

    kind: Kind
    values: np.ndarray
    blank: np.ndarray
    coded: np.ndarray | None = None
    marked: np.ndarray | None = None
    percent: np.ndarray | None = None
    date_order: str | None = None
    rule: ColumnRule | None = None

    def take(self, rows: np.ndarray) -> "Reading":
        arrays = {k: v[rows] for k, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(self, **arrays)


def read_numbers(
    column: pa.ChunkedArray, decimal: str | None, table_mark: Callable[[], str | None]
) -> Reading:
    """The numbers as they are written, so that 12% is 12."""
    stored = column.type
    if pa.types.is_duration(stored):
        return complete("number", stored_days(column))
    if pa.types.is_integer(stored) or pa.types.is_floating(stored):
        return complete("number", column.cast(pa.float64(), safe=False).to_numpy())
    text = as_text(column)
    trust_points = pa.types.is_decimal(stored) or (decimal or table_mark()) in (None, "point")
    if trust_points and (values := plain_numbers(text)) is not None:
        return complete("number", values)
    blank = _blank(text)
    if trust_points and (values := plain_numbers(pc.if_else(blank, None, text))) is not None:
        return complete("number", values)

    def read(cells: pa.Array) -> Reading:
        bare, marked = without_footnotes(cells)
        values = parse_numbers(bare, decimal, table_mark)
        marked, percent = marked & ~np.isnan(values), matches(bare, r".*[%％]\)?")
        percent &= ~np.isnan(values)
        return Reading("number", values, _blank(cells), None, _if_any(marked), _if_any(percent))

    return _each_once(text, read)


def read_dates(column: pa.ChunkedArray, order: str | None, rule: ColumnRule | None) -> Reading:
    def read(cells: pa.Array) -> Reading:
        days, found_order = parse_dates(cells, order, rule)
        bare = matches(cells, r"\d{8}(?:[.,]0+)?|\d{5}(?:[.,]\d+)?")
        numbers = pc.replace_substring(cells.filter(bare), ",", ".").cast(pa.float64())
        days[bare] = numeric_dates(numbers.to_numpy(), serials=True)
        return Reading("date", days, _blank(cells), date_order=found_order)

    if is_dated(column):
        return complete("date", stored_days(column))
    return _each_once(as_text(column), read)


def without_codes(
    reading: Reading, named: np.ndarray | None, detect: bool, rule: ColumnRule | None
) -> Reading:
    """Blank the `named` cells and, with `detect`, those that hold a usual code for "missing"."""
    values = reading.values if named is None else np.where(named, np.nan, reading.values)
    coded = np.zeros(len(values), dtype=bool) if named is None else named & ~reading.blank
    if detect and reading.kind == "date":
        coded |= values >= _YEAR_9999
    elif detect:
        real: tuple[float, ...] = (rule.low, rule.high) if rule else ()
        if reading.percent is not None or (rule and rule.percent):
            real += (100,)
        if codes := find_codes(values, real):
            coded |= np.isin(values, codes)
    if not coded.any():
        return reading
    values = np.where(coded, np.nan, values)
    return replace(reading, values=values, blank=reading.blank | coded, coded=coded)


def on_one_scale(reading: Reading, rule: ColumnRule | None, in_sheet: bool) -> Reading:
    """Percentages as fractions, as a sheet stores them, or else as a study's `rule` has them."""
    values, real = reading.values, np.isfinite(reading.values)
    if not real.any():
        return reading
    signed = np.zeros(len(values), dtype=bool) if reading.percent is None else reading.percent
    bare = values[real & ~signed]
    percent = rule.percent if rule else bool(2 * len(bare) <= real.sum())
    whole = rule.whole if rule else 1 if percent else whole_of(bare.min(), bare.max(), in_sheet)
    if percent or signed.any():
        # Is a bare 30 among percentages 30%, or 3,000%?
        are_points = whole == 100
        if percent:
            too_large = rule and len(bare) and np.median(abs(bare)) > _most_fraction(rule)
            are_points = bool(too_large or (not in_sheet and (are_points or signed.any())))
        # Rounding makes 12.3% the very float that 0.123 is.
        fractions, points = np.round(values / 100, 14), np.round(values * 100, 10)
        either = (fractions, values) if whole == 1 else (values, points)
        values = np.where(signed | are_points, *either)
        bare = values[real]
    seen = ColumnRule(float(bare.min()), float(bare.max()), whole, percent, reading.date_order)
    return replace(reading, values=values, rule=seen)


def _most_fraction(rule: ColumnRule) -> float:
    return max(1, 3 * max(-rule.low, rule.high) / rule.whole)


def is_dated(column: pa.ChunkedArray) -> bool:
    return pa.types.is_timestamp(column.type) or pa.types.is_date(column.type)


def is_convincing(reading: Reading) -> bool:
    """Whether the odd cells are slips or footnotes, and not levels like the 3a or 4+ of a scale."""
    readable = ~np.isnan(reading.values)
    if reading.marked is not None and not (reading.values[reading.marked] % 1).any():
        readable &= ~reading.marked
    good = int(readable.sum())
    bad = len(readable) - good - int(reading.blank.sum())
    if good < max(bad, 1):
        return False
    return bad <= max(1, good // 20) or len(np.unique(reading.values[readable])) > max(
        5, min(bad, 10)
    )


def stands_for_dates(name: str, reading: Reading) -> bool:
    """A spreadsheet's day count looks like any number, so there the name must be a date's."""
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)).lower()
    serials = re.search(r"(?:^| )(?:date(?:s|time)?|datum)$|^(?:date|datum)", words) and not (
        re.search(r". (?:to|till|until|at|on|by|of|since|per) date", words)  # sales to date
    )
    first = reading.values[:1000]
    first = first[~np.isnan(first)]
    return len(first) > 1 and bool(np.isfinite(numeric_dates(first, bool(serials))).all())


def complete(kind: Kind, values: np.ndarray) -> Reading:
    return Reading(kind, values, np.isnan(values))


def _each_once(text: pa.ChunkedArray, read: Callable[[pa.Array], Reading]) -> Reading:
    """Read each distinct cell once, in order of first appearance."""
    encoded = text.dictionary_encode().combine_chunks()
    codes = encoded.indices.to_numpy()
    try:
        return read(pc.utf8_trim_whitespace(encoded.dictionary)).take(codes)
    except Ambiguous as doubt:
        doubt.position = int((codes == doubt.position).argmax())
        raise


def _if_any(cells: np.ndarray) -> np.ndarray | None:
    return cells if cells.any() else None


def _blank(text: pa.ChunkedArray) -> np.ndarray:
    return as_mask(pc.is_in(pc.utf8_trim_whitespace(text), pa.array(NO_NUMBER)))
