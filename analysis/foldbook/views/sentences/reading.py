"""What matters and how, in the user's units. These are true of any family."""

import numpy as np

from foldbook.datasets import Column
from foldbook.errors import FoldbookError
from foldbook.options.spelling import quoted, suggestion
from foldbook.studies import effects
from foldbook.studies.explained import Explained
from foldbook.studies.explanations import Effect, Interplay, Setting, Stretch
from foldbook.studies.importance import that_matter
from foldbook.views.sentences.quantities import (
    amount,
    exact_place,
    levels,
    place,
    sentences,
    step,
    target,
)
from foldbook.wording import listing, number, plural

METHOD = (
    "Each fold’s model predicted its held-out rows with one predictor unknown, by averaging over "
    "that predictor’s values in other rows. Nothing was refitted, and the odd wildly missed row "
    "is left out."
)
NOT_CAUSES = "These are patterns in the data, and need not be causes."


def need_predictors(study: Explained) -> None:
    if study.is_mean:
        raise FoldbookError("The choice is the mean, so no predictor has an effect.")


def effect_of(study: Explained, name: str) -> Effect:
    """That of any column in the model, whether or not it matters."""
    need_predictors(study)
    if name not in (columns := study.probe.columns):
        raise FoldbookError(
            f"The model has no predictor {quoted(name)}. {suggestion(name, columns)}"
        )
    return effects.effect(study.probe, name, study.importance)


def setting(value: Setting, column: Column) -> str:
    """A level, or a value that some row has."""
    if isinstance(value, str):
        return f"“{value}”"
    return (exact_place if float(f"{value:.3g}") == value else place)(value, column)


def ranking(study: Explained) -> str:
    """The few columns that matter most, and whether their order is sure."""
    names = [study.probe.columns[each.column].label for each in that_matter(study.importance)[:3]]
    first, *rest = study.importance
    if first.loss <= 0:
        return "No one predictor is needed: the others make up for any that is missing."
    if not rest:
        return f"The prediction depends only on {names[0]}."
    is_clear = first.interval[0] > max(rest[0].loss, 0)
    return sentences(
        f"The predictions rely most on {names[0]}"
        + f", then on {listing(names[1:])}" * (len(names) > 1)
        + ".",
        len(names) > 1 and not is_clear and "With these rows, that order is not sure.",
    )


def effect(study: Explained, found: Effect, *, brief: bool = False) -> str:
    """An effect read out. A brief one has no slopes, and no turn that may be chance."""
    x, y, height = study.probe.columns[found.column], target(study), np.ptp(found.values)
    if found.is_flat:
        return f"The prediction does not move with {x.label}."
    stretches = _joined(found) if brief else found.stretches
    places = [setting(end, x) for end in (stretches[0].ends[0], *(s.ends[1] for s in stretches))]
    values = levels([stretches[0].values[0], *(each.values[1] for each in stretches)], y)
    blank = (
        found.blank is not None
        and not brief
        and f"Where it is blank, that is {levels([found.blank], y)[0]}."
    )
    if stretches[0].slope is None:
        rare = len(x.levels) > len(found.values) or height > abs(np.diff(stretches[0].values))
        if len(found.values) == 2 and not rare:
            said = (
                f"Where {x.label} is {places[1]}, {y.label} is {values[1]}, against "
                f"{values[0]} where {x.label} is {places[0]}."
            )
        else:
            said = (
                f"By {x.label}, {y.label} runs from {values[0]} for {places[0]} to {values[1]} "
                f"for {places[1]}{', rare levels aside' * bool(rare)}."
            )
        return sentences(said, blank)
    moves = []
    for j, each in enumerate(stretches):
        change, start = each.values[1] - each.values[0], f" from {values[0]}" * (j == 0)
        if abs(change) < effects.STRAIGHT * height:
            moves.append(f"{'is back' if len(stretches) == 1 else 'stays'} near {values[j + 1]}")
        else:
            slope = "" if brief else _per(each.slope or 0, x, y)
            moves.append(f"{'rises' if change > 0 else 'falls'}{start} to {values[j + 1]}{slope}")
    later = (
        f"; from there to {at}, it {move}" for at, move in zip(places[2:], moves[1:], strict=True)
    )
    opening = "From" if x.kind == "date" else f"As {x.label} goes from"
    others = ", and the predictors tied to it follow" * found.together
    return sentences(
        f"{opening} {places[0]} to {places[1]}{others}, {y.label} {moves[0]}{''.join(later)}.",
        blank,
    )


