"""Ridge regression in words, and the path of its weights."""

from collections.abc import Callable
from functools import partial
from typing import Any

from foldbook.core import Curve
from foldbook.datasets import Column
from foldbook.studies.analysis import Analysis
from foldbook.views.sentences.presenter import Presenter
from foldbook.views.sentences.quantities import candidate


class RidgePresenter(Presenter):
    def model_name(self, study: Analysis) -> str:
        return f"Ridge regression ({candidate(study.curve.family.parameter, study.curve.best)})"

    def signed(self, study: Analysis, column: Column) -> str:
        if column.levels:
            return column.label
        slope = next(t for t in study.model.terms()[1:] if t.factors[0].input.column is column)[0]
        return f"{column.label} ({'positive' if slope > 0 else 'negative'})"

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

    def on_the_coefficients(self, study: Analysis) -> str:
        return "Ridge shrinks its coefficients on purpose, so they have no intervals or p-values."

    def figures(self) -> dict[str, Callable[..., Any]]:
        from foldbook.views.families.ridge_path import ridge_weights

        return {"ridge-path": ridge_weights}

    def tuning_section(self, page: Any, study: Analysis) -> None:
        curve = study.families["ridge"].curve
        if len(curve.candidates) > 1 and len(curve.rows.inputs) > 1:
            page.draw("ridge", [partial(self.figures()["ridge-path"], study=study)], 2.7)
