"""The report of one study: which views it shows, and in what order."""

from functools import partial

from foldbook import registry
from foldbook.core import Curve
from foldbook.studies.reported import Reported
from foldbook.views import tables
from foldbook.views.figures import curve_figures, fit_figures
from foldbook.views.pages import changes, over_time
from foldbook.views.pages.page import Page, Panel, compose, record, subtitle, title
from foldbook.views.sentences import answer, checks, choice, design
from foldbook.views.sentences.over_time import remarks
from foldbook.views.sentences.presenter import presenter
from foldbook.views.sentences.quantities import family_name, sentences, squared, target
from foldbook.wording import p_value, plural

MOST_WRITTEN_TERMS, MOST_ROWS = 16, 24


def report(study: Reported) -> Page:
    data = study.data
    page = Page(title(study), subtitle(data.source, plural(len(data), "row")))
    sections = (
        changes.section,
        _answer,
        over_time.section,
        _data,
        _tuning,
        _comparison,
        _firmness,
        _test,
    )
    own = [presenter(name).section for name in study.families]
    for section in (*sections, *own, _diagnostics, _coefficients):
        section(page, study)
    page.heading("Method")
    page.say(design.refit(study))
    record(page, study.options, data.digest)
    return page


def _answer(page: Page, study: Reported) -> None:
    page.lead(answer.headline(study))
    page.say(not study.is_mean and answer.shape(study), answer.error(study))
    page.say(*remarks(study))
    if 0 < (terms := len(study.model.terms())) <= MOST_WRITTEN_TERMS:
        page.quote(study.equation)
        page.say(answer.equation_key(study))
    elif terms:
        page.say(f"The equation has {terms:,} terms; see the coefficients under Diagnostics.")
    page.say(presenter(study.chosen).beside_the_answer(study))
    page.draw("fit", [partial(fit_figures.fit, study=study)], 2.7)
    if found := answer.cautions(study):
        page.heading("What to watch for", 3)
        page.bullets(found)
    else:
        page.say("The checks for influential rows, repeats and other pitfalls raised no warning.")


def _data(page: Page, study: Reported) -> None:
    page.heading("The data")
    page.say(design.rows(study), design.set_aside(study), design.weighting(study))
    page.bullets(study.data.notes)
    if study.data.dropped:
        page.table("dropped", tables.dropped(study), "Rows left out.")
    if len(study.data.columns) > 1:
        columns = tables.columns(study)
        caption = sentences("Columns used.", _cut(len(columns), 12))
        page.table("columns", columns.head(12), caption)


def _tuning(page: Page, study: Reported) -> None:
    page.heading("Tuning each family")
    page.say(design.split(study), design.folds(study), choice.left_out(study))
    tuned = [name for name in reversed(study.families) if name not in registry.names("always")]
    curves = {family_name(name): study.families[name].curve for name in tuned}
    page.bullets(
        sentences(choice.winner(curve, study.x), presenter(name).on_the_tuning(study))
        for name, curve in zip(tuned, curves.values(), strict=True)
    )
    for name in tuned:
        curves |= presenter(name).side_curves(study)
    if drawn := {name: curve for name, curve in curves.items() if len(curve.candidates) > 1}:
        _curves(page, study, drawn)
    for name in tuned:
        presenter(name).tuning_section(page, study)


def _curves(page: Page, study: Reported, curves: dict[str, Curve]) -> None:
    """One row of panels to a figure, since a taller one would leave a gap on the page before."""
    across = 3 if len(curves) == 3 else 2
    draw = partial(curve_figures.cv_curve, y=target(study), x=study.x)
    for start in range(0, len(curves), across):
        names = list(curves)[start : start + across]
        figure, own = compose([partial(draw, curve=curves[n]) for n in names], 2.05, across, names)
        caption = sentences(
            "More candidates, drawn in the same way."
            if start
            else "Cross-validated error of each candidate, with a band of one standard error. A "
            "ring marks each winner.",
            curve_figures.OFF_SCALE in own.text and curve_figures.OFF_SCALE,
        )
        page.figure("more-curves" if start else "curves", (figure, own), caption)


