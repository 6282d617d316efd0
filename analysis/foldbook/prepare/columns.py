"""A table's columns, and the inputs that a model makes of them."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

Kind = Literal["number", "date", "category"]
BLANK = "(blank)"


@dataclass(frozen=True)
class Column:
    """A category has `levels`, most frequent first; a number or date has `low` and `high`.

    Dates are days since 1970-01-01.

    Attributes:
        blanks: What becomes of a blank. Unless it is "drop", a blank category is a level and a
            blank number is filled; "flag" adds an indicator, as some training rows were blank.
        usual: For a number that may be filled: a low value, the median that fills, and a high one.
    """

    name: str
    kind: Kind = "number"
    label: str = ""
    unit: str = ""
    levels: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None
    blanks: Literal["drop", "fill", "flag"] = "drop"
    usual: tuple[float, float, float] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "label", self.label or self.name)

    @property
    def digits(self) -> int:
        """Significant figures that show a hundredth of the range."""
        low, high = self.low or 0.0, self.high or 0.0
        return 3 + int(np.log10(1 + abs(high) / (high - low))) if high > low else 3

    def learned(self, values: np.ndarray) -> "Column":
        """This column with the range of `values`, or with the levels that those codes use."""
        if self.kind != "category":
            blanks, usual = self.blanks, None
            if blanks != "drop":
                blank = np.isnan(values)
                blanks = "flag" if blank.any() and not blank.all() else "fill"
                values = np.zeros(1) if blank.all() else values[~blank]
                some = np.sort(values[:: len(values) // 20_000 + 1])
                tail, half = len(some) // 6, len(some) // 2
                usual = float(some[tail]), float(some[half] + some[~half]) / 2, float(some[~tail])
            low, high = float(values.min()), float(values.max())
            return replace(self, low=low, high=high, blanks=blanks, usual=usual)
        counts = np.bincount(values)
        order = sorted(np.flatnonzero(counts), key=lambda code: (-counts[code], self.levels[code]))
        return replace(self, levels=tuple(self.levels[code] for code in order))

    def filled(self, values: np.ndarray) -> np.ndarray:
        return values if self.usual is None else np.where(np.isnan(values), self.usual[1], values)

    def codes_of(self, labels: tuple[str, ...]) -> np.ndarray:
        """Each label's position in `levels`, or -1."""
        position = {level: code for code, level in enumerate(self.levels)}
        return np.array([position.get(label, -1) for label in labels], dtype=np.int32)


class Input(NamedTuple):
    """One column of a model's matrix: a number, a category's codes, or 1 where a level holds.

    A number's only level is `BLANK`.
    """

    column: Column
    level: str | None = None

    @property
    def name(self) -> str:
        return self.column.name if self.level is None else f"[{self.column.name} = {self.level}]"

    @property
    def label(self) -> str:
        return self.column.label + ("" if self.level is None else f" = {self.level}")

    @property
    def is_number(self) -> bool:
        return self.level is None and self.column.kind != "category"


class Cells(NamedTuple):
    """For each column `length` values: floats, or positions in its `levels` and -1 for none."""

    columns: tuple[Column, ...]
    values: tuple[np.ndarray, ...]
    length: int
