"""Sentences on whether the line bends, where, and what a flat segment means."""

from foldbook import registry
from foldbook.datasets import Column
from foldbook.families.bent_line.intervals import Bend
from foldbook.families.bent_line.straightness import FEWEST_UNITS
from foldbook.studies.analysis import Analysis
from foldbook.views.sentences.quantities import (
    exact_place,
    level,
    located,
    place,
    sentences,
    target,
    the,
)
from foldbook.wording import listing, p_value, percent

LEVEL = 0.05
ENERGY_SCORES = (
    "CV(RMSE) is the RMSE over the mean observed value. NMBE is the mean of observed minus "
    "predicted over that same mean, so it is positive when the model predicts too little."
)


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
    scores = (
        study.held_out if study.chosen == "bent-line" else study.held_out_of("bent-line")
    ).scores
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
