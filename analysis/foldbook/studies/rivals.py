"""Any scikit-learn regressor as a family, to be scored on a study's folds and never chosen."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldbook.core.family import Family
from foldbook.core.fit import Fit
from foldbook.core.rows import Array, Rows
from foldbook.errors import FoldbookError


@dataclass(frozen=True, eq=False)
class _Fitted(Fit):
    regressor: Any

    def at(self, predictors: Array) -> Array:
        return np.ravel(self.regressor.predict(predictors))


class Rival(Family):
    """It gets the study's matrix, with blanks filled and indicators for categories, and plain y."""

    name, fit_type = "rival", _Fitted

    def __init__(self, title: str, regressor: Any) -> None:
        if not all(hasattr(regressor, verb) for verb in ("fit", "predict", "get_params")):
            raise FoldbookError(f"The rival {title!r} is not a scikit-learn regressor.")
        self.title, self.regressor = title, regressor

    def candidates(self, rows: Rows) -> Array:
        return np.zeros(1)

    def fit_all(self, rows: Rows, candidates: Array) -> list[Fit]:
        from sklearn.base import clone

        weights = {} if rows.weights is None else {"sample_weight": rows.weights}
        try:
            return [_Fitted(clone(self.regressor).fit(rows.predictors, rows.y, **weights))]
        except (TypeError, ValueError) as error:
            raise FoldbookError(f"The rival {self.title!r} cannot be fitted: {error}") from error
