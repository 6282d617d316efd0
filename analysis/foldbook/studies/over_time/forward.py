"""Standing at earlier moments, and predicting the next steps in every way from the past alone."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from foldbook.core import Array, Model, Recipe, some_of
from foldbook.errors import FoldbookError
from foldbook.studies.over_time import carry
from foldbook.studies.over_time.ahead import Way, uses_model
from foldbook.studies.over_time.timeline import MOST_EFFECTS, Timeline

MOST_FITTED, MOST_PREDICTED = 10_000, 2_000
#: Of the continuations, a series most often keeps its level, and residuals return to their mean.
LEANINGS = {"series": np.array([3, 1, 1]), "carried": np.array([1, 1, 3])}


class Trial(NamedTuple):
    """An entry for each row predicted from each origin. Origins and horizons count steps."""

    origins: Array
    horizons: Array
    rows: Array
    predictions: dict[Way, Array]


@dataclass(frozen=True, eq=False)
class Forward:
    """Forward trials of one study.

    Attributes:
        tuned: The recipe and candidate that validation had settled on by a given step.
        carries: The ways tried that carry values or residuals forward.
    """

    line: Timeline
    horizon: int
    tuned: Callable[[int], tuple[Recipe, Any]]
    carries: tuple[Way, ...]
    _models: dict[tuple[int, float | None], Model] = field(default_factory=dict)
    _continued: dict[tuple[int, Model | None], Array] = field(default_factory=dict)

    def run(
        self, origins: Array, end: int, shift: float | None, final: Model | None = None
    ) -> tuple[Trial, dict[Way, Array]]:
        """The trial on rows up to the step `end`, and with a `final` model each way's path from it.

        A shift is allowed for once some rows have followed it. Until then the rows after it are
        not predicted, so the errors are those to expect while nothing shifts again.
        """
        line, season = self.line, self.line.clock.season
        steps, trials = line.steps[line.order], []
        record: dict[Way, list[tuple[Array, Array]]] = {way: [] for way in self.carries}
        for origin in origins:
            now, then = steps.searchsorted([origin, min(origin + self.horizon, end)], "right")
            past, rows = line.order[:now], some_of(line.order[now:then], MOST_PREDICTED)
            since = 0 if shift is None else np.count_nonzero(line.times[past] >= shift)
            is_known = since >= 2 * MOST_EFFECTS
            if shift is not None and not is_known:
                rows = rows[line.times[rows] < shift]
            model = self._model(origin, past, shift if is_known else None) if len(rows) else None
            if model is None:
                continue
            ahead, fitted = line.steps[rows] - origin, line.predicted(model, rows)
            paths, continued = self._paths(origin, past, model, record)
            predictions = {
                way: model.target.bounded(
                    carry.along(path, season, ahead) + uses_model(way) * fitted
                )
                for way, path in paths.items()
            }
            for way, each in continued.items():
                left = line.data.y[rows] - uses_model(way) * fitted
                record[way].append(
                    (line.steps[rows], (left - carry.along(each, season, ahead)) ** 2)
                )
            trials.append(Trial(np.full(len(rows), origin), ahead, rows, predictions))
        if not trials:
            return Trial(none := np.zeros(0, int), none, none, {}), {}
        joined = {way: np.concatenate([t.predictions[way] for t in trials]) for way in paths}
        origins, ahead, rows = np.hstack([each[:3] for each in trials])
        trial = Trial(origins, ahead, rows, joined)
        return trial, {} if final is None else self._paths(end, line.order, final, record)[0]

    def _model(self, origin: int, past: Array, shift: float | None) -> Model | None:
        if (origin, shift) not in self._models:
            some, (recipe, candidate) = some_of(past, MOST_FITTED), self.tuned(origin)
            with suppress(FoldbookError):  # So few rows cannot support the candidate.
                model = self._models.get((origin, None)) or self.line.refit(recipe, candidate, some)
                if shift is not None:
                    model = self.line.regimes(model, candidate, some, shift)[1]
                self._models[origin, shift] = model
        return self._models.get((origin, shift))

    def _paths(
        self, origin: int, past: Array, model: Model, record: dict[Way, list[tuple[Array, Array]]]
    ) -> tuple[dict[Way, Array], dict[Way, Array]]:
        """Each way's path, and the continuations that were blended in those that carry."""
        line, season, y = self.line, self.line.clock.season, self.line.data.y
        start = line.steps[past].searchsorted(origin - carry.history(season), "right")
        recent = past[max(0, start - 1) :]
        series, level = line.series(y[recent], recent), np.zeros(carry.path_length(season))
        paths: dict[Any, Array] = {"mean": level + np.average(y[past], weights=line.weights(past))}
        paths |= carry.baselines(series, season) | {"regression": level}
        continued = {}
        for way in self.carries:
            key = (origin, model if uses_model(way) else None)
            if key not in self._continued:
                left = y[recent] - (line.predicted(model, recent) if uses_model(way) else 0)
                own = line.series(left, recent)[-carry.history(season) :]
                self._continued[key] = carry.continuations(own, season, not uses_model(way))
            continued[way] = self._continued[key]
            paths[way] = _shares(way, record[way], origin) @ continued[way]
        return paths, continued


def _shares(way: Way, record: list[tuple[Array, Array]], origin: int) -> Array:
    """A blend is steadier than a choice. It leans to what has erred least by this step."""
    errors = sum((each[:, steps <= origin].sum(axis=1) for steps, each in record), np.zeros(3))
    shares = LEANINGS[way] * ((errors.min() / errors) ** 2 if errors.min() > 0 else errors == 0)
    return shares / shares.sum()
