"""Numbers as a reader wants them. Results are plain text, with no Markdown in them."""

import math
from collections.abc import Iterable
from decimal import Decimal

MISSING = "–"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_POSITIONAL = range(-4, 12)  # powers of ten that are written out in full


def number(value: float | None, digits: int = 3, *, trim: bool = False) -> str:
    """``digits`` significant figures, but every digit before the point; integers are exact.

    ``trim`` drops trailing zeros, which suits settings and tick labels.

    >>> number(-1234.56), number(0.5), number(0.5, trim=True), number(2.5e-7)
    ('−1,235', '0.500', '0.5', '2.50 × 10⁻⁷')
    """
    if value is None or not math.isfinite(value):
        return fixed(value, 0)
    if value == 0 or hasattr(value, "__index__"):
        return f"{int(value):,}".replace("-", "−")
    power = _power(value, digits)
    if power in _POSITIONAL:
        text, scale = fixed(value, max(digits - 1 - power, 0)), ""
    else:
        text = fixed(float(Decimal(float(value)).scaleb(-power)), digits - 1)
        scale = " × 10" + str(power).translate(SUPERSCRIPTS)
    return (text.rstrip("0").rstrip(".") if trim and "." in text else text) + scale


def fixed(value: float | None, decimals: int) -> str:
    """A fixed number of decimals, with thousands separators and never a minus zero."""
    if value is None or math.isnan(value):
        return MISSING
    return f"{value:z,.{decimals}f}".replace("-", "−").replace("inf", "∞")


def column(values: Iterable[float], digits: int = 3) -> list[str]:
    """Numbers for a table, with the points lined up unless their sizes differ too much."""
    values = list(values)
    sized = [value for value in values if value and math.isfinite(value)]
    powers = [_power(value, digits) for value in sized]
    if not powers or max(powers) - min(powers) > 2 or not set(powers) <= set(_POSITIONAL):
        return [number(value, digits) for value in values]
    whole = all(value == round(value) for value in sized)
    return [fixed(value, 0 if whole else max(digits - 1 - min(powers), 0)) for value in values]


def percent(fraction: float, decimals: int = 0) -> str:
    """A fraction as a percentage, which rounds to 0% or 100% only if it is exactly that."""
    if math.isnan(fraction):
        return MISSING
    shown, step = round(100 * fraction, decimals), 10.0**-decimals
    if 0 < fraction < 1 and shown in (0, 100):
        return f"<{fixed(step, decimals)}%" if shown == 0 else f">{fixed(100 - step, decimals)}%"
    return f"{fixed(shown, decimals)}%"


def p_value(p: float, *, named: bool = False) -> str:
    """``0.032`` or ``< 0.001`` for a table; ``p = 0.032`` or ``p < 0.001`` if ``named``."""
    if p < 0.001:
        return "p < 0.001" if named else "< 0.001"
    return ("p = " if named else "") + fixed(p, 3 if p < 0.1 else 2)


def interval(low: float, high: float, digits: int = 3) -> str:
    """``low to high``, with as many more digits as it takes to tell the ends apart."""
    return " to ".join(distinct([low, high], digits))


def distinct(values: Iterable[float], digits: int = 3) -> list[str]:
    """Like :func:`column`, with enough digits that values that differ look different."""
    values = list(values)
    wanted = len({value for value in values if math.isfinite(value)})
    for precision in range(digits, max(digits, 15) + 1):
        texts = column(values, precision)
        if len(set(texts) - {MISSING, "∞", "−∞"}) >= wanted:
            break
    return texts


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    """``1 row`` or ``1,200 rows``; give ``nouns`` where adding an s will not do."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def listing(items: Iterable[str], conjunction: str = "and", *, most: int | None = None) -> str:
    """``a, b and c``, or with ``most=2`` and more items, ``a, b and 5 others``."""
    words = list(items)
    if most is not None and len(words) > most + 1:
        words[most:] = [plural(len(words) - most, "other")]
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _power(value: float, digits: int) -> int:
    """The power of ten after rounding, so that 9.996 counts as 10.0."""
    return int(f"{value:.{digits - 1}e}".partition("e")[2])


def roughly(value: float, digits: int = 3) -> str:
    """An estimate, to no more than `digits` significant figures.

    >>> roughly(15_673.2), roughly(19.949)
    ('15,700', '19.9')
    """
    return number(float(f"{value:.{digits}g}") if abs(value) >= 10**digits else value, digits)


def beside(value: float, largest: float) -> str:
    """An estimate that is known no more finely than a larger one.

    >>> beside(0.0425, 12.9), beside(4_829.4, 23_000)
    ('0.0', '4,830')
    """
    decimals = 2 - _power(largest, 3)
    return roughly(value) if abs(value) >= 1_000 or decimals > 6 else fixed(value, max(decimals, 0))
