"""Whether the line bends, where, and how steep its segments are, with intervals."""

from dataclasses import dataclass

import numpy as np

from foldbook.core import WHOLE, Array, Blocks, Rows, pieces, ratio
from foldbook.families.bent_line.fit import BentFit
from foldbook.families.bent_line.solution import GridLines
from foldbook.families.bent_line.space import SortedBlocks, Space
from foldbook.inference.coefficients import sandwich
from foldbook.inference.means import Interval, student

PROFILE_POINTS = 161
NO_SIGN_OF_A_BEND = 0.2
KNOTS, DRAWS, BUCKETS = 40, 1999, 400
# With fewer independent units even the clearest bend could not reach p = 0.05.
FEWEST_UNITS = 8


@dataclass(frozen=True, eq=False)
class Bend:
    """One bend, with the profile of the residual sum of squares that gives its 95% interval.

    Attributes:
        interval: From the first to the last location whose `rss` is under `threshold`.
        open_ended: For each end, whether the interval runs to the limit of where a bend may lie.
        at_edge: Whether the estimate itself is at such a limit, at an end of the range of x.
    """

    estimate: float
    interval: Interval
    open_ended: tuple[bool, bool]
    at_edge: bool
    locations: Array
    rss: Array
    threshold: float


@dataclass(frozen=True)
class Slope:
    """A segment's slope with a 95% interval, which is None if the segment is held flat."""

    estimate: float
    interval: Interval | None


@dataclass(frozen=True, eq=False)
class BendInference:
    """The least-squares bent line on all rows used.

    Attributes:
        flat: Which segment is held level, if any.
        bends: Empty if the data lies exactly on a straight line.
        p_value: Of the test that the relation is straight; None with too few independent units.
        base_level: The height of the flat segment, if there is one, at the mean covariates.
    """

    fit: BentFit
    flat: str | None
    bends: tuple[Bend, ...]
    slopes: tuple[Slope, ...]
    p_value: float | None
    base_level: float | None


def infer_bends(
    fit: BentFit,
    rows: Rows,
    flat: str | None = None,
    least: int = 3,
    units: Array | None = None,
    seed: int = 0,
    columns_tried: int = 1,
) -> BendInference:
    """Test the least-squares bent line of these rows against a straight one, and find intervals.

    If x was the best of several columns, the p-value allows for that too (Bonferroni).
    """
    blocks = SortedBlocks(rows, Blocks.single(len(rows)))
    k = len(fit.bends)

    def jacobian(part: Rows) -> Array:
        straight = blocks.columns(part)[: -2 if flat else -1]
        return np.vstack([straight, *_hinges_and_steps(fit, part.x)])

    straight = rows.predictors.shape[1] + (flat is None)
    contrasts = np.zeros((2 * k + 1, straight + 2 * k))
    contrasts[:k, straight + k :] = np.eye(k)
    contrasts[k:, straight - 1] = flat is None
    contrasts[k:, straight : straight + k] = fit.slope_contrasts
    se, freedom, unit_se = sandwich(fit, rows, jacobian, contrasts, units)
    reach = se * [student(df) for df in freedom]
    # The profile is rough and has local minima, so t alone is a little short in small samples.
    reach *= 1 + 1 / np.sqrt(len(rows) if units is None else units.max() + 1)
    slopes = tuple(
        Slope(slope, (slope - width, slope + width) if contrast.any() else None)
        for slope, width, contrast in zip(
            fit.segment_slopes.tolist(), reach[k:], contrasts[k:], strict=True
        )
    )
    p_value = straightness_p_value(blocks, least, units, seed)
    rises = ratio(reach[:k], unit_se[:k]) ** 2
    # A bend that only swallows an outlier has a sharp profile, though the test sees nothing.
    no_sign = p_value is not None and p_value > NO_SIGN_OF_A_BEND
    if no_sign and not rows.is_exact(np.mean((rows.y - fit.at(rows.predictors)) ** 2)):
        rises[:] = np.inf
    bends = tuple(
        _profile(blocks, fit, j, flat, least, rises[j], reach[j] / abs(fit.changes[j]))
        for j in range(k)
    )
    p_value = None if p_value is None else min(1.0, p_value * columns_tried)
    means = np.average(rows.predictors, axis=0, weights=rows.weights)
    base_level = float(fit.level + (means - fit.centres) @ fit.slopes) if flat else None
    return BendInference(fit, flat, bends, slopes, p_value, base_level)


def _hinges_and_steps(fit: BentFit, x: Array) -> tuple[Array, Array]:
    """Moving a bend a little adds a step there, so the steps stand in for the locations."""
    steps = (x > fit.bends[:, None]) == (fit.sides[:, None] > 0)
    return fit.hinges(x, fit.sides), steps * 1.0


