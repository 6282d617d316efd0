"""Whether a study can carry the book."""

import numpy as np

from foldbook.errors import FoldbookError
from foldbook.options.spelling import flag, quoted
from foldbook.studies.analysis import Analysis
from foldbook.wording import listing

NOT_TAUGHT = ("by", "group", "time", "weights", "per")
FEWEST_DISTINCT_X = 3


def check_suitable(study: Analysis) -> None:
    """Refuse, with the reason, a study of which the chapters could not be true."""
    if asked := [flag(name) for name in NOT_TAUGHT if getattr(study.options, name)]:
        raise FoldbookError(
            "The book's chapters treat a table as one sample of independent, equally weighted "
            f"rows, so they cannot honour {listing(asked)}. Do without, or use `foldbook report`."
        )
    if study.x is None or study.x_values is None:
        raise FoldbookError(
            "The book draws curves, and no predictor is a number or a date. Name one with --x, "
            "or use `foldbook report`."
        )
    distinct = len(np.unique(study.x_values[study.plan.train]))
    if distinct < FEWEST_DISTINCT_X or "line" not in study.families:
        raise FoldbookError(
            f"The book compares curves, which takes {FEWEST_DISTINCT_X} distinct values of x, and "
            f"{quoted(study.x.name)} has fewer in a training set. Name another with --x."
        )
