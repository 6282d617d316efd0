"""The terms of an equation as values, and the one way that they are written."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from foldbook.prepare import Input
from foldbook.wording import SUPERSCRIPTS

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Factor(NamedTuple):
    """(input − origin) to a power. A hinge has a `side`: +1 is zero below `origin`, −1 above it."""

    input: Input
    origin: float = 0.0
    power: int = 1
    side: int = 0
    digits: int = 15

    def __str__(self) -> str:
        name, origin = self.input.name, written_value(self.origin, self.input, self.digits)
        dated = self.input.is_number and self.input.column.kind == "date"
        shifted = f"{name} − {origin}".replace("− −", "+ ")
        if self.side:
            return f"max(0, {shifted if self.side > 0 else f'{origin} − {name}'})"
        power = str(self.power).translate(SUPERSCRIPTS) if self.power > 1 else ""
        return (f"({shifted})" if self.origin or dated else name) + power

    @property
    def size(self) -> float:
        """The most that it can be over its column's range."""
        ends = np.array([self.input.column.low, self.input.column.high], float) - self.origin
        return float(np.abs(ends).max() ** self.power) if self.input.is_number else 1.0


class Term(NamedTuple):
    """A coefficient times some factors; the intercept has none."""

    coefficient: float
    factors: tuple[Factor, ...] = ()

    @property
    def text(self) -> str:
        return " × ".join(map(str, self.factors))


def straight_terms(slopes: Sequence[float] | np.ndarray, inputs: Sequence[Input]) -> list[Term]:
    return [Term(slope, (Factor(each),)) for slope, each in zip(slopes, inputs, strict=False)]


def written_equation(y: str, terms: Sequence[Term], digits: int) -> str:
    """`y = …`, leaving out terms whose coefficient is exactly 0. Empty if there are no terms."""
    if not terms:
        return ""
    text = f"{y} = {_signed(terms[0].coefficient, digits)}"
    for term in (term for term in terms[1:] if term.coefficient):
        sign = "−" if term.coefficient < 0 else "+"
        text += f" {sign} {abs(term.coefficient):.{digits}g} × {term.text}"
    return text


def written_value(value: float, of: Input, digits: int) -> str:
    """A place along an input: a date, or a number with a true minus sign."""
    text = f"{value:.{digits}g}"
    if of.is_number and of.column.kind == "date":
        return date(float(text))
    return _signed(value, digits)


def round_origin(low: float, high: float) -> float:
    """Zero if x lies near it; otherwise a round number among the x, to measure x from."""
    middle, span = (low + high) / 2, high - low
    if span == 0 or abs(middle) <= 3 * span:
        return 0.0
    return float(round(middle, -int(np.floor(np.log10(span)))))


def date(days: float) -> str:
    """Days since 1970 as `1 Mar 2024`, with the time unless it is midnight.

    >>> date(19783), date(19783.5)
    ('1 Mar 2024', '1 Mar 2024 12:00')
    """
    day, time = str(np.datetime64(round(days * 86_400), "s")).split("T")
    year, month, of_month = day.rsplit("-", 2)
    clock = "" if time == "00:00:00" else " " + time.removesuffix(":00")
    return f"{int(of_month)} {_MONTHS[int(month) - 1]} {year}{clock}"


def _signed(value: float, digits: int) -> str:
    return f"{value:.{digits}g}".replace("-", "−", int(value < 0))
