"""Whether a regression's coefficients changed at some moment, allowing for the search.

The statistic is the likelihood ratio of the best moment against none, each with its own AR(1)
noise. A wild bootstrap repeats the whole search, so uneven or heavy-tailed noise is allowed for.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foldbook.core.rows import Array

LEVEL, DRAWS = 0.03, 399
FEWEST_MOMENTS, FEWEST_ROWS, MOST_RUNS, MOST_ROWS = 10, 20, 120, 2_000
#: The share of the rows that must lie on each side.
TRIM = 0.08
#: Hansen's (2000) 95% point of the likelihood ratio at the true moment.
WITHIN = 7.35
BEYOND_DOUBT = 50
CORRELATIONS = np.array([-0.6, -0.3, -0.1, 0.1, 0.3, 0.45, 0.6, 0.72, 0.83, 0.92, 1])


@dataclass(frozen=True)
class ShiftTest:
    """`time` is that of the first row after the likeliest shift, and `interval` holds it at 95%.

    It is `gradual` if coefficients that drift steadily fit better than any sudden change.
    """

    time: float
    interval: tuple[float, float]
    p_value: float
    gradual: bool

    @property
    def found(self) -> bool:
        return self.p_value <= LEVEL and not self.gradual


class _Runs(NamedTuple):
    """Rows in time order, in runs. A run's mean follows the AR(1); rows vary freely around it."""

    label: Array
    starts: Array
    sizes: Array

    def means(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts) / self.sizes[:, None]

    def whitened(self, values: Array, correlation: float, weight: float) -> Array:
        means = self.means(values)
        fresh = means - correlation * np.roll(means, 1, axis=0)
        fresh[0] = means[0] * np.sqrt(max(1 - correlation**2, 0.01))
        return values + (weight * fresh - means)[self.label]

    def coloured(self, values: Array, correlation: float, weight: float) -> Array:
        fresh = self.means(values)
        means = fresh / weight
        means[0] /= np.sqrt(max(1 - correlation**2, 0.01))
        for run in range(1, len(means)):
            means[run] += correlation * means[run - 1]
        return values + (means - fresh)[self.label]


def find_shift(times: Array, y: Array, free: Array, held: Array, seed: int = 0) -> ShiftTest | None:
    """Test the coefficients of `free` (n, q), beside those of `held`. None if rows are too few.

    Rows come in time order, already multiplied by the roots of any weights.
    """
    some = np.linspace(0, len(y) - 1, min(len(y), MOST_ROWS)).astype(int)
    moment = np.unique(times[some], return_inverse=True)[1]
    label = moment // -(-(moment[-1] + 1) // MOST_RUNS)
    runs = _Runs(label, *np.unique(label, return_index=True, return_counts=True)[1:])
    side = max(free.shape[1] + 3, TRIM * len(some))
    splits = runs.starts[2:-1][np.minimum(runs.starts, len(some) - runs.starts)[2:-1] >= side]
    spare = len(some) - 2 * free.shape[1] - held.shape[1]
    if (
        moment[-1] + 1 < FEWEST_MOMENTS
        or min(len(some), 2 * spare) < FEWEST_ROWS
        or not splits.size
    ):
        return None
    null = _basis(np.hstack([free, held])[some])
    target = (y[some] - null @ (null.T @ y[some]))[:, None]
    if np.linalg.norm(target) <= 1e-10 * np.linalg.norm(y[some]):
        return None
    target /= np.linalg.norm(target)
    # The last rival is the steady drift.
    order = np.arange(len(some))
    ramps = np.column_stack([order[:, None] >= splits, order / len(some)])
    rivals = ramps[:, :, None] * _basis(free[some])[:, None]
    weight = _weight_of_means(runs, target)
    designs = [_design(runs, null, rivals, each, weight) for each in CORRELATIONS]

    def squares(series: Array) -> tuple[Array, Array]:
        """Left by no shift, shape (correlations, draws), and by each rival too."""
        without, gains = [], []
        for correlation, (common, own) in zip(CORRELATIONS, designs, strict=True):
            white = runs.whitened(series, correlation, weight)
            without.append((white**2).sum(axis=0) - ((common.T @ white) ** 2).sum(axis=0))
            along = own.reshape(-1, len(some)) @ white
            gains.append((along**2).reshape(*own.shape[:2], -1).sum(axis=1))
        return np.array(without), np.maximum(np.array(without)[:, None] - gains, 1e-14)

    without, each = (part[..., 0] for part in squares(target))
    ratios = len(some) * np.log(without.min() / each.min(axis=0))
    best = int(ratios[:-1].argmax())
    # A step beyond doubt must not stay in the noise, where every draw would repeat it.
    plain = ratios[best] > BEYOND_DOUBT + 3 * free.shape[1]
    at = int((each[:, best] if plain else without).argmin())
    noise = runs.whitened(target, CORRELATIONS[at], weight)
    for axes in (designs[at][0], designs[at][1][best].T)[: 1 + plain]:
        noise = noise - axes @ (axes.T @ noise)
    # Estimates of a correlation fall short, by about this much.
    estimate = CORRELATIONS[without.argmin()]
    correlation = min(1.0, estimate + (2 + 4 * estimate) / len(runs.starts))
    signs = np.random.default_rng(seed).choice([-1.0, 1.0], (len(runs.starts), DRAWS))
    drawn, shifted = squares(runs.coloured(noise * signs[label], correlation, weight))
    chance = len(some) * np.log(drawn.min(axis=0) / shifted[:, :-1].min(axis=(0, 1)))
    p_value = (1 + (chance >= ratios[best]).sum()) / (DRAWS + 1)
    time, interval = _located(times, y, free, held, some, splits, ratios[:-1], runs)
    return ShiftTest(time, interval, float(p_value), bool(ratios[-1] > ratios[best] + 2))


