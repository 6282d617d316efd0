"""The options that the handout refuses or rewrites. All others reach its study as they are."""

from foldbook.datasets import Dataset
from foldbook.errors import FoldbookError
from foldbook.options import Options
from foldbook.options.declared import READING
from foldbook.options.spelling import flag
from foldbook.views.figures.drawing import short

_LONGEST_LABEL = 40


def check_options(options: Options) -> None:
    unweighted, shuffled = "counts every row alike", "deals single rows into folds at random"
    reasons = {
        "weights": options.weights and unweighted,
        "per": options.per and unweighted,
        "group": options.group and shuffled,
        "time": options.time and shuffled,
        "degrees": len(options.degrees) < 2 and "needs at least two degrees to compare",
    }
    for name, reason in reasons.items():
        if reason:
            raise FoldbookError(
                f"The handout {reason}, so it cannot honour this {flag(name)}. "
                "Leave it out, here or in the study file."
            )


def for_students(data: Dataset, heading: dict[str, str]) -> Options:
    """The same study of a plain CSV that holds only what was used, with labels that fit a page."""
    columns, options = (data.target, *data.columns), data.options
    labels = {heading[c.name]: short(c.label, _LONGEST_LABEL) for c in columns}
    return options.updated(
        **dict.fromkeys(READING) | {"decimal": "point", "missing": "none"},
        exclude=None,
        copies="keep",  # Pasted rows are gone already, and what is left ties honestly.
        y=heading[options.y],
        x=options.x and heading[options.x],
        features=options.features and [heading[name] for name in options.features],
        categorical=[heading[c.name] for c in columns if c.levels],
        labels={name: label for name, label in labels.items() if label != name},
        units={heading[c.name]: short(c.unit, _LONGEST_LABEL // 2) for c in columns if c.unit},
    )
