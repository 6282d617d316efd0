"""Values with their units, dates as dates, and models by their everyday names. All plain text."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from foldbook import registry
from foldbook.core import Parameter, date
from foldbook.datasets import Column
from foldbook.studies.analysis import Analysis
from foldbook.wording import distinct, fixed, number, roughly

#: Stand-ins for the columns of a plain `Curve` or `Fit`.
X, Y = Column("x"), Column("y")


def target(study: Analysis) -> Column:
    """What the models predict: y, or with `per` its rate."""
    y, options = study.data.target, study.options
    if not options.per:
        return y
    period, unit = options.labels.get(options.per, options.per), options.units.get(options.per)
    label = f"{y.label} per {unit or period}"
    return replace(y, label=label, unit=f"{y.unit}/{unit}" if y.unit and unit else "")


def fitted(study: Analysis, family: str | None = None) -> Column:
    """What coefficients and residuals are in terms of: the target, or its root or logarithm."""
    own = study.recipes.trained(study.families[family or study.chosen].curve.family).target
    y, scale = target(study), own.scale
    if scale == "linear":
        return y
    low, high = own.forward(np.array([y.low, y.high], float)).tolist()
    name = "log" if scale == "log" else "√"
    return replace(y, label=f"{name}({y.label})", unit="", low=low, high=high)


def titled(text: str, unit: str) -> str:
    """An axis label or a column heading, such as `mean temperature (°F)`."""
    return f"{text} ({unit})" if unit and unit != text else text


def squared(y: Column) -> str:
    """The unit of a squared error."""
    return y.unit and (f"{y.unit}²" if y.unit.isalpha() else f"({y.unit})²")


def step(x: Column) -> str:
    """What a slope is measured per."""
    return "day" if x.kind == "date" else x.unit or "unit"


def amount(value: float, column: Column) -> str:
    """A size in the column's unit, such as an error or a rise."""
    return _with_unit(roughly(value), column)


def amounts(interval: Sequence[float], column: Column) -> str:
    """From one size to another, with more digits only if the ends would look alike."""
    low, high = interval
    digits = next((n for n in range(3, 16) if roughly(low, n) != roughly(high, n)), 3)
    return _with_unit(f"{roughly(low, digits)} to {roughly(high, digits)}", column)


def level(value: float, y: Column) -> str:
    """A value of y, with more digits where y varies little for its size."""
    return _with_unit(roughly(value, y.digits), y)


def levels(values: Sequence[float], y: Column) -> list[str]:
    """Values of y, with enough digits to show two of the gap between the furthest."""
    size, gap = max(map(abs, values)), max(values) - min(values)
    digits = 2 + math.floor(math.log10(size)) - math.floor(math.log10(gap)) if gap else 0
    return [_with_unit(roughly(value, min(max(digits, y.digits), 12)), y) for value in values]


def place(value: float, column: Column) -> str:
    """A position along the column, as finely as its range calls for."""
    return span([value], column)


def exact_place(value: float, column: Column) -> str:
    """A position that is known without error, so that 4.25 is not rounded to 4.3."""
    if column.kind == "date" or not 1e-3 < (column.high or 0) - (column.low or 0) < 100:
        return place(value, column)
    return _with_unit(fixed(value, 6).rstrip("0").rstrip(".").replace(",", ""), column)


def span(ends: Sequence[float], column: Column) -> str:
    """From one position to another, with the digits that it takes to tell them apart."""
    low, high = column.low or 0.0, column.high or 0.0
    if column.kind == "date":
        with_time = high - low < 20 or 0 < ends[-1] - ends[0] < 1
        return " to ".join(date(end if with_time else round(end)) for end in ends)
    if not 1e-3 < high - low < 1e11:
        return _with_unit(" to ".join(distinct(ends, column.digits)), column)
    decimals = max(0, 2 - math.floor(math.log10(high - low)))
    # One far value stretches the range, and must not round the others to a single digit.
    size = max(abs(end) for end in ends) or 1
    decimals = min(max(decimals, 1 - math.floor(math.log10(size))), decimals + 3)
    if all(end % 1 == 0 for end in ends):
        decimals = 0
    if (width := ends[-1] - ends[0]) > 0:
        decimals = max(decimals, min(8, -math.floor(math.log10(width * (1 + 1e-9)))))
    text = " to ".join(fixed(end, decimals) for end in ends)
    like_years = low > 1000 and high < 2500
    return _with_unit(text.replace(",", "") if like_years else text, column)


def located(estimate: float, interval: Sequence[float], column: Column) -> tuple[str, str]:
    """A position and its interval, written to the same precision."""
    low, middle, high = span([interval[0], estimate, interval[1]], bare(column)).split(" to ")
    return _with_unit(middle, column), _with_unit(f"{low} to {high}", column)


def family_name(family: str) -> str:
    """A family as a table or a legend names it."""
    return the(family).removeprefix("the ")


def the(family: str) -> str:
    """A family as a sentence names it."""
    return registry.family_class(family).label or f"the {family.replace('-', ' ')}"


def candidate(parameter: str, value: Any, x: Column | None = None) -> str:
    """One of a family's candidates, such as `degree 3`, `λ = 12.5` or `2 bends`."""
    if isinstance(value, dict):
        return ", ".join(candidate(name, each) for name, each in value.items())
    shown = Parameter(parameter)
    text = value if isinstance(value, str) else number(value, trim=True)
    text = place(value, x or X) if shown.axis == "x" else text
    return shown.written.format(text, s="s" * int(value != 1))


def rate(slope: float, x: Column, y: Column) -> str:
    """A slope in words, such as `falls by 4.4 ccf per °F`."""
    width = (x.high or 0) - (x.low or 0)
    if abs(slope) * width <= 1e-10 * ((y.high or 0) - (y.low or 0)):
        return "stays level"
    return sentences(
        f"{'rises' if slope > 0 else 'falls'} by {amount(abs(slope), y)} per {step(x)}",
        x.kind == "date" and width > 3 * 365.25 and f"({amount(abs(slope) * 365.25, y)} a year)",
    )


def bare(column: Column) -> Column:
    """The column without its unit, for a table whose heading gives it."""
    return replace(column, unit="")


def capital(text: str) -> str:
    """For our own words only: a user's name keeps its case, so it never opens a sentence."""
    return text[:1].upper() + text[1:]


def sentences(*parts: object) -> str:
    """A paragraph of the parts that apply; the others are empty, None or False."""
    return " ".join(str(part) for part in parts if part)


def _with_unit(text: str, column: Column) -> str:
    return f"{text}{'' if column.unit in ('', '%') else ' '}{column.unit}"
