"""How a family is described. The plain presenter is true of any family."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from foldbook import registry
from foldbook.core import Curve
from foldbook.studies.analysis import Analysis
from foldbook.studies.explained import Explained
from foldbook.views.sentences import reading
from foldbook.views.sentences.quantities import candidate, capital, target, the


class Presenter:
    """Sentences are plain text, and empty if moot. Import figures inside the methods that draw."""

    #: What the family's models are, in one sentence.
    description = ""

    def model_name(self, study: Analysis) -> str:
        """The chosen model, to open a sentence for a reader with no statistics."""
        return capital(the(study.chosen))

    def shape(self, study: Explained) -> str:
        """What the chosen model says about the data: by default, the effect of its x."""
        named = study.x and (study.options.x or study.curve.family.accepts == "curve")
        found = reading.effect_of(study, study.x.name) if study.x and named else study.effects[0]
        return reading.effect(study, found)

    def beside_the_answer(self, study: Explained) -> str:
        """More on the chosen model, in plain words, for the first page."""
        return ""

    def beside_the_equation(self, study: Explained) -> str:
        """What this model of the family is like."""
        curve = study.curve
        setting = candidate(curve.family.parameter, study.candidate, study.x)
        return (
            f"The choice is {the(study.chosen)}"
            + f" with {setting}" * (len(curve.candidates) > 1)
            + "."
        )

    def on_the_winner(self, curve: Curve) -> str:
        """What the winning candidate means."""
        return ""

    def on_the_tuning(self, study: Explained) -> str:
        """What the family's side curves show."""
        return ""

    def on_the_coefficients(self, study: Explained) -> str:
        """What their intervals assume, or why they have none."""
        return ""

    def is_searched(self, study: Explained, term: Any) -> bool:
        """Whether the data chose this term's form, so that a p-value for it would mislead."""
        return False

    def long_form(self, study: Explained) -> tuple[pd.DataFrame, str] | None:
        """A table and its caption, to replace the coefficients of a long equation."""
        return None

    def group_cells(self, study: Explained) -> dict[str, tuple[str, float]]:
        """For the table of groups: by heading, text on the chosen model and a value to sort by."""
        return {}

    def group_numbers(self, study: Explained) -> dict[str, Any]:
        """Columns for a group's row of results.csv, whichever family was chosen."""
        return {}

    def side_curves(self, study: Explained) -> dict[str, Curve]:
        """Further curves for the report to draw, by title."""
        return {}

    def figures(self) -> dict[str, Callable[..., Any]]:
        """Figures of its own for `Study.plot`; each takes axes, the study and an index."""
        return {}

    def tables(self) -> dict[str, Callable[[Explained], pd.DataFrame]]:
        """Tables of its own for `Study.table`."""
        return {}

    def tuning_section(self, page: Any, study: Explained) -> None:
        """Add to the report's `Page`, below the curves."""

    def section(self, page: Any, study: Explained) -> None:
        """Add a section to the report's `Page`: early if the family was chosen, else late."""


def presenter(family: str) -> Presenter:
    return (registry.presenter_class(family) or Presenter)()


def course(study: Explained, moves: Sequence[str], turns: Sequence[str]) -> str:
    """A curve in words: its moves from left to right, and the places between them."""
    assert study.x is not None
    opening = "Over time" if study.x.kind == "date" else f"As {study.x.label} increases"
    if len(study.model.preparation.columns) > 1:
        opening += ", with the other predictors held fixed"
    steps = map(str.__add__, moves, [*(f" until {turn}" for turn in turns), ""])
    return f"{opening}, {target(study).label} {', then '.join(steps)}."


def straight_name(study: Analysis) -> str:
    """A line that is straight on another scale is a curve in the user's units."""
    return "A straight line" if study.model.target.scale == "linear" else "A simple curve"
