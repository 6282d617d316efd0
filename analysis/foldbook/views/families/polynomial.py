"""The polynomial, the straight line and the mean in words."""

from typing import Any

import numpy as np

from foldbook.studies.analysis import Analysis
from foldbook.studies.effects import turning_points
from foldbook.studies.explained import Explained
from foldbook.views.sentences.presenter import Presenter, course, straight_name
from foldbook.views.sentences.quantities import place, rate, target


class PolynomialPresenter(Presenter):
    description = "A polynomial is a smooth curve in one predictor, freer with each degree."

    def model_name(self, study: Analysis) -> str:
        degree = study.candidate
        along = (
            f" in {study.x.label}" if study.x and len(study.model.preparation.columns) > 3 else ""
        )
        return straight_name(study) if degree == 1 else f"A polynomial of degree {degree}{along}"

    def shape(self, study: Explained) -> str:
        fit: Any = study.fit
        assert study.x is not None
        turns, start = turning_points(study.probe, study.x.name), fit.x_range[0]
        if len(turns) > 3:
            return course(study, ["follows a curve that turns again and again"], [])
        if not turns and (fit.degree > 1 or study.model.target.scale != "linear"):
            return super().shape(study)
        ends = np.array([start, turns[0] if turns else fit.x_range[1]])
        slope = (np.diff(fit.curve(ends)) / np.diff(ends)).item()
        moves = [("falls", "rises")[(slope > 0) != j % 2] for j in range(len(turns) + 1)]
        said = moves if turns else [rate(slope, study.x, target(study))]
        return course(study, said, [place(turn, study.x) for turn in turns])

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
