"""What each slider shows: the very rows, columns and folds that the chapter around it works on."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from foldbook.core.curve import Curve, cross_validate
from foldbook.core.family import Family
from foldbook.core.rows import Array
from foldbook.families import BentLine, Polynomial, Ridge
from foldbook.families.ridge.family import ridge_path
from foldbook.teaching import Lesson, load
from foldbook.teaching.sliders.pictures import Lines, Weights
from foldbook.teaching.sliders.scene import Scene, steps_of

_POINTS = 150  # along a smooth curve; every step's are in the page


def degree(study_file: Path) -> Scene:
    """Polynomials of each degree."""
    lesson = load(study_file)
    curve = _curve(Polynomial(), lesson.x, lesson)
    grid = np.linspace(*_ends(curve), _POINTS)
    traces = [np.column_stack([grid, fit.predict(grid)]) for fit in _fits(curve)]
    return Scene("Degree", "A polynomial", lesson, curve, _lines(lesson, traces))


def bend(study_file: Path) -> Scene:
    """One bend, held at each of many places."""
    lesson = load(study_file, needs="a bend")
    curve = _curve(BentLine(lesson.bends), lesson.x, lesson)
    corners = [(fit, fit.outline(*_ends(curve))) for fit in _fits(curve)]
    traces = [np.column_stack([x, fit.predict(x)]) for fit, x in corners]
    return Scene("Bend", "A bent line", lesson, curve, _lines(lesson, traces))


def penalty(study_file: Path) -> Scene:
    """Ridge at each λ: its weights, or with one predictor its fit to the powers of that."""
    lesson = load(study_file, needs="several predictors")
    curve = _curve(Ridge(), lesson.X, lesson)
    if lesson.has_one_predictor:
        x, highest = lesson.x[lesson.train], len(lesson.names)
        grid = np.linspace(x.min(), x.max(), _POINTS)
        powers = np.linspace(*_ends(curve), _POINTS)[:, None] ** np.arange(1, highest + 1)
        traces = [np.column_stack([grid, fit.predict(powers)]) for fit in _fits(curve)]
        model = f"Ridge on the first {highest} powers of {lesson.predictor.label}, rescaled"
        return Scene("Penalty λ", model, lesson, curve, _lines(lesson, traces))
    path = ridge_path(curve.rows, curve.candidates[steps_of(curve)], lesson.names)
    sizes, limit = np.abs(curve.fit().weights), 3 * float(curve.rows.y.std())
    weights = Weights(lesson.target, lesson.names, path.weights, sizes, limit)
    return Scene("Penalty λ", f"Ridge weights for {lesson.target.label}", lesson, curve, weights)


SCENES: dict[str, Callable[[Path], Scene]] = {"degree": degree, "bend": bend, "penalty": penalty}


def _curve(family: Family, predictors: Array, lesson: Lesson) -> Curve:
    return cross_validate(family, predictors[lesson.train], lesson.y[lesson.train], lesson.folds)


def _fits(curve: Curve) -> list:
    return [curve.fit(candidate) for candidate in curve.candidates[steps_of(curve)]]


def _ends(curve: Curve) -> tuple[float, float]:
    """The range of the first predictor."""
    return curve.rows.x.min(), curve.rows.x.max()


def _lines(lesson: Lesson, traces: list[Array]) -> Lines:
    points = lesson.x[lesson.train], lesson.y[lesson.train]
    return Lines(lesson.predictor, lesson.target, points, traces)
