"""A slider on paper: the choice and two steps that differ from it, in one figure."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from foldbook.teaching.sliders.scenes import Scene
from foldbook.views import style
from foldbook.views.figures.drawing import Caption, short
from foldbook.views.sentences.quantities import sentences
from foldbook.wording import listing

_CHOICE = style.LOOKS["bent-line"]
_OTHERS = style.LOOKS["line"], style.LOOKS["ridge"]


@style.styled()
def still(scene: Scene) -> tuple[Figure, Caption]:
    """The figure for the PDF, and its caption."""
    figure = style.new_figure(height=3.1)
    left, right = figure.subplots(1, 2)
    picture, (curve, points) = scene.picture.background(left), scene.draw_curve(right)
    looks = dict(zip(_contrasts(scene), _OTHERS, strict=False)) | {scene.chosen: _CHOICE}
    for step, look in looks.items():
        scene.picture.draw(left, step, look)
        right.plot(*points[step], **look.points, markersize=6, clip_on=False, zorder=4)
    shown = sorted(looks)
    figure.legend(
        [Line2D([], [], **looks[step].both, markersize=5) for step in shown],
        [short(scene.name(step), 30) for step in shown],
        loc="outside lower center",
        ncols=len(shown),
    )
    marked = f"Both panels show {listing(map(scene.name, shown))}; the web book has a slider here."
    return figure, Caption(
        scene.caption(marked, picture, curve),
        sentences(picture.alt, curve.alt, *(f"With {scene.readout(s)}." for s in shown)),
    )


def _contrasts(scene: Scene) -> list[int]:
    """The slider's ends; but if just one does as well as the choice, a step halfway up."""
    mse = scene.curve.mse[scene.steps]
    height = np.abs(mse - mse[scene.chosen]) / (np.ptp(mse) or 1)
    ends = [0, len(mse) - 1]
    clear = [end for end in ends if mse[end] > 1.05 * mse[scene.chosen]]
    wanted = [*(clear or ends), int(np.abs(height - 0.5).argmin()), *ends]
    return [step for step in dict.fromkeys(wanted) if step != scene.chosen][:2]
