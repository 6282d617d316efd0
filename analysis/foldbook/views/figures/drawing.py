"""What the figures share. Each draws on the axes that it is given and returns its `Caption`."""

import textwrap
from typing import Any, NamedTuple

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.legend import Legend

from foldbook.core import Array, Parameter
from foldbook.datasets import Column
from foldbook.views.figures.sketch import thinned
from foldbook.views.figures.ticks import DateTicks, PlainTicks, log_tick
from foldbook.views.markdown import one_line
from foldbook.views.sentences.quantities import X, candidate, titled
from foldbook.views.style import INK

MOST_POINTS = 4_000
OFF_SCALE = "Triangles mark errors beyond the scale."


class Caption(NamedTuple):
    """Plain text, to be escaped for Markdown. `alt` says what pattern is visible."""

    text: str
    alt: str


def scatter(axes: Axes, x: Array, y: Array, most: int = MOST_POINTS, **style: Any) -> str:
    """Draw the rows, or a sample with the extremes. Returns a caption's remark if it sampled."""
    n, shown = len(x), thinned(x, y, most)
    size, alpha = (3.6, 0.6) if n < 300 else (2.6, 0.4) if n < 2_000 else (1.8, 0.3)
    look: dict[str, Any] = {"color": INK, "marker": "o", "markersize": size, "alpha": alpha}
    axes.plot(x[shown], y[shown], linestyle="none", markeredgewidth=0, **look | style)
    return f"A sample of {most:,} rows is drawn, with the most extreme." * (n > most)


def label(axes: Axes, x: Column | str | None = None, y: Column | str | None = None) -> None:
    """Name the axes. A column brings its unit, and if it holds dates, their ticks."""
    letters = np.maximum(np.divide(axes.bbox.size, axes.figure.dpi / 14), 16).astype(int).tolist()
    if isinstance(axes.yaxis.get_major_locator(), ticker.FixedLocator):  # Names take room.
        letters[0] -= (
            max(len(tick.get_text().split("\n")[0]) for tick in axes.get_yticklabels()) * 2 // 3
        )
    for axis, name, room in zip((axes.xaxis, axes.yaxis), (x, y), letters, strict=True):
        if isinstance(name, Column) and name.kind == "date":
            axis.set_major_locator(dates.AutoDateLocator(minticks=3, maxticks=8))
            axis.set_major_formatter(DateTicks())
        elif type(axis.get_major_formatter()) is ticker.ScalarFormatter:
            axis.set_major_formatter(PlainTicks())
        if name is not None:
            text = name if isinstance(name, str) else titled(name.label, name.unit)
            text += ", log scale" * (isinstance(name, Column) and "log" in axis.get_scale())
            axis.set_label_text(wrapped(text, max(room, 12)), parse_math=False)


def wrapped(text: str, width: int) -> str:
    """In about two lines, broken at spaces or after underscores."""
    lines = textwrap.fill(
        short(text, 2 * width - 4).replace("_", "_\0 "), width + text.count("_") // 2
    )
    return lines.replace("\0 ", "").replace("\0", "")


def short(text: str, most: int) -> str:
    """The middle gives way, since long names often differ only at their ends."""
    text, end = one_line(text), most // 3
    return text if len(text) <= most else f"{text[: most - end - 1]}…{text[len(text) - end :]}"


def candidate_axis(axes: Axes, parameter: str, candidates: Array, x: Column = X) -> Array:
    """Lay the candidates along the horizontal axis, and return where each one stands."""
    parameter = Parameter(parameter)
    label(axes, parameter.heading)
    if parameter.axis == "log":
        return _penalty_axis(axes, candidates)
    if parameter.axis == "x":
        label(axes, Column("", x.kind, f"{parameter} in {x.label}", x.unit))
    elif candidates.dtype.kind not in "iuf":
        names = [candidate(parameter, each).replace(" ", "\n") for each in candidates.tolist()]
        axes.set_xticks(range(len(names)), names, fontsize=7)
        return np.arange(len(names))
    elif len(candidates) <= 6:
        axes.set_xticks(candidates)
        axes.set_xlim(candidates.min() - 0.6, candidates.max() + 0.6)
    else:
        axes.xaxis.set_major_locator(ticker.MaxNLocator(6, integer=True))
    return candidates


def log_scale(axes: Axes, low: float, high: float, which: str = "y") -> None:
    """A logarithmic axis whose numbers are all written the same way."""
    axis = axes.yaxis if which == "y" else axes.xaxis
    axes.set(**{f"{which}scale": "log", f"{which}lim": (low, high)})
    between = (1, 1.5, 2, 3, 5, 7) if high < 6 * low else (1, 2, 5) if high < 300 * low else (1,)
    axis.set_major_locator(ticker.LogLocator(subs=between))
    axis.set_major_formatter(lambda value, _: log_tick(value, low, high))
    axis.set_minor_locator(ticker.NullLocator())


def uncrowd(axes: Axes, which: str, values: Array, low: float, high: float) -> bool:
    """Go logarithmic if a few huge values would crowd the rest together. Zero keeps a place."""
    if not (low >= 0 and high > 20 * (middle := np.median(values)) > 0):
        return False
    straight = 10 ** np.floor(np.log10(middle))
    getattr(axes, f"set_{which}scale")("symlog", linthresh=straight, linscale=0.5)
    axes.set(**{f"{which}lim": (-straight / 5, high * 1.4)})
    axis = axes.yaxis if which == "y" else axes.xaxis
    axis.set_major_formatter(lambda value, _: log_tick(value, straight, high))
    return True


def key_above(axes: Axes, *entries: Any, **settings: Any) -> Legend:
    """A legend that hides none of a small figure."""
    return axes.legend(
        *entries, ncols=2, loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, borderpad=0.2,
        handlelength=2, columnspacing=1, fontsize=7.5, **settings,
    )  # fmt: skip


def _penalty_axis(axes: Axes, penalties: Array) -> Array:
    """A log axis has no zero, so λ = 0 stands apart at its left."""
    positive = penalties[penalties > 0]
    low, high = np.log10([positive.min(), positive.max()]) if len(positive) else (0, 0)
    zero = 10.0 ** (low - max((high - low) / 7, 0.3))
    powers = np.arange(np.ceil(low), np.floor(high) + 1)
    ticks = list(10.0 ** powers[:: len(powers) // 4 + 1])
    if len(ticks) < 2:
        ticks = sorted({positive.min(), positive.max()}) if len(positive) else []
    named = {tick: log_tick(tick, ticks[0], ticks[-1]) for tick in ticks}
    named |= {zero: "0"} if 0 in penalties else {}
    axes.set_xscale("log")
    axes.set_xticks(list(named), list(named.values()))
    axes.xaxis.set_minor_locator(ticker.NullLocator())
    return np.where(penalties > 0, penalties, zero)
