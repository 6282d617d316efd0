"""Build the book from the bundled chapters, on any study."""

import json
import re
import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import yaml

from foldbook import bundled
from foldbook.datasets import prepare
from foldbook.errors import FoldbookError
from foldbook.options import Options
from foldbook.options.declared import READING
from foldbook.publishing import quarto
from foldbook.publishing.output import publish
from foldbook.publishing.scratch import scratch_folder
from foldbook.studies.analysis import Analysis
from foldbook.studies.study_file import study_file_text
from foldbook.tables import read_table
from foldbook.teaching.book.lesson import PINNED, check_suitable
from foldbook.views.markdown import escape

PDF, KEY = "foldbook.pdf", "key.pdf"
_LEFTOVERS = shutil.ignore_patterns(".*", "*_files", "*.quarto_ipynb*", "__pycache__", KEY)
_README = """\
# The book, to edit

This folder is a Quarto project. In it, with foldbook installed:

    foldbook quarto render     # the HTML and the PDF, in _book/
    foldbook quarto preview    # the HTML, rendered again whenever you save
    foldbook quarto render chapters/key.qmd    # the instructor's key, as chapters/key.pdf

| To change | Edit |
|---|---|
| the words, code and exercises | `index.qmd` and `chapters/*.qmd` |
| the answers | `chapters/answers.qmd`, and for instructors `chapters/key.qmd` |
| the title, the author, or which chapters appear | `_quarto.yml` |
| the data, its labels and units, or the folds | `study.yml`, and the subtitle in `_quarto.yml` |
| the look | `chapters/theme/` |

`foldbook book` always starts from foldbook's own chapters, so it will not show your changes.

`data/` holds a copy of the whole table, unused columns included. `_book/` holds neither that nor
the key. To run the labs on your table, students need only `study.yml` and `data/`.
"""


def build_book(
    out: Path,
    table: Path,
    options: Options,
    source: Path | None = None,
    *,
    key: Path | None = None,
    authors: Sequence[str] = (),
) -> None:
    """Write the book to ``out`` as HTML, labs and one PDF, with its chapters run on ``table``.

    With ``source``, also write there a Quarto project to edit, which holds the study and its data.
    With ``key``, also write there the answers that the book withholds.
    """
    for flag, folder, held in (("--source", source, "whole table"), ("--key", key, "answers")):
        if folder is not None and folder.resolve().is_relative_to(out.resolve()):
            raise FoldbookError(f"{flag} holds the {held}, so choose a folder outside --out.")
    options = options.updated(**PINNED)
    with ExitStack() as together:
        stage = together.enter_context(publish(out, ["index.html", PDF], product="book"))
        key_stage = key and together.enter_context(publish(key, [KEY], product="book-key"))
        project = together.enter_context(scratch_folder())
        # Run the study once, so that bad data is refused in plain words before Quarto starts.
        cells = read_table(table, **{name: getattr(options, name) for name in READING})
        check_suitable(Analysis.run(prepare(cells, options)))
        if source is not None:
            with publish(source, keep=[table], product="book-source") as editable:
                write_project(editable, table, options, authors)
        write_project(project, table, options, authors)
        render_project(project, stage)
        if key_stage:
            quarto.run(["render", "chapters/key.qmd"], project)
            shutil.copyfile(project / "chapters" / KEY, key_stage / KEY)


def write_project(folder: Path, table: Path, options: Options, authors: Sequence[str] = ()) -> None:
    """Copy the book's sources, the study and its data to ``folder``."""
    copy_study(folder, table, options)
    root = bundled.root()
    shutil.copyfile(root / "index.qmd", folder / "index.qmd")
    shutil.copytree(root / "chapters", folder / "chapters", ignore=_LEFTOVERS)
    settings = (root / "_quarto.yml").read_text(encoding="utf-8")
    (folder / "_quarto.yml").write_text(_titled(settings, table, options, authors), "utf-8")
    (folder / "README.md").write_text(_README, encoding="utf-8")


def copy_study(folder: Path, table: Path, options: Options) -> None:
    """Write ``study.yml`` in ``folder``, pointing at a copy of ``table`` in ``data/``."""
    (folder / "data").mkdir(exist_ok=True)
    shutil.copyfile(table, folder / "data" / table.name)
    text = study_file_text(options, f"data/{table.name}")
    (folder / "study.yml").write_text(text, encoding="utf-8")


def render_project(project: Path, out: Path) -> None:
    """Render a throwaway project to both formats, running each chapter's code only once.

    Chapters emit Markdown that suits either format, so the results frozen for the HTML can be
    handed to Typst. They go with the project, and so can never be stale.
    """
    render = ["render", "--metadata", "freeze:true", "--to"]
    quarto.run([*render, "html"], project, progress=True)
    shutil.copytree(project / "_book", out, dirs_exist_ok=True)
    for results in list(project.glob("_freeze/**/execute-results/html.json")):
        shutil.copyfile(results, results.with_name("typ.json"))
    quarto.run([*render, "typst"], project)
    shutil.copyfile(project / "_book" / PDF, out / PDF)


def _titled(settings: str, table: Path, options: Options, authors: Sequence[str]) -> str:
    """Name the data and the authors in place, since rewriting the YAML would lose its comments."""
    subtitle = yaml.safe_load(settings)["book"]["subtitle"]
    if not bundled.is_gas(table):
        data = f"“{options.title}” ({table.name})" if options.title else f"the data in {table.name}"
        subtitle += f", worked on {escape(data)}"
    # A literal name is not split into given and family names.
    page = {"subtitle": subtitle, "author": [{"name": {"literal": escape(n)}} for n in authors]}
    lines = [f"  {k}: {json.dumps(v, ensure_ascii=False)}" for k, v in page.items() if v]
    return re.sub(r"(?m)^  subtitle: .*", lambda _: "\n".join(lines), settings, count=1)
