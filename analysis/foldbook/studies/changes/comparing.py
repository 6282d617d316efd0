"""A study against an earlier one, of which only the results are needed."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from foldbook.core import Array, Model, some_of
from foldbook.datasets import Dataset, split_table
from foldbook.families.bent_line.fit import BendRecord
from foldbook.inference.means import student
from foldbook.studies.change_records import (
    Changes,
    ColumnChange,
    Curves,
    GroupChanges,
    Moved,
    Performance,
)
from foldbook.studies.changes.performance import performance, reads_alike
from foldbook.studies.movements import (
    contrasts,
    directions,
    mean_predictions,
    sizes_of,
    take,
)
from foldbook.studies.predictor import Predictor
from foldbook.studies.profile import Overlap, overlap
from foldbook.studies.results import GroupedResults, Results
from foldbook.studies.timed import Timed
from foldbook.tables import Table

LEVEL, MOST_COLUMNS = 0.04, 6


def compare(new: Timed, table: Table, old: Results, source: str | None) -> Changes:
    """`table` is the one that `new` read, and `source` names the old one. No verdict is worded."""
    shared, scored = _scored(new, table, old)
    changed = bool(scored and (scored.p_value <= LEVEL or scored.noisier))
    return _described(new, old, source, shared, scored, changed)


def compare_groups(
    new: dict[str, Any], table: Table, by: str, old: GroupedResults, source: str | None
) -> GroupChanges:
    """Holm's method keeps the chance of naming any unchanged group at that for a single study."""
    pieces = split_table(table, by)
    both = {k: _scored(new[k], pieces[k], old.groups[k]) for k in new if k in old.groups}
    tested = {label: scored for label, (_, scored) in both.items() if scored}
    changed: list[str] = []
    for label in sorted(tested, key=lambda label: tested[label].p_value):
        if tested[label].p_value > LEVEL / (len(tested) - len(changed)):
            break
        changed.append(label)
    changed.sort(key=lambda label: -tested[label].size)
    return GroupChanges(
        bool(changed),
        "",
        len(tested),
        {k: _described(new[k], old.groups[k], source, *both[k], changed=True) for k in changed},
        tuple(label for label in new if label not in old.groups),
        tuple(label for label in old.groups if label not in new),
    )


def _scored(new: Timed, table: Table, old: Results) -> tuple[Overlap, Performance | None]:
    data, predictor = new.data, old.model.predictor()
    shared = overlap(data, old.profile, old.rows.used, [old.model.target, *old.model.columns])
    ahead = old.model.timing and old.model.timing.ahead
    if shared.matched == "sample" and ahead and data.times is not None:
        later = np.flatnonzero(data.times > ahead.clock.last)
        shared = shared._replace(unseen=np.union1d(shared.unseen, later))
    return shared, performance(new, table, old, predictor, shared.unseen)


def _described(
    new: Timed,
    old: Results,
    source: str | None,
    shared: Overlap,
    scored: Performance | None,
    changed: bool,
) -> Changes:
    counts, both = (old.rows.used, len(new.data)), (old.model.predictor(), new.predictor)
    moved, curves = [], None
    if reads_alike(new, both[0]):
        cells = take(new.data.cells, some_of(np.arange(len(new.data)), 5_000))
        leading = both[1 if old.model.columns[1:] == () and not new.is_mean else 0].model
        names = directions(leading, cells, MOST_COLUMNS, ()).names
        # Rows that both tables hold move both fits alike, unless a shift sets some of them aside.
        shifted = any(shift and shift.found for shift in (old.shift, new.shift))
        apart = 1 if shifted else max(np.sqrt(1 - 2 * shared.shared / sum(counts)), 0.5)
        moved = [*_bends(new, old), *_effects(both, cells, names)]
        surer = student(20, 1 - 0.05 / max(len(moved), 1))
        moved = [_judged(each, surer * apart, changed) for each in moved]
        curves = _curves([each.model for each in both], cells, names)
    return Changes(
        changed=changed,
        verdict="",
        old_data=source,
        rows=counts,
        shared_rows=shared.shared,
        matched=shared.matched,
        old_model=scored,
        families=(old.chosen, new.chosen),
        equations=(old.equation, new.equation),
        moved=tuple(moved),
        columns=tuple(_columns(new.data, old, shared.unseen)),
        curves=curves,
    )


