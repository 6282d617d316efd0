"""Parsers that take command-line text or a Python value.

Each raises ValueError with the end of the sentence "--option must be …".
"""

import codecs
import csv
import math
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from foldbook.limits import MAX_CANDIDATES
from foldbook.options.spelling import listed

Parser = Callable[[Any], Any]

MAX_FOLDS = 1_000
NO_CODES = "none"


def text(value: Any) -> str:
    if _is_collection(value) or not str(value).strip():
        raise ValueError("one name or piece of text")
    return str(value).strip()


def texts(value: Any) -> tuple[str, ...]:
    try:
        return tuple(text(item) for item in _items(value))
    except ValueError:
        raise ValueError("names separated by commas") from None


def joined_texts(value: Any) -> str:
    """One name, or a list of names as they would be typed."""
    return text(",".join(texts(value)) if _is_collection(value) else value)


def distinct_texts(value: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts(value)))


def text_by_column(value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping) or any(map(_is_collection, value.values())):
        raise ValueError("a mapping from column names to text")
    return {text(name): str(item).strip() for name, item in value.items() if item is not None}


def choice(*allowed: str) -> Parser:
    def parse(value: Any) -> str:
        word = str(value).strip().lower().replace("_", "-")
        if word not in allowed:
            raise ValueError(f"one of {listed(allowed)}")
        return word

    return parse


def choices(*allowed: str) -> Parser:
    def parse(value: Any) -> tuple[str, ...]:
        try:
            words = {choice(*allowed)(item) for item in _items(value)}
        except ValueError:
            words = set()
        if not words:
            raise ValueError(f"one or more of {listed(allowed)}")
        return tuple(word for word in allowed if word in words)

    return parse


def switch(value: Any) -> bool:
    return choice("true", "false", "yes", "no", "on", "off")(value) in ("true", "yes", "on")


def decimal_mark(value: Any) -> str:
    return choice("point", "comma")({".": "point", ",": "comma"}.get(str(value), value))


def encoding(value: Any) -> str:
    try:
        b"\0\0\0\0".decode(text(value))
        return codecs.lookup(text(value)).name
    except (LookupError, ValueError):
        raise ValueError("a text encoding such as utf-8, cp1251 or shift-jis") from None


def codes(value: Any) -> tuple[str, ...]:
    return tuple(code.replace("−", "-") for code in distinct_texts(value))


def whole(low: int, high: int) -> Parser:
    def parse(value: Any) -> int:
        number = _number(value)
        if not (number.is_integer() and low <= number <= high):
            raise ValueError(f"a whole number from {low:,} to {high:,}")
        return int(number)

    return parse


def folds(value: Any) -> int | str:
    if str(value).strip().lower() == "loo":
        return "loo"
    try:
        return whole(2, MAX_FOLDS)(value)
    except ValueError as rule:
        raise ValueError(f"{rule}, or loo") from None


def jobs(value: Any) -> int:
    if _number(value) == -1:
        return -1
    try:
        return whole(1, 1024)(value)
    except ValueError as rule:
        raise ValueError(f"{rule}, or -1 for every core") from None


def count_or_share(value: Any) -> int | float:
    written = str(value).strip()
    number = _number(written[:-1]) / 100 if written.endswith("%") else _number(written)
    if 0 < number < 1:
        return number
    if number == 0 or (number > 0 and written.isdecimal()):
        return int(number)
    raise ValueError("a share below 1 such as 0.2, a number of rows such as 22, or 0")


def grid(each: Parser) -> Parser:
    """Sorted distinct values, from numbers and inclusive ranges FROM:TO or FROM:TO:STEP."""

    def parse(value: Any) -> tuple[Any, ...]:
        found = set()
        for item in _items(value):
            for number in _expand(item):
                found.add(each(number))
                if len(found) > MAX_CANDIDATES:
                    raise ValueError(f"at most {MAX_CANDIDATES:,} candidates")
        if not found:
            raise ValueError("at least one value")
        return tuple(sorted(found))

    return parse


def bounds(value: Any) -> str:
    ends = list(value) if _is_collection(value) else re.split("[:,]", str(value).strip().lower())
    if ends in (["auto"], ["none"]):
        return ends[0]
    ends = ["" if end is None or str(end).strip() in ("", "inf", "-inf") else end for end in ends]
    if len(ends) == 2:
        low, high = (
            _number(e) if e != "" else free
            for e, free in zip(ends, (-math.inf, math.inf), strict=True)
        )
        if low < high:
            return ":".join(str(end).strip() for end in ends)
    raise ValueError("auto, none, or a rising range such as 0:100, 0: or :1")


def penalty(value: Any) -> float:
    if not _number(value) >= 0:
        raise ValueError("numbers that are 0 or more, such as 0,1,5")
    return _number(value)


def location(value: Any) -> float:
    """A place on the x axis: a number, or a date as days since 1970-01-01."""
    if not math.isnan(number := _number(value)):
        return number
    try:
        moment = datetime.fromisoformat(str(value).strip())
    except ValueError:
        raise ValueError("numbers such as 55,60 or 40:69, or dates such as 2024-03-01") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86_400


def _number(value: Any) -> float:
    """NaN for anything but a finite number, so that every comparison with it fails."""
    try:
        number = float(str(value))
    except ValueError:
        return math.nan
    return number if math.isfinite(number) else math.nan


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _items(value: Any) -> Iterable[Any]:
    if isinstance(value, str):
        cells = next(csv.reader([" ".join(value.splitlines())], skipinitialspace=True))
        return [cell for cell in cells if cell.strip()]
    return value if _is_collection(value) and getattr(value, "ndim", None) != 0 else [value]


def _expand(item: Any) -> Iterable[Any]:
    parts = [_number(part) for part in str(item).split(":")]
    if len(parts) not in (2, 3) or math.isnan(parts[0]):
        return [item]
    start, stop, step = [*parts, 1.0][:3]
    if not (start <= stop and step > 0):
        raise ValueError("a rising range, FROM:TO or FROM:TO:STEP")
    if (stop - start) / step >= MAX_CANDIDATES:
        raise ValueError(f"at most {MAX_CANDIDATES:,} candidates")
    # In decimal, 0:0.3:0.1 ends on 0.3 exactly.
    first, last, stride = (Decimal(str(number)) for number in (start, stop, step))
    return [first + i * stride for i in range(int((last - first) / stride) + 1)]
