"""One slider's figure, with what its moving and its printed version have in common."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.axes import Axes

from foldbook.core.curve import Curve
from foldbook.core.rows import Array
from foldbook.teaching import Lesson
from foldbook.teaching.sliders.pictures import Lines, Weights
from foldbook.views.figures.curve_figures import cv_curve
from foldbook.views.figures.drawing import Caption, candidate_axis
from foldbook.views.sentences.quantities import candidate, sentences, squared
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
        """One step's errors in a sentence."""
        validation, training = (
            f"{number(errors[self.steps[step]])} {squared(self.lesson.target)}".strip()
            for errors in (self.curve.mse, self.curve.train_mse)
        )
        return sentences(
            f"With {self.name(step)}, the validation MSE is {validation} and the training MSE is "
            f"{training}.",
            step == self.chosen and "This is the choice.",
        )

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
