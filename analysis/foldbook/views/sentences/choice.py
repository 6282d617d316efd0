"""Sentences on the choice within each family and among them, the test set and more rows."""

import numpy as np

from foldbook.core import Curve, Parameter
from foldbook.datasets import Column
from foldbook.errors import FoldbookError
from foldbook.inference.comparison import Difference
from foldbook.inference.resampling import Stability
from foldbook.options.spelling import quoted, suggestion
from foldbook.studies.explained import Explained
from foldbook.views.sentences.presenter import presenter
from foldbook.views.sentences.quantities import (
    X,
    amount,
    amounts,
    candidate,
    capital,
    family_name,
    sentences,
    span,
    target,
    the,
)
from foldbook.wording import listing, number, percent, plural

SCORES = (
    "MAE is the mean absolute error. RSE is the relative squared error, not the residual standard "
    "error: 0 is perfect, and 1 is the error of these rows’ own mean."
)
NEW_CATEGORY = "A category that the fit has not seen is predicted between the known ones."


def curve_of(study: Explained, family: str | None = None) -> Curve:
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
        if own := presenter(family.name).on_the_winner(curve):
            return own
        outcome = f"the only candidate is {best}"
    elif lowest == best:
        outcome = f"the error is lowest with {best}"
    elif curve.best_mse <= curve.mse.min() * (1 + 1e-9) + curve.rows.in_units.rounding_mse:
        outcome = f"the choice is {best}, the simplest of those that tie"
    elif len(curve.passed_over):
        outcome = f"the choice is {best}. The error is lower with {lowest}, but the rows do not "
        outcome += "pin that curve down between their values of x"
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


def stability(study: Explained) -> str:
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


def gaps(study: Explained) -> dict[str, Difference]:
    """Each other family's nested MSE less the chosen family's."""
    differences, chosen = study.selection.comparison.differences, study.chosen
    return {
        name: differences[name, chosen]
        for name in study.families | study.selection.rivals
        if name != chosen
    }


def standing(study: Explained, family: str) -> str:
    """How a family compares with the chosen one, in a word or two."""
    if family == study.chosen:
        return "chosen"
    gap, own = gaps(study)[family], study.families[study.chosen].mse
    if gap.estimate == 0 or max(map(abs, gap.interval)) < 0.005 * own:
        return "about equal"
    if gap.steady or gap.interval[0] > 0 or gap.interval[1] < 0:
        return "worse" if gap.estimate > 0 else "better"
    # One wild prediction makes the interval so wide that a rout would pass for a tie.
    if gap.too_close_to_call:
        return "too close to call"
    return "probably worse" if gap.estimate > 0 else "probably better"


def verdict(study: Explained) -> str:
    """Why this family was chosen."""
    compared, barred = study.selection.comparison, study.selection.ineligible
    chosen, lowest = compared.chosen, compared.lowest
    undercut = any(compared.differences[name, lowest].estimate < 0 for name in barred)
    least = f"{capital(the(lowest))} has the lowest nested error{' of the rest' * undercut}"
    return sentences(
        *(
            f"{capital(the(name))} is shown but cannot be chosen: {why}."
            for name, why in barred.items()
        ),
        f"{least}, and is chosen."
        if chosen == lowest
        else f"{least}, but {the(chosen)} is simpler and close enough that the gap may be "
        "chance, so it is chosen.",
    )


def contests(study: Explained) -> str:
    """Which differences from the chosen family the data can settle."""
    worse, unsure, close, equal, ahead, better = (
        [the(name) for name in study.families if standing(study, name) == each]
        for each in (
            "worse",
            "probably worse",
            "too close to call",
            "about equal",
            "probably better",
            "better",
        )
    )
    chosen = the(study.chosen)
    claims = [
        worse and f"clearly beats {listing(worse)}",
        unsure and f"is far ahead of {listing(unsure)}, though that may be chance",
        equal and f"does about as well as {listing(equal)}",
        ahead and f"is far behind {listing(ahead)}, though that may be chance",
        better and f"is measurably behind {listing(better)}",
    ]
    said = ". It ".join(claim for claim in claims if isinstance(claim, str))
    return sentences(
        said and f"{capital(chosen)} {said}.",
        close and f"Between {chosen} and {listing(close, 'or')} it is too close to call.",
        any(gap.steady and gap.interval[0] < 0 < gap.interval[1] for gap in gaps(study).values())
        and "Where a few large misses widen an interval, the verdict rests on the other rows.",
    )


def called(study: Explained, name: str) -> str:
    """A family or a rival, as a table or a figure names it."""
    return family_name(name) if name in study.families else name


def rivals(study: Explained) -> str:
    """What the readable model costs, against each regressor from outside."""
    outside, y = study.selection.rivals, target(study)
    scores = listing(f"{amount(each.mse**0.5, y)} for {name}" for name, each in outside.items())
    own = amount(study.families[study.chosen].mse ** 0.5, y)
    return scores and (
        f"Rivals are scored on the same folds, and never chosen: the nested RMSE is {scores}, "
        f"against {own} for {the(study.chosen)}."
    )


def left_out(study: Explained) -> str:
    """The families that were not compared, and why."""
    reasons: dict[str, list[str]] = {}
    for name, reason in study.selection.left_out.items():
        reasons.setdefault(reason, []).append(the(name))
    return sentences(
        *(f"The comparison leaves out {listing(names)}: {why}." for why, names in reasons.items())
    )


def test(study: Explained) -> str:
    """The score on the test set, or why there is none."""
    scored, plan, y = study.test, study.plan, target(study)
    if scored is None:
        return "There is no test set, so the error quoted comes from nested cross-validation alone."
    interval, nested = scored.error.interval, study.families[study.chosen].mse
    rows = plural(len(plan.test), "latest row" if plan.design == "forward" else "test row")
    opening = f"Fitted to the training rows and scored once on the {rows}, {the(study.chosen)}"
    if study.is_exact:
        return f"{opening} is exact."
    return sentences(
        f"{opening} has an RMSE of {amount(scored.scores.rmse, y)}"
        + (f" (95% interval {amounts(np.sqrt(interval).tolist(), y)})." if interval else "."),
        f"Nested cross-validation had estimated {amount(nested**0.5, y)}"
        + ("." if study.options.time and study.outlook else "; the typical error pools the two."),
        scored.unseen
        and f"In {plural(scored.unseen, 'test row')} a category is new. {NEW_CATEGORY}",
    )


def more_data(study: Explained) -> str:
    """Whether more rows would help, or why there is no learning curve."""
    curve = study.learning_curve
    if study.plan.design == "forward":
        return "There is no learning curve: in time order, fewer rows are also different rows."
    if curve is None or study.is_exact:
        return ""
    if study.is_mean:
        return "More rows would barely improve the mean, but might reveal a weak relationship."
    gain = curve.gain_from_doubling
    share = "under 1%" if gain < 0.01 else f"about {percent(gain)}"
    effect = f"twice as many should lower this model’s squared error by {share}"
    if gain < 0.03:
        return f"More rows would not help much: {effect}. Look to other predictors instead."
    return f"More rows would help{' a little' * (gain < 0.08)}: {effect}."
