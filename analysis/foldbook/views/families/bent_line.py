"""The bent line in words: whether it bends, where, and what a flat segment means."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from foldbook import registry
from foldbook.core import Curve
from foldbook.datasets import Column
from foldbook.errors import FoldbookError
from foldbook.families.bent_line.intervals import FEWEST_UNITS, Bend
from foldbook.studies.analysis import Analysis
from foldbook.views.sentences.presenter import Presenter, course
from foldbook.views.sentences.quantities import (
    exact_place,
    level,
    located,
    place,
    rate,
    sentences,
    span,
    step,
    target,
    the,
    titled,
)
from foldbook.wording import listing, p_value, percent

_NONE = (np.nan, np.nan)
LEVEL = 0.05
ENERGY_SCORES = (
    "CV(RMSE) is the RMSE over the mean observed value. NMBE is the mean of observed minus "
    "predicted over that same mean, so it is positive when the model predicts too little."
)


class BentLinePresenter(Presenter):
    def model_name(self, study: Analysis) -> str:
        turns = listing(_turns(study))
        return f"A line that bends at {turns}" if turns else "A straight line"

    def shape(self, study: Analysis) -> str:
        fit: Any = study.fit
        assert study.x is not None
        moves = [rate(slope, study.x, target(study)) for slope in fit.segment_slopes]
        return course(study, moves, _turns(study))

    def beside_the_answer(self, study: Analysis) -> str:
        return flat_segment(study)

    def on_the_tuning(self, study: Analysis) -> str:
        """Where cross-validation would put a single bend, when the bends were found by search."""
        curve = study.location_curve
        if not (curve and study.x and study.bend and study.bend.bends) or study.options.bends:
            return ""
        return (
            "Each fold finds its bends afresh by least squares. Held at one place in every fold, a "
            f"single bend does best near {place(curve.best, study.x)}."
        )

    def on_the_coefficients(self, study: Analysis) -> str:
        searched = " A p-value for a bend found by search would mislead; none is shown."
        return "They treat each bend as known." + searched * (len(study.options.bends or ()) != 1)

    def is_searched(self, study: Analysis, term: Any) -> bool:
        return len(study.options.bends or ()) != 1 and any(each.side for each in term.factors)

    def side_curves(self, study: Analysis) -> dict[str, Curve]:
        curve = study.location_curve
        return {"one bend, by place": curve} if curve and not study.options.bends else {}

    def figures(self) -> dict[str, Callable[..., Any]]:
        from foldbook.views.families.bend_profile import bend_profile

        return {"profile": bend_profile}

    def tables(self) -> dict[str, Callable[[Analysis], pd.DataFrame]]:
        return {"segments": segments}

    def section(self, page: Any, study: Analysis) -> None:
        if study.bend is None or study.x is None:
            return
        page.heading("Is there a bend?")
        page.say(straightness(study))
        page.say(whereabouts(study))
        page.say(study.chosen != "bent-line" and flat_segment(study))
        if is_supported(study):
            y = target(study)
            page.table(
                "segments",
                segments(study),
                f"Segments of {study.x.label}, and the change in {titled(y.label, y.unit)} per "
                f"{step(study.x)}. The 95% intervals allow for the bends being estimated.",
            )
        if count := len(study.bend.bends):
            from foldbook.views.families.bend_profile import PROFILE, bend_profile

            panels = [partial(bend_profile, study=study, index=j) for j in range(count)]
            page.draw("profile", panels, 2.0, 2, [""] * count, caption=PROFILE)


def segments(study: Analysis) -> pd.DataFrame:
    """The least-squares bent line's slopes, with 95% intervals that allow for the bends."""
    bend, x = study.bend, study.x
    if bend is None or x is None:
        raise FoldbookError("This study has no bent line.")
    ends = [bend.fit.x_range[0], *bend.fit.bends, bend.fit.x_range[1]]
    rows = [
        (span(ends[j : j + 2], x), slope.estimate, *(slope.interval or _NONE))
        for j, slope in enumerate(bend.slopes)
    ]
    frame = pd.DataFrame(rows, columns=["segment", "slope", "lower", "upper"])
    # An exactly level segment would otherwise show its rounding as a slope, and a certain one.
    slopes, dust = frame.select_dtypes(float), 1e-11 * np.ptp(study.rows.y) / np.ptp(ends)
    return frame.assign(**slopes.mask(slopes.abs() < dust, 0))


def _turns(study: Analysis) -> list[str]:
    fit: Any = study.fit
    assert study.x is not None
    return [(exact_place if study.is_exact else place)(bend, study.x) for bend in fit.bends]


