"""Is it a straight line? A test against a bend anywhere, valid when the spread is uneven."""

import numpy as np

from foldbook.core.folds import WHOLE
from foldbook.core.rows import Array, pieces, ratio
from foldbook.families.bent_line.space import SortedBlocks, Space

KNOTS, DRAWS, BUCKETS = 40, 1999, 400
# With fewer independent units even the clearest bend could not reach p = 0.05.
FEWEST_UNITS = 8


def straightness_p_value(
    blocks: SortedBlocks, least: int, units: Array | None, seed: int
) -> float | None:
    """A wild bootstrap of the largest standardised score over a spread of bend locations.

    Taking the largest in every draw allows for the search. Each unit's residuals keep their size
    and have their sign flipped, so no model of the spread is needed.
    """
    rows, values = blocks.rows, blocks.distinct[0]
    bucket = (np.arange(len(rows)) if units is None else units) % BUCKETS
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
        cell = bucket[piece] * (len(knots) + 1) + knots.searchsorted(part.x)
        by_cell += [
            np.bincount(cell, v, by_cell.shape[1]) for v in (residuals, residuals * columns[-2])
        ]
        by_axis += [np.bincount(bucket[piece], residuals * axis, count) for axis in axes]
    cells = by_cell.reshape(2, count, -1)
    below, above = cells.cumsum(axis=2)[..., :-1], cells[..., :0:-1].cumsum(axis=2)[..., ::-1]
    plain, times_x = np.where(sides > 0, above, below)
    scores = sides * (times_x - (knots - blocks.centres[0]) * plain) - by_axis.T @ hinges.u[:, 0]

    spread = np.sqrt((scores**2).sum(axis=0))
    scale = ratio(1.0, spread, (products.uu > products.tiny)[0] & (spread > 0))
    signs = 1.0 - 2 * np.random.RandomState(seed).randint(2, size=(DRAWS, count), dtype=bool)
    drawn = np.abs(signs @ (scores * scale)).max(axis=1)
    observed = np.abs(products.ur[0] * scale).max()
    # Hoeffding's bound on sums of signs reaches below what the draws can resolve.
    bound = 2 * len(knots) * np.exp(-(observed**2) / 2)
    return float(min((1 + (drawn >= observed).sum()) / (1 + DRAWS), max(bound, 1e-12)))
