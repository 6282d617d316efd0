"""What matters, how it matters and where the model errs, as results.json stores them.

Every amount is in the units of y. A setting of a column is a number, days since 1970, or a level.
"""

from dataclasses import dataclass
from typing import Annotated

from foldbook.core import Scores

Interval = tuple[float, float]
Setting = float | str
BySetting = Annotated[list[float], "settings"]


@dataclass(frozen=True)
class Importance:
    """How much the held-out RMSE grows when a model must do without one column.

    Attributes:
        interval: 95%, for `loss`.
        shares_with: The columns that are strongly correlated with this one.
        twin: The most important other column that moves almost in step with it.
    """

    column: str
    loss: float
    interval: Interval
    shares_with: tuple[str, ...] = ()
    twin: str | None = None


@dataclass(frozen=True)
class Stretch:
    """A part of an effect that is nearly straight, or the gap from its lowest level to its highest.

    Attributes:
        values: The mean predictions at its two `ends`.
        slope: None between levels.
    """

    ends: tuple[Setting, Setting]
    values: Interval
    slope: float | None


@dataclass(frozen=True)
class Effect:
    """The mean prediction with one column at each of its settings, and the others as they are.

    Attributes:
        lower: With `upper`, a 95% band for the effect's shape.
        stretches: The effect in brief.
        blank: The mean prediction where a number is blank, if the model has learned one.
        turns: For the x of a curve, where it changes direction.
        together: Whether other columns move with it, as it cannot move without them. `values` are
            then the mean predictions of the rows near each setting.
    """

    column: str
    settings: Annotated[list[Setting], "settings"]
    values: BySetting
    lower: BySetting
    upper: BySetting
    stretches: tuple[Stretch, ...]
    blank: float | None
    turns: tuple[float, ...] = ()
    together: bool = False

    @property
    def is_flat(self) -> bool:
        return max(self.values) - min(self.values) <= 1e-10 * max(map(abs, self.values))


@dataclass(frozen=True)
class Interplay:
    """The effect of `column` at two settings of `given`.

    Attributes:
        values: For each of `when`, the mean prediction at each of `settings`.
        changes: For each of `when`, what is gained from the first of `ends` to the second.
    """

    column: str
    given: str
    settings: list[Setting]
    when: tuple[Setting, Setting]
    values: tuple[list[float], list[float]]
    ends: tuple[Setting, Setting]
    changes: tuple[float, float]


@dataclass(frozen=True)
class Part:
    """Held-out errors on the rows with one `level` of `column`, or with predictions in a `span`.

    Attributes:
        bias: The mean of actual minus predicted.
    """

    rows: int
    rmse: float
    bias: float
    span: Interval | None = None
    column: str | None = None
    level: str | None = None


@dataclass(frozen=True)
class Contender:
    """A family's or a rival's RMSE.

    Attributes:
        interval: For `nested`, paired with the chosen family, whose own is a single point.
    """

    cv: float | None
    nested: float | None
    interval: tuple[float | None, float | None]


@dataclass(frozen=True)
class Extremes:
    """Residuals beyond three standard errors, and the row that moves the fit most."""

    far: int
    far_if_normal: float
    line: int
    cooks_distance: float | None
    forced: int


@dataclass(frozen=True)
class Errors:
    """The errors as the report quotes them.

    Attributes:
        typical_value: The mean size of y, of which `share` is the RMSE's.
        gain: The share of the mean's squared error that the model removes.
        half_within: The median size of a held-out error; `most_within` covers 95% of them.
        test_baseline: The scores of the training rows' mean on the test rows.
        examined: The rows that the diagnostics looked at.
    """

    rmse: float
    interval: Interval | None
    baseline_rmse: float
    typical_value: float
    share: float
    gain: float
    half_within: float
    most_within: float
    by_range: tuple[Part, ...]
    by_level: tuple[Part, ...]
    contenders: dict[str, Contender]
    test_interval: Interval | None
    test_baseline: Scores | None
    examined: int
    extremes: Extremes | None
