"""The report of a study by group: a summary, then every group in HTML and a selection on paper."""

from functools import partial

import pandas as pd

from foldbook.studies.by_group import GroupedAnalysis
from foldbook.studies.reported import Reported
from foldbook.views import groups
from foldbook.views.figures import fit_figures
from foldbook.views.group_summary import shortened
from foldbook.views.pages import changes
from foldbook.views.pages.explorer import explorer
from foldbook.views.pages.page import Page, record, subtitle, title
from foldbook.views.sentences import accuracy, design
from foldbook.views.sentences.quantities import sentences, target, titled
from foldbook.wording import plural

MOST_TABULATED, MOST_DRAWN = 30, 8
_POINTS, _LETTERS = 400, 300


def group_report(study: GroupedAnalysis) -> Page:
    first, options, rows = next(iter(study.groups.values())), study.options, groups.overview(study)
    page = Page(
        options.title or f"{title(first)}, by {options.by}",
        subtitle(study.source, plural(study.rows_read, "row")),
    )
    changes.group_section(page, study)
    page.lead(groups.headline(study))
    page.say(groups.errors(study))
    page.say(groups.attention(study, rows))
    page.heading("The groups")
    y = target(first)
    page.say(
        "Those that need a look come first, then those with the largest error for their size.",
        f"RMSE is the typical error in {titled(y.label, y.unit)} on new rows.",
        options.flat and accuracy.ENERGY_SCORES,
    )
    page.html(
        "<p>Choose a name to see its equation and its fit, or a heading to sort by it.</p>\n"
        + explorer(study, rows)
    )
    with page.on_paper():
        _selection(page, study, rows)
    if cautions := groups.cautions(study):
        page.heading("What to watch for")
        page.bullets(cautions)
    if study.failed:
        page.heading("Groups that could not be analysed")
        frame = pd.DataFrame(list(study.failed.items()), columns=["group", "reason"])
        page.long_table("failures", frame, "These have no model.", MOST_TABULATED)
    _method(page, study, first)
    return page


def _selection(page: Page, study: GroupedAnalysis, rows: list[groups.Row]) -> None:
    def cut(most: int) -> str:
        return f"These are the first {most} of {len(rows):,}, in that order." * (len(rows) > most)

    caption = sentences(
        "Each group’s model and its error.",
        cut(MOST_TABULATED),
        "The HTML report and results.csv have every group, with its equation.",
    )
    page.table("groups", groups.in_print(rows[:MOST_TABULATED]), caption)
    drawn = {row.name: study.groups[row.name] for row in rows[:MOST_DRAWN]}
    page.heading("Their fits", 3)
    page.say(
        cut(MOST_DRAWN),
        "Each is on its own scales, and a band should hold 95% of new values.",
        len(next(iter(drawn.values())).data.columns) > 1 and "Other predictors are adjusted for.",
        max(len(group.data) for group in drawn.values()) > _POINTS and "Large groups are sampled.",
    )
    panels = [partial(fit_figures.fit, study=each, most_points=_POINTS) for each in drawn.values()]
    equations = {name: study.summaries[name].numbers["equation"] for name in drawn}
    captions = [f"{name}. {shortened(text, _LETTERS)}" for name, text in equations.items()]
    page.show("fits", panels, 1.7, captions)


def _method(page: Page, study: GroupedAnalysis, first: Reported) -> None:
    every, options = list(study.summaries.values()), study.options
    untested = sum(not group.is_tested for group in every)
    plain = sum(group.is_plain for group in every)
    page.heading("Method")
    page.say(
        "Each group is a study of its own. Its families are compared by nested cross-validation, "
        "and the simplest that is close to the best is refitted to all its rows. Errors come from "
        "rows that the model was neither fitted to nor tuned on.",
        plain
        and f"In {plural(plain, 'group')} a straight or bent line leaves no pattern for a more "
        "flexible family to find, so none was tried.",
        options.group and f"Rows that share a value of {options.group} are held out together.",
        options.time and f"Rows are predicted only from those earlier in {options.time}.",
        untested
        and options.test_size is None
        and f"In {plural(untested, 'group')} the data is too small to spare a test set.",
        design.weighting(first),
        "With many groups, a few will get a warning by chance." * (len(every) >= 10),
        "Stability and learning curves are in results.json." * first.has_extras,
    )
    page.say(groups.WHY_LOOK)
    page.bullets(design.dropped((group.dropped for group in every), 10))
    record(page, options, study.digest)
