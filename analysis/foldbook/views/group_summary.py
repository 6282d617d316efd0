"""All that a study by group says of every group. Each is made in the group's worker."""

import re
from typing import Any, NamedTuple

import numpy as np

from foldbook.core import Finding
from foldbook.datasets import Dropped
from foldbook.studies.reported import Reported
from foldbook.studies.selection import ONLY_NOISE
from foldbook.views.figures.thumbnail import thumbnail
from foldbook.views.markdown import one_line
from foldbook.views.sentences import answer
from foldbook.views.sentences.presenter import presenter
from foldbook.views.sentences.quantities import family_name
from foldbook.wording import MISSING, percent, roughly

#: Dots in one picture and in all, and letters of an equation: these bound the size of the HTML.
MOST_DOTS, ALL_DOTS, MOST_LETTERS = 400, 1_000_000, 1_500


class Summary(NamedTuple):
    """`cells` are for the overview, `numbers` for results.csv and `details` for the browser."""

    chosen: str
    is_mean: bool
    is_tested: bool
    is_plain: bool
    findings: tuple[Finding, ...]
    dropped: tuple[Dropped, ...]
    cells: dict[str, tuple[str, Any]]
    numbers: dict[str, Any]
    details: dict[str, Any]


def summarise(group: Reported, groups: int) -> Summary:
    details = {
        "said": answer.headline(group),
        "equation": shortened(group.results.equation),
        "warnings": [f"{each.message} {each.remedy}" for each in group.findings],
        "picture": thumbnail(group, min(max(ALL_DOTS // groups, 40), MOST_DOTS)),
    }
    return Summary(
        group.chosen,
        group.is_mean,
        group.test is not None,
        ONLY_NOISE in group.selection.left_out.values(),
        group.findings,
        group.data.dropped,
        _cells(group),
        _numbers(group),
        details,
    )


def shortened(equation: str, most: int = MOST_LETTERS) -> str:
    """As many whole terms as there is room for."""
    text = one_line(equation)
    if len(text) <= most:
        return text
    whole = re.sub(r" [+−] [\d.e+-]+ × (?!.* [+−] [\d.e+-]+ × ).*", "", text[:most])
    return f"{whole} … (results.csv has all of it)"


def _cells(group: Reported) -> dict[str, tuple[str, Any]]:
    scores, options, model = group.held_out.scores, group.options, family_name(group.chosen)
    rmse = 0.0 if group.is_exact else group.expected_mse.estimate**0.5
    cells: dict[str, tuple[str, Any]] = {"rows": (f"{len(group.data):,}", len(group.data))}
    cells["model"] = model, model
    if group.x and not options.x and len(group.data.columns) > 1:
        used = group.curve.family.accepts == "curve"
        cells["x"] = (group.x.name, group.x.name) if used else (MISSING, None)
    cells["RMSE"] = roughly(rmse), rmse
    shares = {"CV(RMSE)": scores.cv_rmse, "NMBE": scores.nmbe}
    for heading, share in (
        shares.items() if options.flat else [("share of average", scores.cv_rmse)]
    ):
        cells[heading] = MISSING if share is None else percent(share, 1), share
    return cells | presenter(group.chosen).group_cells(group)


def _numbers(group: Reported) -> dict[str, Any]:
    scores, interval = group.held_out.scores, group.expected_mse.interval
    lower, upper = np.sqrt(interval or (np.nan, np.nan))
    row = {
        "rows": len(group.data),
        "chosen": group.chosen,
        "x": group.x and group.x.name,
        "rmse": group.expected_mse.estimate**0.5,
        "rmse_lower": lower,
        "rmse_upper": upper,
        "mean_rmse": group.baseline_mse.estimate**0.5,
        "cv_rmse": scores.cv_rmse,
        "nmbe": scores.nmbe,
        "equation": group.results.equation,
        "findings": " ".join(finding.kind for finding in group.findings),
    }
    for name in group.families:
        row |= presenter(name).group_numbers(group)
    return row
