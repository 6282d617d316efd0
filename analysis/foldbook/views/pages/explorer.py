"""Every group in one HTML table, to search, sort and open. The browser draws each fit itself."""

import re
from base64 import b64encode
from importlib.resources import files
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from foldbook.core import Array
from foldbook.datasets import Column
from foldbook.studies.by_group import GroupedAnalysis
from foldbook.studies.reported import Reported
from foldbook.views import groups, raw_html
from foldbook.views.figures.drawing import thinned
from foldbook.views.figures.sketch import sketch
from foldbook.views.markdown import one_line
from foldbook.views.sentences import answer
from foldbook.views.sentences.quantities import bare, place, sentences, target, titled
from foldbook.wording import MISSING, distinct

#: Dots in one picture and in all, and letters of an equation: these bound the size of the file.
MOST_DOTS, ALL_DOTS, MOST_LETTERS = 400, 1_000_000, 1_500
_STEPS = 255  # A dot's place is one byte each way, which is about a pixel.


def explorer(study: GroupedAnalysis, rows: list[groups.Row]) -> str:
    headings, dots = groups.headings(rows), int(np.clip(ALL_DOTS // len(rows), 40, MOST_DOTS))
    entries: list[dict[str, Any]] = [
        {
            "cells": [
                (one_line(row.name), row.name),
                *(row.cells.get(heading, (MISSING, None)) for heading in headings),
                (", ".join(row.concerns), len(row.concerns)),
            ],
            **_details(study.groups[row.name], dots),
        }
        for row in rows
    ]
    nothing = [(MISSING, None)] * len(headings)
    entries += [
        {"cells": [(one_line(name), name), *nothing, ("not analysed", 0.5)], "said": why}
        for name, why in study.failed.items()
    ]
    table = {"headings": [str(study.options.by), *headings, groups.LOOK], "groups": entries}
    script = files(__package__).joinpath("explorer.js").read_text(encoding="utf-8")
    return (
        '<div id="explorer" class="stacked"><noscript>This table needs JavaScript. results.csv has '
        f"the same numbers.</noscript></div>\n{raw_html.data('groups', table)}\n"
        f"<script>\n{script}</script>"
    )


def equation(group: Reported, most: int = MOST_LETTERS) -> str:
    """As many whole terms as there is room for."""
    text = one_line(group.results.equation)
    if len(text) <= most:
        return text
    whole = re.sub(r" [+−] [\d.e+-]+ × (?!.* [+−] [\d.e+-]+ × ).*", "", text[:most])
    return f"{whole} … (results.csv has all of it)"


def _details(group: Reported, dots: int) -> dict[str, Any]:
    return {
        "said": answer.headline(group),
        "equation": equation(group),
        "warnings": [f"{each.message} {each.remedy}" for each in group.findings],
        "picture": _picture(group, dots),
    }


def _picture(group: Reported, dots: int) -> dict[str, Any]:
    y, curves = target(group), []
    if drawn := sketch(group, 24):
        x, along, observed, grid = drawn[:4]
        curves = [drawn.line, drawn.lower, drawn.upper]
        caption = sentences(
            "The band should hold 95% of new values.",
            len(group.model.preparation.columns) > 1 and "Other predictors are adjusted for.",
        )
    else:
        x = Column(f"predicted {y.label}", unit=y.unit)
        along, observed = group.held_out.predictions, group.held_out.y
        curves = [grid := np.array([along.min(), along.max()])]
        caption = "Actual against predicted, each row by a fit that never saw it."
    some = thinned(along, observed, dots)
    across, up = _Axis(x, grid), _Axis(y, np.concatenate([observed, *curves]))
    places = np.column_stack([across.places(along[some]), up.places(observed[some])])
    return {
        "axes": [across.plain(), up.plain()],
        "dots": b64encode(places.round().astype(np.uint8).tobytes()).decode(),
        "grid": across.places(grid).round(1).tolist(),
        "curves": up.places(np.array(curves)).round(1).tolist(),
        "caption": sentences(caption, len(some) < len(along) and "A sample of the rows is drawn."),
    }


class _Axis:
    def __init__(self, column: Column, values: Array) -> None:
        self.column, self.low, self.high = column, values.min(), values.max()

    def places(self, values: Array) -> Array:
        return (values - self.low) / ((self.high - self.low) or 1) * _STEPS

    def plain(self) -> dict[str, Any]:
        column, low, high = self.column, self.low, self.high
        if column.kind == "date":
            ticks = low + (high - low) * np.array([0.15, 0.85])
            ticks = ticks.round() if high - low >= 20 else ticks
            texts = [place(tick, bare(column)) for tick in ticks]
        else:
            ticks = np.array(MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low, high))
            ticks = ticks[(ticks >= low) & (ticks <= high)]
            texts = distinct(ticks.tolist(), 2)
        marks = zip(self.places(ticks).round(1).tolist(), texts, strict=True)
        return {"title": one_line(titled(column.label, column.unit)), "ticks": list(marks)}
