"""Asking the chosen model what it would predict, were some columns set to other values."""

import numpy as np

from foldbook.core import Array, Model
from foldbook.prepare import Cells, Preparation
from foldbook.studies.analysis import Analysis
from foldbook.studies.explanations import Setting
from foldbook.studies.importance import positions
from foldbook.studies.movements import some_of


class Probe:
    """Sets columns in a sample of the rows, which spans their predictions evenly."""

    def __init__(self, study: Analysis) -> None:
        self.study, self.model = study, study.model
        self.some = some_of(np.arange(len(study.rows)), 5_000)
        self.rows = study.rows.take(self.some)
        self.columns = {column.name: column for column in self.model.preparation.columns}
        self.places, self.fitted = positions(self.model), self.model.fit.at(self.rows.predictors)

    def values(self, name: str) -> Array:
        """On all rows used: numbers, or positions in the column's levels."""
        column = self.columns[name]
        return next(Preparation((column,)).recoded(self.study.data.cells))[1]

    def known(self, name: str) -> Array:
        """A sample of a number's values that are not blank."""
        known = (values := self.values(name))[~np.isnan(values)]
        return some_of(known, 20_000) if len(known) else np.zeros(1)

    def sample(self, count: int) -> Array:
        count = min(count if len(self.columns) > 1 else 1, len(self.rows))
        order = self.fitted.argsort(kind="stable")
        weights = self.rows.row_weights[order].cumsum()
        middles = (np.arange(count) + 0.5) / count * weights[-1]
        return self.rows.predictors[order[weights.searchsorted(middles)]]

    def mean(self, model: Model, sample: Array, settings: dict[str, Array]) -> Array:
        """The mean prediction of the sample, with these columns at each of their settings."""
        count = len(next(iter(settings.values())))
        predictors = np.tile(sample, (count, 1))
        for name, values in settings.items():
            own = (self.columns[name],)
            inputs = Preparation(own, model.preparation.coded).matrix(Cells(own, (values,), count))
            predictors[:, self.places[name]] = inputs.repeat(len(sample), axis=0)
        return model.at(predictors).reshape(count, -1).mean(axis=1)

    def named(self, name: str, settings: Array) -> list[Setting]:
        levels = self.columns[name].levels
        return [levels[code] for code in settings] if levels else settings.tolist()
