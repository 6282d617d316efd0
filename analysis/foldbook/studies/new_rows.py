"""Reading new rows, and handing them back with their predictions."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from foldbook.core.rows import Array
from foldbook.errors import FoldbookError
from foldbook.inference.spread import check_level
from foldbook.options.spelling import quoted, suggestion
from foldbook.tables import Table, read_table
from foldbook.tables.grid import TYPED, empty_rows
from foldbook.tables.rules import ReadingRules


class Predicts(ABC):
    """What a single study and a study by group have in common."""

    if TYPE_CHECKING:

        @property
        def reading(self) -> ReadingRules: ...

    def predict(self, data: Any, level: float = 0.95, **reading: Any) -> pd.DataFrame:
        """Every row of `data` in order, with `prediction`, `lower`, `upper` and `note` added.

        Args:
            data: A file's path, a DataFrame, or a mapping from column names to values.
            level: The share of new values that the interval should hold.
            reading: Options such as `sheet` or `decimal`, where the file differs from the study's.

        The note marks extrapolation, a new category, and rows that cannot be scored, whose
        prediction is missing. `extrapolated` is true where a predictor is outside its range.
        """
        check_level(level)
        table = as_table(data, self.reading, every_row=True, **reading)
        frame = (
            data.copy()
            if isinstance(data, pd.DataFrame) and len(data) == len(table)
            else table.frame()
        )
        added = self.added_columns(table, level)
        if table.given.form != TYPED:
            # An empty line is no case whose blanks could be filled in.
            empty = empty_rows(table.cells.columns, len(table))
            for name in ("prediction", "lower", "upper"):
                added[name] = np.where(empty, np.nan, added[name])
            added["note"] = np.where(empty, "the row is empty", added["note"])
        for name in added:
            spare = f"{name} (input)"
            while spare in frame:
                spare += "'"
            frame = frame.rename(columns={name: spare})
        return frame.assign(**added)

    def total(self, data: Any, level: float = 0.95, **reading: Any) -> pd.DataFrame:
        """The expected total of y over the rows of `data`, with an interval: one row per study.

        The interval covers both the noise in the new rows and the uncertainty of the fit. If
        `data` holds y, only rows with a y count, and `difference` is actual minus expected: a
        negative difference is a saving.
        """
        check_level(level)
        return pd.DataFrame(self.totals(as_table(data, self.reading, **reading), level))

    @abstractmethod
    def added_columns(self, table: Table, level: float) -> dict[str, Array]: ...

    @abstractmethod
    def totals(self, table: Table, level: float) -> list[dict[str, Any]]: ...


def require(table: Table, names: list[str | None]) -> None:
    for name in names:
        if name and name not in table:
            name = table.lacking(name)
            near = suggestion(name, table.names)
            advice = near if near.startswith("Did") else "Add it, or rename the one that holds it."
            missing = f"The new data has no column {quoted(name)}, which the model needs."
            raise FoldbookError(" ".join([missing, advice, *table.hints(name)]))


def as_table(data: Any, rules: ReadingRules | None = None, **reading: Any) -> Table:
    if isinstance(data, Table):
        return data.following(rules) if rules else data
    if isinstance(data, dict | pd.Series):
        try:
            data = pd.DataFrame(data)
        except ValueError as error:
            raise FoldbookError(
                f"Give each column a list of values, all of one length: {error}."
            ) from None
    return read_table(data, rules=rules, **reading)
