"""Putting computed text, figures and tables on a page. All text given here is plain text."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from foldbook.publishing.chapter import show
from foldbook.views import markdown
from foldbook.views.figures.drawing import Caption
from foldbook.views.markdown import Markup, escape
from foldbook.views.pages.page import Page, Panel, compose
from foldbook.wording import number

Draw = Callable[..., Caption]


def say(*parts: object) -> Markup:
    """The sentences that apply, for an inline expression."""
    page = Page("", "")
    page.say(*parts)
    # Quarto shows the expression itself when its value is empty.
    return Markup(page.markdown or "[]{}")


def num(value: float, digits: int = 3) -> Markup:
    return say(number(value, digits))


def figure(name: str, draw: Draw, *arguments: Any, height: float = 2.6) -> Markup:
    """`draw(axes, *arguments)` as the figure `@fig-name`, with its own caption."""
    return row(name, [panel(draw, *arguments)], height=height)


def panel(draw: Draw, *arguments: Any) -> Panel:
    return lambda axes: draw(axes, *arguments)


def row(
    name: str, panels: list[Panel] | Mapping[str, Panel], caption: str = "", height: float = 2.3
) -> Markup:
    """Panels side by side: lettered, or under the titles that they are keyed by."""
    titles = list(panels) if isinstance(panels, Mapping) else []
    draws = list(panels.values() if isinstance(panels, Mapping) else panels)
    drawn, own = compose(draws, height, titles=titles)
    if titles:  # Titled panels show one thing under several settings, so they share a scale.
        limits = [end for axes in drawn.axes for end in axes.get_ylim()]
        for axes in drawn.axes:
            axes.set_ylim(min(limits), max(limits))
            axes.label_outer()
    return show(drawn, name, escape(caption or own.text), own.alt)


def table(name: str, frame: pd.DataFrame, caption: str, digits: int = 3) -> Markup:
    """The table `@tbl-name`."""
    return markdown.table(frame, escape(caption), name, digits=digits)
