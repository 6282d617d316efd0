"""The section that opens the report of a rerun."""

from functools import partial

from foldbook.studies.by_group import GroupedAnalysis
from foldbook.studies.reported import Reported
from foldbook.views.figures import time_figures
from foldbook.views.pages.page import Page
from foldbook.views.sentences import changes as said
from foldbook.views.sentences.quantities import sentences, target, titled
from foldbook.views.time_tables import changed_groups, moved_table
from foldbook.wording import listing

MOST_MOVED, MOST_REMARKS, MOST_GROUPS, MOST_DRAWN = 10, 6, 50, 4


def section(page: Page, study: Reported) -> None:
    if (changes := study.changes) is None:
        return
    page.heading("What changed?")
    page.lead(changes.verdict)
    page.say(said.old_model(changes, study), said.family(changes))
    if changes.curves:
        page.show(
            "changes", [partial(time_figures.old_and_new, study=study, curves=changes.curves)], 2.3
        )
    if len(moved := moved_table(changes, study)):
        y = target(study)
        caption = sentences(
            f"What each predictor does to {titled(y.label, y.unit)}. A difference is real if "
            "chance in the rows sampled cannot explain it.",
            len(moved) > MOST_MOVED and "results.json has the rest.",
        )
        shown = moved.sort_values("difference", ascending=False, kind="stable").head(MOST_MOVED)
        page.table("moved", shown, caption)
    page.say(said.rows(changes))
    remarks = said.columns(changes, study)
    page.bullets(remarks[:MOST_REMARKS])
    page.say(len(remarks) > MOST_REMARKS and "results.json lists the other columns that differ.")
    page.new_sheet()
    page.heading("The new answer")


def group_section(page: Page, study: GroupedAnalysis) -> None:
    if (changes := study.changes) is None:
        return
    page.heading("What changed?")
    page.lead(changes.verdict)
    page.say(
        changes.tested > 1
        and "Each group’s earlier model was tried on its new rows. The test allows for the number "
        "of groups, so it is unlikely to name even one by chance.",
        changes.added and f"New: {listing(changes.added, most=8)}.",
        changes.gone and f"No longer analysed: {listing(changes.gone, most=8)}.",
    )
    if changes.groups:
        y = target(next(iter(study.groups.values())))
        caption = sentences(
            f"The earlier models of {titled(y.label, y.unit)} on the new rows. The size of a "
            "change is the part of the typical error that is not noise.",
            len(changes.groups) > MOST_GROUPS and f"results.json has all {len(changes.groups):,}.",
        )
        page.table("changed", changed_groups(changes).head(MOST_GROUPS), caption)
    drawn = {k: each.curves for k, each in list(changes.groups.items())[:MOST_DRAWN] if each.curves}
    if drawn:
        panels = [
            partial(time_figures.old_and_new, study=study.groups[label], curves=curves)
            for label, curves in drawn.items()
        ]
        page.show("changes", panels, 2.0, [f"{label}, before and now." for label in drawn])
    page.heading("The new answer")
