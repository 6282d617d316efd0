"""The rows and columns that a study uses, with an account of those it does not."""

from dataclasses import dataclass, replace

import numpy as np

from foldbook.options import Options
from foldbook.tables.kinds import Kind


@dataclass(frozen=True)
class Column:
    """A category has `levels`, most frequent first; a number or date has `low` and `high`.

    Dates are days since 1970-01-01.
    """

    name: str
    kind: Kind = "number"
    label: str = ""
    unit: str = ""
    levels: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "label", self.label or self.name)

    def learned(self, values: np.ndarray) -> "Column":
        """This column with the range of `values`, or with the levels that those codes use."""
        if self.kind != "category":
            return replace(self, low=float(values.min()), high=float(values.max()))
        counts = np.bincount(values)
        order = sorted(np.flatnonzero(counts), key=lambda code: (-counts[code], self.levels[code]))
        return replace(self, levels=tuple(self.levels[code] for code in order))

    def codes_of(self, labels: tuple[str, ...]) -> np.ndarray:
        """Each label's position in `levels`, or -1."""
        position = {level: code for code, level in enumerate(self.levels)}
        return np.array([position.get(label, -1) for label in labels], dtype=np.int32)


@dataclass(frozen=True)
class Dropped:
    """Rows left out for one reason, with the first few of their lines."""

    reason: str
    count: int
    lines: tuple[int, ...]


@dataclass(frozen=True)
class SetAside:
    """A column that was not picked as a predictor. The reason completes "it is …"."""

    column: str
    reason: str


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every array has one entry for each used row.

    `values` has an array for each of `columns`: floats, or for a category positions in its
    `levels`. Levels and ranges here describe all used rows; models take theirs from an Encoding.
    """

    options: Options
    source: str | None
    digest: str
    rows_read: int
    lines: np.ndarray
    line_word: str
    dropped: tuple[Dropped, ...]
    set_aside: tuple[SetAside, ...]
    notes: tuple[str, ...]
    target: Column
    columns: tuple[Column, ...]
    y: np.ndarray
    weights: np.ndarray | None
    groups: np.ndarray | None
    times: np.ndarray | None
    values: tuple[np.ndarray, ...]

    def __len__(self) -> int:
        return len(self.y)
