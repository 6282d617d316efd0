"""Time in plain words: the shift, and predicting past the last row."""

from dataclasses import replace

import numpy as np

from foldbook.datasets import Column
from foldbook.studies.movements import Contrast
from foldbook.studies.over_time.ahead import BASELINES, Way, uses_model
from foldbook.studies.over_time.clock import Clock
from foldbook.studies.timed import Timed
from foldbook.views.sentences.presenter import presenter
from foldbook.views.sentences.quantities import (
    amount,
    bare,
    capital,
    level,
    place,
    sentences,
    span,
    step,
    target,
    the,
)
from foldbook.wording import listing, p_value, percent, plural

_STEPS: dict[str, dict[float, str]] = {
    "month": {1: "month", 3: "quarter", 12: "year"},
    "year": {1: "year", 1 / 4: "quarter", 1 / 12: "month"},
    "day": {1: "day", 7: "week", 1 / 24: "hour", 1 / 48: "half-hour", 1 / 1440: "minute"},
    "working day": {1: "working day"},
}


def step_name(clock: Clock) -> str:
    """Such as "quarter", or "step" if it has no everyday name."""
    names = _STEPS.get(clock.unit, {})
    return next(
        (name for size, name in names.items() if np.isclose(size, clock.step, 1e-3)), "step"
    )


def moment(time: float, clock: Clock) -> str:
    """A time, to the month if that is the step."""
    text = place(time, bare(clock.column))
    return text.partition(" ")[2] if clock.unit == "month" else text


def way_name(way: Way, study: Timed) -> str:
    assert study.timeline and study.outlook
    clock, seasonal = study.timeline.clock, study.outlook.seasonal
    days = clock.step * clock.season * (7 / 5 if clock.unit == "working day" else 1)
    cycle = (
        "year" if clock.unit in ("month", "year") or days > 300 else "week" if days > 2 else "day"
    )
    return {
        "mean": "the mean",
        "last": "“same as last time”",
        "season": f"“same as last season” (a {cycle} before)",
        "drift": "drift (the last value plus the average change)",
        "regression": "the model",
        "carried": "the model, with its recent errors carried forward",
        "series": f"the recent level{', trend and season' if seasonal else ' and trend'}",
    }[way]


def headline(study: Timed) -> str:
    """With `time`, the answer in one sentence, unless the model alone is the answer as usual."""
    outlook, line, y = study.outlook, study.timeline, target(study)
    if not (study.options.time and outlook and line):
        return ""
    clock, way = line.clock, outlook.way
    if way == "regression" and study.is_mean and len(study.regimes) == 1:
        return ""
    error = amount(outlook.expected_mse.estimate**0.5, y)
    coming = f"over the next {plural(outlook.horizon, step_name(clock))}"
    best = min(
        (each for each in outlook.ways if each in BASELINES), key=lambda w: outlook.ways[w].mse
    )
    rival, theirs = way_name(best, study), amount(outlook.ways[best].mse ** 0.5, y)
    if way in BASELINES:
        return (
            f"Nothing beats {way_name(way, study)}, which predicts {y.label} {coming} with a "
            f"typical error of {error}."
        )
    if uses_model(way):
        columns = () if study.is_mean else study.model.preparation.columns
        used = listing(c.label for c in columns) if len(columns) < 4 else f"{len(columns)} columns"
        subject = "The mean" if study.is_mean else presenter(study.chosen).model_name(study)
        if len(study.regimes) > 1:  # The presenter describes the fit to both sides together.
            subject = f"{capital(the(study.chosen))}, as it has stood since {since(study)},"
        source = f" from {used}" * bool(used) + " and its own recent errors" * (way == "carried")
        claim = f"{subject} predicts {y.label}{source if used else source.replace('and', 'from')}"
    else:
        claim = f"{capital(way_name(way, study))} predict {y.label}"
    said = f"{claim} {coming} with a typical error of {error}"
    if outlook.unbeaten:
        return f"Nothing clearly beats {rival}, whose typical error is {theirs}. {said}."
    return f"{said}, against {theirs} for {rival}."


def since(study: Timed) -> str:
    return moment(study.shift.time, study.timeline.clock) if study.shift and study.timeline else ""


def remarks(study: Timed) -> list[str]:
    """What a reader of the headline must also know."""
    found = study.shift and study.shift.found
    said = [found and shift(study), not study.options.time and past_the_end(study)]
    return [remark for remark in said if remark]


