"""Ridge regression in words, and the path of its weights."""

from collections.abc import Callable
from functools import partial
from typing import Any

from foldbook.core import Curve
from foldbook.studies.analysis import Analysis
from foldbook.studies.explained import Explained
from foldbook.views.sentences.presenter import Presenter


class RidgePresenter(Presenter):
    description = (
        "Ridge regression gives each predictor a straight effect, and shrinks them all toward zero "
        "so that chance patterns count for less."
    )

    def model_name(self, study: Analysis) -> str:
        return "Ridge regression"

    def on_the_winner(self, curve: Curve) -> str:
        """What it means when an end of the λ grid wins."""
        if len(curve.candidates) == 1:
            return ""
        if curve.best == 0:
            return "This choice is plain least squares: shrinking the weights does not help."
        if curve.best == curve.candidates.min():
            return (
                "This choice is the weakest penalty tried: the weights need little or no shrinking."
            )
        if curve.best < curve.candidates.max():
            return ""
        if curve.fit().degrees_of_freedom < 0.05:
            return (
                "This choice is the strongest penalty: every weight all but vanishes, leaving "
                "the mean."
            )
        return "This choice is the strongest penalty tried, so a stronger one may do better."

    def on_the_coefficients(self, study: Explained) -> str:
        return "Ridge shrinks its coefficients on purpose, so they have no intervals or p-values."

    def figures(self) -> dict[str, Callable[..., Any]]:
        from foldbook.views.families.ridge_path import ridge_weights

        return {"ridge-path": ridge_weights}

    def tuning_section(self, page: Any, study: Explained) -> None:
        curve = study.families["ridge"].curve
        if len(curve.candidates) > 1 and len(curve.rows.inputs) > 1:
            page.show("ridge", [partial(self.figures()["ridge-path"], study=study)], 2.6)
