"""A fit together with the table columns that it reads."""

from dataclasses import dataclass
from typing import Any

from foldbook.core.fit import Fit, Term, written_equation
from foldbook.datasets import Encoding
from foldbook.families import FAMILIES


@dataclass(frozen=True, eq=False)
class Model:
    """`encoding` turns a table's columns into the predictors of `fit`."""

    family: str
    encoding: Encoding
    fit: Fit

    @property
    def names(self) -> list[str]:
        """A name for each predictor: the column's, or `[column = level]`."""
        terms = self.encoding.terms
        return [
            t.column.name if t.level is None else f"[{t.column.name} = {t.level}]" for t in terms
        ] or ["x"]

    def terms(self) -> list[Term]:
        """The equation's terms, with each category's commonest level as its baseline."""
        intercept, *terms = self.fit.terms(self.names)
        # The last terms are those of the covariates, or for ridge of all predictors.
        own = len(terms) - len(self.names)
        level, baseline, written = intercept.coefficient, 0.0, []
        for position, (coefficient, text) in enumerate(terms):
            source = self.encoding.terms[max(position - own, 0)]
            if source.level is None:
                written.append(Term(coefficient, text))
            elif source.level == source.column.levels[0]:
                baseline, level = coefficient, level + coefficient
            else:
                written.append(Term(coefficient - baseline, text))
        return [Term(level, ""), *written]

    def equation(self, y: str) -> str:
        return written_equation(y, self.terms(), self.fit.digits)

    def to_dict(self) -> dict[str, Any]:
        return {"family": self.family, **self.encoding.to_dict(), "fit": self.fit.to_dict()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Model":
        fit = FAMILIES[stored["family"]].fit_type.from_dict(stored["fit"])
        return cls(stored["family"], Encoding.from_dict(stored), fit)