def past_the_end(study: Timed) -> str:
    """For a date or a year as x: the headline's error is for rows among those fitted."""
    if not ((outlook := study.outlook) and study.timeline):
        return ""
    clock, y = study.timeline.clock, target(study)
    return (
        f"That error is for times up to {moment(clock.last, clock)}. Later ones are predicted by "
        f"{way_name(outlook.way, study)}, with a typical error of "
        f"{amount(outlook.expected_mse.estimate**0.5, y)} over the next "
        f"{plural(outlook.horizon, step_name(clock))}."
    )


def shift(study: Timed) -> str:
    """When the relation shifted and by how much, or that it did not."""
    if not ((found := study.shift) and study.timeline):
        return ""
    clock, y = study.timeline.clock, target(study)
    subject = f"level of {y.label}" if study.timeline.is_series else "relation"
    if not (found.before and found.after):
        if found.gradual and found.p_value <= 0.05:
            return f"The {subject} drifts over time, with no sudden shift."
        return f"There is no clear sign that the {subject} shifted at any one time."
    was, now = found.before.mean, found.after.mean
    # With a trend, either model can stray far on the other's rows, and only the gap has meaning.
    is_seen = study.data.y.min() <= min(was, now) <= max(was, now) <= study.data.y.max()
    share = f" ({percent(abs(now / was - 1))})" if is_seen and min(was, now) > 0 else ""
    levels = f": {level(now, y)} against {level(was, y)}" if is_seen else ""
    first, last = (moment(end, clock) for end in found.interval)
    return sentences(
        f"The {subject} shifted between {moment(found.before.last, clock)} and {since(study)}"
        + ("." if first == last else f" (it could have been any time from {first} to {last})."),
        f"Other things equal, {y.label} has since averaged {amount(abs(now - was), y)}{share} "
        f"{'more' if now > was else 'less'}{levels}.",
        found.earlier
        and f"It had also shifted in about {listing(moment(t, clock) for t in found.earlier)}.",
    )


def largest_effect(study: Timed) -> str:
    """The slope that shifted most, if it matters beside the shift in the average."""
    found, y = study.shift, target(study)
    if not (found and found.before and found.after and study.timeline):
        return ""
    if study.is_mean and not study.timeline.is_series:
        return (
            "The mean ignores the predictors, whose effects may be what shifted. Try a study of "
            "the later rows alone."
        )
    moves = {
        each: abs(each.after - each.before) * (each.end - float(each.start))
        for each in found.effects
        if not isinstance(each.end, str)
    }
    if max(moves.values(), default=0) <= abs(found.after.mean - found.before.mean):
        return ""
    most = max(moves, key=moves.__getitem__)
    return (
        f"The change in {y.label} {contrast(most, study.data.columns)}, went from "
        f"{amount(most.before, y)} to {amount(most.after, y)}."
    )


def shift_method(study: Timed) -> str:
    if not study.shift:
        return ""
    return sentences(
        "The test allows for having tried every date, and for neighbouring rows being alike "
        f"({p_value(study.shift.p_value, named=True)}).",
        study.shift.found and "It says when, but not why.",
    )


def trial(study: Timed) -> str:
    """How the ways of predicting ahead were tried, and what came of it."""
    if not ((outlook := study.outlook) and study.timeline):
        return ""
    clock, way = study.timeline.clock, outlook.way
    lowest = min(outlook.ways, key=lambda each: outlook.ways[each].mse)
    return sentences(
        f"From each of {outlook.origins} earlier moments, the next "
        f"{plural(outlook.horizon, step_name(clock))} were predicted from the past alone.",
        f"After {moment(clock.last, clock)}, predictions come from {way_name(way, study)}.",
        not uses_model(way) and "The equation serves only for times up to then.",
        lowest != way
        and f"The lowest error was that of {way_name(lowest, study)}, but on the earlier rows, "
        "which made the choice, it had no lead clear enough to trust.",
        len(study.regimes) > 1 and "These errors assume that there is no further shift.",
    )


def calendar(study: Timed) -> str:
    parts = listing(dict.fromkeys(f"the {each.part}" for each in study.calendar))
    return parts and f"Knowing {parts} lowered the error, so the models were given that too."


def contrast(each: Contrast, columns: tuple[Column, ...]) -> str:
    """A slope or a step, as a row of a table."""
    column = next(column for column in columns if column.name == each.column)
    if isinstance(each.start, str) or isinstance(each.end, str):
        return f"{column.label}: {each.end} against {each.start}"
    unit = replace(column, unit="") if column.kind == "date" else column
    return f"per {step(column)} of {column.label}, {span([each.start, each.end], unit)}"
