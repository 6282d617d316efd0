"""The report of a study by group: a summary, small multiples, and the groups that failed."""

from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from foldbook.studies.by_group import GroupedAnalysis
from foldbook.studies.reported import Reported
from foldbook.views import groups
from foldbook.views.families import bent_line as bends
from foldbook.views.figures import fit_figures
from foldbook.views.figures.drawing import Caption, short
from foldbook.views.pages import changes
from foldbook.views.pages.page import Page, record, subtitle, title
from foldbook.views.sentences import design
from foldbook.views.sentences.quantities import family_name, sentences, target, titled
from foldbook.wording import plural

MOST_TABULATED, MOST_DRAWN, IN_A_FIGURE = 50, 24, 6
_POINTS = 400


def group_report(study: GroupedAnalysis) -> Page:
    first, options, count = next(iter(study.groups.values())), study.options, len(study.groups)
    page = Page(
        options.title or f"{title(first)}, by {options.by}",
        subtitle(study.source, plural(study.rows_read, "row")),
    )
    changes.group_section(page, study)
    page.lead(groups.headline(study))
    page.say(groups.errors(study))
    if cautions := groups.cautions(study):
        page.heading("What to watch for", 3)
        page.bullets(cautions)
    page.heading("The groups")
    y = target(first)
    caption = sentences(
        f"Each group’s model of {titled(y.label, y.unit)}, and its error on new rows.",
        first.bend
        and not options.flat
        and "A bend is shown if the test or the choice supports it.",
        count > MOST_TABULATED and f"The first {MOST_TABULATED} of {count:,} are shown.",
        "results.csv has every group, with intervals, slopes and equations.",
        options.flat and "Base levels and bends are the bent line’s, whichever model was chosen.",
        options.flat and bends.ENERGY_SCORES,
    )
    page.table("groups", groups.overview(study, MOST_TABULATED), caption)
    _fits(page, study)
    _failures(page, study)
    _method(page, study, first)
    return page


def _failures(page: Page, study: GroupedAnalysis) -> None:
    if study.failed:
        page.heading("Groups that could not be analysed")
        frame = pd.DataFrame(list(study.failed.items()), columns=["group", "reason"])
        cut = f"The first {MOST_TABULATED} are shown; results.csv has them all."
        caption = sentences("These have no model.", len(frame) > MOST_TABULATED and cut)
        page.table("failed", frame.head(MOST_TABULATED), caption)


def _fits(page: Page, study: GroupedAnalysis) -> None:
    drawn = list(study.groups.items())[:MOST_DRAWN]
    every = [group for _, group in drawn]
    caption = sentences(
        "Each group’s model on its own scales. A band should hold 95% of new values.",
        study.options.x and study.options.features and "Other predictors are adjusted for.",
        max(len(group.data) for group in every) > _POINTS and "Large groups are sampled.",
        len(drawn) < len(study.groups)
        and f"Only the first {len(drawn)} of {len(study.groups):,} groups are drawn.",
    )
    for start in range(0, len(drawn), IN_A_FIGURE):
        part = drawn[start : start + IN_A_FIGURE]
        panels = [partial(_small_fit, group=group) for _, group in part]
        titles = [f"{short(name, 14)}: {family_name(group.chosen)}" for name, group in part]
        said = "More groups, drawn in the same way." if start else caption
        across = 2 if len(part) == 4 else 3
        page.draw(f"fits-{start // IN_A_FIGURE + 1}", panels, 1.55, across, titles, caption=said)


def _small_fit(axes: Axes, group: Reported) -> Caption:
    caption = fit_figures.fit(axes, group, most_points=_POINTS)
    axes.tick_params(labelsize=7)
    for axis in (axes.xaxis, axes.yaxis):
        axis.label.set_fontsize(7)
    return caption


def _method(page: Page, study: GroupedAnalysis, first: Reported) -> None:
    every, options = list(study.groups.values()), study.options
    untested = sum(group.test is None for group in every)
    page.heading("Method")
    page.say(
        "Each group is a study of its own. Its families are compared by nested cross-validation, "
        "and the simplest that is close to the best is refitted to all its rows. Errors come from "
        "rows that the model was neither fitted to nor tuned on.",
        options.group and f"Rows that share a value of {options.group} are held out together.",
        options.time and f"Rows are predicted only from those earlier in {options.time}.",
        untested
        and options.test_size is None
        and f"In {plural(untested, 'group')} the data is too small to spare a test set.",
        design.weighting(first),
        "With many groups, a few will show a bend or a warning by chance." * (len(every) >= 10),
        "Stability and learning curves are in results.json." * first.has_extras,
    )
    page.bullets(design.dropped(every, 10))
    record(page, options, study.digest)
