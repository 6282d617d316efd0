"""From the user's y to what a model fits, and back."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from foldbook.prepare.columns import Column


@dataclass(frozen=True)
class Target:
    """What is predicted. Errors are measured in `column`'s units, or with `per` in its rate.

    Attributes:
        per: The column of period lengths, if the model predicts a rate.
    """

    column: Column
    per: str | None = None

    def learn(self, rates: np.ndarray) -> Self:
        """This target with the range of these training rows."""
        return replace(self, column=self.column.learned(rates))

    @property
    def name(self) -> str:
        """The left side of an equation."""
        return self.column.name + (f" / {self.per}" if self.per else "")

    def rates(self, amounts: np.ndarray, lengths: np.ndarray | None) -> np.ndarray:
        return amounts / lengths if self.per and lengths is not None else amounts

    def amounts(self, rates: np.ndarray, lengths: np.ndarray | None) -> np.ndarray:
        return rates * lengths if self.per and lengths is not None else rates
