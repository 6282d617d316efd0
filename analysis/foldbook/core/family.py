"""What a model family supplies, so that nothing else need know which family it is."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike

from foldbook.core.arguments import as_numbers, as_rows
from foldbook.core.choosing import choose, feasible
from foldbook.core.designs import kfold
from foldbook.core.fit import Fit
from foldbook.core.folds import WHOLE, Blocks, Folds
from foldbook.core.rows import Array, Rows
from foldbook.core.scoring import Scorer
from foldbook.core.summaries import Refits, Solution, Summary
from foldbook.errors import FoldbookError
from foldbook.limits import MAX_CANDIDATES
from foldbook.prepare import Preparation

Accepts = Literal["curve", "matrix", "codes", "nothing"]


@dataclass(frozen=True)
class Finding:
    """Plain text. `lines` are places in the user's file, where the finding is about rows."""

    kind: str
    message: str
    remedy: str
    lines: tuple[int, ...] = ()


class Parameter(str):
    """The name of what a family tunes, with how its values are shown.

    Attributes:
        written: One value in words, such as `λ = {}`.
        axis: "x" means that the values are places along the predictor.
        option: The option that lists the values, below `least` of which there are none.
    """

    written: str
    axis: Literal["linear", "log", "x", "names"]
    heading: str
    option: str
    least: float

    def __new__(cls, name: str, **shown: Any) -> "Parameter":
        self = super().__new__(cls, name)
        plain = {"written": f"{name} {{}}", "axis": "linear", "heading": str(name)}
        vars(self).update(plain, option="", least=-np.inf)
        vars(self).update(getattr(name, "__dict__", {}), **shown)
        return self


class Family(ABC):
    """A kind of model, and the candidates to choose among.

    A new one gives `name`, `fit_type`, `candidates` and `fit_all`. `summarise` is a faster way
    to the same fits, and all else has a default.

    Attributes:
        label: Its name in a sentence, with any article.
        parameter: What a candidate is, such as "degree".
        accepts: "curve" for a number in the first column and straight terms in the others,
            "matrix" for any numbers and indicators, "codes" for a category as one column of
            codes, or "nothing".
        requirement: What a training set lacks when a candidate is left out.
        yardstick: Whether, given several predictors and no x, others must match its absolute error.
        catch_all: Whether it is for shapes that simpler families miss, and adds nothing to noise.
        thread_safe: Whether several training sets may be fitted at once.
    """

    name: ClassVar[str]
    fit_type: ClassVar[type[Fit]]
    label: ClassVar[str] = ""
    parameter: str = "setting"
    accepts: ClassVar[Accepts] = "matrix"
    yardstick: ClassVar[bool] = False
    catch_all: ClassVar[bool] = False
    thread_safe: ClassVar[bool] = False
    requirement: str = "too few rows or distinct values"

    @classmethod
    def from_options(cls, options: Any) -> "Family":
        """The family as a study's options describe it."""
        return cls()

    @property
    def cautious(self) -> bool:
        """Whether `complexity` counts searched parameters, each of which must clearly pay."""
        return False

    @property
    def effort(self) -> int:
        """Roughly how many ordinary fits one of this family's costs."""
        return 1

    @abstractmethod
    def candidates(self, rows: Rows) -> Array:
        """For data of this size: values of `parameter`, or dicts of several parameters."""

    def complexity(self, candidates: Array) -> Array:
        """A number for each candidate, lower for simpler ones. By default they come in order."""
        return np.arange(len(candidates))

    def fit_all(self, rows: Rows, candidates: Array) -> Sequence[Fit | None]:
        """Each candidate fitted to these rows, or None where they cannot support it."""
        raise NotImplementedError(f"{type(self).__name__} needs fit_all or summarise.")

    def summarise(self, rows: Rows, blocks: Blocks, candidates: Array) -> Summary:
        """Read the rows once, so that any union of the blocks can be fitted without them."""
        return Refits(rows, blocks, partial(self.fit_all, candidates=candidates))

    @property
    def refits(self) -> bool:
        """Whether every training set costs a pass over its rows."""
        return type(self).summarise is Family.summarise

    def redundancy(self, rows: Rows) -> str:
        """Why a study of these rows should show this family but never choose it, if so."""
        return ""

    def side_curves(self, curve: Any, folds: Folds) -> dict[str, Any]:
        """Further curves that inform the reader and make no choice, by name."""
        return {}

    def inspect(
        self, fit: Any, candidate: Any, rows: Rows, units: Array | None, seed: int, tried: int
    ) -> Any:
        """The family's own inference on a fit to all rows. x was the best of `tried` columns."""
        return None

    def to_describe(self, best: Any, rows: Rows) -> Any:
        """The candidate to `inspect` when another family makes the predictions."""
        return best

    def findings(self, fit: Any, rows: Rows, inspection: Any) -> Iterator[Finding]:
        """What to watch for when this family is chosen."""
        yield from ()

    def fit(
        self,
        x: ArrayLike,
        y: ArrayLike,
        covariates: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> Any:
        """Fit to all rows. Among several candidates, 10-fold cross-validation chooses first.

        Args:
            x: Shape (n,), or (n, p). A curve bends in the first column and is linear in the rest.
            y: Shape (n,).
            covariates: More columns that enter linearly. Text columns count as categories.
            weights: Shape (n,), positive.
        """
        rows, preparation = self.checked(x, y, covariates, weights)
        candidates = self.candidates(rows)
        best = 0
        if len(candidates) > 1:
            (tenths,) = kfold(len(rows), min(10, len(rows))).partitions
            scorer = Scorer(self, rows, tenths.blocks, candidates)
            errors = scorer.score(*tenths.splits).validation_mse
            feasible(self, errors.mean(axis=0))
            best = choose(self, candidates, errors, "min", rows).item()
        return replace(self.fit_rows(rows, candidates.item(best)), preparation=preparation)

    def fit_rows(self, rows: Rows, candidate: Any) -> Fit:
        """Fit one candidate to arrays that need no checking."""
        solution = self.solve_rows(rows, np.array([candidate]))
        if np.isnan(solution.train.value[0, 0]):
            raise FoldbookError(
                f"Cannot fit {self.name} with {self.parameter} {candidate}: {self.requirement}."
            )
        return solution.fit(0, 0)

    def solve_rows(self, rows: Rows, candidates: Array) -> Solution:
        """Every candidate fitted to all these rows."""
        return self.summarise(rows, Blocks.single(len(rows)), candidates).solve(WHOLE)

    def checked(self, x: Any, y: Any, covariates: Any, weights: Any) -> tuple[Rows, Preparation]:
        """A caller's arguments as rows that this family can fit."""
        rows, preparation = as_rows(x, y, covariates, weights, self.accepts == "codes")
        if self.accepts == "curve" and preparation.columns[0].levels:
            raise FoldbookError("x must hold numbers or dates. Pass categories as covariates.")
        if (rows.y == rows.y[0]).all():
            raise FoldbookError(
                f"y does not vary (it is always {rows.y[0]:g}): nothing to predict."
            )
        return rows, preparation


def as_grid(values: Any, name: str) -> Array:
    """A caller's candidates, in their order and without repeats."""
    given = np.asarray(values[: MAX_CANDIDATES + 1] if hasattr(values, "__len__") else values)
    if not 0 < given.size <= MAX_CANDIDATES:
        raise FoldbookError(f"{name} must list from 1 to {MAX_CANDIDATES:,} candidates.")
    grid = as_numbers(given, name).ravel()
    grid = np.array(list(dict.fromkeys(grid.tolist())))
    return grid.astype(int) if given.dtype.kind in "iu" else grid
