import numpy as np
import pytest
from matplotlib.colors import to_rgb
from sklearn.model_selection import KFold

import foldbook as fb
from foldbook.views.figures.fold_diagram import fold_diagram
from foldbook.views.style import new_figure


def drawn(folds, **settings):
    """The rows that print dark in each strip, and the caption."""
    axes = new_figure().subplots()
    caption, strips = fold_diagram(axes, folds, **settings), []
    for strip in axes.collections:
        boxes = zip(strip.get_paths(), strip.get_facecolors(), strict=True)
        spans = [box.get_extents().intervalx for box, colour in boxes if sum(to_rgb(colour)) < 1.5]
        strips.append([row for low, high in spans for row in range(int(low), int(high))])
    return strips, caption


@pytest.mark.parametrize("n", [20, 75])
def test_the_dark_boxes_are_the_rows_held_out(n):
    held_out = [v.tolist() for _, v in KFold(4, shuffle=True, random_state=0).split(np.ones(n))]
    assert drawn(fb.kfold(n, 4), by_fold=False)[0] == held_out


def test_many_rows_are_arranged_by_fold_and_many_splits_are_cut_short():
    strips, caption = drawn(fb.kfold(100, 50))
    assert strips == [[2 * i, 2 * i + 1] for i in range(12)]
    assert "first 12 of 50 splits" in caption.text
