"""A slider in HTML: two drawn panels, each under an SVG path that is worked out for every step."""

import base64
import json
import re
from importlib.resources import files

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from foldbook.core.rows import Array
from foldbook.teaching.sliders.scenes import Scene
from foldbook.views import style
from foldbook.views.markdown import one_line

_INCHES = np.array([style.WIDTH / 2, 2.7])
_UNITS_PER_POINT = 10  # fine enough for whole numbers, which keep the page small
_SIZE = (_INCHES * 72 * _UNITS_PER_POINT).round().astype(int)
_COLOUR = style.LOOKS["bent-line"].color


@style.styled()
def widget(scene: Scene, name: str) -> tuple[str, str]:
    """The slider as HTML that needs no other file, and its caption as plain text."""
    left, right = (style.new_figure(*_INCHES[::-1]).subplots() for _ in range(2))
    picture, (curve, points) = scene.picture.background(left), scene.draw_curve(right)
    # Saving settles the layout, so it comes before any path is worked out.
    images = [_image(left, picture.alt), _image(right, curve.alt)]
    frames = [
        [_path(_placed(left, trace)), _pin(right, point), one_line(scene.readout(step))]
        for step, (trace, point) in enumerate(zip(scene.picture.traces, points, strict=True))
    ]
    fit, pin, readout = frames[scene.chosen]
    x, y, width, height = _frame(left)
    script, sheet = (
        files(__package__).joinpath(f"slider.{kind}").read_text("utf-8") for kind in ("js", "css")
    )
    overlay = f'<svg viewBox="0 0 {_SIZE[0]} {_SIZE[1]}" aria-hidden="true">'
    html = f"""\
<div class="slider" style="--slider: {_COLOUR}" data-frames="{_inert(json.dumps(frames))}">
<style>{sheet}</style>
<div class="slider-panel">{images[0]}{overlay}
<svg x="{x}" y="{y}" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}">
<path class="slider-fit" stroke-width="{scene.picture.line_width * _UNITS_PER_POINT}" d="{fit}"/>
</svg></svg></div>
<div class="slider-controls">
<label for="{name}">{scene.control}</label>
<input id="{name}" type="range" max="{len(frames) - 1}" value="{scene.chosen}" autocomplete="off" disabled>
<b>● Now</b><span class="slider-readout">{_inert(readout)}</span>
<b>○ Best</b><span class="slider-best">{_inert(readout)}</span>
</div>
<div class="slider-panel">{images[1]}{overlay}<path class="slider-pin" d="{pin}"/></svg></div>
<script>{script}</script>
</div>"""  # noqa: E501
    how = "Drag the slider, or use the arrow keys, to move the fit and its dot on the curve."
    return html, scene.caption(how, picture, curve)


def _image(axes: Axes, alt: str) -> str:
    figure = axes.get_figure()
    assert isinstance(figure, Figure)
    drawing = base64.b64encode(style.svg(figure)).decode()
    return f'<img src="data:image/svg+xml;base64,{drawing}" alt="{_inert(one_line(alt))}">'


def _placed(axes: Axes, points: Array) -> Array:
    """Data as places on the overlay. A wild fit is held a few panels away."""
    shares = (axes.transData - axes.figure.transFigure).transform(points)
    return np.clip(shares * (1, -1) + (0, 1), -20, 20) * _SIZE


def _frame(axes: Axes) -> list[int]:
    """The axes' left, top, width and height on the overlay."""
    box = axes.get_position()
    shares = np.array([box.x0, 1 - box.y1, box.width, box.height])
    return [round(length) for length in shares * np.tile(_SIZE, 2)]


def _path(places: Array) -> str:
    """A line through the places, broken at each NaN."""
    pairs = " ".join("M" if np.isnan(x + y) else f"{x:.0f} {y:.0f}" for x, y in places)
    return f"M {pairs}".removesuffix(" M")


def _pin(axes: Axes, point: Array) -> str:
    """A dot, on a stem from the horizontal axis."""
    (x, y), (_, top, _, height) = _placed(axes, point), _frame(axes)
    radius = 3 * _UNITS_PER_POINT
    half = f"a {radius} {radius} 0 0 0 0"
    dot = f"m 0 {-radius} {half} {2 * radius} {half} {-2 * radius}"
    return f"M {x:.0f} {top + height} V {y:.0f} {dot}"


def _inert(text: str) -> str:
    """Text that neither HTML nor Quarto's shortcodes can read as an instruction."""
    return re.sub(r"""[&<>"'`{}]""", lambda mark: f"&#{ord(mark[0])};", text)
