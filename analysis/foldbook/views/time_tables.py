"""Tables of a shift, of the ways of predicting ahead, and of what moved since an earlier study."""

from collections.abc import Callable

import pandas as pd

from foldbook.errors import FoldbookError
from foldbook.studies.change_records import Changes, GroupChanges
from foldbook.studies.timed import Timed
from foldbook.views.sentences import over_time
from foldbook.views.sentences.changes import what_moved


def shift_table(study: Timed) -> pd.DataFrame:
    if not ((shift := study.shift) and shift.before and shift.after):
        raise FoldbookError("This study found no shift. One is looked for only with `time`.")
    rows = [("average, other things equal", shift.before.mean, shift.after.mean)]
    effects = (each for each in shift.effects if each.before or each.after)
    rows += [(over_time.contrast(e, study.data.columns), e.before, e.after) for e in effects]
    return pd.DataFrame(rows, columns=["measure", "before", "after"])


def ways_table(study: Timed) -> pd.DataFrame:
    if not ((outlook := study.outlook) and study.timeline):
        raise FoldbookError("This study does not predict ahead. Give it `time`.")
    rows = [
        (over_time.way_name(way, study), each.mse, each.test_mse, way == outlook.way)
        for way, each in outlook.ways.items()
    ]
    frame = pd.DataFrame(rows, columns=["way", "RMSE", "on test rows", "used"])
    frame[["RMSE", "on test rows"]] = frame[["RMSE", "on test rows"]].astype(float) ** 0.5
    return frame.dropna(axis="columns")


def moved_table(changes: Changes, study: Timed) -> pd.DataFrame:
    rows = [
        (what_moved(each, study), each.old, each.new, "real" if each.real else "could be chance")
        for each in changes.moved
        if (each.old or each.new)
        and not (each.kind == "bend" and study.x and study.x.kind == "date")
    ]
    return pd.DataFrame(rows, columns=["measure", "earlier", "now", "difference"])


def changed_groups(changes: GroupChanges) -> pd.DataFrame:
    rows = [
        (label, one.rows, one.size, one.bias, one.mse**0.5, one.promised.estimate**0.5)
        for label, each in changes.groups.items()
        if (one := each.old_model)
    ]
    names = ["group", "new rows", "size of change", "actual minus predicted", "error", "promised"]
    return pd.DataFrame(rows, columns=names)


BY_NAME: dict[str, Callable[..., pd.DataFrame]] = {"shift": shift_table, "ahead": ways_table}
