"""One look for every figure: safe for colour-blind readers, and legible printed in grey."""

import io
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager, rcsetup, ticker
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from foldbook.registry import FAMILIES
from foldbook.wording import number

WIDTH = 6.3  # inches: the width of the printed text, so that figures are not rescaled
INK, MUTED, FAINT = "#1f2933", "#66707a", "#e3e7eb"
_DENSE = 2_000  # points in a layer, above which pixels are smaller than vectors
_OTHER_SCRIPTS = (
    "Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Thai", "Arial Unicode MS",
    "Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Droid Sans Fallback",
)  # fmt: skip


@dataclass(frozen=True)
class Look:
    """How one series is drawn: ``axes.plot(x, y, **LOOKS["ridge"].line)``."""

    color: str
    linestyle: Any
    marker: str

    @property
    def line(self) -> dict[str, Any]:
        return {"color": self.color, "linestyle": self.linestyle}

    @property
    def points(self) -> dict[str, Any]:
        return {"color": self.color, "marker": self.marker, "linestyle": "none"}

    @property
    def both(self) -> dict[str, Any]:
        return self.line | {"marker": self.marker}


# Colours are Okabe and Ito's; dashes and markers repeat what the colours say.
_IN_REGISTERED_ORDER = (
    Look(MUTED, ":", "x"),
    Look("#E69F00", "--", "v"),
    Look("#009E73", "-.", "D"),
    Look("#0072B2", "-", "o"),
    Look("#D55E00", (0, (6, 1.5, 1, 1.5, 1, 1.5)), "s"),
)
LOOKS = defaultdict(
    lambda: Look("#CC79A7", "-", "P"), zip(FAMILIES, _IN_REGISTERED_ORDER, strict=False)
)
LOOKS |= {
    "train": Look("#56B4E9", "--", "o"),
    "validate": Look("#D55E00", "-", "s"),
    "test": Look(INK, ":", "^"),
}
#: For lines that stand for anything else, the most distinct first.
SERIES = (*(_IN_REGISTERED_ORDER[position] for position in (3, 4, 2, 1)), LOOKS["test"])
BLUE = SERIES[0].color


@contextmanager
def styled() -> Iterator[None]:
    """Draw in foldbook's style, inside ``with styled():`` or a function under ``@styled()``."""
    with mpl.rc_context(_settings()):
        yield


@styled()
def new_figure(height: float = 3.4, width: float = WIDTH) -> Figure:
    """An empty figure that pyplot knows nothing of. Add its axes under :func:`styled`."""
    return Figure(figsize=(width, height), layout="constrained")


@styled()
def svg(figure: Figure) -> bytes:
    """The same bytes for the same figure, with live text so that viewers find their own fonts."""
    for layer in (artist for axes in figure.axes for artist in axes.get_children()):
        if _points(layer) > _DENSE:
            layer.set_rasterized(True)
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        # These labels are written in mathtext, which is switched off.
        if isinstance(axis.get_major_formatter(), ticker.LogFormatterMathtext):
            axis.set_major_formatter(lambda value, _: number(value, trim=True).removeprefix("1 × "))
        if isinstance(axis.get_minor_formatter(), ticker.LogFormatterMathtext):
            axis.set_minor_formatter(ticker.LogFormatter())
    output = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        _settle(figure)
        figure.savefig(output, format="svg", dpi=200, metadata={"Date": None, "Creator": None})
    return output.getvalue()


def _settle(figure: Figure) -> None:
    """Lay the figure out for good. Left to do that, `savefig` would draw it twice."""
    if layout := figure.get_layout_engine():
        figure.set_dpi(72)  # As in an SVG, whose renderer must also measure the text.
        FigureCanvasSVG(figure)
        for spine in (spine for axes in figure.axes for spine in axes.spines.values()):
            spine.set_in_layout(False)  # Its ticks would be found again, and add nothing.
        layout.execute(figure)
        figure.set_layout_engine(None)


def _points(artist: object) -> int:
    if isinstance(artist, Line2D):
        return len(artist.get_path())
    if isinstance(artist, Collection):
        offsets: Any = artist.get_offsets()
        return max(len(offsets), sum(map(len, artist.get_paths())))
    return 0


@cache
def _settings() -> dict[Any, Any]:
    installed = set(font_manager.get_font_names())
    others = [font for font in _OTHER_SCRIPTS if font in installed]
    families = [*SERIES[:4], _IN_REGISTERED_ORDER[0]]
    return {
        "font.family": ["DejaVu Sans", *others, "sans-serif"],
        "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
        "font.size": 8.5,
        "text.parse_math": False,
        "text.usetex": False,
        "axes.formatter.use_mathtext": False,
        "axes.formatter.useoffset": False,
        "axes.formatter.limits": (-5, 6),
        "axes.prop_cycle": rcsetup.cycler(
            color=[look.color for look in families],
            linestyle=[look.linestyle for look in families],
        ),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "axes.axisbelow": True,
        "axes.titlesize": 9,
        "axes.titlelocation": "left",
        "grid.color": FAINT,
        "grid.linewidth": 0.6,
        "lines.linewidth": 1.6,
        "lines.markersize": 4,
        "legend.frameon": False,
        "legend.handlelength": 3,
        # Either would give a settled figure a layout engine again.
        **dict.fromkeys(["figure.autolayout", "figure.constrained_layout.use"], False),
        "svg.fonttype": "none",
        "svg.hashsalt": "foldbook",
        "svg.image_inline": True,
        **dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], MUTED),
        **dict.fromkeys(["text.color", "axes.labelcolor"], INK),
    }
