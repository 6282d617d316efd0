"""Sentences on the choice within a family: what won, what was left out, and how firmly."""

import numpy as np

from foldbook.core.curve import Curve
from foldbook.core.family import Parameter
from foldbook.datasets import Column
from foldbook.errors import FoldbookError
from foldbook.inference.resampling import Stability
from foldbook.options.spelling import quoted, suggestion
from foldbook.studies.analysis import Analysis
from foldbook.views.sentences.presenter import presenter
from foldbook.views.sentences.quantities import X, candidate, sentences, span, the
from foldbook.wording import listing, number, plural


def curve_of(study: Analysis, family: str | None = None) -> Curve:
    """The chosen family's curve, or another's, or with "bend-location" that of one bend."""
    if family and family not in study.families and family in study.side_curves:
        return study.side_curves[family]
    if (family := family or study.chosen) not in study.families:
        advice = suggestion(family, study.families)
        raise FoldbookError(f"This study has no curve for {quoted(family)}. {advice}")
    return study.families[family].curve


def winner(curve: Curve, x: Column | None = None) -> str:
    """Which candidate a curve chose, why if it is not the lowest, and which were left out."""
    family, parameter = curve.family, curve.family.parameter
    best = candidate(parameter, curve.best, x)
    lowest = candidate(parameter, curve.candidates[curve.mse.argmin()], x)
    if len(curve.candidates) == 1:
        outcome = f"the only candidate is {best}"
    elif lowest == best:
        outcome = f"the error is lowest with {best}"
    elif curve.best_mse <= curve.mse.min() * (1 + 1e-9) + curve.rows.rounding_mse:
        outcome = f"the choice is {best}, the simplest of those that tie"
    elif family.cautious:
        outcome = f"the choice is {best}. The error is lower with {lowest}, but a freer shape "
        outcome += "must win clearly"
    else:
        outcome = f"the choice is {best}, the simplest within a standard error of {lowest}"
    missing = listing((candidate(parameter, value, x) for value in curve.left_out), most=4)
    return sentences(
        f"For {the(family.name)}, {outcome}.",
        presenter(family.name).on_the_winner(curve),
        missing and f"Left out, as some fold could not fit them ({family.requirement}): {missing}.",
    )


def wins(stability: Stability, x: Column | None = None) -> str:
    """Which candidates won over the fold seeds, as a clause."""
    parameter, counts = Parameter(stability.parameter), stability.wins
    winners, total = stability.candidates[counts > 0], counts.sum()
    top = candidate(parameter, stability.candidates[counts.argmax()], x)
    if len(winners) == 1:
        return f"{top} won every time"
    if parameter.axis == "x":
        places = span([min(winners), max(winners)], x or X)
        return f"the best place for one {parameter} ran from {places}"
    if parameter.axis == "log":
        low, high = (number(end, trim=True) for end in (min(winners), max(winners)))
        return f"the best {parameter.heading.split()[-1]} ran from {low} to {high}"
    return f"{top} won {counts.max()} of {total}"


def stability(study: Analysis) -> str:
    """How the winners change with the fold seed, or why that was not tried."""
    if not study.plan.is_random:
        kind = {"forward": "follow time", "grouped": "each hold one group"}.get(study.plan.design)
        return "Stability over fold seeds is left out: it needs random folds, and these " + (
            f"{kind or 'each hold one row'}."
        )
    if not study.stability:
        return ""
    count = int(np.max([each.wins.sum() for each in study.stability.values()]))
    clauses = "; ".join(wins(each, study.x) for each in study.stability.values())
    own, curve = study.stability.get(study.chosen), study.curve
    lucky = own and len(own.wins) <= 20 and 4 * own.wins[own.candidates == curve.best].sum() < count
    return sentences(
        f"Over {plural(count, 'shuffle')} of the training rows’ folds, {clauses}.",
        lucky
        and f"So {candidate(curve.family.parameter, curve.best, study.x)} owes its win here partly "
        "to the shuffle; --repeats 10 would choose more steadily.",
    )
