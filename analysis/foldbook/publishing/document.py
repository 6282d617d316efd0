"""A finished document, and its rendering by Quarto with no kernel."""

import logging
import os
import shutil
import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import matplotlib as mpl
import yaml
from matplotlib.figure import Figure

from foldbook import bundled
from foldbook.errors import FoldbookError
from foldbook.publishing import quarto
from foldbook.publishing.scratch import scratch_folder
from foldbook.publishing.word import repair, write_reference
from foldbook.views import style
from foldbook.views.markdown import FIGURES, escape
from foldbook.wording import listing

log = logging.getLogger("foldbook")

Paper = Literal["letter", "a4"]
FONTS = Path(mpl.get_data_path()) / "fonts" / "ttf"  # those the figures were laid out in
_PAPERS = {"letter": "us-letter", "a4": "a4"}
_SUFFIXES = {"html": ".html", "pdf": ".pdf", "docx": ".docx", "revealjs": "-slides.html"}
# Without a project of its own, a document would join any in a folder above.
_PROJECT = "project: {type: default}\nfilters: [{at: post-quarto, path: theme/document/wait.lua}]\n"
_DRAWING = threading.Lock()  # matplotlib's settings are global


@dataclass(frozen=True)
class Document:
    """A plain-text title and subtitle, Markdown, and the figures it shows with ``image(name)``.

    Attributes:
        inserts: Finished HTML, by the comment that holds its place. Quarto never sees it.
    """

    title: str
    subtitle: str
    markdown: str
    figures: Mapping[str, Figure] = field(default_factory=dict)
    inserts: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def drawings(self) -> dict[str, bytes]:
        return {name: style.svg(figure) for name, figure in self.figures.items()}


def render(
    document: Document,
    formats: Iterable[str],
    directory: Path,
    stem: str,
    paper: Paper = "letter",
) -> list[Path]:
    """Write ``document`` to ``directory`` in each of html, pdf, docx and revealjs asked for."""
    targets = {format: directory / file_name(stem, format) for format in formats}
    render_all([(document, format, target) for format, target in targets.items()], paper)
    return list(targets.values())


def render_all(jobs: Sequence[tuple[Document, str, Path]], paper: Paper) -> None:
    """Write each document, in its format, to its file, several at a time."""
    if paper not in _PAPERS:
        raise FoldbookError(f"paper must be letter or a4, not {paper!r}.")
    if not jobs:
        return
    log.info("Typesetting %s", listing(dict.fromkeys(format for _, format, _ in jobs)))
    quarto.command()  # a first use installs it here, not in every thread
    pool = ThreadPoolExecutor(min((os.cpu_count() or 1) + 2, 8))
    try:
        started = [pool.submit(_render_one, *job, paper) for job in jobs]
        for done, future in enumerate(started, 1):
            future.result()
            if len(jobs) > len(_SUFFIXES):
                log.info("Typeset %d of %d files", done, len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)


def file_name(stem: str, format: str) -> str:
    """What :func:`render` calls its output, for a caller that must know beforehand."""
    if format not in _SUFFIXES:
        raise FoldbookError(f"The format must be one of {', '.join(_SUFFIXES)}, not {format!r}.")
    return stem + _SUFFIXES[format]


def write_theme(folder: Path, formats: Iterable[str], paper: Paper) -> None:
    """Put in ``folder`` the ``theme/`` that :func:`write_source` refers to."""
    unused = shutil.ignore_patterns("book", "formats.yml", "*.xml")
    shutil.copytree(_theme(), folder / "theme", ignore=unused)
    if "docx" in formats:
        write_reference(_theme() / "document" / "styles.xml", folder / "theme", paper)


def write_source(
    document: Document, formats: Sequence[str], file: Path, paper: Paper, theme: str = "theme"
) -> None:
    """Write a ``.qmd`` file and, beside it, its figures. ``theme`` is relative to the file."""
    _write_text(document, formats, file, paper, theme)
    _write_figures(document, formats, file.parent / FIGURES)


def _write_figures(document: Document, formats: Sequence[str], figures: Path) -> None:
    with _DRAWING:
        drawings = document.drawings
    for name, drawing in drawings.items():
        figures.mkdir(exist_ok=True)
        (figures / f"{name}.svg").write_bytes(drawing)
    if "docx" in formats and drawings:
        _rasterise(figures, list(drawings))


def _write_text(
    document: Document, formats: Sequence[str], file: Path, paper: Paper, theme: str
) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    text = (_theme() / "document" / "formats.yml").read_text(encoding="utf-8")
    known = yaml.safe_load(text.replace("theme/", f"{theme}/"))
    known["typst"]["papersize"] = _PAPERS[paper]
    writers = ["typst" if format == "pdf" else format for format in formats]
    titles = {"title": document.title, "subtitle": document.subtitle}
    header = {key: escape(text) for key, text in titles.items() if text}
    settings = known["all"] | {"format": {writer: known[writer] for writer in writers}}
    front = yaml.safe_dump(header | settings, allow_unicode=True, sort_keys=False, width=10**6)
    file.write_text(f"---\n{front}---\n\n{document.markdown}\n", encoding="utf-8")


def _render_one(document: Document, format: str, target: Path, paper: Paper) -> None:
    # Quarto's working files would collide in a shared folder.
    with scratch_folder() as folder:
        output = file_name("document", format)
        (folder / "_quarto.yml").write_text(_PROJECT, encoding="utf-8")
        write_theme(folder, [format], paper)
        _write_text(document, [format], folder / "document.qmd", paper, "theme")
        if format == "pdf":
            shutil.copytree(FONTS, folder / "theme" / "fonts")
        (unfinished := folder / "drawing").touch()  # It holds Quarto at wait.lua.

        def draw() -> None:
            try:
                _write_figures(document, [format], folder / FIGURES)
            finally:
                unfinished.unlink()

        quarto.run(["render", "document.qmd", "--output", output], folder, meanwhile=draw)
        if format == "docx":
            repair(folder / output)
        elif format == "html" and document.inserts:
            html = (folder / output).read_bytes()
            for place, insert in document.inserts.items():
                html = html.replace(place.encode(), insert.encode())
            (folder / output).write_bytes(html)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / output, target)


def _rasterise(figures: Path, names: list[str]) -> None:
    """Word needs pixels. Typst makes them from the SVG, finding fonts as it does for the PDF."""
    pages = "#pagebreak()".join(f'#image("{name}.svg")' for name in names)
    script = figures / "figures.typ"
    script.write_text(f"#set page(width: auto, height: auto, margin: 0pt)\n{pages}", "utf-8")
    arguments = [script.name, "{p}.png", "--ppi", "200", "--font-path", str(FONTS)]
    quarto.run(["typst", "compile", *arguments], figures)
    script.unlink()
    for page, name in enumerate(names, 1):
        (figures / f"{page}.png").replace(figures / f"{name}.png")


def _theme() -> Path:
    return bundled.root() / "chapters" / "theme"
