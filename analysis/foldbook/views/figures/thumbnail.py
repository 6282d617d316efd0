"""A group's fit in few bytes, for explorer.js to draw. Workers make it, without matplotlib."""

import math
from base64 import b64encode
from typing import Any

import numpy as np

from foldbook.core import Array
from foldbook.datasets import Column
from foldbook.studies.reported import Reported
from foldbook.views.figures.sketch import sketch, thinned
from foldbook.views.markdown import one_line
from foldbook.views.sentences.quantities import bare, place, sentences, target, titled
from foldbook.wording import distinct

_STEPS = 255  # A dot's place is one byte each way, which is about a pixel.


def thumbnail(group: Reported, dots: int) -> dict[str, Any]:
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
            ticks = round_numbers(low, high)
            texts = distinct(ticks.tolist(), 2)
        marks = zip(self.places(ticks).round(1).tolist(), texts, strict=True)
        return {"title": one_line(titled(column.label, column.unit)), "ticks": list(marks)}


def round_numbers(low: float, high: float) -> Array:
    """Two to five multiples of 1, 2 or 5 times a power of ten, between the ends."""
    if not (least := (high - low) / 4) > 0:
        return np.array([low])
    power = 10.0 ** math.floor(math.log10(least))
    steps = [step * power for step in (1, 2, 5, 10)]
    wanted = next(j for j, step in enumerate(steps) if step >= least)
    for step in steps[wanted::-1]:
        ticks = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
        if len(ticks) > 1:
            break
    return ticks
