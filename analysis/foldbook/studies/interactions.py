"""Where one column changes the effect of another, found by asking the model."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from foldbook.core import Array
from foldbook.studies.explanations import Interplay
from foldbook.studies.probe import Probe

MOST_INTERACTIONS = 2
#: An interaction is worth telling if it moves the fit by this share of the residuals' size.
NOTABLE = 0.2


def interactions(probe: Probe, names: Sequence[str]) -> tuple[Interplay, ...]:
    """The pairs whose effects least add up, on the scale that was fitted."""
    fit, own = probe.model.fit, probe.sample(200)
    lent = np.random.default_rng(0).permutation(own)

    def swapped(*pair: str) -> Array:
        at = [position for name in pair for position in probe.places[name]]
        return fit.at(np.where(np.isin(np.arange(own.shape[1]), at), lent, own))

    level, alone = fit.at(own), {name: swapped(name) for name in names}
    sizes = {
        (a, b): (swapped(a, b) - alone[a] - alone[b] + level).std() / 2
        for a, b in combinations(names, 2)
    }
    least = max(NOTABLE * (probe.rows.y - probe.fitted).std(), 0.01 * probe.fitted.std())
    largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:MOST_INTERACTIONS]
    found = (_interplay(probe, pair) for pair in largest if sizes[pair] > least)
    return tuple(each for each in found if each.changes[0] != each.changes[1])


def _interplay(probe: Probe, pair: tuple[str, str]) -> Interplay:
    """Told where it is largest among ordinary settings, along the column with more of them."""
    ordinary = {name: _ordinary(probe, name, 17) for name in pair}
    first, second = sorted(
        pair, key=lambda n: (bool(probe.columns[n].levels), len(ordinary[n]) < 3)
    )
    along, when = ordinary[first], _ordinary(probe, second, 3)
    asked = {first: np.tile(along, len(when)), second: when.repeat(len(along))}
    table = probe.mean(probe.model, probe.sample(120), asked).reshape(len(when), -1)
    scaled = probe.model.target.forward(table)
    marks = np.isin(along, _ordinary(probe, first, 3)).nonzero()[0].tolist()
    rows, ends = max(
        product(combinations(range(len(when)), 2), combinations(marks, 2)),
        key=lambda corners: abs(np.diff(np.diff(scaled[np.ix_(*corners)]), axis=0).item()),
        default=((0, 0), (0, 0)),
    )
    settings, given = probe.named(first, along), probe.named(second, when)
    low, high = table[list(rows)].tolist()
    return Interplay(
        first,
        second,
        settings,
        (given[rows[0]], given[rows[1]]),
        (low, high),
        (settings[ends[0]], settings[ends[1]]),
        (low[ends[1]] - low[ends[0]], high[ends[1]] - high[ends[0]]),
    )


def _ordinary(probe: Probe, name: str, count: int) -> Array:
    """The commonest levels, or values that rows have, from the first decile to the last."""
    if levels := probe.columns[name].levels:
        return np.arange(min(len(levels), 6))
    known = probe.known(name)
    usual = np.unique(np.quantile(known, np.linspace(0.1, 0.9, count), method="nearest"))
    return usual if len(usual) > 1 else np.unique([known.min(), known.max()])
