"""A fitted ridge model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from foldbook.core.fit import LinearFit, ridge_leverage
from foldbook.core.rows import Array, Rows
from foldbook.core.terms import Term, straight_terms
from foldbook.prepare.columns import Input


@dataclass(frozen=True, eq=False)
class RidgeFit(LinearFit):
    """A fitted ridge model. `coefficients` are in the units of the data, intercept first.

    Attributes:
        level: The intercept for standardised predictors, which is the mean of y.
        centres: The predictors' means.
        spreads: Their population standard deviations; 0 for a constant column, which is dropped.
        penalty: λ.
        degrees_of_freedom: The effective number of weights, not counting the intercept.
    """

    spreads: Annotated[Array, "inputs"]
    penalty: float
    degrees_of_freedom: float

    @property
    def weights(self) -> Array:
        """The coefficients of the standardised predictors."""
        return self.slopes * self.spreads

    def terms(self, inputs: Sequence[Input]) -> list[Term]:
        return [Term(self.level - self.centres @ self.slopes), *straight_terms(self.slopes, inputs)]

    def leverage(self, rows: Rows, share: float = 1.0) -> Array:
        return ridge_leverage(rows.predictors, rows.row_weights, self.penalty * share)
