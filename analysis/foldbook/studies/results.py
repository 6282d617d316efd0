"""The typed values that results.json serialises. docs/results.md describes every field."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Self

from foldbook import registry
from foldbook.core import Finding, Model, Scores
from foldbook.datasets import Column, Dropped, SetAside
from foldbook.families.bent_line.fit import BendRecord, Number
from foldbook.inference.coefficients import Coefficient
from foldbook.inference.spread import Spread
from foldbook.prepare import Preparation, Target
from foldbook.prepare.target import Bounds, Scale
from foldbook.storage import restored
from foldbook.studies.change_records import Changes, GroupChanges
from foldbook.studies.explanations import Effect, Errors, Importance, Interplay
from foldbook.studies.over_time.ahead import TimedPredictor, Timing
from foldbook.studies.over_time.records import Outlook, Shift
from foldbook.studies.predictor import Predictor
from foldbook.studies.profile import Profile
from foldbook.tables.rules import ReadingRules

Interval = tuple[Number, Number]
ByCandidate = Annotated[list[Number], "candidates"]


@dataclass(frozen=True)
class Source:
    name: str | None
    sha256: str


@dataclass(frozen=True)
class Header:
    format: int
    versions: dict[str, str]
    data: Source
    options: dict[str, Any]


@dataclass(frozen=True)
class Error:
    estimate: float
    interval: Interval | None


@dataclass(frozen=True)
class TestScores(Scores):
    interval: Interval | None
    unseen_categories: int


@dataclass(frozen=True)
class RowCounts:
    read: int
    used: int
    train: int
    test: int


@dataclass(frozen=True)
class Design:
    kind: str
    folds: int
    outer_folds: int
    repeats: int
    fold_seed: int


@dataclass(frozen=True)
class Tuning:
    parameter: str
    candidates: Annotated[list[Any], "candidates"]
    cv_mse: ByCandidate
    cv_se: ByCandidate
    train_mse: ByCandidate
    best: Any
    left_out: list[Any]
    nested_mse: Number
    passed_over: list[Any] = field(default_factory=list)


@dataclass(frozen=True)
class Gap:
    family: str
    minus: str
    estimate: Number
    se: Number
    interval: Interval
    too_close_to_call: bool
    steady: bool = False


@dataclass(frozen=True)
class Rival:
    nested_mse: Number
    difference: Gap


@dataclass(frozen=True)
class Wins:
    parameter: str
    candidates: Annotated[list[Any], "candidates"]
    wins: ByCandidate


@dataclass(frozen=True)
class Learning:
    sizes: ByCandidate
    train_mse: ByCandidate
    validation_mse: ByCandidate
    gain_from_doubling: Number


@dataclass(frozen=True)
class Checks:
    coefficients: tuple[Coefficient, ...]
    breusch_pagan: Number
    durbin_watson: Number
    vif: dict[str, Number]


@dataclass(frozen=True)
class StoredModel:
    """A `Predictor`. Its fits stay plain until their family is known."""

    family: str
    columns: tuple[Column, ...]
    coded: bool
    fit: dict[str, Any]
    target: Column
    per: str | None
    spread: Spread
    replicates: list[dict[str, Any]]
    clustering: float
    reading: ReadingRules
    scale: Scale = "linear"
    bounds: Bounds = (None, None)
    ratio: float = 1.0
    ceiling: Number = None
    usual_variance: Number = None
    timing: Timing | None = None

    @classmethod
    def of(cls, predictor: Predictor) -> Self:
        model = predictor.model
        return cls(
            model.family,
            model.preparation.columns,
            model.preparation.coded,
            model.fit.to_dict(),
            model.target.column,
            model.target.per,
            predictor.spread,
            [fit.to_dict() for fit in predictor.replicates],
            predictor.clustering,
            predictor.reading,
            model.target.scale,
            model.target.bounds,
            model.target.ratio,
            model.target.ceiling,
            predictor.usual_variance,
            timing=predictor.timing if isinstance(predictor, TimedPredictor) else None,
        )

    def predictor(self) -> Predictor:
        preparation = Preparation(self.columns, self.coded)
        kind, inputs = registry.family_class(self.family).fit_type, len(preparation.inputs) or 1
        fit, *others = (restored(kind, one, inputs=inputs) for one in (self.fit, *self.replicates))
        target = Target(self.target, self.per, self.scale, self.bounds, self.ratio, self.ceiling)
        model = Model(preparation, target, self.family, fit)
        plain = Predictor(
            model, self.spread, tuple(others), self.clustering, self.reading, self.usual_variance
        )
        return TimedPredictor.of(plain, self.timing) if self.timing else plain


@dataclass(frozen=True)
class Results:
    """One study, or one group's."""

    chosen: str
    equation: str
    expected_mse: Error
    baseline_mse: Error
    held_out: Scores
    test: TestScores | None
    rows: RowCounts
    dropped: tuple[Dropped, ...]
    set_aside: tuple[SetAside, ...]
    notes: tuple[str, ...]
    design: Design
    x: str | None
    x_picks: dict[str, int]
    families: dict[str, Tuning]
    families_left_out: dict[str, str]
    differences: tuple[Gap, ...]
    bend: BendRecord | None
    stability: dict[str, Wins]
    learning_curve: Learning | None
    diagnostics: Checks
    findings: tuple[Finding, ...]
    model: StoredModel
    rivals: dict[str, Rival] = field(default_factory=dict)
    shift: Shift | None = None
    outlook: Outlook | None = None
    profile: Profile | None = None
    changes: Changes | None = None
    importance: tuple[Importance, ...] = ()
    effects: tuple[Effect, ...] = ()
    interactions: tuple[Interplay, ...] = ()
    errors: Errors | None = None


@dataclass(frozen=True)
class GroupedResults:
    rows: RowCounts
    failed: dict[str, str]
    groups: dict[str, Results]
    changes: GroupChanges | None = None
