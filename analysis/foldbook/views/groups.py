"""Tables and sentences that sum up a study by group."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from foldbook.studies.by_group import GroupedAnalysis
from foldbook.studies.reported import Reported
from foldbook.views.families import bent_line as bends
from foldbook.views.sentences.quantities import (
    amount,
    amounts,
    bare,
    family_name,
    located,
    sentences,
    target,
    the,
)
from foldbook.wording import listing, percent, plural, rounded

_BENDS = "bend (95% interval)"


def headline(study: GroupedAnalysis) -> str:
    """Which families were chosen, and how often."""
    counts = Counter(group.chosen for group in study.groups.values()).most_common()
    choices = listing(f"{the(name)} for {count:,}" for name, count in counts)
    total = len(study.groups) + len(study.failed)
    if len(counts) == 1 and counts[0][1] == total > 1:
        choices = f"{the(counts[0][0])} for every one"
    failed = f"; {len(study.failed):,} could not be analysed" if study.failed else ""
    return f"Of {plural(total, 'group')} by {study.options.by}, the choice is {choices}{failed}."


def errors(study: GroupedAnalysis) -> str:
    """How the error on new rows varies among the groups."""
    groups = list(study.groups.values())
    if len(groups) == 1:
        return ""
    rmse, y = np.sqrt([group.expected_mse.estimate for group in groups]), target(groups[0])
    baseline = np.sqrt([group.baseline_mse.estimate for group in groups])
    return sentences(
        f"On new rows, the root mean squared error (RMSE) of {y.label} runs from "
        f"{amounts([rmse.min(), rmse.max()], y)}.",
        f"Its median is {amount(np.median(rmse), y)}, against {amount(np.median(baseline), y)} for "
        "each group’s mean alone.",
    )


def cautions(study: GroupedAnalysis) -> list[str]:
    """Each kind of finding: the groups that have it, and the first of them in full."""
    by_kind: dict[str, dict[str, str]] = {}
    for name, group in study.groups.items():
        for finding in group.findings:
            by_kind.setdefault(finding.kind, {})[name] = f"{finding.message} {finding.remedy}"
    return [
        sentences(
            f"For {study.options.by} {first}: {found[first]}",
            others and f"The same kind of warning applies to {listing(others, most=5)}.",
        )
        for found in by_kind.values()
        for first, *others in [found]
    ]


def overview(study: GroupedAnalysis, most: int | None = None) -> pd.DataFrame:
    """A row to read for each group. A bend is shown only where something supports it."""
    rows = []
    for name, group in list(study.groups.items())[:most]:
        row = {"group": name, "rows": len(group.data), "model": family_name(group.chosen)}
        if group.x and not study.options.x and len(group.data.columns) > 1:
            row["x"] = group.x.name
        row["RMSE"] = rounded(group.expected_mse.estimate**0.5)
        if group.bend and group.x and bends.is_supported(group):
            x = bare(group.x)
            row[_BENDS] = "; ".join(
                "{} ({}{})".format(
                    *located(each.estimate, each.interval, x), ", open-ended" * any(each.open_ended)
                )
                for each in group.bend.bends
            )
        if study.options.flat:
            scores = group.held_out.scores
            row["base level"] = group.bend and group.bend.base_level
            row["CV(RMSE)"] = scores.cv_rmse and percent(scores.cv_rmse, 1)
            row["NMBE"] = scores.nmbe and percent(scores.nmbe, 1)
        else:
            row["mean’s RMSE"] = rounded(group.baseline_mse.estimate**0.5)
        rows.append(row)
    frame = pd.DataFrame(rows)
    return frame[sorted(frame, key=lambda heading: heading == _BENDS)]


def results(study: GroupedAnalysis) -> pd.DataFrame:
    """What results.csv holds: a row of numbers for each group, then the groups that failed."""
    rows = [{"group": name, **_numbers(group)} for name, group in study.groups.items()]
    rows += [{"group": name, "failed": reason} for name, reason in study.failed.items()]
    frame = pd.DataFrame(rows).astype({"rows": "Int64"})
    last = [name for name in ("equation", "findings", "failed") if name in frame]
    return frame[[*frame.columns.drop(last), *last]]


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
        "equation": group.equation,
        "findings": " ".join(finding.kind for finding in group.findings),
    }
    if group.bend is None or group.x is None:
        return row
    row["bend_p_value"] = group.bend.p_value
    if group.options.flat:
        row["base_level"] = group.bend.base_level
    for j, bend in enumerate(group.bend.bends, 1):
        places: Any = [bend.estimate, *bend.interval]
        if group.x.kind == "date":
            places = np.round(np.multiply(places, 86_400)).astype("datetime64[s]")
        row |= zip((f"bend_{j}", f"bend_{j}_lower", f"bend_{j}_upper"), places, strict=True)
    return row | {f"slope_{j}": slope.estimate for j, slope in enumerate(group.bend.slopes, 1)}
