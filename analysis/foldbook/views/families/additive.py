"""The additive model in words, and its equation as slopes between bends."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from foldbook.core import Curve
from foldbook.datasets import Column
from foldbook.errors import FoldbookError
from foldbook.families.additive.fit import AdditiveFit
from foldbook.prepare import Input
from foldbook.studies.analysis import Analysis
from foldbook.studies.explained import Explained
from foldbook.views.sentences.presenter import Presenter
from foldbook.views.sentences.quantities import fitted, sentences, span, titled
from foldbook.wording import listing


class AdditivePresenter(Presenter):
    description = (
        "An additive model gives each number its own bent line and each category an amount for "
        "every level, adds them up with a few interactions, and shrinks whatever the rows do not "
        "support."
    )

    def model_name(self, study: Analysis) -> str:
        return "An additive model"

    def beside_the_equation(self, study: Explained) -> str:
        """Which columns bend, which are straight, which interact and which are of no use."""
        fit, inputs = _fit(study), study.model.preparation.inputs
        pairs = [
            (inputs[each.first].column, inputs[each.second].column) for each in fit.interactions
        ]
        bent = [inputs[each.input].column for each in fit.effects]
        straight = [inputs[j].column for j in fit.slopes.nonzero()[0] if inputs[j].is_number]
        used = {*bent, *(inputs[j].column for j in fit.slopes.nonzero()[0])}.union(*pairs)
        ranks = _ranks(study)

        def named(columns: list[Column]) -> str:
            ordered = sorted(columns, key=lambda column: ranks.get(column.name, len(ranks)))
            return listing((column.label for column in ordered), most=5)

        curved = named([column for column in bent if not column.levels])
        unused = named([column for column in study.model.preparation.columns if column not in used])
        joined = [f"{a.label} with {b.label}" for a, b in pairs]
        return sentences(
            curved and f"Here it bends in {curved}.",
            straight and f"It is straight in {named(straight)}.",
            unused and f"It finds no use for {unused}.",
            joined and f"It lets some predictors interact: {listing(joined, most=3)}.",
        )

    def on_the_winner(self, curve: Curve) -> str:
        return "The additive model has no curve: each fit sets a penalty for every term, by REML."

    def on_the_coefficients(self, study: Explained) -> str:
        return "The model shrinks its terms on purpose, so they have no intervals or p-values."

    def long_form(self, study: Explained) -> tuple[pd.DataFrame, str] | None:
        y = fitted(study)
        return slopes(study), sentences(
            f"Each predictor’s own effect on {titled(y.label, y.unit)}, the most important first: "
            "the slope between one bend and the next, or what a level adds to the commonest.",
            _fit(study).interactions and "Interactions add to these.",
            "results.json has the whole equation.",
        )

    def tables(self) -> dict[str, Callable[[Any], pd.DataFrame]]:
        return {"slopes": slopes}


def slopes(study: Explained) -> pd.DataFrame:
    """On the fitted scale: each number's slopes between its bends, and each level's amount."""
    fit, inputs, ranks = _fit(study), study.model.preparation.inputs, _ranks(study)
    order = sorted(range(len(inputs)), key=lambda j: ranks.get(inputs[j].column.name, len(ranks)))
    rows = [(inputs[j].column.label, *row) for j in order for row in _rows(fit, j, inputs[j])]
    frame = pd.DataFrame(rows, columns=["predictor", "where", "slope", "adds"])
    return frame.dropna(axis="columns", how="all") if rows else frame


def _rows(fit: AdditiveFit, j: int, input: Input) -> Iterator[tuple[str, float, float]]:
    column, effect = input.column, next((each for each in fit.effects if each.input == j), None)
    if column.levels and effect:
        amounts = effect.at(np.arange(len(column.levels), dtype=float))
        yield from (
            (name, np.nan, value - amounts[0])
            for name, value in zip(column.levels[1:], amounts[1:], strict=True)
        )
    elif input.level is not None and (effect or fit.slopes[j]):
        ends = effect.at(np.array([0.0, 1.0])) if effect else (0, 0)
        yield input.level, np.nan, fit.slopes[j] + ends[1] - ends[0]
    elif effect:
        low, high = column.low or 0.0, column.high or 0.0
        knots = np.unique(np.clip([low, *effect.knots, high], low, high))
        each = fit.slopes[j] + np.diff(effect.at(knots)) / np.diff(knots)
        yield from (
            (span(ends, column), slope, np.nan)
            for ends, slope in zip(pairwise(knots), each, strict=True)
        )
    elif fit.slopes[j]:
        yield "everywhere", fit.slopes[j], np.nan


def _ranks(study: Explained) -> dict[str, int]:
    return {each.column: rank for rank, each in enumerate(study.importance)}


def _fit(study: Explained) -> AdditiveFit:
    if not isinstance(study.fit, AdditiveFit):
        raise FoldbookError("Only the additive model has this table, and it was not chosen.")
    return study.fit
