"""The polynomial, the straight line and the mean in words."""

from typing import Any

import numpy as np

from foldbook.studies.analysis import Analysis
from foldbook.studies.explained import Explained
from foldbook.views.sentences.presenter import Presenter, course, straight_name
from foldbook.views.sentences.quantities import place, rate, target


class PolynomialPresenter(Presenter):
    description = "A polynomial is a smooth curve in one predictor, freer with each degree."

    def model_name(self, study: Analysis) -> str:
        degree = study.candidate
        along = (
            f" in {study.x.label}" if study.x and len(study.model.preparation.columns) > 1 else ""
        )
        return straight_name(study) if degree == 1 else f"A polynomial of degree {degree}{along}"

    def shape(self, study: Explained) -> str:
        if study.model.target.scale != "linear":
            return super().shape(study)
        fit: Any = study.fit
        assert study.x is not None
        grid = np.linspace(fit.x_range[0], fit.x_range[1], 1001)
        slopes = np.diff(fit.curve(grid)) / np.diff(grid)
        changes = np.flatnonzero(np.diff(slopes > 0)) + 1
        if len(changes) > 3:
            return course(study, [f"follows a curve that turns {len(changes)} times"], [])
        moves = ["rises" if slope > 0 else "falls" for slope in slopes[[0, *changes]]]
        if not len(changes):
            straight = rate(slopes[0], study.x, target(study))
            moves = [straight if fit.degree == 1 else f"{moves[0]} along a curve"]
        return course(study, moves, [place(turn, study.x) for turn in grid[changes]])

    def on_the_coefficients(self, study: Explained) -> str:
        return "They treat the degree as known." * (len(study.curve.candidates) > 1)


class LinePresenter(PolynomialPresenter):
    description = "A straight line changes by the same amount for every step in a predictor."

    def beside_the_equation(self, study: Explained) -> str:
        return ""


class MeanPresenter(Presenter):
    description = "The mean ignores the predictors, and is the baseline that a model must beat."

    def beside_the_equation(self, study: Explained) -> str:
        return ""

    def shape(self, study: Explained) -> str:
        return "The prediction is the same for every row."
