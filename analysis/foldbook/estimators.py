"""Self-tuning scikit-learn estimators. They need the `sklearn` extra."""

from types import SimpleNamespace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.model_selection import check_cv
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from foldbook.core.choosing import Infeasible
from foldbook.core.curve import score_curve
from foldbook.core.designs import as_folds, kfold
from foldbook.core.family import Family
from foldbook.core.fit import Fit
from foldbook.core.rows import Array, Rows
from foldbook.errors import FoldbookError
from foldbook.families.additive.family import Additive
from foldbook.families.bent_line.family import BentLine
from foldbook.families.polynomial.family import Line, Mean, Polynomial
from foldbook.families.ridge.family import Ridge


class _Estimator(RegressorMixin, BaseEstimator):
    fit_: Fit

    def _rows(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Rows:
        """The checked arguments. Weights may still be zero."""
        predictors, target = validate_data(
            self, X, y, dtype=float, y_numeric=True, ensure_min_samples=2
        )
        weights = None
        if sample_weight is not None:
            weights = _check_sample_weight(sample_weight, predictors, ensure_non_negative=True)
            if not weights.any():
                raise FoldbookError("Every sample weight is zero.")
        return Rows(predictors, target.astype(float), weights)

    def predict(self, X: ArrayLike) -> Array:
        """Predictions, shape (n,)."""
        check_is_fitted(self)
        return self.fit_.at(validate_data(self, X, dtype=float, reset=False))


class _Tuned(_Estimator):
    """After `fit`: `curve_` is the cross-validation, `best_` its choice and `fit_` the model."""

    cv: Any
    rule: str
    seed: int

    def _family(self) -> Family:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Choose a candidate by cross-validation, and refit it on all rows."""
        rows, folds = self._rows(X, y, sample_weight), 5 if self.cv is None else self.cv
        kept = rows.row_weights > 0
        if kept.all():
            return self._tune(rows, folds)
        if not isinstance(folds, int):
            position, pairs = kept.cumsum() - 1, check_cv(folds).split(rows.predictors, rows.y)
            folds = [[position[part][kept[part]] for part in pair] for pair in pairs]
            folds = [pair for pair in folds if min(map(len, pair))]
        return self._tune(rows.take(np.flatnonzero(kept)), folds)

    def _tune(self, rows: Rows, cv: Any) -> Self:
        if isinstance(cv, int):
            cv = kfold(len(rows), min(cv, len(rows)), seed=self.seed)
        folds = as_folds(cv, rows.predictors, rows.y)
        # scikit-learn expects a fit from any data, so too few distinct x gives a simpler model.
        for family in (self._family(), Line(), Mean()):
            try:
                self.curve_ = score_curve(family, rows, folds, self.rule)
                break
            except Infeasible:
                continue
        self.best_, self.fit_ = self.curve_.best, self.curve_.fit()
        return self


class AdditiveCV(_Estimator):
    """A bent line in every column and a few interactions; after `fit`, `fit_` is the model.

    Its penalties are estimated by REML, so it needs no folds.
    """

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Estimate the penalties and fit, on all rows."""
        rows = self._rows(X, y, sample_weight)
        self.fit_ = Additive().fit_one(rows.take(np.flatnonzero(rows.row_weights)))
        return self


class PolynomialCV(_Tuned):
    """A polynomial in the first column, linear in the others, with its degree cross-validated.

    `cv` is a number of shuffled folds (None means 5), or any folds that `cross_validate` takes.
    """

    def __init__(
        self, degrees: Any = tuple(range(1, 13)), *, cv: Any = 10, rule: str = "min", seed: int = 0
    ) -> None:
        self.degrees, self.cv, self.rule, self.seed = degrees, cv, rule, seed

    def _family(self) -> Family:
        return Polynomial(self.degrees)


class BentLineCV(_Tuned):
    """A bent line in the first column, linear in the others. Arguments are as for `BentLine`."""

    def __init__(
        self,
        bends: Any = None,
        *,
        max_bends: int | None = None,
        flat: str | None = None,
        min_segment: int = 3,
        cv: Any = 10,
        rule: str = "min",
        seed: int = 0,
    ) -> None:
        self.bends, self.max_bends, self.flat, self.min_segment = (
            bends,
            max_bends,
            flat,
            min_segment,
        )
        self.cv, self.rule, self.seed = cv, rule, seed

    def _family(self) -> Family:
        bends = None if self.bends is None else tuple(np.ravel(self.bends))
        return BentLine.from_options(SimpleNamespace(**self.get_params() | {"bends": bends}))


class RidgeCV(_Tuned):
    """Ridge on all columns, scaled inside each fold, with its penalty cross-validated."""

    def __init__(
        self, penalties: Any = None, *, cv: Any = 10, rule: str = "min", seed: int = 0
    ) -> None:
        self.penalties, self.cv, self.rule, self.seed = penalties, cv, rule, seed

    def _family(self) -> Family:
        return Ridge(self.penalties)
