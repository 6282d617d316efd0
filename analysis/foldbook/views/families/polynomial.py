"""The polynomial, the straight line and the mean in words."""

from typing import Any

import numpy as np

from foldbook.studies.analysis import Analysis
from foldbook.views.sentences.presenter import Presenter, course
from foldbook.views.sentences.quantities import place, rate, target


class PolynomialPresenter(Presenter):
    def model_name(self, study: Analysis) -> str:
        degree = study.candidate
        return "A straight line" if degree == 1 else f"A polynomial of degree {degree}"

    def shape(self, study: Analysis) -> str:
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

    def on_the_coefficients(self, study: Analysis) -> str:
        return "They treat the degree as known." * (len(study.curve.candidates) > 1)


class MeanPresenter(Presenter):
    def shape(self, study: Analysis) -> str:
        return "The prediction is the same for every row."
