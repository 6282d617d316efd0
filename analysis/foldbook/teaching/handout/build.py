"""Write the handout's folder, and the Quarto project from which an instructor can change it."""

import logging
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path, PurePosixPath

import yaml

from foldbook.datasets import prepare
from foldbook.errors import FoldbookError
from foldbook.options import Options
from foldbook.options.declared import READING
from foldbook.publishing.document import FONTS, Paper, render_all, write_source, write_theme
from foldbook.publishing.output import publish
from foldbook.tables import read_table
from foldbook.teaching.handout.kit import INSTRUCTOR, Kit, Piece, make_kit
from foldbook.teaching.handout.samples import write_files
from foldbook.teaching.handout.settings import check_options
from foldbook.teaching.handout.writing import fill

log = logging.getLogger("foldbook")

MOST_VARIANTS = 40


def build_handout(
    table: Path,
    options: Options,
    out: Path,
    *,
    variants: int = 1,
    paper: Paper = "letter",
    source: Path | None = None,
) -> None:
    """Write the students' files in `out` and the keys in `out/instructor`, all or none."""
    _check_request(variants, out, source)
    check_options(options)
    log.info("Working the exercises")
    read = read_table(table, **{name: getattr(options, name) for name in READING})
    kit = make_kit(prepare(read, options), variants)
    files = [(p.document, format, name) for p in kit.pieces for format, name in p.files.items()]
    names = [*kit.files, *kit.quizzes, *(name for *_, name in files)]
    with ExitStack() as both:
        stage = both.enter_context(publish(out, names, product="handout"))
        if source is not None:
            sources = [f"{piece.path}.qmd" for piece in kit.pieces]
            editable = both.enter_context(publish(source, sources, product="handout-source"))
            write_project(kit, editable, paper)
        write_files(kit.files | kit.quizzes, stage)
        render_all([(document, format, stage / name) for document, format, name in files], paper)


def write_project(kit: Kit, folder: Path, paper: Paper) -> None:
    """Two projects, one inside the other, so that no setting can mix the keys with the rest."""
    public = [piece for piece in kit.pieces if not piece.is_secret]
    keys = [p._replace(path=PurePosixPath(p.path.name)) for p in kit.pieces if p.is_secret]
    _write_one_project(public, kit.files, folder, "_students", paper)
    _write_one_project(keys, [], folder / INSTRUCTOR, "_keys", paper)
    write_files(kit.files | {"README.md": fill("source-readme").encode()}, folder)


def _write_one_project(
    pieces: list[Piece], resources: Iterable[str], folder: Path, output: str, paper: Paper
) -> None:
    write_theme(folder, {format for piece in pieces for format in piece.formats}, paper)
    (folder / "theme" / "fonts").mkdir()
    for name in ("DejaVuSans.ttf", "LICENSE_DEJAVU"):
        shutil.copyfile(FONTS / name, folder / "theme" / "fonts" / name)
    for document, formats, path in pieces:
        theme = "../" * (len(path.parts) - 1) + "theme"
        write_source(document, formats, folder / f"{path}.qmd", paper, theme)
    sources = [f"{piece.path}.qmd" for piece in pieces]
    project = {"output-dir": output, "render": sources, "resources": list(resources)}
    write_files({"_quarto.yml": yaml.safe_dump({"project": project}).encode()}, folder)


def _check_request(variants: int, out: Path, source: Path | None) -> None:
    if not 1 <= variants <= MOST_VARIANTS:
        raise FoldbookError(f"--variants must be from 1 to {MOST_VARIANTS}, not {variants}.")
    if source is None:
        return
    editable, public = source.resolve(), out.resolve()
    if editable.is_relative_to(public) and public / INSTRUCTOR not in editable.parents:
        raise FoldbookError(
            f"--source holds the solutions, so students would find them in {out}. "
            f"Choose a folder outside it, or {out / INSTRUCTOR / 'source'}."
        )
