"""The report's sections on a shift, and on predicting past the last row."""

from functools import partial

from foldbook.studies.timed import Timed
from foldbook.views.figures import time_figures
from foldbook.views.pages.page import Page, Panel
from foldbook.views.sentences import over_time
from foldbook.views.sentences.quantities import amount, sentences, target, titled
from foldbook.views.time_tables import shift_table, ways_table
from foldbook.wording import listing


def section(page: Page, study: Timed) -> None:
    _shift(page, study)
    _ahead(page, study)


def _shift(page: Page, study: Timed) -> None:
    if not ((shift := study.shift) and shift.before and shift.after):
        return
    page.heading("When did it change?")
    page.say(over_time.shift(study), over_time.largest_effect(study), over_time.shift_method(study))
    panels: list[Panel] = [partial(time_figures.shift, study=study)] * ("shift" not in page.figures)
    if any(not isinstance(effect.end, str) for effect in shift.effects):
        panels.append(partial(time_figures.regimes, study=study))
    page.show("regimes", panels, 2.2)
    if len(effects := shift_table(study)[1:]):
        y = target(study)
        caption = f"What each predictor does to {titled(y.label, y.unit)}, before and after."
        page.table("shift", effects, caption)


def _ahead(page: Page, study: Timed) -> None:
    if not ((outlook := study.outlook) and study.timeline):
        page.say(over_time.calendar(study))
        return
    y, step = target(study), over_time.step_name(study.timeline.clock)
    page.heading("Predicting ahead")
    page.say(over_time.trial(study), over_time.calendar(study))
    if study.timeline.is_series and "ahead" not in page.figures:  # The first page may have it.
        page.show("ahead", [partial(time_figures.ahead, study=study)], 2.4)
    caption = sentences(
        f"{titled('Typical error', y.unit)} of each way of predicting ahead, as RMSE.",
        outlook.restated and "Errors follow the level of the series, and are given at today’s.",
        study.options.time and study.test and "The test rows played no part in the choice.",
    )
    page.table("ahead", ways_table(study).drop(columns="used"), caption)
    errors = [
        f"{amount(each.mse**0.5, y)} at {each.first}"
        + f" to {each.last}" * (each.last > each.first)
        for each in outlook.by_horizon
    ]
    page.say(
        f"By the number of {step}s ahead, the typical error was {listing(errors)}.",
        "Prediction intervals follow these errors, and widen with every step.",
        study.shift and not study.shift.found and over_time.shift(study),
    )
