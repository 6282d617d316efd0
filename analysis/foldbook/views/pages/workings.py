"""The later part of a report, for a reader who will check it: data, tuning, diagnostics, method."""

from functools import partial

from foldbook import registry
from foldbook.studies.reported import Reported
from foldbook.views import tables
from foldbook.views.figures import curve_figures, fit_figures
from foldbook.views.pages.page import Page, Panel, record
from foldbook.views.sentences import answer, checks, choice, design
from foldbook.views.sentences.presenter import presenter
from foldbook.views.sentences.quantities import capital, family_name, fitted, sentences, target
from foldbook.wording import number, p_value

MOST_WRITTEN_TERMS, MOST_SLOPES = 16, 36


def sections(page: Page, study: Reported) -> None:
    others = [presenter(name).section for name in study.families if name != study.chosen]
    for section in (_data, _tuning, _firmness, *others, _diagnostics, _coefficients):
        section(page, study)
    page.heading("Method")
    page.say(design.refit(study))
    record(page, study.options, study.data.digest)


def _data(page: Page, study: Reported) -> None:
    page.heading("The data")
    page.say(
        design.rows(study),
        "Every model had the same ones.",
        design.set_aside(study),
        design.weighting(study),
    )
    page.bullets(study.data.notes, "notes")
    if study.data.dropped:
        page.table("dropped", tables.dropped(study), "Rows left out.")
    if len(study.data.columns) > 1:
        page.long_table("columns", tables.columns(study), "Columns used.", 12)


def _tuning(page: Page, study: Reported) -> None:
    page.heading("Tuning each family")
    page.say(design.folds(study), choice.left_out(study))
    page.say(answer.picked(study))
    tuned = [name for name in reversed(study.families) if name not in registry.names("always")]
    curves = {family_name(name): study.families[name].curve for name in tuned}
    page.bullets(
        sentences(choice.winner(curve, study.x), presenter(name).on_the_tuning(study))
        for name, curve in zip(tuned, curves.values(), strict=True)
    )
    for name in tuned:
        curves |= presenter(name).side_curves(study)
    if drawn := {name: curve for name, curve in curves.items() if len(curve.candidates) > 1}:
        page.say("Each curve has a band of one standard error, and a ring marks its winner.")
        draw = partial(curve_figures.cv_curve, y=target(study), x=study.x, measure="RMSE")
        panels = [partial(draw, curve=curve) for curve in drawn.values()]
        page.show("curves", panels, 1.9, [f"{capital(name)}." for name in drawn])
    for name in tuned:
        presenter(name).tuning_section(page, study)


def _firmness(page: Page, study: Reported) -> None:
    if not study.has_extras:
        return
    if study.stability or study.learning_curve:
        page.heading("Other folds, more rows")
    page.say(choice.stability(study))
    page.say(choice.more_data(study))
    varied = [each for each in study.stability.values() if (each.wins > 0).sum() > 2]
    panels: list[Panel] = [
        partial(curve_figures.stability, wins=each, x=study.x) for each in varied
    ]
    if study.learning_curve and not study.is_mean and not study.is_exact:
        panels.append(
            partial(curve_figures.learning_curve, curve=study.learning_curve, y=target(study))
        )
    page.show("firmness", panels, 1.5)


def _diagnostics(page: Page, study: Reported) -> None:
    found, data = study.diagnostics, study.data
    page.heading("Diagnostics")
    page.bullets(f"{finding.message} {finding.remedy}" for finding in study.findings)
    page.say(checks.scope(study))
    if not found.exact:
        said = (checks.spread(found), checks.tails(found), checks.influence(study))
        page.bullets([*said, checks.neighbours(study), checks.collinearity(found)])
        panels: list[Panel] = [
            partial(fit_figures.residuals, diagnostics=found, y=fitted(study)),
            partial(fit_figures.quantiles, diagnostics=found),
            lambda axes: fit_figures.influence(axes, found, data.lines, data.line_word),
        ]
        # The mean has one fitted value and one leverage, so only its Q-Q plot shows anything.
        shown = panels[1:2] if study.is_mean else panels[: 2 + bool(found.leverage.any())]
        page.show("residuals", shown, 1.9)


def _coefficients(page: Page, study: Reported) -> None:
    long = len(study.model.terms()) > MOST_WRITTEN_TERMS
    if long and (own := presenter(study.chosen).long_form(study)):
        # The first rows of a very long one would all be about a single predictor.
        page.long_table("slopes", *own, most=MOST_SLOPES * (len(own[0]) <= MOST_SLOPES))
    else:
        frame, y = tables.coefficients(study, ranked=long), fitted(study)
        if "p-value" in frame:
            frame["p-value"] = frame["p-value"].map(p_value, na_action="ignore")
        caption = sentences(
            f"Coefficients for {y.label}{', the most important predictors first' * long}.",
            checks.coefficients(study),
            long and answer.equation_key(study),
        )
        # Without intervals, a short table would only repeat the equation.
        if long:
            exact = frame["coefficient"].map(partial(number, digits=study.model.digits))
            page.long_table(
                "coefficients", tables.in_print(frame, y.digits).assign(coefficient=exact), caption
            )
        elif "lower" in frame and len(frame) > 1:
            page.table("coefficients", tables.in_print(frame, y.digits), caption)
        else:
            page.say(not study.is_mean and checks.coefficients(study))
    if any(column.levels for column in study.model.preparation.columns):
        page.say(choice.NEW_CATEGORY, "Predictions mark and count such rows.")