def is_supported(study: Analysis) -> bool:
    """Whether the test, the choice or the user's own options give the bends a meaning."""
    bend, options = study.bend, study.options
    if bend is None or not bend.bends:
        return False
    rejected = bend.p_value is not None and bend.p_value < LEVEL
    return bool(rejected or study.chosen == "bent-line" or options.flat or options.bends)


def straightness(study: Analysis) -> str:
    """The verdict of the test against a bend anywhere."""
    bend, x, chosen = study.bend, study.x, study.chosen
    if bend is None or x is None:
        return ""
    if not bend.bends:
        return "No bend: the rows lie exactly on a straight line."
    if bend.p_value is None:
        units = {"grouped": "groups", "forward": "stretches of time"}.get(study.plan.design, "rows")
        return (
            f"The test for a bend is left out: it needs {FEWEST_UNITS} independent {units}, and "
            "there are fewer."
        )
    p = f"{p_value(bend.p_value, named=True)}, allowing for the search over places"
    p += " and predictors" if study.selection.picks else ""
    if bend.p_value >= LEVEL:
        return sentences(
            f"The test finds no bend: it cannot rule out a straight line in {x.label} ({p}).",
            study.curve.family.accepts == "curve"
            and chosen not in registry.names("always")
            and f"Cross-validation still prefers {the(chosen)}, so treat its shape as tentative.",
        )
    return sentences(
        f"The relation with {x.label} is not a straight line ({p}).",
        "A smooth curve would fail this test too, so it does not prove a sharp corner.",
        chosen in registry.names("always") and "Even so, no curve predicts clearly better.",
    )


def whereabouts(study: Analysis) -> str:
    """Each least-squares bend with its interval."""
    bend, x = study.bend, study.x
    if bend is None or x is None or not bend.bends:
        return ""
    exact = study.is_exact and study.chosen == "bent-line"
    places = listing(
        exact_place(each.estimate, x)
        if exact
        else "{} (95% interval {})".format(*located(each.estimate, each.interval, x))
        for each in bend.bends
    )
    several = len(bend.bends) > 1
    opening = "On all rows" if is_supported(study) else "Made to bend anyway"
    return sentences(
        f"{opening}, the least-squares line bends at {places}.",
        *(_caution(each, x, several) for each in bend.bends),
        _off_the_grid(study, x),
    )


def flat_segment(study: Analysis) -> str:
    """The base level and balance points, and the energy analyst's two scores."""
    bend, x, y = study.bend, study.x, target(study)
    if not (study.options.flat and bend and x and bend.bends):
        return ""
    held = study.held_out if study.chosen == "bent-line" else study.held_out_of("bent-line")
    scores = held.scores
    points = listing(place(each.estimate, x) for each in bend.bends)
    lower, upper = ("before", "after") if x.kind == "date" else ("below", "above")
    side = {"left": lower, "right": upper}.get(bend.flat or "", "between")
    adjusted = study.options.x and len(study.data.columns) > 1
    return sentences(
        f"The base level of {y.label} is {level(bend.base_level, y)}"
        f"{' with the other predictors at their averages' if adjusted else ''}. It holds {side} "
        f"the balance point{'s' * (len(bend.bends) > 1)}, {points}."
        if bend.base_level is not None
        else "A line with no flat segment did best, so there is no base level.",
        _off_the_grid(study, x),
        f"On held-out rows the bent line has a CV(RMSE) of {percent(scores.cv_rmse, 1)} and an "
        f"NMBE of {percent(scores.nmbe, 1)}. {ENERGY_SCORES}"
        if scores.cv_rmse is not None and scores.nmbe is not None
        else "CV(RMSE) and NMBE divide by the mean, which is not positive here.",
        study.chosen != "bent-line"
        and f"These describe the bent line, but predictions come from {the(study.chosen)}.",
    )


def _off_the_grid(study: Analysis, x: Column) -> str:
    if not (study.options.bends and study.chosen == "bent-line"):
        return ""
    return (
        "That estimate is free of the grid; the model keeps the grid’s winner, "
        f"{place(study.curve.best, x)}."
    )


def _caution(bend: Bend, x: Column, several: bool) -> str:
    around = f" around {place(bend.estimate, x)}" if several else ""
    sides = [side for side, free in zip(("below", "above"), bend.open_ended, strict=True) if free]
    return sentences(
        bend.at_edge and f"The bend{around} is at the edge of the range, so a few rows decide it.",
        sides
        and f"The interval{around} is open-ended {listing(sides)}: it runs to the limit of "
        "the search.",
    )
