"""A document under construction, and the title and record that open and close every report."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from foldbook.options import Options
from foldbook.studies import reported
from foldbook.studies.analysis import Analysis
from foldbook.views import markdown, raw_html, style
from foldbook.views.figures.drawing import OFF_SCALE, Caption
from foldbook.views.figures.ticks import space_out
from foldbook.views.markdown import escape
from foldbook.views.sentences.quantities import sentences, target
from foldbook.wording import listing

Panel = Callable[[Axes], Caption]
CARD_WIDTH, PICTURE_WIDTH = 3.1, 5.0  # Inches. Wider figures could not be read on a phone.
MOST_BULLETS, MOST_FOLDED = 6, 2_000
_ESCAPED_FLAG = re.compile(rf"(?<!\S){re.escape(escape('--'))}((?:[a-z]|\\-(?=[a-z]))+)")
# These are told elsewhere in the report, or do not change the result.
_NOT_LISTED = ("labels", "units", "exclude", "title", "to", "jobs", "names")


@style.styled()
def compose(
    panels: Sequence[Panel],
    height: float = 3.0,
    across: int = 3,
    titles: Sequence[str] = (),
    width: float = style.WIDTH,
) -> tuple[Figure, Caption]:
    """One figure with a row of `height` inches for every `across` panels, and its caption."""
    across = min(across, len(panels))
    down = -(-len(panels) // across)
    figure, texts, alts = style.new_figure(height * down, width), [], []
    for position, draw in enumerate(panels):
        axes = figure.add_subplot(down, across, position + 1)
        caption = draw(axes)
        space_out(axes)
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
    inserts: dict[str, str] = field(default_factory=dict)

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

    def new_sheet(self) -> None:
        self.blocks.append(_div("new-sheet", ""))

    def bullets(self, items: Iterable[str], noun: str = "") -> None:
        """A long list of things that have a `noun` is cut short."""
        lines = [f"- {_prose(item)}" for item in items if item]
        if noun and len(lines) > MOST_BULLETS + 1:
            lines[MOST_BULLETS:] = [f"- {_prose(f'The other {noun} are in results.json.')}"]
        if lines:
            self.blocks.append("\n".join(lines))

    def table(self, name: str, frame: pd.DataFrame, caption: str, digits: int = 3) -> None:
        written = markdown.table(frame, escape(caption), name, digits=digits)
        self._exhibit(_div("stacked", written) if markdown.is_wide(frame, digits) else written)

    def long_table(self, name: str, frame: pd.DataFrame, caption: str, most: int = 24) -> None:
        """Folded away in HTML. On paper, the first `most` rows."""
        if len(frame) <= MOST_BULLETS * 2:
            return self.table(name, frame, caption)
        cut = "The first {:,} rows are shown; results.json has the rest."
        with self.on_paper():
            if most:
                said = sentences(caption, len(frame) > most and cut.format(most))
                self.table(name, frame.head(most), said)
            else:
                self.say(f"The HTML report has the table of {name}, and results.json its numbers.")
        said = sentences(caption, len(frame) > MOST_FOLDED and cut.format(MOST_FOLDED))
        rows, kind = frame.head(MOST_FOLDED), "stacked" * markdown.is_wide(frame)
        self.html(
            f'<details class="{kind}"><summary>Show the table of {name}</summary>'
            f"<p>{raw_html.text(said)}</p>{raw_html.table(rows)}</details>"
        )

    @contextmanager
    def on_paper(self) -> Iterator[None]:
        """What is added inside is left out of HTML."""
        start = len(self.blocks)
        yield
        self.blocks[start:] = [
            _div('{.content-hidden when-format="html"}', "\n\n".join(self.blocks[start:]))
        ]

    def html(self, finished: str) -> None:
        """The one method that does not escape: build its argument with `raw_html`."""
        self.inserts[place := f"<!--insert {len(self.inserts)}-->"] = finished
        self.blocks.append(f"```{{=html}}\n{place}\n```")

    def show(
        self, name: str, panels: Sequence[Panel], height: float, captions: Sequence[str] = ()
    ) -> None:
        """A figure for each panel, two abreast if there is room. `captions` replace theirs."""
        images, alone = [], len(panels) == 1
        for j, panel in enumerate(panels):
            own = name if alone else f"{name}-{j + 1}"
            width = PICTURE_WIDTH if alone else CARD_WIDTH
            self.figures[own], drawn = compose([panel], height, width=width)
            caption = (
                sentences(captions[j], OFF_SCALE * (OFF_SCALE in drawn.text))
                if captions
                else drawn.text
            )
            image = markdown.image(own, escape(caption), drawn.alt)
            images.append(_div("picture" if alone else "card", image))
        if images:
            self._exhibit(images[0] if alone else _div("cards", "\n\n".join(images)))

    def _exhibit(self, block: str) -> None:
        """A heading and its first paragraph stay on the page of the exhibit that they introduce."""
        if len(self.blocks) > 1 and self.blocks[-2][0] == "#" and self.blocks[-1][0] not in ":|`":
            self.blocks[-1] = _div("lead-in", self.blocks[-1])
        self.blocks.append(block)


def _div(kind: str, content: str) -> str:
    """The theme's layout.lua knows each kind."""
    return f"::: {kind}\n\n{content}\n\n:::"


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
