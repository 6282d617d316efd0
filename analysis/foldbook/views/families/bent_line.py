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
from foldbook.studies.explained import Explained
from foldbook.views.sentences.presenter import Presenter, course, straight_name
from foldbook.views.sentences.quantities import (
    bare,
    exact_place,
    fitted,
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
from foldbook.views.tables import in_print
from foldbook.wording import listing, p_value

_NONE = (np.nan, np.nan)
LEVEL = 0.05


class BentLinePresenter(Presenter):
    description = (
        "A bent line is made of straight segments in one predictor, which meet at its bends."
    )

    def model_name(self, study: Analysis) -> str:
        turns, kind = (
            listing(_turns(study)),
            "line" if study.model.target.scale == "linear" else "curve",
        )
        if turns and study.x and len(study.model.preparation.columns) > 1:
            return f"A {kind} that bends where {study.x.label} is {turns}"
        return f"A {kind} that bends at {turns}" if turns else straight_name(study)

    def shape(self, study: Explained) -> str:
        if study.model.target.scale != "linear":
            return super().shape(study)
        fit: Any = study.fit
        assert study.x is not None
        moves = [rate(slope, study.x, target(study)) for slope in fit.segment_slopes]
        return course(study, moves, _turns(study))

    def beside_the_answer(self, study: Explained) -> str:
        return flat_segment(study)

    def beside_the_equation(self, study: Explained) -> str:
        return ""

    def group_cells(self, study: Explained) -> dict[str, tuple[str, float]]:
        bend, x = study.bend, study.x
        if not (bend and x and bend.bends):
            return {}
        written = (
            "{} ({}{})".format(
                *located(each.estimate, each.interval, bare(x)),
                ", open-ended" * any(each.open_ended),
            )
            for each in bend.bends
        )
        cells = {"bend (95% interval)": ("; ".join(written), bend.bends[0].estimate)}
        if study.options.flat and (base := _base_level(study)) is not None:
            cells["base level"] = level(base, bare(target(study))), base
        return cells

    def group_numbers(self, study: Explained) -> dict[str, Any]:
        bend, x = study.bend, study.x
        if bend is None or x is None:
            return {}
        row: dict[str, Any] = {"bend_p_value": bend.p_value}
        if study.options.flat:
            row["base_level"] = _base_level(study)
        for j, each in enumerate(bend.bends, 1):
            places: Any = [each.estimate, *each.interval]
            if x.kind == "date":
                places = np.round(np.multiply(places, 86_400)).astype("datetime64[s]")
            row |= zip((f"bend_{j}", f"bend_{j}_lower", f"bend_{j}_upper"), places, strict=True)
        return row | {f"slope_{j}": slope.estimate for j, slope in enumerate(bend.slopes, 1)}

    def on_the_tuning(self, study: Explained) -> str:
        """Where cross-validation would put a single bend, when the bends were found by search."""
        curve = study.location_curve
        if not (curve and study.x and study.bend and study.bend.bends) or study.options.bends:
            return ""
        return (
            "Each fold finds its bends afresh by least squares. Held at one place in every fold, a "
            f"single bend does best near {place(curve.best, study.x)}."
        )

    def on_the_coefficients(self, study: Explained) -> str:
        searched = " A p-value for a bend found by search would mislead; none is shown."
        return "They treat each bend as known." + searched * (len(study.options.bends or ()) != 1)

    def is_searched(self, study: Explained, term: Any) -> bool:
        return len(study.options.bends or ()) != 1 and any(each.side for each in term.factors)

    def side_curves(self, study: Explained) -> dict[str, Curve]:
        curve = study.location_curve
        return {"one bend, by place": curve} if curve and not study.options.bends else {}

    def figures(self) -> dict[str, Callable[..., Any]]:
        from foldbook.views.families.bend_profile import bend_profile

        return {"profile": bend_profile}

    def tables(self) -> dict[str, Callable[[Explained], pd.DataFrame]]:
        return {"segments": segments}

    def section(self, page: Any, study: Explained) -> None:
        # Among many predictors, a bend in one that nobody named or chose is beside the point.
        wanted = (
            study.options.x or len(study.data.columns) == 1 or study.curve.family.accepts == "curve"
        )
        if study.bend is None or study.x is None or not (wanted or study.options.flat):
            return
        page.heading("Is there a bend?")
        page.say(straightness(study))
        page.say(whereabouts(study))
        page.say(study.chosen != "bent-line" and flat_segment(study))
        if is_supported(study):
            y = fitted(study, "bent-line")
            page.table(
                "segments",
                in_print(segments(study)),
                f"Segments of {study.x.label}, and the change in {titled(y.label, y.unit)} per "
                f"{step(study.x)}. The 95% intervals allow for the bends being estimated.",
            )
        if count := len(study.bend.bends):
            from foldbook.views.families.bend_profile import PROFILE, bend_profile

            panels = [partial(bend_profile, study=study, index=j) for j in range(count)]
            page.show("profile", panels, 1.9, [PROFILE, *["The next bend, likewise."] * count])


def segments(study: Explained) -> pd.DataFrame:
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
    slopes, dust = (
        frame.select_dtypes(float),
        1e-11 * np.ptp(study.families["bent-line"].curve.rows.y) / np.ptp(ends),
    )
    return frame.assign(**slopes.mask(slopes.abs() < dust, 0))


def _turns(study: Analysis) -> list[str]:
    fit: Any = study.fit
    assert study.x is not None
    return [(exact_place if study.is_exact else place)(bend, study.x) for bend in fit.bends]


def is_supported(study: Explained) -> bool:
    """Whether the test, the choice or the user's own options give the bends a meaning."""
    bend, options = study.bend, study.options
    if bend is None or not bend.bends:
        return False
    rejected = bend.p_value is not None and bend.p_value < LEVEL
    return bool(rejected or study.chosen == "bent-line" or options.flat or options.bends)


def straightness(study: Explained) -> str:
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


def whereabouts(study: Explained) -> str:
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


def flat_segment(study: Explained) -> str:
    """The base level and balance points."""
    bend, x, y = study.bend, study.x, target(study)
    if not (study.options.flat and bend and x and bend.bends):
        return ""
    if (base := _base_level(study)) is None:
        return "A line with no flat segment did best, so there is no base level."
    points = listing(place(each.estimate, x) for each in bend.bends)
    lower, upper = ("before", "after") if x.kind == "date" else ("below", "above")
    side = {"left": lower, "right": upper}.get(bend.flat or "", "between")
    adjusted = len(study.inputs_for(study.families["bent-line"].curve.family)[0].columns) > 1
    return sentences(
        f"The base level of {y.label} is {level(base, y)}"
        f"{' with the other predictors at their averages' if adjusted else ''}. It holds {side} "
        f"the balance point{'s' * (len(bend.bends) > 1)}, {points}.",
        study.chosen != "bent-line"
        and f"That describes the bent line, but predictions come from {the(study.chosen)}.",
    )


def _base_level(study: Explained) -> float | None:
    """In the user's units."""
    if study.bend is None or study.bend.base_level is None:
        return None
    own = study.model if study.chosen == "bent-line" else study.families["bent-line"].models[0]
    return own.target.back(np.array([study.bend.base_level])).item()


def _off_the_grid(study: Explained, x: Column) -> str:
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
