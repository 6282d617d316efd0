"""A study's figures by name."""

from collections.abc import Callable
from functools import partial

from matplotlib.axes import Axes

from foldbook.errors import FoldbookError
from foldbook.options.spelling import quoted, suggestion
from foldbook.registry import FAMILIES
from foldbook.studies.analysis import Analysis
from foldbook.views.figures import curve_figures, fit_figures, time_figures
from foldbook.views.figures.drawing import Caption
from foldbook.views.sentences import choice
from foldbook.views.sentences.presenter import presenter
from foldbook.views.sentences.quantities import target


def draw(
    axes: Axes, study: Analysis, name: str, family: str | None = None, bend: int = 0
) -> Caption:
    """Draw one of the figures that `Study.plot` lists."""
    y, data = target(study), study.data
    figures: dict[str, Callable[[], Caption]] = {
        "fit": lambda: fit_figures.fit(axes, study),
        "held-out": lambda: fit_figures.held_out(axes, study),
        "test": lambda: fit_figures.test_set(axes, study),
        "curve": lambda: curve_figures.cv_curve(axes, choice.curve_of(study, family), y, study.x),
        "stability": lambda: _stability(axes, study, family or study.chosen),
        "comparison": lambda: curve_figures.comparison(axes, study),
        "learning": lambda: _learning(axes, study),
        "residuals": lambda: fit_figures.residuals(axes, study.diagnostics, y),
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
    return figures[name]()


def _stability(axes: Axes, study: Analysis, family: str) -> Caption:
    if family not in study.stability:
        raise FoldbookError(
            f"This study has no stability for {quoted(family)}: that takes random folds, extras "
            "and a family with several candidates."
        )
    return curve_figures.stability(axes, study.stability[family], study.x)


def _learning(axes: Axes, study: Analysis) -> Caption:
    if study.learning_curve is None:
        raise FoldbookError("This study has no learning curve: that takes extras, and no time.")
    return curve_figures.learning_curve(axes, study.learning_curve, target(study))
