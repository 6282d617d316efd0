"""How an old model does on rows that it had not seen, and whether chance explains its errors."""

from dataclasses import replace

import numpy as np
from scipy.linalg import eigh
from scipy.special import fdtrc

from foldbook.core import Array, some_of
from foldbook.errors import FoldbookError
from foldbook.inference.means import ErrorEstimate, error_estimate, student
from foldbook.studies.change_records import Performance
from foldbook.studies.movements import directions, take
from foldbook.studies.over_time.ahead import TimedPredictor
from foldbook.studies.predictor import Predictor
from foldbook.studies.results import Results
from foldbook.studies.timed import Timed
from foldbook.tables import Table

MOST_ROWS, MOST_EFFECTS, ROWS_AN_EFFECT = 50_000, 4, 6
#: The old intervals' word on the size of the noise counts as so many rows.
PRIOR_ROWS = 8


def performance(
    new: Timed, table: Table, old: Results, predictor: Predictor, unseen: Array
) -> Performance | None:
    """None if there are no such rows, or the old model cannot score them."""
    data, unseen = new.data, some_of(unseen, MOST_ROWS)
    if not len(unseen):
        return None
    try:
        (piece,) = table.pieces([table.lines.searchsorted(data.lines[unseen])])
        piece = piece.following(predictor.reading)
        added, actual = predictor.added_columns(piece, 0.95), piece.numbers(data.target.name)
    except FoldbookError:
        return None
    scored = np.isfinite(added["prediction"] + actual)
    if not len(rows := unseen[scored]):
        return None
    weights = np.ones(len(rows)) if data.weights is None else data.weights[rows]
    target = new.model.target
    y = target.rates(actual[scored], weights)
    predicted, lower, upper = (
        target.rates(added[name][scored], weights) for name in ("prediction", "lower", "upper")
    )
    # What rounding leaves of an exact fit is no error.
    rounding = (1_000 * new.rows.in_units.rounding_mse) ** 0.5
    errors = np.where(np.abs(y - predicted) > rounding, y - predicted, 0)
    scales = np.maximum(np.maximum(upper - predicted, predicted - lower) / student(1e9), rounding)
    units = (
        None if new.plan.units is None else np.unique(new.plan.units[rows], return_inverse=True)[1]
    )

    cells, of_time = take(data.cells, rows), new.timeline.of_time if new.timeline else ()
    ahead = predictor.ahead if isinstance(predictor, TimedPredictor) else None
    together = ahead.widening.together if ahead and ahead.way != "regression" else 0.0
    model = predictor.model if reads_alike(new, predictor) else new.model
    most = min((len(rows) + 3) // ROWS_AN_EFFECT, MOST_EFFECTS)
    design = directions(model, cells, most, of_time if together else ()).values
    # A row that is promised to be tiny must not outweigh all the others.
    softened = np.maximum(scales, np.median(scales) / 2)
    solver = np.linalg.pinv(design / softened[:, None]) / softened
    lean = solver @ errors
    left = errors - design @ lean
    refits = np.zeros((1, len(rows)))
    if model is predictor.model and len(predictor.replicates) > 1:
        matrix = model.preparation.matrix(cells)
        refits = np.array([replace(model, fit=fit).at(matrix) for fit in predictor.replicates])

    def covariance(maps: Array) -> tuple[Array, float]:
        """Of these linear maps of the errors under no change, with its degrees of freedom."""
        slack = np.maximum(1 - np.einsum("nq,qn->n", design, solver), 0.1)
        pulls = maps * left / slack
        if units is not None:
            pulls = np.array([np.bincount(units, pull) for pull in pulls])
        spare = max(pulls.shape[1] - design.shape[1], 0)
        promised = (maps * scales**2) @ maps.T
        own = (spare * pulls @ pulls.T + PRIOR_ROWS * promised) / (spare + PRIOR_ROWS)
        # The old fit had its own noise. Shrinkage hides some from the jackknife, as bias.
        moves = (refits - refits.mean(axis=0)) @ maps.T
        jackknife = moves.T @ moves * (len(moves) - 1) / len(moves)
        basis = own + np.eye(len(own)) * 1e-12 * own.trace()
        ratios, axes = eigh(jackknife, basis)
        of_fit = (basis @ axes * np.maximum(ratios, len(rows) / old.rows.used)) @ (basis @ axes).T
        carried = together * np.outer(maps @ scales, maps @ scales)
        return basis + of_fit + carried, spare + PRIOR_ROWS

    variance, freedom = covariance(solver)
    p_value = fdtrc(len(lean), freedom, lean @ np.linalg.solve(variance, lean) / len(lean))
    shares = weights / weights.sum()
    bias, reach = shares @ errors, student(freedom) * covariance(shares[None])[0].item() ** 0.5
    promised = ErrorEstimate(old.expected_mse.estimate, old.expected_mse.interval)  # type: ignore[arg-type]
    if (
        ahead
        and old.outlook
        and np.median(piece.numbers(ahead.clock.column.name)) > ahead.clock.last
    ):
        promised = old.outlook.expected_mse
    return Performance(
        rows=len(rows),
        mse=float(shares @ errors**2),
        promised=promised,
        bias=float(bias),
        bias_interval=(float(bias - reach), float(bias + reach)),
        coverage=float(np.mean((lower - rounding <= y) & (y <= upper + rounding))),
        size=float(np.sqrt(shares @ (design @ lean) ** 2)),
        p_value=float(p_value),
        noisier=_is_noisier(left / scales, units, promised),
    )


def reads_alike(new: Timed, old: Predictor) -> bool:
    """Whether the new rows have the old model's columns, with percentages on the same scale."""
    ours, model = new.data.reading.by_name(), old.model
    pairs = ((rule, ours.get(name, rule)) for name, rule in old.reading.by_name().items())
    if any((was.percent or now.percent) and was.whole != now.whole for was, now in pairs):
        return False
    given = {(column.name, column.kind) for column in new.data.columns}
    return all((column.name, column.kind) in given for column in model.preparation.columns)


def _is_noisier(scaled: Array, units: Array | None, promised: ErrorEstimate) -> bool:
    """Whether the errors' interval lies above that of the promise, and above 1.5 times it."""
    found = error_estimate(scaled**2, None, units).interval
    if not (found and promised.interval and promised.estimate):
        return False
    return bool(found[0] > max(promised.interval[1] / promised.estimate, 1.5))
