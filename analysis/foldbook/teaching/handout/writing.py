"""Fill in the templates. Whatever goes into one is escaped, unless it is `Markup`."""

import json
import re
from decimal import Decimal
from numbers import Real
from typing import Any

import jinja2

from foldbook import wording
from foldbook.teaching.handout.error_table import printed
from foldbook.teaching.handout.lab import rounded
from foldbook.teaching.handout.marks import STAGES, heading
from foldbook.views.markdown import Markup, escape
from foldbook.views.sentences.quantities import family_name, the, titled


def fill(template: str, **facts: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.md.jinja").render(facts)


def notebook(markdown: str) -> str:
    """A notebook that has not been run, with a code cell for each fenced block."""
    cells: list[dict[str, Any]] = []
    for position, text in enumerate(re.split(r"^```(?:python)?$", markdown, flags=re.MULTILINE)):
        code: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
        kind = code if position % 2 else {"cell_type": "markdown"}
        if source := text.strip():
            cells.append({**kind, "id": f"cell-{position}", "metadata": {}, "source": source})
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    whole = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1, ensure_ascii=False)


def _as_text(value: object) -> str:
    if isinstance(value, Markup):
        return value
    if isinstance(value, Decimal):
        return printed(value)
    return wording.number(float(value), 5, trim=True) if isinstance(value, Real) else escape(value)


# Jinja's own comments would swallow Quarto's {#labels}.
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("foldbook.teaching.handout"),
    undefined=jinja2.StrictUndefined,
    finalize=_as_text,
    keep_trailing_newline=True,
    trim_blocks=True,
    lstrip_blocks=True,
    comment_start_string="{##",
    comment_end_string="##}",
)
_TEMPLATES.globals |= {"stages": STAGES, "exercise": heading}
_TEMPLATES.filters |= {
    "code": lambda value: Markup(repr(value)),
    "as_in_lab": lambda value: Markup(rounded(value)),
    "verbatim": Markup,
    "family_name": family_name,
    "the": the,
    "listing": wording.listing,
    "plural": wording.plural,
    "titled": lambda column: titled(column.label, column.unit),
}