def drivers(study: Explained, most: int) -> tuple[list[str], bool]:
    """The effects of the first few columns that matter, in brief; and whether all else is equal."""
    names = [each.column for each in that_matter(study.importance)[:most]]
    shown = [each for each in study.effects if each.column in names]
    said, apart = [effect(study, e, brief=True) for e in shown], not any(e.together for e in shown)
    return [
        text if apart or each.together else f"{text[:-1]}, all else being equal."
        for text, each in zip(said, shown, strict=True)
    ], apart


def interaction(study: Explained, found: Interplay) -> str:
    x, given = (study.probe.columns[name] for name in (found.column, found.given))
    y, (start, end) = target(study), (setting(each, x) for each in found.ends)
    first, second = (
        f"{'rises' if change > 0 else 'falls'} by {amount(abs(change), y)} where {given.label} is "
        + setting(when, given)
        for change, when in zip(found.changes, found.when, strict=True)
    )
    return (
        f"The effect of {x.label} depends on {given.label}. As {x.label} goes from {start} to "
        f"{end}, {y.label} {first}, and {second}."
    )


def shared_credit(study: Explained, most: int = 3) -> str:
    """Which of the columns that matter are strongly correlated with others."""
    columns, told, clauses = study.probe.columns, set[str](), []
    for each in that_matter(study.importance):
        if others := [columns[name].label for name in each.shares_with if name not in told]:
            clauses.append(f"{columns[each.column].label} with {listing(others)}")
            told.add(each.column)
    if not clauses:
        return ""
    return (
        "Predictors that move together share the credit, so one may stand in for another: "
        f"{'; '.join(clauses[:most])}{'; and more' * (len(clauses) > most)}."
    )


def the_rest(study: Explained) -> str:
    """The model's columns that have no picture."""
    told = {each.column for each in study.effects}
    rest = [column.label for name, column in study.probe.columns.items() if name not in told]
    if not rest:
        return ""
    named = listing(rest) if len(rest) <= 6 else plural(len(rest), "other predictor")
    return f"Only the main predictors are drawn, which leaves out {named}."


def straight_terms(study: Explained) -> str:
    """How a curve in one predictor takes the others."""
    first, *others = study.model.preparation.columns or [None]
    if not (first and others and study.curve.family.accepts == "curve"):
        return ""
    return f"Every predictor other than {first.label} adds a straight term, or an amount by level."


def scale(study: Explained) -> str:
    """What was fitted, if not y itself, and which numbers are in those terms."""
    y = target(study).label
    fitted = {
        "log": f"the logarithm of {y}, so its effects multiply where they would otherwise add",
        "sqrt": f"the square root of {y}, so its effects are larger where {y} is",
    }.get(study.model.target.scale)
    ceiling = study.model.target.ceiling
    return sentences(
        fitted
        and f"It is fitted to {fitted}. Coefficients and the checks of residuals are on "
        f"that scale. Predictions, effects and errors are in the units of {y}.",
        ceiling and f"Predictions stop at {number(ceiling, target(study).digits, trim=True)}.",
    )


def bounds(study: Explained) -> str:
    """The limits that predictions are held to."""
    y, sides = target(study), ("below", "above")
    digits = 15 if study.options.limits else y.digits
    ends = zip(sides, study.model.target.bounds, strict=True)
    said = [f"{side} {number(end, digits, trim=True)}" for side, end in ends if end is not None]
    why = "as was asked" if study.options.limits else f"as no value of {y.label} in the data does"
    return f"Predictions and intervals never go {listing(said, 'or')}, {why}." if said else ""


def _joined(found: Effect) -> tuple[Stretch, ...]:
    """One stretch from end to end, unless the effect turns back by more than its band can hide."""
    first, last = found.stretches[0], found.stretches[-1]
    whole, way = (first.values[0], last.values[1]), np.sign(last.values[1] - first.values[0])
    reach = dict(zip(found.settings, np.subtract(found.upper, found.lower) / 2, strict=True))
    if any(
        way * (each.values[0] - each.values[1]) > max(reach[end] for end in each.ends)
        for each in found.stretches
    ) or 2 * abs(whole[1] - whole[0]) < np.ptp(found.values):
        return found.stretches
    return (Stretch((first.ends[0], last.ends[1]), whole, first.slope),)


def _per(slope: float, x: Column, y: Column) -> str:
    width = (x.high or 0) - (x.low or 0)
    if x.kind == "date" and width > 3 * 365.25:
        return f" ({amount(abs(slope) * 365.25, y)} a year)"
    return f" ({amount(abs(slope), y)} per {step(x)})" * (width >= 1)