def _comparison(page: Page, study: Reported) -> None:
    page.heading("Comparing the families")
    page.say(design.nesting(study), study.test is None and choice.test(study))
    page.say(choice.verdict(study), choice.contests(study))
    if len(study.families) > 1:
        unit = squared(target(study))
        errors = tables.comparison(study).drop(columns=["difference", "lower", "upper"])
        page.table(
            "comparison",
            tables.estimates(errors, study.curve.rows),
            f"Mean squared errors{unit and f' in {unit}'}, from the simplest family to the most "
            "flexible. CV MSE is that of the best candidate; nested MSE is the fair comparison.",
        )
        page.draw("comparison", [partial(curve_figures.comparison, study=study)], 1.7)


def _test(page: Page, study: Reported) -> None:
    if study.test is None:
        return
    page.heading("The test set")
    page.say(choice.test(study))
    if study.is_exact:
        return
    scores = tables.estimates(tables.test_scores(study))
    page.table("test", scores, f"Scores on the test rows. {choice.RSE}")
    if not study.is_mean:
        page.draw("test", [partial(fit_figures.test_set, study=study)], 2.0)


def _firmness(page: Page, study: Reported) -> None:
    if not study.has_extras:
        return
    if study.stability or study.learning_curve:
        page.heading("Other folds, more rows")
    page.say(choice.stability(study))
    if wins := list(study.stability.values()):
        panels = [partial(curve_figures.stability, wins=each, x=study.x) for each in wins]
        caption = "How often each candidate won, over the shuffles."
        across = 3 if len(wins) == 3 else 2
        page.draw("stability", panels, 1.4, across, [""] * len(wins), caption=caption)
    page.say(choice.more_data(study))
    if study.learning_curve and not study.is_mean and not study.is_exact:
        draw = partial(curve_figures.learning_curve, curve=study.learning_curve, y=target(study))
        page.draw("learning", [draw], 1.8)


def _diagnostics(page: Page, study: Reported) -> None:
    found, data = study.diagnostics, study.data
    page.heading("Diagnostics")
    page.say(checks.scope(study))
    if not found.exact:
        said = (checks.spread(found), checks.tails(found), checks.influence(study))
        page.bullets([*said, checks.neighbours(study), checks.collinearity(found)])
        panels: list[Panel] = [
            partial(fit_figures.residuals, diagnostics=found, y=target(study)),
            partial(fit_figures.quantiles, diagnostics=found),
            lambda axes: fit_figures.influence(axes, found, data.lines, data.line_word),
        ]
        # The mean has one fitted value and one leverage, so only its Q-Q plot shows anything.
        shown = panels[1:2] if study.is_mean else panels[: 2 + bool(found.leverage.any())]
        page.draw("residuals", shown, 2.2)


def _coefficients(page: Page, study: Reported) -> None:
    frame = tables.coefficients(study)
    long = len(frame) > MOST_WRITTEN_TERMS
    if "p-value" in frame:
        frame["p-value"] = frame["p-value"].map(p_value, na_action="ignore")
    caption = sentences(
        "Coefficients.",
        checks.coefficients(study),
        long and answer.equation_key(study),
        _cut(len(frame), MOST_ROWS),
        len(frame) > MOST_ROWS and "results.json has the whole equation.",
    )
    # Without intervals, a short table would only repeat the equation.
    if long or ("lower" in frame and len(frame) > 1):
        digits = study.model.digits if long else 3
        page.table("coefficients", frame.head(MOST_ROWS), caption, digits)
    else:
        page.say(not study.is_mean and checks.coefficients(study))
    if any(column.levels for column in study.model.preparation.columns):
        page.say(choice.NEW_CATEGORY, "Predictions mark and count such rows.")


def _cut(count: int, most: int) -> str:
    return f"The first {most} of {count:,} are shown." * (count > most)
