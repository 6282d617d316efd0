"""Two ways to show the fit at any place on a slider: as a line, or as its weights."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from foldbook.core.rows import Array
from foldbook.datasets import Column
from foldbook.views.figures.drawing import Caption, label, scatter, short
from foldbook.views.sentences.quantities import sentences, titled
from foldbook.views.style import MUTED, Look
from foldbook.wording import listing

_MOST_POINTS = 800
_MOST_WEIGHTS = 12


@dataclass(frozen=True, eq=False)
class Lines:
    """Each fit as a line through the training rows.

    Attributes:
        traces: For each step, the line's corners, shape (points, 2).
    """

    x: Column
    y: Column
    points: tuple[Array, Array]
    traces: list[Array]
    line_width = 2.0

    def background(self, axes: Axes) -> Caption:
        """Draw what does not move, and fix the scales."""
        sampled = scatter(axes, *self.points, _MOST_POINTS)
        axes.margins(0.03, 0.12)  # room to see a wild fit set off
        axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
        axes.locator_params(nbins=5)
        label(axes, self.x, self.y)
        return Caption(
            sampled,
            f"A scatter plot of {self.y.label} against {self.x.label}, with the fit drawn on it.",
        )

    def draw(self, axes: Axes, step: int, look: Look) -> None:
        axes.plot(*self.traces[step].T, **look.line)


@dataclass(frozen=True, eq=False)
class Weights:
    """Each fit as a bar for each of its largest standardised weights.

    Attributes:
        weights: Shape (steps, predictors).
        sizes: What ranks the predictors, shape (predictors,).
        limit: Where the scale stops, since nearly dependent columns take vast weights near λ = 0.
    """

    y: Column
    names: list[str]
    weights: Array
    sizes: Array
    limit: float
    line_width = 7.0

    @property
    def shown(self) -> Array:
        return np.argsort(-self.sizes, kind="stable")[:_MOST_WEIGHTS]

    @property
    def traces(self) -> list[Array]:
        """For each step, bars as one line with gaps in it."""
        return [
            np.array([(end, row) for row, w in enumerate(step) for end in (0, w, np.nan)])
            for step in self.weights[:, self.shown]
        ]

    def background(self, axes: Axes) -> Caption:
        """Draw what does not move, and fix the scales."""
        names, weights = [self.names[j] for j in self.shown], self.weights[:, self.shown]
        ends = np.clip([min(weights.min(), 0), max(weights.max(), 0)], -self.limit, self.limit)
        margin = 0.06 * (np.ptp(ends) or self.limit)
        axes.axvline(0, color=MUTED, linewidth=0.9)
        axes.set_yticks(range(len(names)), [short(name, 18) for name in names], fontsize=7.5)
        axes.set(xlim=(ends[0] - margin, ends[1] + margin), ylim=(len(names) - 0.4, -0.6))
        axes.locator_params(axis="x", nbins=4)
        label(axes, titled("weight per s.d.", self.y.unit))
        return Caption(
            sentences(
                "Each weight is for one standard deviation (s.d.) of its predictor.",
                len(names) < len(self.names)
                and f"Of the {len(self.names):,}, the {len(names)} largest at the ring are shown.",
                np.abs(weights).max() > self.limit and "At small λ some run off the scale.",
            ),
            f"The weights of {listing(names, most=4)}, the largest at the top.",
        )

    def draw(self, axes: Axes, step: int, look: Look) -> None:
        weights = self.weights[step, self.shown]
        axes.plot(weights, range(len(weights)), **look.points, markersize=5)
