"""A family from outside the package: no coefficients, no summaries and no presenter."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

import foldbook as fb


@dataclass(frozen=True, eq=False)
class NeighboursFit(fb.Fit):
    points: Annotated[np.ndarray, "rows", "inputs"]
    values: Annotated[np.ndarray, "rows"]
    k: int

    def at(self, predictors):
        distances = ((predictors[:, None] - self.points) ** 2).sum(axis=2)
        return self.values[distances.argsort(axis=1)[:, : self.k]].mean(axis=1)


class Neighbours(fb.Family):
    name, parameter, fit_type = "neighbours", "k", NeighboursFit
    label = "the mean of the nearest rows"

    def candidates(self, rows):
        return np.array([16, 8, 4, 2])  # from the simplest

    def fit_all(self, rows, candidates):
        return [NeighboursFit(rows.predictors, rows.y, int(k)) for k in candidates]
