"""The report of one study: the answer, what matters, how well it predicts, then the workings."""

from functools import partial

from foldbook.studies.reported import Reported
from foldbook.views import tables
from foldbook.views.figures import curve_figures, effect_figures, fit_figures, time_figures
from foldbook.views.pages import changes, over_time, workings
from foldbook.views.pages.page import Page, subtitle, title
from foldbook.views.sentences import accuracy, answer, choice, design, reading
from foldbook.views.sentences.over_time import remarks
from foldbook.views.sentences.presenter import presenter
from foldbook.views.sentences.quantities import sentences, target
from foldbook.wording import plural

MOST_DRIVERS, MOST_WARNINGS, MOST_RANKED = 3, 4, 12


def report(study: Reported) -> Page:
    data = study.data
    page = Page(title(study), subtitle(data.source, plural(len(data), "row")))
    changes.section(page, study)
    first_page(page, study)
    page.new_sheet()
    own = presenter(study.chosen).section
    for section in (over_time.section, _what_matters, _model, own, _accuracy, _test, _comparison):
        section(page, study)
    workings.sections(page, study)
    return page


def first_page(page: Page, study: Reported) -> None:
    """For a reader with no statistics."""
    page.lead(answer.headline(study))
    page.say(accuracy.in_plain_words(study), design.rows(study))
    page.say(*remarks(study))
    if study.options.time and study.outlook and study.timeline and study.timeline.is_series:
        page.show("ahead", [partial(time_figures.ahead, study=study)], 2.6)
    elif study.is_mean:
        page.show("fit", [partial(fit_figures.fit, study=study)], 2.6)
    else:
        _drivers(page, study)
    page.heading("What to watch for", 3)
    found = answer.watch_for(study)
    page.bullets(found[:MOST_WARNINGS])
    page.say(
        not found and "The checks for unusual rows and other pitfalls raised no warning.",
        len(found) > MOST_WARNINGS and "There are more warnings.",
        study.findings and "The section Diagnostics has the details, and what to do.",
    )


def _drivers(page: Page, study: Reported) -> None:
    """The few predictors that matter, and one picture."""
    own, (first, *others) = presenter(study.chosen), study.model.preparation.columns
    shifted = len(study.regimes) > 1
    page.heading("What drives it" + ", over the whole period" * shifted, 3)
    if others and not study.options.x:
        said, apart = reading.drivers(study, MOST_DRIVERS)
        page.say(reading.ranking(study), "With all else equal:" * apart)
        page.bullets(said)
        page.say(
            not apart and reading.shared_credit(study, 1),
            reading.NOT_CAUSES,
            own.beside_the_answer(study),
        )
        height = 0.6 + 0.21 * min(len(study.importance), effect_figures.MOST_BARS)
        page.show("importance", [partial(effect_figures.importance, study=study)], height)
        return
    page.say(own.shape(study), others and reading.ranking(study))
    page.say(own.beside_the_answer(study))
    if first.levels:
        draw = partial(effect_figures.effect, study=study, found=study.effects[0])
        page.show("fit", [draw], 2.6, ["The prediction for each level, among the rows."])
    elif shifted:
        page.show("shift", [partial(time_figures.shift, study=study)], 2.6)
    else:
        page.show("fit", [partial(fit_figures.fit, study=study)], 2.6)


def _what_matters(page: Page, study: Reported) -> None:
    if len(study.model.preparation.columns) < 2:
        return
    page.heading("What matters, and how")
    page.say(reading.ranking(study), reading.shared_credit(study))
    ranked, count = tables.importance_in_print(study), len(study.model.preparation.columns)
    caption = sentences(
        f"How much the RMSE of {target(study).label} grows without each predictor.",
        reading.METHOD,
        count > MOST_RANKED and f"The first {MOST_RANKED} are shown.",
    )
    page.table("importance", ranked.head(MOST_RANKED), caption)
    page.heading("Each effect", 3)
    page.say(effect_figures.EFFECTS, reading.the_rest(study))
    draw = partial(effect_figures.effect, study=study)
    page.show("effect", [partial(draw, found=each) for each in study.effects], 1.9)
    if study.interactions:
        page.heading("Where one predictor changes another’s effect", 3)
        draw = partial(effect_figures.interaction, study=study)
        page.show("interaction", [partial(draw, found=each) for each in study.interactions], 2.2)


def _model(page: Page, study: Reported) -> None:
    own, terms = presenter(study.chosen), len(study.model.terms())
    page.heading("The model", 3 if len(study.model.preparation.columns) > 1 else 2)
    page.say(own.description, own.beside_the_equation(study), reading.straight_terms(study))
    page.say(reading.scale(study), reading.bounds(study))
    if 0 < terms <= workings.MOST_WRITTEN_TERMS:
        page.quote(study.equation)
        page.say(
            len(study.regimes) > 1 and "That is the equation since the shift.",
            answer.equation_key(study),
        )
    elif terms:
        page.say("Its equation is too long to write here; see the end of Diagnostics.")


def _accuracy(page: Page, study: Reported) -> None:
    page.heading("How well it predicts")
    page.say(accuracy.error(study), accuracy.scope(study), accuracy.energy_scores(study))
    if study.is_exact:
        return
    if not study.is_mean:
        figures = [fit_figures.held_out, *[fit_figures.test_set] * bool(study.test)]
        page.show("held-out", [partial(draw, study=study) for draw in figures], 2.4)
    if said := accuracy.where_it_errs(study):
        page.heading("Where it errs most", 3)
        page.say(said)
        page.table(
            "errors",
            tables.errors_in_print(study),
            "Errors on held-out rows. Bias is the mean of actual minus predicted, so it is "
            "positive where the model predicts too little.",
        )


def _test(page: Page, study: Reported) -> None:
    if study.test is None:
        return
    page.heading("The test set", 3)
    page.say(design.split(study), choice.test(study))
    if not study.is_exact:
        scores = tables.in_print(tables.test_scores(study).drop(columns="MSE"))
        page.table("test", scores, f"Scores on the test rows. {choice.SCORES}")


def _comparison(page: Page, study: Reported) -> None:
    page.heading("Comparing the families", 3)
    page.say(study.test is None and sentences(design.split(study), choice.test(study)))
    page.say(design.nesting(study))
    page.say(choice.verdict(study), choice.contests(study), choice.rivals(study))
    if len(study.families) > 1:
        shown = tables.comparison(study)[["family", "best", "CV RMSE", "nested RMSE", "verdict"]]
        unit = target(study).unit
        page.table(
            "comparison",
            tables.in_print(shown),
            f"Errors{unit and f' in {unit}'}, from the simplest family to the most flexible. CV "
            "RMSE is that of the best candidate; nested RMSE is the fair comparison.",
        )
        height = 0.6 + 0.21 * len(shown)
        page.show("comparison", [partial(curve_figures.comparison, study=study)], height)
