"""Tick labels that are written as the prose is, and that never overprint."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes

from foldbook.wording import SUPERSCRIPTS, number

_LETTER, _GAP = 0.64, 0.8  # The width of a digit, and the least room between labels, in ems.


def space_out(axes: Axes) -> None:
    """Keep only as many of the horizontal ticks as have room, whatever size the axes end up."""
    locator = axes.xaxis.get_major_locator()
    if not isinstance(locator, _Spaced | ticker.NullLocator):
        axes.xaxis.set_major_locator(_Spaced(locator))


def log_tick(value: float, low: float, high: float) -> str:
    """In full if all of the axis from `low` to `high` can be, and otherwise with a power of ten."""
    if value == 0 or (low > 5e-4 and high < 1e5):
        return number(value, trim=True)
    if low > 0.5 and high < 1e12:
        return _compact([value], 1e6)[0]
    figures, power = f"{value:.2e}".split("e")
    return f"{float(figures):g} × {_power_of_ten(power)}".removeprefix("1 × ")


class PlainTicks(ticker.ScalarFormatter):
    """25,000, 1.5M and × 10¹⁴, not 25000, 1.5e6 and 1e14. Years keep their four digits."""

    def __init__(self) -> None:
        super().__init__(useOffset=False, useMathText=False)
        self.set_powerlimits((-5, 12))

    def format_ticks(self, values: list[float]) -> list[str]:
        texts = super().format_ticks(values)
        if self.get_offset() or all(1_000 < value < 2_500 for value in values):
            return texts
        if np.abs(values).max() > 1e6 and max(map(len, compact := _compact(values, 0))) <= 6:
            return compact
        return [
            re.sub(r"(?<![\d.])\d{4,}", lambda whole: f"{int(whole[0]):,}", text, count=1)
            for text in texts
        ]

    def get_offset(self) -> str:
        return re.sub(r"^1e(−?\d+)$", lambda e: f"× {_power_of_ten(e[1])}", super().get_offset())


class DateTicks(ticker.Formatter):
    """Each label is a whole date, so that any of them can be left out."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: list[float]) -> list[str]:
        moments = [dates.num2date(round(value * 86_400) / 86_400) for value in values]
        forms = (
            ("second", 0, "{0:%H:%M:%S}\n{0.day} {0:%b %Y}"),
            ("minute", 0, "{0:%H:%M}\n{0.day} {0:%b %Y}"),
            ("hour", 0, "{0:%H:%M}\n{0.day} {0:%b %Y}"),
            ("day", 1, "{0.day} {0:%b}\n{0.year}"),
            ("month", 1, "{0:%b}\n{0.year}"),
        )
        needed = (
            form for part, first, form in forms if any(getattr(m, part) != first for m in moments)
        )
        return list(map(next(needed, "{0.year}").format, moments))


class _Spaced(ticker.Locator):
    """Every nth tick of another locator."""

    def __init__(self, inner: ticker.Locator) -> None:
        self.inner = inner

    def __call__(self) -> Any:
        axis: Any = self.axis
        ticks, (low, high) = np.asarray(self.inner()), sorted(axis.get_view_interval())
        ticks = ticks[(ticks >= low - 1e-9 * (high - low)) & (ticks <= high + 1e-9 * (high - low))]
        if len(ticks) < 2:
            return ticks
        texts = axis.get_major_formatter().format_ticks(ticks)
        em = axis.majorTicks[0].label1.get_size() * axis.axes.figure.dpi / 72
        widths = em * (_GAP + _LETTER * np.array([max(map(len, t.split("\n"))) for t in texts]))
        places = axis.axes.get_xaxis_transform().transform(np.c_[ticks, 0 * ticks])[:, 0]
        zero = int(np.argmax(ticks == 0))
        for step in range(1, len(ticks)):
            for kept in (slice(zero % step, None, step), slice(None, None, step)):
                needed = (widths[kept][1:] + widths[kept][:-1]) / 2
                if len(needed) and (np.abs(np.diff(places[kept])) >= needed).all():
                    return ticks[kept]
        return ticks[len(ticks) // 2 :][:1]

    def set_params(self, **settings: Any) -> None:
        self.inner.set_params(**settings)

    def nonsingular(self, v0: float, v1: float) -> tuple[float, float]:
        return self.inner.nonsingular(v0, v1)


def _compact(values: Sequence[float], least: float) -> list[str]:
    size, suffix = (1e9, "bn") if np.abs(values).max() >= 1e9 else (1e6, "M")
    return [
        number(value / size, 8, trim=True) + suffix
        if abs(value) >= least and value
        else number(value, trim=True)
        for value in values
    ]


def _power_of_ten(power: str) -> str:
    return "10" + str(int(power.replace("−", "-"))).translate(SUPERSCRIPTS)
