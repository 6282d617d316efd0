"""A picture of a cross-validation design: a strip for each split, and the part each row plays."""

from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from foldbook.core import Array, Folds
from foldbook.views.figures.drawing import Caption
from foldbook.views.style import INK, MUTED, styled
from foldbook.wording import plural

MOST_SPLITS, _MOST_CELLS, _MOST_COLUMNS = 12, 40, 1_000
_UNUSED, _TRAIN, _VALIDATE = range(3)
# White, pale and dark, so that the parts differ in grey too.
_PARTS: dict[int, dict[str, Any]] = {
    _TRAIN: {"label": "training rows", "facecolor": "#cfe6f5"},
    _VALIDATE: {"label": "validation rows", "facecolor": "#a84400"},
    _UNUSED: {"label": "not used", "facecolor": "white"},
}


@styled()
def fold_diagram(axes: Axes, folds: Folds, *, by_fold: bool | None = None) -> Caption:
    """Draw the first `MOST_SPLITS` splits. Allow 0.9 inches of height, and 0.22 for each split.

    Args:
        by_fold: Whether to put the rows of each fold side by side, rather than in their own
            order. By default they are when there are too many to tell apart.
    """
    n, shown = folds.n_rows, min(len(folds), MOST_SPLITS)
    order = np.argsort(folds.partitions[0].blocks.labels, kind="stable")
    regrouped = (n > _MOST_CELLS if by_fold is None else by_fold) and (np.diff(order) < 0).any()
    drawn = np.linspace(0, n - 1, min(n, _MOST_COLUMNS)).round().astype(int)
    parts = np.full((shown, n), _UNUSED, np.uint8)
    for part, (train, validate) in zip(parts, islice(folds, shown), strict=False):
        part[train], part[validate] = _TRAIN, _VALIDATE
    for split, part in enumerate(parts[:, order[drawn] if regrouped else drawn], 1):
        _strip(axes, split, part, n)

    axes.set(xlim=(0.5, n + 0.5), ylim=(shown + 0.5, 0.5))
    axes.set_yticks(range(1, shown + 1), [f"split {i}" for i in range(1, shown + 1)])
    axes.set_xticks(range(1, n + 1) if n <= 20 else [1, n])
    axes.set_xlabel("rows, arranged by fold" if regrouped else "row")
    axes.tick_params(length=0, labelcolor=INK)
    axes.grid(False)
    axes.spines[:].set_visible(False)
    keys = [Patch(edgecolor=MUTED, lw=0.5, **look) for p, look in _PARTS.items() if p in parts]
    axes.legend(
        handles=keys, ncols=3, loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0,
        handlelength=1.4,
    )  # fmt: skip
    return _caption(parts, len(folds))


def _strip(axes: Axes, split: int, part: Array, n: int) -> None:
    """A box for each row if there are few, and otherwise for each run of rows in the same part."""
    changes = np.flatnonzero(np.diff(part)) + 1
    starts = np.arange(n) if n <= _MOST_CELLS else np.concatenate([[0], changes])
    boxes = np.column_stack([starts, np.diff(starts, append=len(part))]) * n / len(part) + (0.5, 0)
    axes.broken_barh(
        boxes.tolist(),
        (split - 0.38, 0.76),
        facecolors=[_PARTS[p]["facecolor"] for p in part[starts]],
        edgecolor=MUTED,
        linewidth=0.5 * (len(starts) <= _MOST_CELLS),
        linestyle="-",
        clip_on=False,
    )


def _caption(parts: Array, splits: int) -> Caption:
    shown, n = parts.shape
    which = plural(splits, "split") if shown == splits else f"first {shown} of {splits:,} splits"
    held = (parts == _VALIDATE).sum(axis=1)
    dark = plural(held.max(), "row")
    dark = dark if held.min() == held.max() else f"{held.min():,} to {dark}"
    once = (parts == _VALIDATE).sum(axis=0).max() == 1
    return Caption(
        f"The {which} of {n:,} rows. In each, a model is fitted to the pale rows and scored on "
        "the dark ones.",
        f"{plural(shown, 'strip')}, one for each split, each with {dark} dark for validation."
        + " No row is dark in two strips." * bool(once)
        + " Rows that a split does not use are white." * (_UNUSED in parts),
    )
