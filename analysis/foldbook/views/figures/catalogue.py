"""A study's figures by name."""

from collections.abc import Callable
from functools import partial

from matplotlib.axes import Axes

from foldbook.errors import FoldbookError
from foldbook.options.spelling import quoted, suggestion
from foldbook.registry import FAMILIES
from foldbook.studies.explained import Explained
from foldbook.views.figures import curve_figures, effect_figures, fit_figures, time_figures
from foldbook.views.figures.drawing import Caption
from foldbook.views.figures.ticks import space_out
from foldbook.views.sentences import choice, reading
from foldbook.views.sentences.presenter import presenter
from foldbook.views.sentences.quantities import fitted, sentences, target
from foldbook.views.style import WIDTH, styled


def draw(
    axes: Axes,
    study: Explained,
    name: str,
    family: str | None = None,
    bend: int = 0,
    column: str | None = None,
) -> Caption:
    """Draw one of the figures that `Study.plot` lists."""
    y, data = target(study), study.data
    figures: dict[str, Callable[[], Caption]] = {
        "fit": lambda: fit_figures.fit(axes, study),
        "importance": lambda: effect_figures.importance(axes, study),
        "effects": lambda: _effects(axes, study, column),
        "held-out": lambda: fit_figures.held_out(axes, study),
        "test": lambda: fit_figures.test_set(axes, study),
        "curve": lambda: curve_figures.cv_curve(
            axes, choice.curve_of(study, family), y, study.x, "RMSE"
        ),
        "stability": lambda: _stability(axes, study, family or study.chosen),
        "comparison": lambda: curve_figures.comparison(axes, study),
        "learning": lambda: _learning(axes, study),
        "residuals": lambda: fit_figures.residuals(axes, study.diagnostics, fitted(study)),
        "qq": lambda: fit_figures.quantiles(axes, study.diagnostics),
        "influence": lambda: fit_figures.influence(
            axes, study.diagnostics, data.lines, data.line_word
        ),
    }
    figures |= {key: partial(figure, axes, study) for key, figure in time_figures.BY_NAME.items()}
    for own in (presenter(each).figures() for each in FAMILIES):
        figures |= {key: partial(figure, axes, study, bend) for key, figure in own.items()}
    if name not in figures:
        raise FoldbookError(f"There is no figure {quoted(name)}. {suggestion(name, figures)}")
    caption = figures[name]()
    space_out(axes)
    return caption


def size(study: Explained, name: str, column: str | None = None) -> tuple[float, float]:
    """The inches that a figure wants."""
    count = len(study.effects) if name == "effects" and column is None else 1
    return WIDTH, max(3.4, 2.0 * -(-count // 2))


@styled()
def _effects(axes: Axes, study: Explained, column: str | None) -> Caption:
    """The axes become the first of a grid, which takes their place."""
    reading.need_predictors(study)
    found, place = (
        study.effects if column is None else [reading.effect_of(study, column)],
        axes.get_subplotspec(),
    )
    panels = [axes]
    if len(found) > 1:
        if place is None:
            raise FoldbookError("These axes cannot be divided. Name one predictor with `column`.")
        grid = place.subgridspec(-(-len(found) // 2), 2)
        axes.set_subplotspec(grid[0])
        panels += [axes.figure.add_subplot(grid[j]) for j in range(1, len(found))]
    said = [
        effect_figures.effect(each, study, one).alt for each, one in zip(panels, found, strict=True)
    ]
    for each in panels:
        space_out(each)
    return Caption(effect_figures.EFFECTS, sentences(*said))


def _stability(axes: Axes, study: Explained, family: str) -> Caption:
    if family not in study.stability:
        raise FoldbookError(
            f"This study has no stability for {quoted(family)}: that takes random folds, extras "
            "and a family with several candidates."
        )
    return curve_figures.stability(axes, study.stability[family], study.x)


def _learning(axes: Axes, study: Explained) -> Caption:
    if study.learning_curve is None:
        raise FoldbookError(
            "This study has no learning curve: that takes extras, no time, and for a family that "
            "is refitted in every fold, at most 200,000 training rows."
        )
    return curve_figures.learning_curve(axes, study.learning_curve, target(study))
