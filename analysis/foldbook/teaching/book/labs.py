"""Each chapter's lab notebook, made from the chapter so that nothing is written twice."""

import re
from collections.abc import Iterator

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from foldbook.teaching.book import sources
from foldbook.views.markdown import Markup

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_HOW = """\
Run the cells in order, and say what you expect before you run each one.
The chapter explains the results, and the tasks at the end are for you.
Later cells reuse names such as `x` and `y`, so run a section again before you build on it.
`teaching.load()` reads the `study.yml` that is beside this notebook, or else the gas bills."""


def lab(name: str) -> Markup:
    """Write the notebook of `chapters/NAME.qmd` in the project, and return a link to it."""
    file = sources.project() / "labs" / f"{name}.ipynb"
    file.parent.mkdir(exist_ok=True)
    nbformat.write(notebook(name), file)
    return Markup(f"[`labs/{file.name}`]{{.lab}}")


def notebook(name: str) -> nbformat.NotebookNode:
    """The chapter's objectives, its code with the words that lead to it, and its tasks."""
    ((number, text),) = ((n, text) for n, file, text in sources.chapters() if file.stem == name)
    title = re.findall(r"(?m)^# ([^{\n]*)", text)[0].strip()
    aims = re.findall(r"(?ms)^::: \{\.objectives\}\n(.*?)^:::", text)
    cells = [
        _words(f"# Lab {number}: {title}", *(f"You will learn to:\n\n{a}" for a in aims), _HOW)
    ]
    body, *ending = re.split(r"(?m)^(?=## (?:Summary|Lab|Exercises)$)", text)
    cells += _worked(body)
    for section in ending:
        if section.startswith("## Lab"):
            cells += _to_do("## Your turn", re.findall(r"(?m)^\d+\. .*", section))
        elif asked := sources.EXERCISE.findall(section):
            cells += _to_do("## Exercises", [f"**@{label}.**\n{words}" for label, words in asked])
    for position, cell in enumerate(cells):
        cell.id = f"cell-{position}"  # or the same chapter would give a new file each time
    return new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})


def _worked(body: str) -> Iterator[nbformat.NotebookNode]:
    """Each visible cell, after the headings, equations and paragraphs that lead up to it."""
    kept, start = [], 0
    for cell in sources.CELL.finditer(body):
        between, start = body[start : cell.start()].strip().split("\n\n"), cell.end()
        shown = sources.is_visible(cell[1])
        around = ["", *between, "```" * shown]
        for before, paragraph, after in zip(around, between, around[2:], strict=False):
            wanted = paragraph.startswith(("##", "$$")) or after.startswith(("$$", "```"))
            if (wanted or before.startswith(("##", "$$"))) and paragraph[:2] not in (
                "::",
                "{{",
                "# ",
            ):
                # A chapter has one sentence to a line. Those that quote a result stay behind.
                kept.append(re.sub(r"(?m)^.*`\{python\}.*\n?| \{#sec-.*", "", paragraph))
        if shown:
            yield from [_words(*kept)] if any(kept) else []
            yield new_code_cell(cell[2].strip())
            kept = []


def _to_do(heading: str, tasks: list[str]) -> list[nbformat.NotebookNode]:
    return [_words(heading), *(cell for task in tasks for cell in (_words(task), new_code_cell()))]


def _words(*paragraphs: str) -> nbformat.NotebookNode:
    text = "\n\n".join(filter(None, map(str.strip, paragraphs)))
    return new_markdown_cell(sources.standalone(text))
