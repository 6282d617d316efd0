"""Putting computed text, figures and tables on a page. All text given here is plain text."""

import warnings

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import pyplot
from numpy.typing import ArrayLike

from foldbook.publishing.chapter import show
from foldbook.views import markdown, style
from foldbook.views.markdown import Markup, escape
from foldbook.wording import interval, number, percent


def begin() -> None:
    """Give pyplot the book's look, and let `plt.show()` leave its figure open for `figure`."""
    pyplot.switch_backend("agg")
    warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
    with style.styled():
        look = mpl.rcParams.copy()
    mpl.rcParams.update(look)
    mpl.rc("figure", figsize=(style.WIDTH, 2.6))
    mpl.rc("figure.constrained_layout", use=True)


def figure(name: str, caption: str, alt: str, height: float = 2.6) -> Markup:
    """What the chapter's code has just drawn, as the figure `@fig-name`."""
    drawn = pyplot.gcf()
    pyplot.close(drawn)
    drawn.set_size_inches(style.WIDTH, height)
    return show(drawn, name, escape(caption), alt)


def table(name: str, frame: pd.DataFrame, caption: str, digits: int = 3) -> Markup:
    """The table `@tbl-name`."""
    return markdown.table(frame, escape(caption), name, digits=digits)


def say(*parts: object) -> Markup:
    """The sentences that apply, for an inline expression; the others are empty or False."""
    # Quarto shows the expression itself when its value is empty.
    return Markup(escape(" ".join(str(part) for part in parts if part)) or "[]{}")


def num(value: float, digits: int = 3) -> Markup:
    return say(number(value, digits))


def share(fraction: float) -> Markup:
    return say(percent(fraction))


def extent(values: ArrayLike, digits: int = 3) -> Markup:
    """To follow a singular subject: `runs from 2 to 5`, or `is always 2`."""
    low, high = np.min(values), np.max(values)
    if high - low <= 1e-9 * abs(high):
        return say("is always", number(low, digits))
    return say("runs from", interval(low, high, digits))


def versus(error: float, other: float) -> Markup:
    """How one error stands to another, to follow "is". It gives the size, and passes no verdict.

    >>> [versus(error, 100).replace("\\\\", "") for error in (40, 100.5, 182, 310)]
    ['60% lower than', 'within 1% of', '82% higher than', '3.10 times']
    """
    if error == other:
        return say("the same as")
    if other == 0:
        return say("higher than")
    ratio = error / other
    if abs(ratio - 1) < 0.01:
        return say("within 1% of")
    if ratio >= 2:
        return say(number(ratio), "times")
    return say(percent(abs(ratio - 1)), "lower than" if ratio < 1 else "higher than")
