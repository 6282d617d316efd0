"""What every fitted model can do, and the terms of its equation as values."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from foldbook.core.arguments import as_predictors
from foldbook.core.least_squares import RANK_TOLERANCE
from foldbook.core.metrics import Scores, scores
from foldbook.core.rows import Array, Rows, pieces, ratio
from foldbook.prepare import Column, Input, Preparation
from foldbook.storage import plain, restored
from foldbook.wording import SUPERSCRIPTS

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Factor(NamedTuple):
    """(input − origin) to a power. A hinge has a `side`: +1 is zero below `origin`, −1 above it."""

    input: Input
    origin: float = 0.0
    power: int = 1
    side: int = 0
    digits: int = 15

    def __str__(self) -> str:
        name, origin = self.input.name, _signed(self.origin, self.digits)
        if dated := self.input.is_number and self.input.column.kind == "date":
            origin = date(float(origin.replace("−", "-")))
        shifted = f"{name} − {origin}".replace("− −", "+ ")
        if self.side:
            return f"max(0, {shifted if self.side > 0 else f'{origin} − {name}'})"
        power = str(self.power).translate(SUPERSCRIPTS) if self.power > 1 else ""
        return (f"({shifted})" if self.origin or dated else name) + power

    @property
    def size(self) -> float:
        """The most that it can be over its column's range."""
        ends = np.array([self.input.column.low, self.input.column.high], float) - self.origin
        return float(np.abs(ends).max() ** self.power) if self.input.is_number else 1.0


class Term(NamedTuple):
    """A coefficient times some factors; the intercept has none."""

    coefficient: float
    factors: tuple[Factor, ...] = ()

    @property
    def text(self) -> str:
        return " × ".join(map(str, self.factors))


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
        predictions = np.empty(len(predictors))
        for piece in pieces(*predictors.shape):
            part = predictors[piece]
            linear = np.einsum("np,p->n", part - self.centres, self.slopes)
            predictions[piece] = self.level + (linear + self.curve(part[:, 0]))
        return predictions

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


def straight_terms(slopes: Sequence[float] | np.ndarray, inputs: Sequence[Input]) -> list[Term]:
    return [Term(slope, (Factor(each),)) for slope, each in zip(slopes, inputs, strict=False)]


def written_equation(y: str, terms: Sequence[Term], digits: int) -> str:
    """`y = …`, leaving out terms whose coefficient is exactly 0. Empty if there are no terms."""
    if not terms:
        return ""
    text = f"{y} = {_signed(terms[0].coefficient, digits)}"
    for term in (term for term in terms[1:] if term.coefficient):
        sign = "−" if term.coefficient < 0 else "+"
        text += f" {sign} {abs(term.coefficient):.{digits}g} × {term.text}"
    return text


def _signed(value: float, digits: int) -> str:
    return f"{value:.{digits}g}".replace("-", "−", int(value < 0))


def round_origin(low: float, high: float) -> float:
    """Zero if x lies near it; otherwise a round number among the x, to measure x from."""
    middle, span = (low + high) / 2, high - low
    if span == 0 or abs(middle) <= 3 * span:
        return 0.0
    return float(round(middle, -int(np.floor(np.log10(span)))))


def date(days: float) -> str:
    """Days since 1970 as `1 Mar 2024`, with the time unless it is midnight.

    >>> date(19783), date(19783.5)
    ('1 Mar 2024', '1 Mar 2024 12:00')
    """
    day, time = str(np.datetime64(round(days * 86_400), "s")).split("T")
    year, month, of_month = day.rsplit("-", 2)
    clock = "" if time == "00:00:00" else " " + time.removesuffix(":00")
    return f"{int(of_month)} {_MONTHS[int(month) - 1]} {year}{clock}"
