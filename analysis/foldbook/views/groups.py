"""Tables and sentences that sum up a study by group."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from foldbook.studies.by_group import GroupedAnalysis
from foldbook.views.group_summary import Summary
from foldbook.views.sentences.quantities import amount, amounts, sentences, target, the
from foldbook.wording import MISSING, listing, plural

LOOK = "needs a look"
WHY_LOOK = (
    "A group needs a look if its error, as a share of its average, is over twice the median "
    "group’s; if nothing beats its mean although most groups have a model; or if it has a warning "
    "about its data that most groups lack."
)
# These are about the model's intervals and settings, and no reason to visit a meter.
_MILD = ("changing-spread", "collinearity", "edge-of-grid", "bend-at-edge")


class Row(NamedTuple):
    """One group in the overview. A cell is its text, and the value that it sorts by."""

    name: str
    cells: dict[str, tuple[str, Any]]
    concerns: list[str]


def headline(study: GroupedAnalysis) -> str:
    """Which families were chosen, and how often."""
    counts = Counter(group.chosen for group in study.summaries.values()).most_common()
    choices = listing(f"{the(name)} for {count:,}" for name, count in counts)
    total = len(study.groups) + len(study.failed)
    if len(counts) == 1 and counts[0][1] == total > 1:
        choices = f"{the(counts[0][0])} for every one"
    failed = f"; {len(study.failed):,} could not be analysed" if study.failed else ""
    return f"Of {plural(total, 'group')} by {study.options.by}, the choice is {choices}{failed}."


def errors(study: GroupedAnalysis) -> str:
    """How the error on new rows varies among the groups."""
    each = [group.numbers for group in study.summaries.values()]
    if len(each) == 1:
        return ""
    rmse, baseline = np.array([(row["rmse"], row["mean_rmse"]) for row in each]).T
    y = target(next(iter(study.groups.values())))
    return sentences(
        f"On new rows, the typical error (RMSE) in {y.label} runs from "
        f"{amounts([rmse.min(), rmse.max()], y)}.",
        f"Its median is {amount(np.median(rmse), y)}, against {amount(np.median(baseline), y)} for "
        "each group’s mean alone.",
    )


def attention(study: GroupedAnalysis, rows: list[Row]) -> str:
    """Which groups need a look."""
    names = [f"“{row.name}”" for row in rows if row.concerns]
    if not names:
        return "No group stands out from the others."
    first = ", above all" if len(names) > 5 else ":"
    return f"{plural(len(names), 'group needs', 'groups need')} a look{first} {listing(names[:5])}."


def cautions(study: GroupedAnalysis) -> list[str]:
    """Each kind of finding: how many groups have it, and what it is in the first of them."""
    by_kind: dict[str, dict[str, str]] = {}
    for name, group in study.summaries.items():
        for finding in group.findings:
            by_kind.setdefault(finding.kind, {})[name] = finding.message
    return [
        sentences(
            f"For {study.options.by} “{first}”: {found[first]}",
            others and f"The same kind of warning applies to {plural(len(others), 'other group')}.",
        )
        for found in by_kind.values()
        for first, *others in [found]
    ]


def overview(study: GroupedAnalysis) -> list[Row]:
    """Those that need a look first; then by the error as a share of the average, largest first."""
    groups, half = study.summaries, len(study.groups) / 2
    shares = {name: group.numbers["cv_rmse"] or 0.0 for name, group in groups.items()}
    kinds = Counter(kind for group in groups.values() for kind in _warnings(group))
    usual, means = np.median(list(shares.values())), sum(g.is_mean for g in groups.values())
    rows = []
    for name, group in groups.items():
        concerns = ["large error"] * bool(shares[name] > 2 * usual > 1e-9)
        concerns += ["no pattern"] * (group.is_mean and means < half)
        concerns += [kind.replace("-", " ") for kind in _warnings(group) if kinds[kind] <= half]
        rows.append(Row(name, group.cells, concerns))
    return sorted(rows, key=lambda row: (-len(row.concerns), -shares[row.name]))


def headings(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(heading for row in rows for heading in row.cells))


def in_print(rows: list[Row]) -> pd.DataFrame:
    """The overview as text."""
    names = [heading for heading in headings(rows) if heading != "rows"]
    frame = pd.DataFrame(
        [[row.name, *(row.cells.get(name, (MISSING,))[0] for name in names)] for row in rows],
        columns=["group", *names],
    )
    concerns = [", ".join(row.concerns) for row in rows]
    return frame.assign(**{LOOK: concerns}) if any(concerns) else frame


def results(study: GroupedAnalysis) -> pd.DataFrame:
    """What results.csv holds: a row of numbers for each group, then the groups that failed."""
    rows = [{"group": name, **group.numbers} for name, group in study.summaries.items()]
    rows += [{"group": name, "failed": reason} for name, reason in study.failed.items()]
    frame = pd.DataFrame(rows).astype({"rows": "Int64"})
    last = [name for name in ("equation", "findings", "failed") if name in frame]
    return frame[[*frame.columns.drop(last), *last]]


def _warnings(group: Summary) -> list[str]:
    return list(dict.fromkeys(each.kind for each in group.findings if each.kind not in _MILD))
