"""The rows that each version of the handout is given, and the study that students make of them."""

import csv
import math
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import foldbook as fb
from foldbook.api import Study
from foldbook.core.rows import Array
from foldbook.datasets import Column, Dataset
from foldbook.errors import FoldbookError
from foldbook.publishing.scratch import scratch_folder
from foldbook.studies.study_file import study_file_text
from foldbook.tables import csv_text
from foldbook.teaching.handout.settings import for_students

FEWEST_ROWS, MOST_ROWS, VARIANT_SHARE = 10, 2_000, 0.8
TABLE, STUDY = "data.csv", "lab.yml"


@dataclass(frozen=True, eq=False)
class Sample:
    """Some `rows` of the `whole` table, and the `files` that students get them in."""

    whole: Dataset
    rows: Array
    files: dict[str, bytes]

    def study(self, **changes: Any) -> Study:
        """Made from the files, as in the notebook, so that the key has the very same numbers."""
        with scratch_folder() as folder:
            write_files(self.files, folder)
            return fb.study(folder / STUDY, **changes)


def draw_samples(data: Dataset, count: int) -> list[Sample]:
    """For one version all rows, up to `MOST_ROWS`; for several, a different sample each."""
    n = len(data)
    if n < FEWEST_ROWS:
        raise FoldbookError(f"The handout needs {FEWEST_ROWS} usable rows, and there are {n}.")
    size = min(n if count == 1 else max(int(VARIANT_SHARE * n), FEWEST_ROWS), MOST_ROWS)
    if math.comb(n, size) < count:
        raise FoldbookError(
            f"{n} rows are too few for {count} different samples of {size}. Lower --variants."
        )
    random = np.random.default_rng(data.options.seed)
    drawn: dict[bytes, Array] = {}
    while len(drawn) < count:
        rows = np.sort(random.choice(n, size, replace=False))
        drawn[rows.tobytes()] = rows
    return [Sample(data, rows, _files(data, rows)) for rows in drawn.values()]


def write_files(files: dict[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _files(data: Dataset, rows: Array) -> dict[str, bytes]:
    """The target and the predictors as a plain CSV, and the study's options as they apply to it."""
    columns = (data.target, *data.columns)
    pairs = zip(columns, (data.y, *data.values), strict=True)
    table = csv_text(pd.DataFrame({c.name: _cells(c, values[rows]) for c, values in pairs}))
    # A name that looks like a formula is defused in the CSV.
    heading = dict(zip((c.name for c in columns), next(csv.reader(StringIO(table))), strict=True))
    plain = for_students(data, heading)
    return {TABLE: table.encode(), STUDY: study_file_text(plain, TABLE).encode()}


def _cells(column: Column, values: Array) -> Array:
    if column.levels:
        return np.array([*column.levels, None], dtype=object)[values]
    if column.kind == "date":
        return np.round(values * 86_400_000).astype("datetime64[ms]")
    whole = (values % 1 == 0).all() and np.abs(values).max() < 2**53
    return values.astype(np.int64) if whole else values
