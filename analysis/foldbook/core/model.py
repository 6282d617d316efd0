"""A fit together with all that was learned before it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foldbook.core.fit import Fit
from foldbook.core.rows import Array, Rows, moderate
from foldbook.core.terms import Term, written_equation
from foldbook.prepare import EVERY, Cells, Index, Preparation, Target


@dataclass(frozen=True, eq=False)
class Recipe:
    """What one training set taught, before any fit."""

    preparation: Preparation
    target: Target

    @cached_property
    def key(self) -> object:
        """Recipes with the same key give the same rows, and so can share their summaries."""
        columns, target = self.preparation.columns, self.target
        fills = tuple(
            (c.name, c.usual[1] if c.usual and c.blanks == "flag" else 0) for c in columns
        )
        return (
            fills,
            self.preparation.coded,
            target.scale != "linear" and (target.scale, target.column.high),
        )

    def matches(self, other: "Recipe") -> bool:
        """Whether a fit made with either recipe means the same with the other."""
        ours, theirs = (
            [(c.name, c.levels, c.blanks == "flag") for c in each.preparation.columns]
            for each in (self, other)
        )
        return ours == theirs and self.target.scale == other.target.scale

    def rows(self, cells: Cells, y: Array, weights: Array | None, index: Index = EVERY) -> Rows:
        y, weights = y[index], moderate(None if weights is None else weights[index])
        scaled = None if self.target.scale == "linear" else (self.target, y)
        predictors = self.preparation.matrix(cells, index)
        return Rows(predictors, self.target.forward(y), weights, self.preparation.inputs, scaled)

    def model(self, family: str, fit: Fit, fitted_to: Callable[[], Rows]) -> "Model":
        """The fit, with its way back to the user's units."""
        target = self.target
        if target.scale != "linear":
            rows = fitted_to()
            ratio = target.ratio_for(rows.in_units.y, fit.at(rows.predictors), rows.row_weights)
            target = replace(target, ratio=float(ratio))
        return Model(self.preparation, target, family, fit)


@dataclass(frozen=True, eq=False)
class Model(Recipe):
    """`preparation` makes the predictors of `fit`, and `target` says what it predicts."""

    family: str
    fit: Fit

    def at(self, predictors: Array) -> Array:
        """Predictions in the user's units, for a matrix from `preparation`."""
        return self.target.back(self.fit.at(predictors))

    def effect(self, position: int, values: Array, rows: Rows) -> Array:
        """The mean prediction of a sample of these rows, with one input set to each value."""
        step = len(rows) // 200 + 1 if len(rows.inputs) > 1 else len(rows)
        sample = rows.take(slice(None, None, step))
        predictors = np.tile(sample.predictors, (len(values), 1))
        predictors[:, position] = values.repeat(len(sample))
        each = self.at(predictors).reshape(len(values), -1)
        return np.average(each, axis=1, weights=sample.weights)

    def terms(self) -> list[Term]:
        """The equation's terms, with each category's commonest level as its baseline."""
        terms, inputs = self.fit.terms(self.preparation.inputs), self.preparation.inputs
        own = {t.factors[0].input: t.coefficient for t in terms if len(t.factors) == 1}
        firsts = {
            i.column: own[i] for i in inputs if i in own and (i.level,) == i.column.levels[:1]
        }
        rebased = []
        for value, factors in terms:
            column, level = factors[0].input if len(factors) == 1 else (None, None)
            if not factors:
                rebased.append(Term(value + sum(firsts.values())))
            elif column is None or column not in firsts:
                rebased.append(Term(value, factors))
            elif level != column.levels[0]:
                rebased.append(Term(value - firsts[column], factors))
        return rebased

    @property
    def digits(self) -> int:
        """Enough for terms that cancel, and for a y that varies little for its size."""
        return max(self.fit.digits, self.target.column.digits + 2)

    @property
    def equation(self) -> str:
        """A term that is only rounding is written as the zero that it is."""
        target = self.target
        dust = 1e-11 * np.ptp(target.forward(np.array([target.column.low, target.column.high])))
        terms = [
            Term(0.0 if abs(value) * np.prod([f.size for f in factors]) <= dust else value, factors)
            for value, factors in self.terms()
        ]
        if not terms:
            return ""
        ratio = f"{target.ratio:.{self.digits}g} × ".removeprefix("1 × ")
        form = {"linear": "{}", "sqrt": ratio + "({})²", "log": ratio + "exp({})"}[target.scale]
        right = form.format(written_equation("", terms, self.digits).removeprefix(" = "))
        return f"{target.name} = {right}{self.fit.domain(self.preparation.inputs)}"
