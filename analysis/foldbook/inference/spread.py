"""Prediction intervals from held-out residuals, wider where the residuals are."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from foldbook.core import Array
from foldbook.errors import FoldbookError
from foldbook.inference.means import student

SAMPLE = 100_000
# How firmly neighbouring knots are held to the same spread: about two rows' worth.
SMOOTHING = 1.5
# The numbers of residuals at which the spread gets one more knot.
KNOT_STEPS = (15, 60, 300, 1_000, 5_000, 20_000)


@dataclass(frozen=True, eq=False)
class Spread:
    """The typical size of an error, as a function of one column or of the prediction.

    Attributes:
        along: The column's name, or None for the prediction.
        knots: Where `log_scale` is given; it is linear between them and level beyond.
        overall: The scale for a row in which that column is unknown.
        shares: Shares of the held-out rows, and in `multiples` how many scales cover each.
        rms: The root mean square of the residuals, in scales.
        count: How many residuals there were.
    """

    along: str | None
    knots: Annotated[Array, "knots"]
    log_scale: Annotated[Array, "knots"]
    overall: float
    shares: Annotated[Array, "ranks"]
    multiples: Annotated[Array, "ranks"]
    rms: float
    count: int

    def scale(self, columns: Mapping[str, Array], predictions: Array) -> Array:
        unknown = np.full(len(predictions), np.nan)
        position = predictions if self.along is None else columns.get(self.along, unknown)
        scale = np.exp(np.interp(position, self.knots, self.log_scale))
        return np.where(np.isnan(position), self.overall, scale)

    def reach(self, columns: Mapping[str, Array], predictions: Array, level: float = 0.95) -> Array:
        """Half the width of each prediction interval, given the columns that are known."""
        check_level(level)
        multiple = float(np.interp(level, self.shares, self.multiples))
        if level > self.shares[-1]:
            # Too few residuals to rank so high: rely on their being near normal.
            multiple = max(multiple, self.rms * student(self.count - len(self.knots), level))
        return multiple * self.scale(columns, predictions)


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise FoldbookError(f"The level must be between 0 and 1, such as 0.95; got {level}.")


def fit_spread(residuals: Array, predictions: Array, columns: Mapping[str, Array]) -> Spread:
    """Model the size of held-out residuals along the prediction or the most telling column."""
    sizes, positions = np.abs(residuals), dict[str | None, Array]({None: predictions})
    if columns:
        rank = sizes.argsort().argsort() - (len(sizes) - 1) / 2
        telling = max(columns, key=lambda name: _trend(columns[name], rank))
        positions[telling] = columns[telling]
    if predictions.std() < 0.2 * residuals.std():
        positions[None] = 0 * predictions  # They differ only as their folds do, as a mean's would.
    fits = {name: _log_scale(sizes, position) for name, position in positions.items()}
    # The best of many columns fits by chance, and out-of-fold predictions are noisy themselves.
    losses = {name: fit[2] + (np.log(len(columns)) if name else 2) for name, fit in fits.items()}
    along = min(losses, key=losses.__getitem__)
    knots, log_scale, _ = fits[along]
    if losses[along] + 0.5 >= len(sizes):  # An even spread has a loss of 1 a row.
        along, (knots, log_scale, _) = None, _log_scale(sizes, 0 * sizes)
    scales = np.exp(np.interp(positions[along], knots, log_scale))
    # Each knot was fitted to these same residuals, which makes them look a little small.
    scaled, n = np.sort(sizes / scales) * (1 + (len(knots) - 1) / len(sizes)), len(sizes)
    ranks = np.unique(np.round(n + 1 - np.geomspace(1, n, 120)).astype(int))
    overall, rms = (float(np.sqrt(np.mean(values**2))) for values in (scales, scaled))
    return Spread(along, knots, log_scale, overall, ranks / (n + 1), scaled[ranks - 1], rms, n)


def _trend(values: Array, centred_ranks: Array) -> float:
    centred = values - values.mean()
    return float(abs(centred @ centred_ranks) / (np.linalg.norm(centred) or np.inf))


def _log_scale(sizes: Array, position: Array) -> tuple[Array, Array, float]:
    """A gamma regression with log link on a few straight pieces: knots, values and the loss."""
    n, unit = len(sizes), sizes.mean() or 1e-300
    count = 1 + int(np.searchsorted(KNOT_STEPS, n, "right"))
    ranks = np.linspace(0, n - 1, count + (count > 3))
    knots = np.unique(np.interp(ranks, np.arange(n), np.sort(position)))
    if len(knots) == 1 or not sizes.any():
        return knots[:1], np.log([unit]), float(n)
    basis = np.array([np.interp(position, knots, row) for row in np.eye(len(knots))])
    steps = np.diff(np.eye(len(knots)), axis=0)
    penalty, log_scale = SMOOTHING * steps.T @ steps, np.zeros(len(knots))
    for _ in range(30):
        relative = sizes / unit * np.exp(-log_scale @ basis)
        slope = basis @ (relative - 1) - penalty @ log_scale
        step = np.linalg.solve((basis * relative) @ basis.T + penalty, slope)
        log_scale += step / max(1, size := np.abs(step).max())
        if size < 1e-3:  # What is left is about its square.
            break
    return knots, log_scale + np.log(unit), float(relative.sum() + (log_scale @ basis).sum())