def _profile(
    blocks: SortedBlocks,
    fit: BentFit,
    j: int,
    flat: str | None,
    least: int,
    rise: float,
    width: float,
) -> Bend:
    """The other bends may move, to first order. `rise` is how far the RSS may climb, if limited."""
    rows, values, estimate = blocks.rows, blocks.distinct[0], float(fit.bends[j])
    low, high = ends = values[least - 1], values[-least]
    if len(fit.bends) > 1:
        others = np.delete(np.array(_hinges_and_steps(fit, rows.x)), j, axis=1)
        predictors = np.hstack([rows.predictors, others.reshape(-1, len(rows)).T])
        widened = Rows(predictors, rows.y, rows.weights)
        blocks = SortedBlocks(widened, Blocks.single(len(rows)))
        ranks = values.searchsorted(fit.bends)
        if j > 0:
            low = min(estimate, values[ranks[j - 1] + least - 1])
        if j < len(fit.bends) - 1:
            high = max(estimate, values[ranks[j + 1] - least])
    close = estimate + width * np.linspace(-4, 4, PROFILE_POINTS)
    even = np.linspace(low, high, PROFILE_POINTS)
    locations = np.unique(np.concatenate([even, close]).clip(low, high))
    flat = flat and ("left" if fit.sides[j] > 0 else "right")
    space = Space(blocks, WHOLE, flat)
    rss = GridLines(space, locations, least).train.value[0]
    rss = np.maximum(np.nan_to_num(rss, nan=space.rss[0]), 0)
    at = np.abs(locations - estimate).argmin()
    threshold = rss[at] + rise if np.isfinite(rise) else rss.max()
    first, last = np.flatnonzero(rss <= threshold)[[0, -1]]

    def crossing(inside: int, outside: int) -> float:
        if not 0 <= outside < len(rss):
            return float(locations[inside])
        return float(np.interp(threshold, rss[[inside, outside]], locations[[inside, outside]]))

    return Bend(
        estimate,
        (crossing(first, first - 1), crossing(last, last + 1)),
        (bool(first == 0), bool(last == len(rss) - 1)),
        bool(estimate <= ends[0] or estimate >= ends[1]),
        locations,
        rss,
        float(threshold),
    )


def straightness_p_value(
    blocks: SortedBlocks, least: int, units: Array | None, seed: int
) -> float | None:
    """A wild bootstrap of the largest standardised score over a spread of bend locations.

    Taking the largest in every draw allows for the search. Each unit's residuals keep their size
    and have their sign flipped, so no model of the spread is needed.
    """
    rows, values = blocks.rows, blocks.distinct[0]
    bucket = (np.arange(len(rows), dtype=np.int32) if units is None else units) % BUCKETS
    count = int(bucket.max()) + 1
    if count < FEWEST_UNITS:
        return None
    space = Space(blocks, WHOLE, None)
    if space.exhausted[0]:
        return 1.0
    knots = values[np.unique(np.linspace(least - 1, len(values) - least, KNOTS).astype(int))]
    hinges = space.hinges(knots[None])
    products, sides = hinges.products(), hinges.spans[1, 0]

    # Sums of the residual, and of it times x, in each bucket between each pair of knots.
    by_cell, by_axis = np.zeros((2, count * (len(knots) + 1))), np.zeros((space.k, count))
    for piece in pieces(len(rows), space.k, 1 << 18):
        part = rows.take(piece)
        columns = blocks.columns(part)
        axes = space.whitening[0].T @ columns[:-1]
        slack = 1 - part.row_weights * np.einsum("qn,qn->n", axes, axes)
        residuals = part.row_weights * (columns[-1] - space.target[0] @ axes)
        residuals *= np.sqrt(ratio(1.0, slack, slack > 1e-8))
        cell = knots.searchsorted(part.x) * count + bucket[piece]
        summed = residuals, residuals * columns[-2]
        by_cell += [np.bincount(cell, values, by_cell.shape[1]) for values in summed]
        by_axis += [np.bincount(bucket[piece], residuals * axis, count) for axis in axes]
    beyond = np.arange(len(knots) + 1) > np.arange(len(knots))[:, None]
    plain, times_x = (beyond == (sides > 0)[:, None]) @ by_cell.reshape(2, -1, count)
    scores = (
        sides * (times_x.T - (knots - blocks.centres[0]) * plain.T) - by_axis.T @ hinges.u[:, 0]
    )

    spread = np.sqrt((scores**2).sum(axis=0))
    scale = ratio(1.0, spread, (products.uu > products.tiny)[0] & (spread > 0))
    observed = np.abs(products.ur[0] * scale).max()
    # Hoeffding's bound on sums of signs reaches below what the draws can resolve.
    bound = max(float(2 * len(knots) * np.exp(-(observed**2) / 2)), 1e-12)
    if bound <= 1 / (1 + DRAWS):
        return bound
    signs = 1.0 - 2 * np.random.RandomState(seed).randint(2, size=(DRAWS, count), dtype=bool)
    drawn = np.abs(signs @ (scores * scale)).max(axis=1)
    return min(float(1 + (drawn >= observed).sum()) / (1 + DRAWS), bound)
