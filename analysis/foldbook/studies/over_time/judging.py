"""From a forward trial to a choice of way, its errors and its intervals."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foldbook.core import Array, Model
from foldbook.inference.means import ErrorEstimate, Mean, error_estimate, mean_of
from foldbook.studies.over_time.ahead import BASELINES, Ahead, Way, Widening, uses_model
from foldbook.studies.over_time.carry import has_season
from foldbook.studies.over_time.forward import Trial
from foldbook.studies.over_time.records import HorizonError, Outlook, WayError
from foldbook.studies.over_time.timeline import Timeline

#: A few origins rank the ways poorly: on real series a lead of fewer standard errors rarely lasts.
CLEAR_LEAD = 3
GROWTHS = np.linspace(0.03, 1.2, 40)


@dataclass(frozen=True, eq=False)
class Judged:
    line: Timeline
    trial: Trial
    horizon: int
    factors: Array | float = 1.0

    @cached_property
    def errors(self) -> dict[Way, Array]:
        y = self.line.data.y[self.trial.rows]
        return {
            way: (y - predicted) * self.factors for way, predicted in self.trial.predictions.items()
        }

    @cached_property
    def weights(self) -> Array:
        return self.line.weights(self.trial.rows)

    def mse(self, way: Way, part: Array | slice = slice(None)) -> float:
        return float(np.average(self.errors[way][part] ** 2, weights=self.weights[part]))

    def lead(self, way: Way, over: Way) -> Mean:
        origin = np.unique(self.trial.origins, return_inverse=True)[1]
        return mean_of(self.errors[over] ** 2 - self.errors[way] ** 2, self.weights, origin)

    def choice(self, model: Model, lingers: bool) -> Way:
        """The way that suits the residuals, unless that with the lowest error is clearly better."""
        favoured: Way = "series" if self.line.is_series else "carried" if lingers else "regression"
        if len(np.unique(self.trial.origins)) < 4:
            return favoured
        # A curve in time may lead for a while, but only a straight line can be trusted to go on.
        timed = [t for t in model.terms() if any(each.input.is_number for each in t.factors)]
        is_straight = len(timed) <= 1 and model.target.scale == "linear" and not lingers
        if is_straight and self.mse("regression") < 0.8 * self.mse(favoured):
            favoured = "regression"
        best = min(self.errors, key=self.mse)
        lead = self.lead(best, favoured)
        is_clear = lead.value > CLEAR_LEAD * lead.se or self.mse(best) < self.mse(favoured) / 4
        return best if is_clear else favoured

    def outlook(self, ahead: Ahead, test: Array) -> Outlook:
        """`test` marks the entries of the trial that are test rows."""
        way, trial, power = ahead.way, self.trial, ahead.widening.power
        if not (restated := bool(power and not uses_model(way))):
            judged = self
        else:  # Errors that grow with the series would understate those to come.
            now = np.mean(np.abs(ahead.path[: self.horizon]) ** (2 * (power or 0))) ** 0.5
            judged = replace(self, factors=now / trial.predictions[way] ** (power or 0))
        baseline = min((each for each in self.errors if each in BASELINES), key=judged.mse)
        lead = judged.lead(way, baseline)
        ends = np.unique(np.geomspace(1, self.horizon, 4).round().astype(int)).tolist()
        spans = zip([1, *(end + 1 for end in ends)], ends, strict=False)
        parts = {(a, b): (trial.horizons >= a) & (trial.horizons <= b) for a, b in spans}
        return Outlook(
            way=way,
            horizon=self.horizon,
            origins=len(np.unique(trial.origins)),
            seasonal=has_season(self.line.recent(), self.line.clock.season),
            restated=restated,
            expected_mse=judged._estimate(way),
            baseline_mse=judged._estimate("mean"),
            unbeaten=way if way in BASELINES else baseline if lead.value <= 2 * lead.se else None,
            ways={
                each: WayError(judged.mse(each), judged.mse(each, test) if test.any() else None)
                for each in self.errors
            },
            by_horizon=tuple(
                HorizonError(*span, judged.mse(way, part))
                for span, part in parts.items()
                if part.any()
            ),
        )

    def widening(self, way: Way, ordinary: Array | None) -> Widening:
        """The likeliest power law in the horizon, in units of the model's `ordinary` errors.

        Without those, a positive series may err in proportion to its level, or to the root of it.
        """
        errors, horizons, predicted = (
            self.errors[way],
            self.trial.horizons,
            self.trial.predictions[way],
        )
        is_positive = min(predicted.min(), self.line.data.y.min()) > 0
        units: dict[float | None, Array] = (
            {power: np.abs(predicted) ** power for power in (0, 0.5, 1)[: 1 + 2 * is_positive]}
            if ordinary is None
            else {None: np.maximum(ordinary, 1e-300)}
        )
        fits = []
        for power, unit in units.items():
            scales = unit * horizons ** GROWTHS[:, None]
            sizes = np.sqrt(np.mean((errors / scales) ** 2, axis=1)) + 1e-300
            losses = np.log(sizes) + np.log(scales).mean(axis=1)
            at = int(losses.argmin())
            fits.append(
                (losses[at], power, GROWTHS[at], sizes[at], errors / scales[at] / sizes[at])
            )
        _, power, growth, size, scaled = min(fits, key=lambda fit: fit[0])
        origin = np.unique(self.trial.origins, return_inverse=True)[1]
        pairs = (np.bincount(origin) ** 2).sum() - len(origin)
        together = ((np.bincount(origin, scaled) ** 2).sum() - scaled @ scaled) / max(pairs, 1)
        together = float(np.clip(together, 0, 1))
        # Errors from one origin are alike, and origins overlap: count what is independent.
        rows, span = len(np.unique(self.trial.rows)), np.ptp(self.line.steps[self.trial.rows]) + 1
        freedom = max(rows / (1 + together**2 * (rows * self.horizon / span - 1)), 3)
        wanders = way not in ("mean", "regression") or self.line.is_series
        far = max(growth, min(2 * together, 0.5)) if wanders else growth
        return Widening(
            float(size), float(growth), self.horizon, float(far), power, float(freedom), together
        )

    def _estimate(self, way: Way) -> ErrorEstimate:
        steps = self.line.steps[self.trial.rows]
        run = 1 if way == "regression" and not self.line.is_series else max(self.horizon // 2, 1)
        return error_estimate(self.errors[way] ** 2, self.weights, (steps - steps.min()) // run)
