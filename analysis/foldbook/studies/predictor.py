"""Predicting new rows, from a study or from its results.json."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from foldbook.core import Array, Fit, Model
from foldbook.datasets import split_table
from foldbook.datasets.new_cells import NewCells, read_cells
from foldbook.inference.means import student
from foldbook.inference.spread import Spread
from foldbook.studies.new_rows import Predicts, require
from foldbook.studies.uncertainty import beyond_the_data, fit_variance, unknown_variance
from foldbook.tables import Table
from foldbook.tables.rules import ReadingRules, shared_rules


class _NewRows(NamedTuple):
    read: NewCells
    predictors: Array
    rates: Array
    lengths: Array


@dataclass(frozen=True, eq=False)
class Predictor(Predicts):
    """A fitted model with its intervals.

    Attributes:
        replicates: The model refitted without each of several blocks of rows.
        clustering: How much correlation between rows inflates the variance of a total.
        usual_variance: That of the fit at an ordinary row, which held-out errors already hold.
            None in a model of format 1, whose intervals are of the noise alone.
    """

    model: Model
    spread: Spread
    replicates: tuple[Fit, ...]
    clustering: float
    reading: ReadingRules = field(default_factory=ReadingRules)

    usual_variance: float | None = None

    @np.errstate(over="ignore", invalid="ignore")
    def interval(
        self,
        predictors: Array,
        columns: Mapping[str, Array],
        level: float = 0.95,
        unknown: Mapping[str, Array] | None = None,
    ) -> tuple[Array, Array, Array]:
        """Predictions for the model's matrix, with their lower and upper limits.

        `columns` holds any that the noise is known to vary along.
        """
        model, rates = self.model, self.model.at(predictors)
        reach = self.spread.reach(columns, rates, level)
        if self.usual_variance is not None:
            growth, drift = beyond_the_data(model, predictors)
            extra = np.maximum(
                fit_variance(model, self.replicates, predictors) - self.usual_variance, 0
            )
            extra += drift**2 + unknown_variance(model, predictors, unknown or {})
            reach = np.hypot(reach * growth, student(self.spread.count - 1, level) * np.sqrt(extra))
        highest = rates
        if model.target.ceiling:  # It only guesses that the equation has gone astray.
            highest = np.maximum(rates, model.target.back(model.fit.at(predictors), capped=False))
        return rates, model.target.bounded(rates - reach), model.target.bounded(highest + reach)

    def added_columns(self, table: Table, level: float) -> dict[str, Array]:
        read, predictors, _, lengths = self._read(table)
        rates, lower, upper = self.interval(
            predictors, self._spread_column(table), level, read.unknown
        )
        return {
            "prediction": rates * lengths,
            "lower": lower * lengths,
            "upper": upper * lengths,
            "extrapolated": read.extrapolated,
            "note": read.notes,
        }

    def totals(self, table: Table, level: float) -> list[dict[str, Any]]:
        read, predictors, rates, lengths = self._read(table)
        target = self.model.target.column.name
        counted = ~np.isnan(lengths)
        actual = table.numbers(target) if target in table else np.nan * rates
        compared = bool((counted & ~np.isnan(actual)).any())
        if compared:
            counted &= ~np.isnan(actual)
        scales = self.spread.scale(self._spread_column(table), rates)[counted]
        predictors, rates, lengths = predictors[counted], rates[counted], lengths[counted]
        expected, count = float(rates @ lengths) if counted.any() else np.nan, len(self.replicates)
        noise = self.spread.rms * scales * lengths
        refitted = np.array(
            [replace(self.model, fit=fit).at(predictors) @ lengths for fit in self.replicates]
        )
        # The grouped jackknife, then Satterthwaite's degrees of freedom for the sum.
        of_fit = (count - 1) * refitted.var() if count > 1 else np.nan
        if self.usual_variance is not None:
            growth, drift = beyond_the_data(self.model, predictors)
            unknown = {name: rows[counted] for name, rows in read.unknown.items()}
            filled = np.sqrt(unknown_variance(self.model, predictors, unknown)) * lengths
            noise, of_fit = np.hypot(noise * growth, filled), of_fit + (drift @ lengths) ** 2
        of_noise = noise @ noise * min(self.clustering, len(noise))
        share = of_fit / ((of_fit + of_noise) or 1)
        parts = share**2 / max(count - 1, 1) + (1 - share) ** 2 / max(self.spread.count - 2, 1)
        reach = student(1 / parts, level) * np.sqrt(of_fit + of_noise)
        length = lengths.sum() or 1
        lower, upper = length * self.model.target.bounded(
            (expected + reach * np.array([-1, 1])) / length
        )
        total = {
            "rows": int(counted.sum()),
            "skipped": int((~counted).sum()),
            "extrapolated": int(read.extrapolated[counted].sum()),
            "expected": expected,
            "lower": float(lower),
            "upper": float(upper),
        }
        if compared:
            difference = float(actual[counted].sum()) - expected
            total |= {
                "actual": float(actual[counted].sum()),
                "difference": difference,
                "difference_lower": difference + expected - upper,
                "difference_upper": difference + expected - lower,
            }
        return [total]

    def _spread_column(self, table: Table) -> dict[str, Array]:
        name = self.spread.along
        return {name: table.numbers(name)} if name and name in table else {}

    def _read(self, table: Table) -> _NewRows:
        """Lengths are 1 without `per`, and NaN for a row that cannot be scored."""
        preparation, per = self.model.preparation, self.model.target.per
        require(table, [*(column.name for column in preparation.columns), per])
        read = read_cells(table, preparation.columns)
        lengths = table.numbers(per) if per else np.ones(len(table))
        read.notes[~(lengths > 0)] = f"{per} is not a positive number"
        lengths = np.where(read.scorable & (lengths > 0), lengths, np.nan)
        predictors = preparation.matrix(read.cells)
        with np.errstate(over="ignore", invalid="ignore"):
            return _NewRows(read, predictors, self.model.at(predictors), lengths)


@dataclass(frozen=True, eq=False)
class GroupPredictor(Predicts):
    """A predictor for each value of the column `by`."""

    by: str
    groups: dict[str, Predictor]

    @cached_property
    def reading(self) -> ReadingRules:
        return shared_rules(group.reading for group in self.groups.values())

    def added_columns(self, table: Table, level: float) -> dict[str, Array]:
        added = {name: np.full(len(table), np.nan) for name in ("prediction", "lower", "upper")}
        added["extrapolated"] = np.zeros(len(table), bool)
        added["note"] = np.full(len(table), f"there is no model for this {self.by}", dtype=object)
        for label, piece in split_table(table, self.by).items():
            if label in self.groups:
                rows = table.lines.searchsorted(piece.lines)
                for name, values in self.groups[label].added_columns(piece, level).items():
                    added[name][rows] = values
        return added

    def totals(self, table: Table, level: float) -> list[dict[str, Any]]:
        return [
            {"group": label}
            | (
                self.groups[label].totals(piece, level)[0]
                if label in self.groups
                else {"rows": 0, "skipped": len(piece), "extrapolated": 0}
            )
            for label, piece in split_table(table, self.by).items()
        ]
