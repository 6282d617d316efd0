"""Predicting new rows, from a study or from its results.json."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from foldbook.core.fit import Fit
from foldbook.core.rows import Array
from foldbook.datasets import Column, Encoded, split_table
from foldbook.inference.means import student
from foldbook.inference.spread import Spread
from foldbook.studies.model import Model
from foldbook.studies.new_rows import Predicts, require
from foldbook.tables import Table


class _NewRows(NamedTuple):
    encoded: Encoded
    rates: Array
    lengths: Array


@dataclass(frozen=True, eq=False)
class Predictor(Predicts):
    """A fitted model with its intervals.

    Attributes:
        per: The column of period lengths, if the model predicts a rate.
        replicates: The model refitted without each of several blocks of rows.
        clustering: How much correlation between rows inflates the variance of a total.
    """

    model: Model
    target: Column
    per: str | None
    spread: Spread
    replicates: tuple[Fit, ...]
    clustering: float

    def added_columns(self, table: Table, level: float) -> dict[str, Array]:
        encoded, rates, lengths = self._read(table)
        reach = self.spread.reach(self._spread_column(table), rates, level)
        return {
            "prediction": rates * lengths,
            "lower": (rates - reach) * lengths,
            "upper": (rates + reach) * lengths,
            "extrapolated": encoded.extrapolated,
            "note": encoded.notes,
        }

    def totals(self, table: Table, level: float) -> list[dict[str, Any]]:
        encoded, rates, lengths = self._read(table)
        counted = ~np.isnan(lengths)
        actual = table.numbers(self.target.name) if self.target.name in table else np.nan * rates
        compared = bool((counted & ~np.isnan(actual)).any())
        if compared:
            counted &= ~np.isnan(actual)
        scales = self.spread.scale(self._spread_column(table), rates)[counted]
        predictors, rates, lengths = encoded.matrix[counted], rates[counted], lengths[counted]
        expected, count = float(rates @ lengths) if counted.any() else np.nan, len(self.replicates)
        noise = self.spread.rms * scales * lengths
        refitted = np.array([fit.at(predictors) @ lengths for fit in self.replicates])
        # The grouped jackknife, then Satterthwaite's degrees of freedom for the sum.
        of_fit = (count - 1) * refitted.var() if count > 1 else np.nan
        of_noise = noise @ noise * min(self.clustering, len(noise))
        parts = of_fit**2 / max(count - 1, 1) + of_noise**2 / max(self.spread.count - 2, 1)
        reach = student((of_fit + of_noise) ** 2 / (parts or 1), level) * np.sqrt(of_fit + of_noise)
        total = {
            "rows": int(counted.sum()),
            "skipped": int((~counted).sum()),
            "extrapolated": int(encoded.extrapolated[counted].sum()),
            "expected": expected,
            "lower": expected - reach,
            "upper": expected + reach,
        }
        if compared:
            difference = float(actual[counted].sum()) - expected
            total |= {
                "actual": float(actual[counted].sum()),
                "difference": difference,
                "difference_lower": difference - reach,
                "difference_upper": difference + reach,
            }
        return [total]

    def _spread_column(self, table: Table) -> dict[str, Array]:
        name = self.spread.along
        return {name: table.numbers(name)} if name and name in table else {}

    def _read(self, table: Table) -> _NewRows:
        """Lengths are 1 without `per`, and NaN for a row that cannot be scored."""
        require(table, [*(column.name for column in self.model.encoding.columns), self.per])
        if self.model.encoding.columns:
            encoded = self.model.encoding.apply(table)
        else:
            no, blank = np.zeros(len(table), bool), np.full(len(table), "", dtype=object)
            encoded = Encoded(np.zeros((len(table), 1)), ~no, no, no, blank)
        lengths = table.numbers(self.per) if self.per else np.ones(len(table))
        encoded.notes[~(lengths > 0)] = f"{self.per} is not a positive number"
        lengths = np.where(encoded.scorable & (lengths > 0), lengths, np.nan)
        with np.errstate(over="ignore", invalid="ignore"):
            return _NewRows(encoded, self.model.fit.at(encoded.matrix), lengths)

    def to_dict(self) -> dict[str, Any]:
        return self.model.to_dict() | {
            "target": asdict(self.target) | {"levels": []},
            "per": self.per,
            "spread": self.spread.to_dict(),
            "replicates": [fit.to_dict() for fit in self.replicates],
            "clustering": self.clustering,
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Predictor":
        model = Model.from_dict(stored)
        return cls(
            model,
            Column(**stored["target"]),
            stored["per"],
            Spread.from_dict(stored["spread"]),
            tuple(map(model.fit.from_dict, stored["replicates"])),
            stored["clustering"],
        )


@dataclass(frozen=True, eq=False)
class GroupPredictor(Predicts):
    """A predictor for each value of the column `by`."""

    by: str
    groups: dict[str, Predictor]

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
