"""Every kind of study on small and large input, and how each family grows with the rows."""

import sys
import tracemalloc
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor

import foldbook as fb
from benchmarks.speed import data
from benchmarks.speed.timing import duration, header, peak_bytes, row, timed, verdict

STUDIES: dict[str, dict[str, Any]] = {
    "defaults": {"x": "x"},
    "20 distinct x": {"x": "tied"},
    "8 predictors, no x": {"features": "x,z0,z1,z2,z3,z4,z5,z6"},
    "covariates, 30 categories": {"x": "x", "features": "z0,kind"},
    "weights": {"x": "x", "weights": "weight"},
    "groups": {"x": "x", "group": "site"},
    "time": {"x": "x", "time": "day"},
    "flat auto": {"x": "x", "flat": "auto"},
    "up to 4 bends": {"x": "x", "max_bends": 4},
}
FAMILIES = {
    "polynomial": fb.Polynomial(),
    "200 bends": fb.BentLine(np.linspace(15, 85, 200)),
    "up to 2 searched bends": fb.BentLine(max_bends=2),
    "ridge": fb.Ridge(),
}


def studies() -> None:
    """All that results.json holds, from a DataFrame; and from a file, start-up included."""
    header("study", "100 rows", "10,000 rows", "10,000 rows, command line")
    small, large = _table(100), _table(10_000)
    _time_study(small, x="x")
    with TemporaryDirectory() as name:
        large.to_csv(Path(name, "table.csv"), index=False)
        large.to_excel(Path(name, "table.xlsx"), index=False)

        def command(file: str, **options: Any) -> str:
            flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
            line = [sys.executable, "-m", "foldbook", "report", file, "--y=y", "--to=json", *flags]
            return duration(timed(lambda: peak_bytes(line, Path(name)), 3)[0])

        for title, options in STUDIES.items():
            times = (_time_study(table, **options) for table in (small, large))
            row(title, *times, command("table.csv", **options))
        row("defaults, from xlsx", "", "", command("table.xlsx", x="x"))
    x, y = data.linear(100, 1_000)
    row("1,000 predictors", _time_study(pd.DataFrame(x).add_prefix("z").assign(y=y)), "", "")


def against_boosting() -> None:
    """`make accuracy` makes the same comparison on real tables."""
    header("10 predictors", "`Additive`", "boosting", "default study", "study / ten boosting fits")
    for n in (500, 5_000, 50_000):
        table = data.additive(n)
        x, y = table.drop(columns="y"), table.y
        ours, boosting, study = (
            timed(job)[0]
            for job in (
                partial(fb.Additive().fit, x, y),
                partial(HistGradientBoostingRegressor(random_state=0).fit, x, y),
                partial(fb.study, table, y="y"),
            )
        )
        ratio = study / boosting / 10
        row(
            f"{n:,} rows",
            *map(duration, (ours, boosting, study)),
            verdict(f"{ratio:.2f}", ratio <= 2),
        )


def growth() -> None:
    header("10-fold curve", "100,000 rows", "1,000,000 rows", "time grows", "memory grows")
    for name, family in FAMILIES.items():
        times, peaks = [], []
        for n in (100_000, 1_000_000):
            x, y = data.linear(n, 10) if name == "ridge" else data.bent(n)
            job = partial(fb.cross_validate, family, x, y, 10)
            times.append(timed(job)[0])
            tracemalloc.start()
            job()
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
        ratios = (large / small for small, large in (times, peaks))
        row(name, *map(duration, times), *(verdict(f"{r:.1f}×", r <= 12) for r in ratios))


def _table(n: int) -> pd.DataFrame:
    table, random = data.table(n, 9), np.random.default_rng(3)
    return table.assign(
        tied=table.x // 4,
        kind=[f"k{code}" for code in random.integers(30, size=n)],
        weight=random.uniform(1, 3, n),
        site=np.arange(n) // 5,
        day=np.arange(n),
    )


def _time_study(table: pd.DataFrame, **options: Any) -> str:
    return duration(timed(lambda: fb.study(table, y="y", **options).to_dict())[0])
