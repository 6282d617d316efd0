"""What to watch for: the study's findings, and what a reader of the answer should also know."""

import shlex

import numpy as np

from foldbook.studies.analysis import Analysis
from foldbook.studies.reported import Reported
from foldbook.views.sentences.quantities import sentences, the
from foldbook.wording import listing, plural


def cautions(study: Reported) -> list[str]:
    """What to watch for, most important first, each with its remedy."""
    found = [f"{finding.message} {finding.remedy}" for finding in study.findings]
    return [*filter(None, [*found, two_valued(study), picked(study)])]


def two_valued(study: Analysis) -> str:
    """That a yes-or-no target has been treated as a quantity."""
    y = study.data.y
    if study.is_mean or not np.isin(y, [y.min(), y.max()]).all():
        return ""
    return (
        f"There are only two values of {study.data.target.label}. Read a prediction as the average "
        "of such rows; it can fall outside the two, which a logistic regression would not."
    )


def picked(study: Analysis) -> str:
    """That the curves' predictor was not the user's choice, and what follows from it."""
    x, columns, picks = study.x, study.data.columns, study.selection.picks
    if study.options.x or x is None or len(columns) == 1:
        return ""
    folds, others = sum(picks.values()), [c.name for c in columns if c.name != x.name]
    wider = [the(n) for n, f in study.families.items() if len(f.models[0].preparation.columns) > 1]
    features = shlex.quote(",".join(others)) if len(others) <= 15 else "…"
    return sentences(
        f"No x was named, so foldbook picked {x.name}, "
        + (
            f"the best single predictor in {picks.get(x.name, 0)} of {plural(folds, 'fold')}."
            if picks
            else "the only predictor that is not a category."
        ),
        "The lines and curves use it alone"
        + (
            f", while {listing(wider)} use{'s' * (len(wider) == 1)} every predictor."
            if wider
            else "."
        ),
        f"To give curves the others too, use --x {shlex.quote(x.name)} --features {features}",
    )
