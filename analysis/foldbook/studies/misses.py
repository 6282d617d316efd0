"""The errors that a report quotes, in the units of y, and the rows on which they are largest."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from foldbook.core import Array
from foldbook.studies.analysis import Analysis
from foldbook.studies.explanations import Contender, Errors, Extremes, Interval, Part
from foldbook.studies.movements import some_of

#: A range or a level needs this many rows to be judged, and a level this share of all.
FEWEST_ROWS, LEAST_SHARE = 15, 0.02
MOST_RANGES = MOST_LEVELS = 5


def errors(study: Analysis) -> Errors:
    held, test, mse = study.held_out, study.test, study.expected_mse.estimate
    some = some_of(np.arange(len(held.rows)), 100_000)
    half, most = np.quantile(np.abs(held.residuals[some]), [0.5, 0.95], method="inverted_cdf")
    typical = float(np.average(np.abs(study.data.y), weights=study.data.weights))
    levels = sorted(_by_level(study), key=lambda part: -part.rmse)
    return Errors(
        rmse=mse**0.5,
        interval=_roots(study.expected_mse.interval),
        baseline_rmse=study.baseline_mse.estimate**0.5,
        typical_value=typical,
        share=mse**0.5 / typical,
        gain=1 - mse / (study.baseline_mse.estimate or 1),
        half_within=float(half),
        most_within=float(most),
        by_range=() if study.is_mean else tuple(_by_range(study, some)),
        by_level=tuple(levels[:MOST_LEVELS]),
        contenders=contenders(study),
        test_interval=_roots(test.error.interval) if test else None,
        test_baseline=test.baseline if test else None,
        examined=len(study.diagnostics.rows),
        extremes=_extremes(study),
    )


def contenders(study: Analysis) -> dict[str, Contender]:
    """The families, then the rivals."""
    selection, own, found = study.selection, study.families[study.chosen].mse, {}
    for name, nested in (study.families | selection.rivals).items():
        gap = selection.comparison.differences.get((name, study.chosen))
        ends = np.add(own, gap.interval if gap else (0, 0))
        squares = np.array([nested.curve.best_mse, nested.mse, *ends])
        squares[study.curve.rows.in_units.is_exact(squares)] = 0
        cv, rmse, low, high = (
            max(v, 0) ** 0.5 if math.isfinite(v) else None for v in squares.tolist()
        )
        found[name] = Contender(cv, rmse, (low, high))
    return found


def _roots(interval: Interval | None) -> Interval | None:
    return interval and (float(interval[0]) ** 0.5, float(interval[1]) ** 0.5)


def _by_range(study: Analysis, some: Array) -> Iterator[Part]:
    """By the prediction: ranges of the actual y would show any model biased at both ends."""
    predictions = study.held_out.predictions
    count = min(len(predictions) // FEWEST_ROWS, MOST_RANGES)
    if count < 2:
        return
    cuts = np.quantile(predictions[some], np.arange(1, count) / count)
    edges = [float(predictions.min()), *cuts.tolist(), float(predictions.max())]
    for j, part in _parts(study, cuts.searchsorted(predictions), 1):
        yield replace(part, span=(edges[j], edges[j + 1]))


def _by_level(study: Analysis) -> Iterator[Part]:
    data, rows = study.data, study.held_out.rows
    for column, codes in zip(data.columns, data.values, strict=True):
        if column.levels:
            for code, part in _parts(study, codes[rows], max(FEWEST_ROWS, LEAST_SHARE * len(rows))):
                yield replace(part, column=column.name, level=column.levels[code])


def _parts(study: Analysis, labels: Array, fewest: float) -> Iterable[tuple[int, Part]]:
    held = study.held_out
    weights = np.ones(len(labels)) if held.weights is None else held.weights / held.weights.mean()
    counts = np.bincount(labels)
    total, squares, misses = (
        np.bincount(labels, weights * each) for each in (1, held.squared_errors, held.residuals)
    )
    return (
        (j, Part(int(counts[j]), float(squares[j] / total[j]) ** 0.5, float(misses[j] / total[j])))
        for j in np.flatnonzero(counts >= fewest).tolist()
    )


def _extremes(study: Analysis) -> Extremes | None:
    checks = study.diagnostics
    if checks.exact:
        return None
    row = checks.cooks_distance.argmax()
    return Extremes(
        far=int((np.abs(checks.studentised) > 3).sum()),
        far_if_normal=0.0027 * len(checks.rows),
        line=int(study.data.lines[checks.rows[row]]),
        cooks_distance=float(checks.cooks_distance[row]),
        forced=int((checks.leverage > 1 - 1e-8).sum()),
    )
