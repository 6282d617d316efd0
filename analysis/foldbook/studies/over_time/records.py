"""What results.json says of time. docs/time.md describes every field."""

from dataclasses import dataclass

from foldbook.inference.means import ErrorEstimate, Interval
from foldbook.studies.movements import Contrast
from foldbook.studies.over_time.ahead import Way


@dataclass(frozen=True)
class Effect(Contrast):
    before: float
    after: float


@dataclass(frozen=True)
class Regime:
    """One side of a shift. `mean` is its model's mean prediction over the rows of both sides."""

    rows: int
    first: float
    last: float
    equation: str
    mean: float


@dataclass(frozen=True)
class Shift:
    """The latest shift found, or else the likeliest, which has no `before` or `after`.

    Attributes:
        time: That of the first row after it.
        gradual: Whether a steady drift fits better.
        earlier: The times of any shifts before it. `before` pools all their rows.
    """

    found: bool
    p_value: float
    gradual: bool
    time: float
    interval: Interval
    earlier: tuple[float, ...] = ()
    before: Regime | None = None
    after: Regime | None = None
    effects: tuple[Effect, ...] = ()


@dataclass(frozen=True)
class WayError:
    """Forward mean squared errors: on all rows predicted, and on the test rows among them."""

    mse: float
    test_mse: float | None


@dataclass(frozen=True)
class HorizonError:
    first: int
    last: int
    mse: float


@dataclass(frozen=True)
class Outlook:
    """How `predict` goes past the last row, and how well that did from earlier origins.

    Attributes:
        horizon: The errors are those of the next so many steps.
        seasonal: Whether y shows a seasonal pattern.
        restated: Whether errors grow with the series, and are given at its present level.
        unbeaten: The best baseline, unless `way` clearly beats it.
    """

    way: Way
    horizon: int
    origins: int
    seasonal: bool
    restated: bool
    expected_mse: ErrorEstimate
    baseline_mse: ErrorEstimate
    unbeaten: Way | None
    ways: dict[Way, WayError]
    by_horizon: tuple[HorizonError, ...]
