"""A comparison with an earlier study, in plain words."""

from foldbook.datasets import Column
from foldbook.studies.analysis import Analysis
from foldbook.studies.change_records import Changes, GroupChanges, Moved
from foldbook.views.sentences.over_time import contrast
from foldbook.views.sentences.quantities import amount, amounts, place, sentences, target, the
from foldbook.wording import listing, percent, plural


def verdict(changes: Changes, study: Analysis) -> str:
    """One answer to "has it changed?"."""
    y, scored = target(study), changes.old_model
    if scored is None:
        if changes.shared_rows == changes.rows[1]:
            return "Nothing has changed: the table has no row that the earlier study did not see."
        return "No change could be tested for: the earlier model cannot predict the new rows."
    rows = plural(scored.rows, "new row")
    errors = (
        f"the earlier model’s typical error was {amount(scored.mse**0.5, y)}, where it promised "
        f"{amount(scored.promised.estimate**0.5, y)}"
    )
    if not changes.changed:
        few = " So few rows could show only a large change." * (scored.rows < 15)
        return f"No clear change: on {rows} {errors}, and chance can explain the difference.{few}"
    low, high = scored.bias_interval
    lean = (
        f" On average {y.label} was {amount(abs(scored.bias), y)} "
        f"{'higher' if scored.bias > 0 else 'lower'} than it predicted."
    )
    return f"Something has changed: on {rows} {errors}.{lean * (low > 0 or high < 0)}"


def group_verdict(changes: GroupChanges) -> str:
    if not changes.tested:
        return "No change could be tested for: no group has new rows that its model can predict."
    tested = f"of the {plural(changes.tested, 'group')} with new rows"
    if not changes.changed:
        return f"No clear change in any {tested}."
    names = listing(changes.groups, most=5)
    order = ", from the largest change" * (len(changes.groups) > 1)
    return f"Something has changed in {len(changes.groups):,} {tested}{order}: {names}."


def old_model(changes: Changes, study: Analysis) -> str:
    """What the verdict leaves out: the bias, and how often the intervals held."""
    if (scored := changes.old_model) is None:
        return ""
    y = target(study)
    return sentences(
        f"Actual minus predicted averaged {amount(scored.bias, y)} (95% interval "
        f"{amounts(scored.bias_interval, y)}), and the earlier model’s 95% intervals held "
        f"{percent(scored.coverage)} of those rows.",
        scored.noisier and "The rows scatter more widely than they did.",
    )


def rows(changes: Changes) -> str:
    (old, new), shared = changes.rows, changes.shared_rows
    source = f" from {changes.old_data}" if changes.old_data else ""
    return (
        f"The earlier study used {plural(old, 'row')}{source}, and this one uses {new:,}. "
        + {
            "exactly": f"They have {f'{shared:,}' if shared else 'none'} in common.",
            "sample": f"They have about {shared:,} in common, judging by a sample.",
            "ranges": f"To judge by the columns’ ranges, it holds those {old:,} rows too.",
            "not at all": "Which rows they have in common cannot be told, so all count as new.",
        }[changes.matched]
    )


def columns(changes: Changes, study: Analysis) -> list[str]:
    said = []
    for each in changes.columns:
        column = column_of(study, each.column)
        if each.new_levels:
            said.append(f"New in {column.label}: {listing(each.new_levels, most=6)}.")
        if each.means:
            was, now = (place(mean, column) for mean in each.means)
            said.append(f"In the new rows {column.label} averages {now}; it was {was}.")
        if each.outside:
            said.append(
                f"In {plural(each.outside, 'new row')} {column.label} is outside its old range."
            )
    return said


def family(changes: Changes) -> str:
    old, new = changes.families
    if old == new:
        return f"The choice is still {the(new)}."
    chance = "" if changes.changed else " A close contest between models can turn by chance."
    return f"The choice was {the(old)}, and is now {the(new)}.{chance}"


def what_moved(each: Moved, study: Analysis) -> str:
    column = column_of(study, each.column)
    if each.kind == "bend":
        return f"bend in {column.label}" + (f" ({column.unit})" if column.unit else "")
    return contrast(each, study.data.columns)


def column_of(study: Analysis, name: str) -> Column:
    return next(column for column in study.data.columns if column.name == name)
