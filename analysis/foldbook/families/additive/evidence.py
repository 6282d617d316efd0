"""The rows that a fit learns from: no more than it needs, and each only once."""

from dataclasses import replace

import numpy as np

from foldbook.core.rows import Array, Rows
from foldbook.families.additive.basis import MAX_LEVELS

#: The most numbers in the straight and category columns of a design.
MAX_NUMBERS = 15_000_000
#: Equal rows are honest ties if there are very few kinds, or if equal predictors often differ in y.
FEWEST_KINDS, LEAST_ONE_Y = 9, 0.9


def evidence(rows: Rows, most: int) -> Rows:
    """At most this many rows, the same ones every time; fewer if the design will be very wide."""
    width = sum(min(count, MAX_LEVELS) or 1 for count in level_counts(rows))
    most = min(most, max(MAX_NUMBERS // width, 5 * width))
    if len(rows) > most:
        rows = rows.take(np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False)))
    return _without_copies(rows)


def varies(rows: Rows) -> bool:
    """Whether there is anything to fit."""
    return bool(np.ptp(rows.y) and np.ptp(rows.predictors, axis=0).any())


def level_counts(rows: Rows) -> list[int]:
    """For each predictor that holds a category's codes, its levels; 0 for the others."""
    counts = [len(each.column.levels) if each.level is None else 0 for each in rows.inputs]
    return counts or [0] * rows.predictors.shape[1]


def _without_copies(rows: Rows) -> Rows:
    """Copies become one row with their weight. REML would take their shared noise for signal."""
    if len(np.unique(rows.y)) == len(rows):
        return rows
    places = _hashes(rows.predictors)
    _, first, kind = np.unique(
        places ^ _hashes(rows.y[:, None], seed=1), return_index=True, return_inverse=True
    )
    if not FEWEST_KINDS <= len(first) < len(rows):
        return rows
    if len(np.unique(places)) < LEAST_ONE_Y * len(first):
        return rows
    order = np.argsort(first)
    return replace(rows.take(first[order]), weights=np.bincount(kind, rows.row_weights)[order])


def _hashes(matrix: Array, seed: int = 0) -> Array:
    bits = (matrix + 0.0).view(np.uint64)
    odd = np.random.default_rng(seed).integers(2**64, size=matrix.shape[1], dtype=np.uint64) | 1
    return (bits ^ (bits >> 32)) @ odd
