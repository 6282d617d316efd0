"""A study as a notebook shows it."""

from base64 import b64encode
from functools import partial
from html import escape

import pandas as pd

from foldbook.studies.by_group import GroupedAnalysis
from foldbook.studies.reported import Reported
from foldbook.views import groups, style, tables
from foldbook.views.figures import fit_figures
from foldbook.views.pages.page import compose
from foldbook.views.sentences import accuracy, answer
from foldbook.wording import MISSING, number

_MOST_GROUPS = 20


def study_html(study: Reported) -> str:
    figure, caption = compose([partial(fit_figures.fit, study=study)], 2.7)
    picture = b64encode(style.svg(figure)).decode()
    return _card(
        answer.headline(study),
        f"<p>{escape(accuracy.error(study))}</p>",
        f"<p><code>{escape(study.equation)}</code> {escape(answer.equation_key(study))}</p>",
        f'<img src="data:image/svg+xml;base64,{picture}" alt="{escape(caption.alt)}">',
        _table(tables.comparison(study)[["family", "best", "nested RMSE", "verdict"]]),
        _list(answer.cautions(study)),
    )


def groups_html(study: GroupedAnalysis) -> str:
    cut = f"<p>The {_MOST_GROUPS} groups that most need a look are shown.</p>" * (
        len(study.groups) > _MOST_GROUPS
    )
    table = _table(groups.in_print(groups.overview(study)[:_MOST_GROUPS]))
    return _card(groups.headline(study), table, cut, _list(groups.cautions(study)))


def _card(headline: str, *parts: str) -> str:
    """The classes keep MathJax from reading a dollar sign in a name as maths."""
    lead = f"<p><strong>{escape(headline)}</strong></p>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{lead}{"".join(parts)}</div>'


def _table(frame: pd.DataFrame) -> str:
    return frame.to_html(index=False, border=0, na_rep=MISSING, float_format=number)


def _list(items: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(item)}</li>' for item in items)}</ul>"
