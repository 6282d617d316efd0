"""The chapters as text: their order, their code cells and what their labels will be called."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from foldbook import bundled
from foldbook.views.markdown import Markup

CELL = re.compile(r"(?ms)^```\{python\}\n((?:#\|[^\n]*\n)*)(.*?)^```$")
EXERCISE = re.compile(r"(?ms)^::: \{#(exr-[\w-]+)\}\n(.*?)(?:\n\[Answer\][^\n]*)?\n:::$")
# A group is named for the kind of thing, and holds its label less the prefix.
_NUMBERED = re.compile(
    r"\{#eq-(?P<eq>[\w-]+)|\{#exr-(?P<exr>[\w-]+)|\btable\(\s*\"(?P<tbl>[\w-]+)\""
    r"|(?:\bfigure\(\s*\"|include \w+/_)(?P<fig>(?!setup)[\w-]+)"
)
_NOUNS = {"eq": "Equation", "exr": "Exercise", "fig": "Figure", "tbl": "Table"}


def project() -> Path:
    """The Quarto project being rendered, or else foldbook's own."""
    # The key is no chapter, so Quarto takes its folder for a project.
    start = Path(os.environ.get("QUARTO_PROJECT_DIR") or bundled.root()).absolute()
    return next(each for each in (start, *start.parents) if (each / "_quarto.yml").is_file())


def chapters() -> Iterator[tuple[int, Path, str]]:
    """The number, file and text of each numbered chapter."""
    listed = yaml.safe_load((project() / "_quarto.yml").read_text("utf-8"))["book"]["chapters"]
    parts = (each["chapters"] if isinstance(each, dict) else [each] for each in listed)
    texts = {
        file: file.read_text("utf-8") for part in parts for file in map(project().joinpath, part)
    }
    numbered = [
        file for file, text in texts.items() if not re.search(r"(?m)^# .*\.unnumbered", text)
    ]
    for number, file in enumerate(numbered, 1):
        yield number, file, texts[file]


def is_visible(options: str) -> bool:
    """Whether the reader sees a cell that has these `#|` lines."""
    return not re.search(r"(echo|include): false", options)


def standalone(markdown: str) -> str:
    """With references written out, as `Equation 3.1`, for a lab or the key to quote."""
    names: dict[str, str] = {}
    for number, _, text in chapters():
        names |= dict.fromkeys(re.findall(r"\{#(sec-[\w-]+)", text), f"Chapter {number}")
        counts = dict.fromkeys(_NOUNS, 0)
        for found in _NUMBERED.finditer(text):
            kind = str(found.lastgroup)
            counts[kind] += 1
            label = f"{kind}-{'play-' * ('include' in found[0])}{found[kind]}"
            names[label] = f"{_NOUNS[kind]} {number}.{counts[kind]}"
    markdown = re.sub(r"\{#(eq-[\w-]+)\}", r"\n\n(@\1)", markdown)
    markdown = re.sub(r"\[(\*\*[^\]]*\*\*)?\]\{#term-[^}]*\}", r"\1", markdown)
    markdown = re.sub(r" ?\[@[^\]]*\]", "", markdown)
    markdown = re.sub(r"@([a-z]+)(\d{4})", lambda by: f"{by[1].title()} ({by[2]})", markdown)
    return re.sub(r"@(\w+(?:-\w+)+)", lambda label: names.get(label[1], label[0]), markdown)


def exercise(label: str) -> Markup:
    """The heading and the question of `@exr-LABEL`, for the key."""
    asked = {name: text for *_, source in chapters() for name, text in EXERCISE.findall(source)}
    return Markup(standalone(f"**@exr-{label}.** {asked[f'exr-{label}']}").replace("\n", " "))
