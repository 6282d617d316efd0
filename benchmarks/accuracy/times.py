"""CPU time on one thread, for each table's first training set, against boosting and EBM."""

import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.stats import gmean
from sklearn.ensemble import HistGradientBoostingRegressor

import foldbook as fb
from benchmarks.accuracy.peers import ebm, encoder
from benchmarks.accuracy.tables import Table, tables
from benchmarks.speed.timing import duration, header, row, verdict

#: On larger tables one EBM fit can take minutes.
MOST_EBM_ROWS = 1000


def seconds(job: Callable[[], Any], repeats: int) -> float:
    taken = []
    for _ in range(repeats):
        start = time.process_time()
        job()
        taken.append(time.process_time() - start)
    return min(taken)


def times_of(table: Table) -> list[float]:
    train, _ = next(table.splits())
    x, y = train.drop(columns=table.y), train[table.y]
    matrix = encoder().fit_transform(x)
    text = x.select_dtypes(exclude="number").astype(object).fillna("blank")
    filled = x.fillna(x.median(numeric_only=True)).assign(**text.astype(str))
    with warnings.catch_warnings(action="ignore"):  # EBM warns that it does not draw blanks.
        return [
            seconds(lambda: fb.Additive().fit(filled, y), 3),
            seconds(lambda: HistGradientBoostingRegressor(random_state=0).fit(matrix, y), 3),
            seconds(lambda: ebm().fit(x, y), 1) if len(x) <= MOST_EBM_ROWS else np.nan,
            seconds(lambda: fb.study(train, y=table.y), 2),
        ]


def run(wanted: list[str]) -> None:
    header("table", "`Additive`", "boosting", "EBM", "study")
    found = []
    for table in tables(wanted or ["given"]):
        found.append(times_of(table))
        row(table.name, *("" if np.isnan(each) else duration(each) for each in found[-1]))
    ours, boosting, slow, study = np.array(found).T
    faster, slow, study = (
        gmean(r, nan_policy="omit") for r in (boosting / ours, slow / ours, study / boosting / 10)
    )
    header("geometric mean", "ratio", "target")
    for name, ratio, target, met in [
        ("boosting over `Additive`", faster, "≥ 2", faster >= 2),
        ("EBM over `Additive`", slow, "≥ 50", slow >= 50),
        ("a study over ten boosting fits", study, "≤ 2", study <= 2),
    ]:
        row(name, f"{ratio:.3g}", verdict(target, met))
