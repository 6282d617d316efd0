"""HTML that passes through Quarto untouched, for what is too long or too lively for Markdown."""

import json
import re
from typing import Any

import pandas as pd

from foldbook.views.markdown import cells, is_numeric, one_line

# Besides HTML's own, those that would close the block or begin a shortcode or a reference.
_SPECIAL = re.compile(r"""[&<>"'`{}@$:]""")


def block(html: str) -> str:
    """Markdown that only the HTML format shows."""
    return f"```{{=html}}\n{html}\n```"


def text(value: object) -> str:
    return _SPECIAL.sub(lambda letter: f"&#{ord(letter[0])};", one_line(value))


def data(name: str, value: Any) -> str:
    """JSON for a script to read. Only its strings can hold the letters that are replaced."""
    written = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    safe = re.sub("[<>&`@$]", lambda letter: f"\\u{ord(letter[0]):04x}", written)
    return f'<script type="application/json" id="{name}">{safe}</script>'


def table(frame: pd.DataFrame) -> str:
    headings, columns = [], []
    for heading, values in frame.items():
        written = cells(values)
        kind = ' class="number"' * is_numeric(written)
        headings.append(f"<th{kind}>{text(heading)}</th>")
        columns.append([f'<td{kind} data-label="{text(heading)}">{text(c)}</td>' for c in written])
    rows = "\n".join(f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))
    return (
        f'<table data-quarto-disable-processing="true"><thead><tr>{"".join(headings)}</tr></thead>'
        f"<tbody>{rows}</tbody></table>"
    )
