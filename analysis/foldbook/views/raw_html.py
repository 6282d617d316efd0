"""HTML for what is too long or too lively for Markdown, in which a user's text stays text."""

import html
from typing import Any

import pandas as pd

from foldbook.storage import encoded
from foldbook.views.markdown import cells, is_numeric, one_line


def text(value: object) -> str:
    return html.escape(one_line(value))


def data(name: str, value: Any) -> str:
    """JSON for a script to read, which no string in it can close."""
    safe = encoded(value).decode().replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{safe}</script>'


def table(frame: pd.DataFrame) -> str:
    headings, columns = [], []
    for heading, values in frame.items():
        written = cells(values)
        kind = ' class="number"' * is_numeric(written)
        headings.append(f"<th{kind}>{text(heading)}</th>")
        columns.append([f'<td{kind} data-label="{text(heading)}">{text(c)}</td>' for c in written])
    rows = "\n".join(f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))
    return f"<table><thead><tr>{''.join(headings)}</tr></thead><tbody>{rows}</tbody></table>"
