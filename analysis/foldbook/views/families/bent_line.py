"""The bent line in words, with its section of the report."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from foldbook.core.curve import Curve
from foldbook.errors import FoldbookError
from foldbook.studies.analysis import Analysis
from foldbook.views.families import bend_sentences as bends
from foldbook.views.sentences.presenter import Presenter, course
from foldbook.views.sentences.quantities import (
    exact_place,
    place,
    rate,
    span,
    step,
    target,
    titled,
)
from foldbook.wording import listing

_NONE = (np.nan, np.nan)


class BentLinePresenter(Presenter):
    def model_name(self, study: Analysis) -> str:
        turns = listing(_turns(study))
        return f"A line that bends at {turns}" if turns else "A straight line"

    def shape(self, study: Analysis) -> str:
        fit: Any = study.fit
        assert study.x is not None
        moves = [rate(slope, study.x, target(study)) for slope in fit.segment_slopes]
        return course(study, moves, _turns(study))

    def beside_the_answer(self, study: Analysis) -> str:
        return bends.flat_segment(study)

    def on_the_tuning(self, study: Analysis) -> str:
        """Where cross-validation would put a single bend, when the bends were found by search."""
        curve = study.location_curve
        if not (curve and study.x and study.bend and study.bend.bends) or study.options.bends:
            return ""
        return (
            "Each fold finds its bends afresh by least squares. Held at one place in every fold, a "
            f"single bend does best near {place(curve.best, study.x)}."
        )

    def on_the_coefficients(self, study: Analysis) -> str:
        searched = " A p-value for a bend found by search would mislead; none is shown."
        return "They treat each bend as known." + searched * (len(study.options.bends or ()) != 1)

    def is_searched(self, study: Analysis, term: Any) -> bool:
        return len(study.options.bends or ()) != 1 and any(each.side for each in term.factors)

    def side_curves(self, study: Analysis) -> dict[str, Curve]:
        curve = study.location_curve
        return {"one bend, by place": curve} if curve and not study.options.bends else {}

    def figures(self) -> dict[str, Callable[..., Any]]:
        from foldbook.views.families.bend_profile import bend_profile

        return {"profile": bend_profile}

    def tables(self) -> dict[str, Callable[[Analysis], pd.DataFrame]]:
        return {"segments": segments}

    def section(self, page: Any, study: Analysis) -> None:
        if study.bend is None or study.x is None:
            return
        page.heading("Is there a bend?")
        page.say(bends.straightness(study))
        page.say(bends.whereabouts(study))
        page.say(study.chosen != "bent-line" and bends.flat_segment(study))
        if bends.is_supported(study):
            y = target(study)
            page.table(
                "segments",
                segments(study),
                f"Segments of {study.x.label}, and the change in {titled(y.label, y.unit)} per "
                f"{step(study.x)}. The 95% intervals allow for the bends being estimated.",
            )
        if count := len(study.bend.bends):
            from foldbook.views.families.bend_profile import PROFILE, bend_profile

            panels = [partial(bend_profile, study=study, index=j) for j in range(count)]
            page.draw("profile", panels, 2.0, 2, [""] * count, caption=PROFILE)


def segments(study: Analysis) -> pd.DataFrame:
    """The least-squares bent line's slopes, with 95% intervals that allow for the bends."""
    bend, x = study.bend, study.x
    if bend is None or x is None:
        raise FoldbookError("This study has no bent line.")
    ends = [bend.fit.x_range[0], *bend.fit.bends, bend.fit.x_range[1]]
    rows = [
        (span(ends[j : j + 2], x), slope.estimate, *(slope.interval or _NONE))
        for j, slope in enumerate(bend.slopes)
    ]
    frame = pd.DataFrame(rows, columns=["segment", "slope", "lower", "upper"])
    # An exactly level segment would otherwise show its rounding as a slope, and a certain one.
    slopes, dust = frame.select_dtypes(float), 1e-11 * np.ptp(study.rows.y) / np.ptp(ends)
    return frame.assign(**slopes.mask(slopes.abs() < dust, 0))


def _turns(study: Analysis) -> list[str]:
    fit: Any = study.fit
    assert study.x is not None
    return [(exact_place if study.is_exact else place)(bend, study.x) for bend in fit.bends]
