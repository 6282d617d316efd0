"""The index, made from the chapters' marks: `[**bias**]{#term-bias}`, or with `entry="…"`."""

import re

from foldbook.teaching.book import sources
from foldbook.views.markdown import Markup

_MARK = re.compile(r'\[(?:\*\*([^\]]*)\*\*)?\]\{#(term-[\w-]+)(?: entry="([^"]*)")?\}')


def index() -> Markup:
    """Markdown that gives each term's chapters in HTML, and its pages in the PDF."""
    places: dict[str, list[tuple[str, str]]] = {}
    for number, file, text in sources.chapters():
        for words, label, entry in _MARK.findall(text):
            link = f"[Chapter {number}]({file.name}#{label})"
            page = f"`#context link(<{label}>)[#counter(page).at(<{label}>).first()]`{{=typst}}"
            places.setdefault(entry or words, []).append((link, page))
    terms = sorted(places, key=str.casefold)
    html, typst = (
        "\n".join(f"| {term}, {', '.join(each[side] for each in places[term])}" for term in terms)
        for side in (0, 1)
    )
    return Markup(
        f'::: {{.content-visible when-format="html"}}\n{html}\n:::\n\n'
        '::: {.content-visible when-format="typst"}\n'
        f"```{{=typst}}\n#columns(2)[\n```\n\n{typst}\n\n```{{=typst}}\n]\n```\n:::\n"
    )