def _judged(moved: Moved, multiple: float, changed: bool) -> Moved:
    """Its `margin` comes in as a standard error."""
    margin = None if moved.margin is None else float(multiple * moved.margin)
    real = changed and margin is not None and abs(moved.new - moved.old) > margin
    return replace(moved, margin=margin, real=bool(real))


def _bends(new: Timed, old: Results) -> Iterator[Moved]:
    """Only where both models are those whose bends were measured."""
    if not (new.bend and old.bend and new.x and new.x.name == old.x):
        return
    records = old.bend, BendRecord.of(new.bend, None)
    drawn = (
        m.fit.outline(-np.inf, np.inf)[1:-1] for m in (old.model.predictor().model, new.regimes[-1])
    )
    for record, bends in zip(records, drawn, strict=True):
        if not len(bends) == len(record.estimates) == len(old.bend.estimates) or not np.allclose(
            bends, record.estimates
        ):
            return
    for was, now, *intervals in zip(
        *(r.estimates for r in records), *(r.intervals for r in records), strict=True
    ):
        error = np.hypot(*np.ptp(np.array(intervals, float), axis=1)) / (2 * student(1e9))
        yield Moved(
            new.x.name, was, now, "bend", was, now, error if np.isfinite(error) else None, False
        )


def _effects(both: tuple[Predictor, Predictor], cells: Any, names: list[str]) -> Iterator[Moved]:
    """Over the same stretches for both models, with the jackknife's standard errors.

    A straight line says nothing of one piece of a bent one, so then the whole range is compared.
    """
    wanted = min((contrasts(each.model, cells, names) for each in both), key=len)
    sizes, variance = [], np.zeros(len(wanted))
    for each in both:
        refits = [replace(each.model, fit=fit) for fit in each.replicates]
        own = sizes_of([each.model, *refits], cells, wanted)
        sizes.append(own[0].tolist())
        variance += (len(refits) - 1) * own[1:].var(axis=0) if len(refits) > 1 else np.nan
    for contrast, was, now, error in zip(wanted, *sizes, np.sqrt(variance), strict=True):
        yield Moved(
            **asdict(contrast),
            kind="step" if isinstance(contrast.end, str) else "slope",
            old=was,
            new=now,
            margin=error if np.isfinite(error) else None,
            real=False,
        )


def _curves(models: list[Model], cells: Any, names: list[str]) -> Curves | None:
    numbers = {column.name: column for column in cells.columns if not column.levels}
    if (column := next((numbers[name] for name in names if name in numbers), None)) is None:
        return None
    places = np.linspace(column.low, column.high, 60)
    old, new = (mean_predictions([m], cells, column.name, places.tolist())[0] for m in models)
    return Curves(column.name, places, old, new)


def _columns(data: Dataset, old: Results, unseen: Array) -> Iterator[ColumnChange]:
    """A mean has shifted if it moved by a quarter of the old spread, and beyond chance."""
    known = {c.name: c for c in (old.profile.columns if old.profile else old.model.columns)}
    for column, values in zip(data.columns, data.values, strict=True):
        if (was := known.get(column.name)) is None or was.kind != column.kind:
            continue
        levels = tuple(level for level in column.levels if level not in was.levels)
        fresh = np.zeros(0) if column.levels else values[unseen][~np.isnan(values[unseen])]
        outside, means = 0, None
        if len(fresh):
            outside = int(np.count_nonzero(fresh != np.clip(fresh, was.low, was.high)))
        if len(fresh) and old.profile:
            mean, spread = old.profile.moments[column.name]
            chance = (
                student(1e9, 1 - 0.02 / len(known)) * (1 / len(fresh) + 1 / old.rows.used) ** 0.5
            )
            if abs(fresh.mean() - mean) > max(0.25, chance) * spread:
                means = mean, float(fresh.mean())
        if levels or outside or means:
            yield ColumnChange(column.name, levels, outside, means)
