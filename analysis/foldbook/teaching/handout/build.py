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
from foldbook.options.declared import FAMILIES, READING
from foldbook.options.spelling import flag
from foldbook.publishing.document import FONTS, Paper, render_all, write_source, write_theme
from foldbook.publishing.output import publish
from foldbook.tables import read_table
from foldbook.teaching.handout.kit import INSTRUCTOR, Kit, Piece, make_kit
from foldbook.teaching.handout.samples import write_texts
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
    _check_options(options)
    log.info("Working the exercises")
    read = read_table(table, **{name: getattr(options, name) for name in READING})
    kit = make_kit(prepare(read, options.updated(max_bends=1)), variants)
    files = [(p.document, format, name) for p in kit.pieces for format, name in p.files.items()]
    names = [*kit.texts, *(name for *_, name in files)]
    with ExitStack() as both:
        stage = both.enter_context(publish(out, names, product="handout"))
        if source is not None:
            sources = [f"{piece.path}.qmd" for piece in kit.pieces]
            editable = both.enter_context(publish(source, sources, product="handout-source"))
            write_project(kit, editable, paper)
        write_texts(kit.texts, stage)
        render_all([(document, format, stage / name) for document, format, name in files], paper)


def write_project(kit: Kit, folder: Path, paper: Paper) -> None:
    """Two projects, one inside the other, so that no setting can mix the keys with the rest."""
    public = [piece for piece in kit.pieces if not piece.is_secret]
    keys = [p._replace(path=PurePosixPath(p.path.name)) for p in kit.pieces if p.is_secret]
    _write_one_project(public, kit.texts, folder, "_students", paper)
    _write_one_project(keys, [], folder / INSTRUCTOR, "_keys", paper)
    write_texts(kit.texts | {"README.md": fill("source-readme")}, folder)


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
    write_texts({"_quarto.yml": yaml.safe_dump({"project": project})}, folder)


def _check_options(options: Options) -> None:
    unweighted, shuffled = "counts every row alike", "deals single rows into folds at random"
    reasons = {
        "weights": options.weights and unweighted,
        "per": options.per and unweighted,
        "group": options.group and shuffled,
        "time": options.time and shuffled,
        "repeats": options.repeats > 1 and "has students repeat the folds themselves",
        "rule": options.rule != "min" and "has students apply both rules",
        "models": set(FAMILIES) - set(options.models) and "teaches all three families",
        "max_bends": (options.max_bends or 1) > 1 and "teaches one bend",
        "flat": options.flat and "teaches a bent line with two free slopes",
        "extras": options.extras and "has no stability figure or learning curve",
        "degrees": len(options.degrees) < 2 and "needs at least two degrees to compare",
    }
    for name, reason in reasons.items():
        if reason:
            raise FoldbookError(
                f"The handout {reason}, so it cannot honour this {flag(name)}. "
                "Leave it out, here or in the study file."
            )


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
