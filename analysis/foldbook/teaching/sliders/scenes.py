"""What each slider shows: the very rows, columns and folds of the chapter around it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from foldbook.core.curve import Curve, cross_validate
from foldbook.core.family import Family
from foldbook.core.rows import Array
from foldbook.families.bent_line.family import BentLine
from foldbook.families.polynomial.family import Polynomial
from foldbook.families.ridge.family import Ridge, ridge_path
from foldbook.teaching import Lesson, load
from foldbook.teaching.sliders.pictures import Lines, Weights
from foldbook.views.figures.curve_figures import cv_curve
from foldbook.views.figures.drawing import Caption, candidate_axis
from foldbook.views.sentences.quantities import candidate, sentences
from foldbook.wording import number

MOST_STEPS = 120


@dataclass(frozen=True, eq=False)
class Scene:
    """A curve, and a picture of the fit at each of its steps.

    Attributes:
        control: The slider's label.
        model: What is fitted, to open the caption.
    """

    control: str
    model: str
    lesson: Lesson
    curve: Curve
    picture: Lines | Weights

    @cached_property
    def steps(self) -> Array:
        return steps_of(self.curve)

    @property
    def chosen(self) -> int:
        """The step that cross-validation chose."""
        return int(np.argmax(self.curve.candidates[self.steps] == self.curve.best))

    def name(self, step: int) -> str:
        """Such as `degree 3`."""
        curve = self.curve
        return candidate(
            curve.family.parameter, curve.candidates[self.steps[step]], self.lesson.predictor
        )

    def readout(self, step: int) -> str:
        """The step that the slider is at, and its errors."""
        at, curve = self.steps[step], self.curve
        validation, training = number(curve.mse[at]), number(curve.train_mse[at])
        return f"{self.name(step)}: validation MSE {validation}, training {training}"

    def draw_curve(self, axes: Axes) -> tuple[Caption, Array]:
        """Draw the curve, and return each step's point on it, held within the scale."""
        curve = self.curve
        at = candidate_axis(axes, curve.family.parameter, curve.candidates, self.lesson.predictor)
        caption = cv_curve(axes, curve, self.lesson.target, self.lesson.predictor)
        axes.set_xlim(axes.get_xlim())
        return caption, np.column_stack([at, np.clip(curve.mse, *axes.get_ylim())])[self.steps]

    def caption(self, how_to_read: str, picture: Caption, curve: Caption) -> str:
        lesson = self.lesson
        borrowed = f" of {'the gas bills' if lesson.is_gas else 'Auto MPG'}" * bool(
            lesson.stands_in
        )
        fitted = f"{self.model}, fitted to the {len(lesson.train):,} training rows{borrowed}."
        return sentences(fitted, picture.text, curve.text, how_to_read)


def steps_of(curve: Curve) -> Array:
    """The positions of the candidates that a slider stops at, from left to right."""
    order = np.argsort(curve.candidates)
    even = np.linspace(0, len(order) - 1, MOST_STEPS).round().astype(int)
    return order[np.union1d(even, np.flatnonzero(curve.candidates[order] == curve.best))]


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
