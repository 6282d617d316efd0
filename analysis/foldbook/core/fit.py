"""What every fitted model can do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from foldbook.core.arguments import as_predictors
from foldbook.core.least_squares import RANK_TOLERANCE
from foldbook.core.metrics import Scores, scores
from foldbook.core.rows import CACHED_NUMBERS, Array, Rows, pieces, ratio
from foldbook.core.terms import Term, written_equation
from foldbook.prepare import Column, Input, Preparation
from foldbook.storage import plain, restored


@dataclass(frozen=True, eq=False)
class Fit(ABC):
    """A fitted model: a frozen dataclass of numbers and arrays, which results.json stores."""

    preparation: Preparation | None = field(default=None, kw_only=True, repr=False)

    @abstractmethod
    def at(self, predictors: Array) -> Array:
        """Predictions for an array of shape (n, p) that needs no checking."""

    def terms(self, inputs: Sequence[Input]) -> list[Term]:
        """The equation in the units of the data, intercept first; empty if it has none."""
        return []

    def leverage(self, rows: Rows, share: float = 1.0) -> Array | None:
        """How far each y moves its own prediction, if known. The rows are a `share` of all."""
        return None

    def continued(self) -> Self:
        """The same fit within the data, and straight beyond it."""
        return self

    def domain(self, inputs: Sequence[Input]) -> str:
        """Where the equation holds, as a clause to follow it, unless that is everywhere."""
        return ""

    def is_determined(self, seen: Array, between: Array) -> bool:
        """For a curve, whether its values at the x `seen` fix those at other x."""
        return True

    def outline(self, low: float, high: float) -> Array:
        """The x that a drawing of the fit must pass through."""
        return np.array([low, high])

    def predict(self, x: ArrayLike, covariates: ArrayLike | None = None) -> Array:
        """Predictions, shape (n,), for rows given as they were to `fit`."""
        return self.at(as_predictors(self._prepared(), x, covariates))

    def score(
        self,
        x: ArrayLike,
        y: ArrayLike,
        covariates: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> Scores:
        """MSE, RMSE, MAE and relative squared error on these rows."""
        return scores(y, self.predict(x, covariates), weights)

    @property
    def digits(self) -> int:
        """Significant figures that the written equation needs."""
        return 5

    @property
    def coefficients(self) -> Array:
        """The coefficients of `equation`, intercept first."""
        return np.array([term.coefficient for term in self.terms(self._prepared().inputs)])

    def equation(self, y: str = "y", names: Sequence[str] | None = None) -> str:
        """The model as plain text, such as `y = 3.1 − 0.25 × x`."""
        inputs = [Input(Column(name)) for name in names] if names else self._prepared().inputs
        return written_equation(y, self.terms(inputs), self.digits)

    def to_dict(self) -> dict[str, Any]:
        """Plain numbers and lists, from which `from_dict` rebuilds the fit exactly."""
        return plain(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return restored(cls, stored)

    def _prepared(self) -> Preparation:
        return self.preparation or Preparation.of_numbers(len(getattr(self, "centres", [0])))


@dataclass(frozen=True, eq=False)
class LinearFit(Fit):
    """level + slopes · (predictors − centres), plus its family's curve in the first predictor.

    Centred terms keep their accuracy where an intercept would not, as on timestamps.
    """

    level: float
    centres: Annotated[Array, "inputs"]
    slopes: Annotated[Array, "inputs"]

    def at(self, predictors: Array) -> Array:
        if predictors.size <= CACHED_NUMBERS:
            return self._at(predictors)
        predictions = np.empty(len(predictors))
        for piece in pieces(*predictors.shape):
            predictions[piece] = self._at(predictors[piece])
        return predictions

    def _at(self, predictors: Array) -> Array:
        linear = np.einsum("np,p->n", predictors - self.centres, self.slopes)
        linear += self.curve(predictors[:, 0])
        linear += self.level
        return linear

    def curve(self, x: Array) -> Array | float:
        """The part of the prediction that is not linear."""
        return 0.0


class LeastSquaresFit(LinearFit):
    """A fit with no penalty, whose coefficients therefore have standard errors."""

    @abstractmethod
    def design(self, predictors: Array) -> Array:
        """Well-conditioned columns that span the model, in the order of `terms`."""

    def to_terms(self, width: int) -> Array:
        """The matrix that turns coefficients of `design` into those of `terms`."""
        return np.eye(width)

    def leverage(self, rows: Rows, share: float = 1.0) -> Array:
        return ridge_leverage(self.design(rows.predictors), rows.row_weights, 0)


def ridge_leverage(columns: Array, weights: Array, penalty: float) -> Array:
    """With a free intercept, and this penalty on the standardised columns."""
    share = weights / weights.sum()
    centred = (columns - share @ columns) * (np.ptp(columns, axis=0) > 0)
    scaled = ratio(centred, np.sqrt(share @ centred**2)) * np.sqrt(share * len(share))[:, None]
    axes, singular, _ = np.linalg.svd(scaled, full_matrices=False)
    kept = ratio(singular**2, singular**2 + penalty, singular > RANK_TOLERANCE * singular[0])
    return share + axes**2 @ kept
