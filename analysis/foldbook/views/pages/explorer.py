"""Every group in one HTML table, to search, sort and open. The browser draws each fit itself."""

from importlib.resources import files
from typing import Any

from foldbook.studies.by_group import GroupedAnalysis
from foldbook.views import groups, raw_html
from foldbook.views.markdown import one_line
from foldbook.wording import MISSING


def explorer(study: GroupedAnalysis, rows: list[groups.Row]) -> str:
    headings, summaries = groups.headings(rows), study.summaries
    entries: list[dict[str, Any]] = [
        {
            "cells": [
                (one_line(row.name), row.name),
                *(row.cells.get(heading, (MISSING, None)) for heading in headings),
                (", ".join(row.concerns), len(row.concerns)),
            ],
            **summaries[row.name].details,
        }
        for row in rows
    ]
    nothing = [(MISSING, None)] * len(headings)
    entries += [
        {"cells": [(one_line(name), name), *nothing, ("not analysed", 0.5)], "said": why}
        for name, why in study.failed.items()
    ]
    table = {"headings": [str(study.options.by), *headings, groups.LOOK], "groups": entries}
    script = files(__package__).joinpath("explorer.js").read_text(encoding="utf-8")
    return (
        '<div id="explorer" class="stacked"><noscript>This table needs JavaScript. results.csv has '
        f"the same numbers.</noscript></div>\n{raw_html.data('groups', table)}\n"
        f"<script>\n{script}</script>"
    )
