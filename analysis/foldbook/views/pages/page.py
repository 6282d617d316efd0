"""A document under construction, and the title and record that open and close every report."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from foldbook.options import Options
from foldbook.studies import reported
from foldbook.studies.analysis import Analysis
from foldbook.views import markdown, style
from foldbook.views.figures.drawing import Caption
from foldbook.views.markdown import escape
from foldbook.views.sentences.quantities import sentences, target
from foldbook.wording import listing

Panel = Callable[[Axes], Caption]
_ESCAPED_FLAG = re.compile(rf"(?<!\S){re.escape(escape('--'))}((?:[a-z]|\\-(?=[a-z]))+)")
# These are told elsewhere in the report, or do not change the result.
_NOT_LISTED = ("labels", "units", "exclude", "title", "to", "jobs", "names")


@style.styled()
def compose(
    panels: Sequence[Panel], height: float = 3.0, across: int = 3, titles: Sequence[str] = ()
) -> tuple[Figure, Caption]:
    """One figure with a row of `height` inches for every `across` panels, and its caption."""
    across = min(across, len(panels))
    down = -(-len(panels) // across)
    figure, texts, alts = style.new_figure(height * down), [], []
    for position, draw in enumerate(panels):
        axes = figure.add_subplot(down, across, position + 1)
        caption = draw(axes)
        letter = f"({chr(ord('a') + position)})" if len(panels) > 1 else ""
        axes.set_title(titles[position] if titles else letter)
        texts.append(sentences(letter, caption.text))
        alts.append(sentences(axes.get_title("left"), caption.alt))
    return figure, Caption(sentences(*texts), sentences(*alts))


@dataclass
class Page:
    """Every method takes plain text and escapes it, so a user's text can only ever be text."""

    title: str
    subtitle: str
    blocks: list[str] = field(default_factory=list)
    figures: dict[str, Figure] = field(default_factory=dict)

    @property
    def markdown(self) -> str:
        return "\n\n".join(self.blocks)

    def heading(self, text: str, level: int = 2) -> None:
        self.blocks.append(f"{'#' * level} {escape(text)}")

    def lead(self, text: str) -> None:
        self.blocks.append(f"**{escape(text)}**")

    def say(self, *parts: object) -> None:
        """A paragraph of the parts that apply, if any does."""
        if text := sentences(*parts):
            self.blocks.append(_prose(text))

    def quote(self, text: str) -> None:
        self.blocks.append(f"> {escape(text)}")

    def bullets(self, items: Iterable[str]) -> None:
        if lines := [f"- {_prose(item)}" for item in items if item]:
            self.blocks.append("\n".join(lines))

    def table(self, name: str, frame: pd.DataFrame, caption: str, digits: int = 3) -> None:
        self.blocks.append(markdown.table(frame, escape(caption), name, digits=digits))

    def draw(self, name: str, panels: Sequence[Panel], *layout: Any, caption: str = "") -> None:
        """`layout` is that of `compose`."""
        self.figure(name, compose(panels, *layout), caption)

    def figure(self, name: str, composed: tuple[Figure, Caption], caption: str = "") -> None:
        """`caption` replaces the panels' own, where they would repeat one another."""
        self.figures[name], own = composed
        self.blocks.append(markdown.image(name, escape(caption or own.text), own.alt))


def _prose(text: str) -> str:
    """Options are set as code, or a copied one would bring the escape's invisible character."""
    return _ESCAPED_FLAG.sub(lambda flag: "`--" + flag[1].replace("\\", "") + "`", escape(text))


def title(study: Analysis) -> str:
    named = study.x and study.options.x
    source = f" from {study.x.label}" if named and study.x else ""
    return study.options.title or f"Predicting {target(study).label}{source}"


def subtitle(source: str | None, size: str) -> str:
    return f"A cross-validated study of {size}" + (f" from {source}" if source else "")


def record(page: Page, options: Options, digest: str) -> None:
    """The settings, the seed, the versions and the hash of the data."""
    defaults = Options(y=options.y).to_dict() | {"y": None, "seed": None}
    settings = [
        f"{name.replace('_', '-')}: {_shown(value)}"
        for name, value in options.to_dict().items()
        if value != defaults[name] and name not in _NOT_LISTED
    ]
    versions = reported.versions()
    page.bullets(
        [
            f"Settings: {'; '.join(settings)}. The rest are defaults.",
            f"Versions: {listing(f'{name} {number}' for name, number in versions.items())}.",
            f"SHA-256 of the data: {digest}",
            "To repeat this study on new data: foldbook report study.yml --data FILE",
        ]
    )


def _shown(value: object) -> str:
    if not isinstance(value, list):
        return {"True": "on", "False": "off"}[str(value)] if isinstance(value, bool) else str(value)
    items = [str(item).removesuffix(".0") for item in value]
    return ", ".join(items if len(items) <= 10 else [*items[:3], "…", items[-1]])
