"""Figures of what matters, and of how it matters."""

import re
from os.path import commonprefix

import numpy as np
from matplotlib.axes import Axes

from foldbook.core import Array
from foldbook.datasets import Column
from foldbook.studies.explained import Explained
from foldbook.studies.explanations import Effect, Interplay
from foldbook.studies.movements import some_of
from foldbook.views.figures.drawing import (
    Caption,
    key_above,
    label,
    log_scale,
    scatter,
    short,
    wrapped,
)
from foldbook.views.figures.sketch import moved
from foldbook.views.sentences import reading
from foldbook.views.sentences.quantities import sentences, target, titled
from foldbook.views.style import BLUE, INK, SERIES, styled

MOST_BARS, MOST_LEVELS, _POINTS, _LETTERS = 8, 9, 600, 18
EFFECTS = (
    "Each line is the average prediction with one predictor changed and the others as they are, "
    "and its band is a 95% interval. Dots are rows, adjusted for the other predictors."
)


@styled()
def importance(axes: Axes, study: Explained) -> Caption:
    """The columns that matter most, by how much the error grows without each."""
    reading.need_predictors(study)
    shown, columns = study.importance[:MOST_BARS], study.probe.columns
    places, losses = np.arange(len(shown)), [each.loss for each in shown]
    axes.barh(places, losses, 0.62, color=BLUE, alpha=0.75)
    lower, upper = np.array([each.interval for each in shown]).T
    axes.hlines(places, lower, upper, INK, linewidth=1)
    axes.set_yticks(places, [short(columns[e.column].label, 24) for e in shown], parse_math=False)
    axes.set_ylim(len(shown) - 0.5, -0.5)
    axes.grid(False, axis="y")
    axes.tick_params(axis="y", length=0, labelcolor=INK)
    label(axes, titled("extra error without it", target(study).unit))
    return Caption(
        "How much the typical error grows when the model must do without each predictor. The thin "
        "lines show how uncertain that is.",
        f"Bars, longest first. {reading.ranking(study)}",
    )


@styled()
def effect(axes: Axes, study: Explained, found: Effect) -> Caption:
    """One column's effect with its band, over the rows."""
    probe, y = study.probe, target(study)
    column, some = probe.columns[found.column], some_of(np.arange(len(study.rows)), _POINTS)
    along, rows = probe.values(found.column)[some], study.rows.take(some).in_units
    curves = np.array([found.values, found.lower, found.upper])
    settings = np.arange(len(found.values)) if column.levels else np.array(found.settings)
    first, last = (-np.inf, np.inf) if found.together else settings[[0, -1]]
    inside = (along >= first) & (along <= last)
    along, rows = along[inside], rows.take(inside.nonzero()[0])
    at_rows = np.interp(along, settings, curves[0])
    adjusted = moved(study.model.target, rows.y, study.model.at(rows.predictors), at_rows)
    adjusted = rows.y if found.together else adjusted
    # A few wild rows would flatten the effect.
    bulk = np.quantile(np.append(adjusted, curves[0]), [0.02, 0.98], method="nearest")
    low, high = min(bulk[0], curves[0].min()), max(bulk[1], curves[0].max())
    limits = (low - 0.08 * (high - low), high + 0.08 * (high - low)) if high > low else None
    if column.levels:
        ends = [found.settings.index(end) for end in found.stretches[0].ends]
        _by_level(axes, column, curves, ends, along, adjusted)
        axes.set_xlim(limits)
        label(axes, y, short(column.label, 24))
    else:
        scatter(axes, along, adjusted, alpha=0.35 if len(along) < 200 else 0.2)
        _along(axes, settings, curves)
        axes.set_ylim(limits)
        if (
            column.kind == "number"
            and 0 < 30 * settings[0] < 5 * np.median(settings) < settings[-1]
        ):
            log_scale(axes, settings[0] / 1.2, settings[-1] * 1.2, "x")
            if 0 < 30 * low < high:
                log_scale(axes, low / 1.3, high * 1.3)
        label(axes, column, y)
    said = reading.effect(study, found)
    hidden = len(column.levels) > MOST_LEVELS and "Only some levels are drawn."
    return Caption(
        sentences(said, hidden, found.together and "Dots are not adjusted."),
        f"The effect of {column.label}. {said}",
    )


@styled()
def interaction(axes: Axes, study: Explained, found: Interplay) -> Caption:
    """One column's effect, at two settings of another."""
    column, given = (study.probe.columns[name] for name in (found.column, found.given))
    places, lines = np.arange(len(found.settings)), []
    for values, look in zip(found.values, SERIES, strict=False):
        if column.levels:
            lines += axes.plot(values, places, **look.points)
            _name_levels(axes, list(map(str, found.settings)))
        else:
            lines += axes.plot(found.settings, values, **look.line)
    y = target(study)
    label(axes, *((y, short(column.label, 24)) if column.levels else (column, y)))
    names = [short(reading.setting(each, given).strip("“”"), 14) for each in found.when]
    key = key_above(axes, lines, names, title=short(given.label, 30))
    for text in (*key.get_texts(), key.get_title()):
        text.set_parse_math(False)
    said = reading.interaction(study, found)
    return Caption(said, f"The effect of {column.label} at two settings of {given.label}.")


def _along(axes: Axes, settings: Array, curves: Array) -> None:
    if len(settings) > 2:
        axes.fill_between(settings, *curves[1:], color=BLUE, alpha=0.25, linewidth=0, zorder=3)
        axes.plot(settings, curves[0], "-", color=BLUE, linewidth=2, zorder=4)
    else:
        axes.vlines(settings, curves[1], curves[2], BLUE, linewidth=6, alpha=0.35, zorder=3)
        axes.plot(settings, curves[0], "o-", color=BLUE, markersize=6, zorder=4)
        axes.set_xticks(settings)
        axes.margins(x=0.25)


def _by_level(
    axes: Axes, column: Column, curves: Array, ends: list[int], codes: Array, adjusted: Array
) -> None:
    """Levels run down the side, where names have room; of many, the ends and the commonest."""
    values = curves[0]
    shown = np.array(list(dict.fromkeys([*ends, *range(len(values))]))[:MOST_LEVELS])
    shown = shown[np.argsort(-values[shown], kind="stable")]
    place = np.full(len(values), np.nan)
    place[shown] = places = np.arange(len(shown))
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(codes))
    scatter(axes, adjusted, place[codes] + jitter, alpha=0.35 if len(codes) < 200 else 0.15)
    axes.hlines(places, curves[1, shown], curves[2, shown], BLUE, linewidth=6, alpha=0.4, zorder=3)
    axes.plot(values[shown], places, "o", color=BLUE, markersize=7, mec="white", zorder=4)
    _name_levels(axes, [column.levels[code] for code in shown])


def _name_levels(axes: Axes, names: list[str]) -> None:
    if max(map(len, names)) > _LETTERS:  # A long opening that they all share tells nothing.
        opening = commonprefix(names)  # noqa: RUF071 (these are not paths)
        shared = len(re.sub(r"[^\W_]*[\W_]*[^\W_]*$", "", opening))
        names = ["…" + name[shared:] for name in names] if shared > 3 else names
    texts = [
        wrapped(name, _LETTERS) if len(names) <= 4 else short(name, _LETTERS) for name in names
    ]
    axes.set_yticks(range(len(names)), texts, parse_math=False)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(False, axis="y")
