"""What results.json says of a comparison. docs/time.md describes every field."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from foldbook.core import Array
from foldbook.inference.means import ErrorEstimate, Interval
from foldbook.studies.movements import Contrast
from foldbook.studies.profile import Matched


@dataclass(frozen=True)
class Performance:
    """The old model on rows that it had not seen.

    Attributes:
        bias: The mean of actual minus predicted.
        coverage: The share of rows inside its 95% intervals.
        size: The root mean square of the part of its errors that is systematic.
        p_value: Of the test that none is.
        noisier: Whether its errors are clearly larger than it promised.
    """

    rows: int
    mse: float
    promised: ErrorEstimate
    bias: float
    bias_interval: Interval
    coverage: float
    size: float
    p_value: float
    noisier: bool


@dataclass(frozen=True)
class Moved(Contrast):
    """A slope, a step or a bend. Sampling noise alone could move it by `margin`."""

    kind: Literal["slope", "step", "bend"]
    old: float
    new: float
    margin: float | None
    real: bool


@dataclass(frozen=True)
class ColumnChange:
    """`outside` counts unseen rows beyond the old range. The means are given if they shifted."""

    column: str
    new_levels: tuple[str, ...]
    outside: int
    means: tuple[float, float] | None


@dataclass(frozen=True, eq=False)
class Curves:
    """Both models along one column, averaged over the others."""

    column: str
    places: Annotated[Array, "places"]
    old: Annotated[Array, "places"]
    new: Annotated[Array, "places"]


@dataclass(frozen=True, eq=False)
class Changes:
    """A study against an earlier one. Pairs are old, then new."""

    changed: bool
    verdict: str
    old_data: str | None
    rows: tuple[int, int]
    shared_rows: int
    matched: Matched
    old_model: Performance | None
    families: tuple[str, str]
    equations: tuple[str, str]
    moved: tuple[Moved, ...]
    columns: tuple[ColumnChange, ...]
    curves: Curves | None = None

    def __repr__(self) -> str:
        return f"<Changes: {self.verdict}>"


@dataclass(frozen=True, eq=False)
class GroupChanges:
    """`groups` holds those that changed, allowing for the number `tested`, from the largest."""

    changed: bool
    verdict: str
    tested: int
    groups: dict[str, Changes] = field(default_factory=dict)
    added: tuple[str, ...] = ()
    gone: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<GroupChanges: {self.verdict}>"