def _design(
    runs: _Runs, null: Array, rivals: Array, correlation: float, weight: float
) -> tuple[Array, Array]:
    """Orthonormal axes of the whitened null, and (rivals, q, n) of what each rival adds."""
    common = _basis(runs.whitened(null, correlation, weight))
    added = runs.whitened(rivals.reshape(len(null), -1), correlation, weight)
    added = (added - common @ (common.T @ added)).reshape(rivals.shape).transpose(1, 2, 0)
    sizes, axes = np.linalg.eigh(added @ added.transpose(0, 2, 1))
    scales = np.where(sizes > 1e-9 * weight**2, sizes, np.inf) ** -0.5
    return common, (axes * scales[:, None]).transpose(0, 2, 1) @ added


def _weight_of_means(runs: _Runs, residuals: Array) -> float:
    """Below 1 where the rows of a run share their noise, so that its mean says less."""
    spare = len(residuals) - len(runs.starts)
    means = runs.means(residuals)
    within = ((residuals - means[runs.label]) ** 2).sum() / max(spare, 1)
    between = (np.diff(means[:, 0]) ** 2).mean() / 2 * runs.sizes.mean()
    return 1.0 if spare < len(runs.starts) / 2 else float(np.clip(within / between, 0.01, 1) ** 0.5)


def _located(
    times: Array,
    y: Array,
    free: Array,
    held: Array,
    some: Array,
    splits: Array,
    ratios: Array,
    runs: _Runs,
) -> tuple[float, tuple[float, float]]:
    """The median of the likelihood, since a stretch of rows may say nothing either way."""
    likely = splits[ratios >= ratios.max() - WITHIN]
    shares = np.exp((ratios - ratios.max()) / 2).cumsum()
    middle = splits[shares.searchsorted(shares[-1] / 2)]

    def between(first: int, last: int) -> Array:
        """The times at which a shift would look like one at these splits."""
        edges = np.append(runs.starts, len(some) - 1)
        low, high = edges[edges.searchsorted(first) - 1], edges[edges.searchsorted(last) + 1]
        return np.unique(times[(times > times[some[low]]) & (times < times[some[high]])])

    # Runs blur the moment, so the rows near it each say which side they are on.
    time = times[some[middle]]
    design = np.hstack([free * (times >= time)[:, None], free, held])
    coefficients = np.linalg.lstsq(design[some], y[some])[0]
    step = free @ coefficients[: free.shape[1]]
    before = y - design @ coefficients + step * (times >= time)
    cost = np.append(0, ((before**2) - (before - step) ** 2).cumsum())
    near = np.append(between(middle, middle), time)
    ends = np.append(between(likely[0], likely[-1]), times[some[likely]])
    time = near[cost[times.searchsorted(near)].argmin()]
    return float(time), (float(min(ends.min(), time)), float(max(ends.max(), time)))


def _basis(columns: Array) -> Array:
    sizes = np.linalg.norm(columns, axis=0)
    axes, singular, _ = np.linalg.svd(columns[:, sizes > 0] / sizes[sizes > 0], full_matrices=False)
    return axes[:, singular > 1e-8 * singular[0]]
