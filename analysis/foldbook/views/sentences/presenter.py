"""How a family is described. The plain presenter is true of any family."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from foldbook import registry
from foldbook.core import Curve
from foldbook.datasets import Column
from foldbook.studies.analysis import Analysis
from foldbook.views.sentences.quantities import candidate, capital, target, the
from foldbook.wording import listing


class Presenter:
    """Sentences are plain text, and empty if moot. Import figures inside the methods that draw."""

    def model_name(self, study: Analysis) -> str:
        """The chosen model, to open a sentence."""
        curve = study.curve
        setting = candidate(curve.family.parameter, curve.best, study.x)
        return capital(the(study.chosen)) + f" ({setting})" * (len(curve.candidates) > 1)

    def shape(self, study: Analysis) -> str:
        """What the chosen model says about the data: by default, which columns move it most."""
        predictors, model = study.rows.predictors[:: len(study.rows) // 500 + 1], study.model
        columns, inputs, effects = model.preparation.columns, model.preparation.inputs, {}
        if len(columns) == 1:
            return f"The prediction depends only on {columns[0].label}."
        means, level = predictors.mean(axis=0), model.at(predictors)
        for column in columns:
            own = np.array([each.column is column for each in inputs])
            at_its_mean = model.at(np.where(own, means, predictors))
            effects[self.signed(study, column)] = (level - at_its_mean).std()
        largest = sorted(effects, key=lambda name: -effects[name])[: min(3, len(effects) - 1)]
        return f"The predictions move most with {listing(largest)}."

    def signed(self, study: Analysis, column: Column) -> str:
        """A column's label, with the direction of its effect if it has just one."""
        return column.label

    def beside_the_answer(self, study: Analysis) -> str:
        """More on the chosen model, for the top of the report."""
        return ""

    def on_the_winner(self, curve: Curve) -> str:
        """What the winning candidate means."""
        return ""

    def on_the_tuning(self, study: Analysis) -> str:
        """What the family's side curves show."""
        return ""

    def on_the_coefficients(self, study: Analysis) -> str:
        """What their intervals assume, or why they have none."""
        return ""

    def is_searched(self, study: Analysis, term: Any) -> bool:
        """Whether the data chose this term's form, so that a p-value for it would mislead."""
        return False

    def side_curves(self, study: Analysis) -> dict[str, Curve]:
        """Further curves for the report to draw, by title."""
        return {}

    def figures(self) -> dict[str, Callable[..., Any]]:
        """Figures of its own for `Study.plot`; each takes axes, the study and an index."""
        return {}

    def tables(self) -> dict[str, Callable[[Analysis], pd.DataFrame]]:
        """Tables of its own for `Study.table`."""
        return {}

    def tuning_section(self, page: Any, study: Analysis) -> None:
        """Add to the report's `Page`, below the curves."""

    def section(self, page: Any, study: Analysis) -> None:
        """Add a section of its own to the report's `Page`."""


def presenter(family: str) -> Presenter:
    return (registry.presenter_class(family) or Presenter)()


def course(study: Analysis, moves: Sequence[str], turns: Sequence[str]) -> str:
    """A curve in words: its moves from left to right, and the places between them."""
    assert study.x is not None
    opening = "Over time" if study.x.kind == "date" else f"As {study.x.label} increases"
    if len(study.model.preparation.columns) > 1:
        opening += ", with the other predictors held fixed"
    steps = map(str.__add__, moves, [*(f" until {turn}" for turn in turns), ""])
    return f"{opening}, {target(study).label} {', then '.join(steps)}."
