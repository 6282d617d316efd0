"""Figures of a shift, of the steps to come, and of an old fit beside a new one."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from foldbook.errors import FoldbookError
from foldbook.studies.change_records import Curves
from foldbook.studies.movements import mean_predictions
from foldbook.studies.over_time.ahead import TimedPredictor
from foldbook.studies.timed import Timed
from foldbook.views.figures.drawing import Caption, label, scatter
from foldbook.views.sentences import over_time
from foldbook.views.sentences.changes import column_of
from foldbook.views.sentences.quantities import sentences, target, titled
from foldbook.views.style import BLUE, LOOKS, MUTED, styled
from foldbook.wording import plural

ORANGE = LOOKS["validate"].color


@styled()
def shift(axes: Axes, study: Timed) -> Caption:
    """Each row against time, less what the model before the shift predicts for it."""
    line, found, y = study.timeline, study.shift, target(study)
    if not (line and found and found.found):
        raise FoldbookError("This study found no shift. One is looked for only with `time`.")
    rows = line.order
    gaps = study.data.y[rows] - line.predicted(study.regimes[0], rows)
    axes.axvspan(*found.interval, color=BLUE, alpha=0.16, linewidth=0)
    axes.axvline(found.time, color=BLUE)
    axes.axhline(0, color=MUTED, linewidth=1)
    sampled = scatter(axes, line.times[rows], gaps)
    label(axes, line.column, titled("actual minus old pattern", y.unit))
    return Caption(
        sentences(
            f"How far {y.label} lies from the pattern that held before the shift. The line marks "
            "the shift, and the band when it could have been.",
            sampled,
        ),
        over_time.shift(study),
    )


@styled()
def regimes(axes: Axes, study: Timed) -> Caption:
    """The fits before and after the shift, along the first number that it tested."""
    line, found = study.timeline, study.shift
    slopes = [each for each in (found.effects if found else ()) if not isinstance(each.end, str)]
    if not (line and found and slopes):
        raise FoldbookError("This study found no shift, or has no number to draw one along.")
    column = column_of(study, slopes[0].column)
    places = np.linspace(column.low or 0, column.high or 0, 100)
    old, new = (
        mean_predictions([m], study.data.cells, column.name, places.tolist())[0]
        for m in study.regimes
    )
    text = _two_fits(
        axes,
        study,
        Curves(column.name, places, old, new),
        ("before", "after"),
        line.times >= found.time,
    )
    return Caption(
        sentences("The fit before the shift and after it.", text), over_time.shift(study)
    )


@styled()
def old_and_new(axes: Axes, study: Timed, curves: Curves) -> Caption:
    text = _two_fits(axes, study, curves, ("earlier fit", "new fit"), None)
    return Caption(
        sentences("The earlier fit and the new one.", text),
        f"Two lines of {target(study).label} against {column_of(study, curves.column).label}.",
    )


@styled()
def ahead(axes: Axes, study: Timed) -> Caption:
    """The latest rows, and what `predict` gives for the steps after them."""
    line, predictor, y = study.timeline, study.predictor, target(study)
    if not (line and line.is_series and isinstance(predictor, TimedPredictor) and predictor.ahead):
        raise FoldbookError("Only a study whose one predictor is time can be drawn ahead.")
    clock, horizon = line.clock, predictor.ahead.widening.horizon
    recent = line.order[line.steps[line.order] > -8 * horizon]
    times = clock.times(np.arange(1, horizon + 1))
    coming = predictor.at_times(times)
    series = line.series(study.data.y[recent], recent)
    axes.plot(clock.times(np.arange(1 - len(series), 1)), series, color=MUTED, linewidth=1)
    sampled = scatter(axes, line.times[recent], study.data.y[recent])
    axes.fill_between(times, coming["lower"], coming["upper"], color=BLUE, alpha=0.16, linewidth=0)
    axes.plot(times, coming["prediction"], color=BLUE, linestyle="-", linewidth=2)
    label(axes, clock.column, y)
    steps = plural(horizon, over_time.step_name(clock))
    return Caption(
        sentences(
            f"{'The latest rows' if len(recent) < len(line.order) else 'The rows so far'}, and the "
            f"prediction for the next {steps}. The band should hold 95% of new values.",
            sampled,
        ),
        f"A line of {y.label} over time, continued for {steps} inside a band.",
    )


def _two_fits(
    axes: Axes, study: Timed, curves: Curves, names: tuple[str, str], later: np.ndarray | None
) -> str:
    data, column = study.data, column_of(study, curves.column)
    axes.plot(curves.places, curves.old, color=ORANGE, linestyle="--", label=names[0], zorder=3)
    axes.plot(curves.places, curves.new, color=BLUE, linestyle="-", label=names[1], zorder=3)
    axes.legend()
    label(axes, column, target(study))
    if len(study.model.preparation.columns) > 1:
        return "The other predictors are averaged over."
    x = data.values[data.columns.index(column)]
    if later is None:
        return sentences("The points are this table’s rows.", scatter(axes, x, data.y))
    sampled = scatter(axes, x[~later], data.y[~later], color=ORANGE, marker="s")
    return scatter(axes, x[later], data.y[later], color=BLUE) or sampled


BY_NAME: dict[str, Callable[..., Caption]] = {"shift": shift, "regimes": regimes, "ahead": ahead}
