"""The table of errors by degree that students read, and what the printed numbers lead to."""

import math
from dataclasses import dataclass
from decimal import Decimal

from foldbook.core.curve import Curve
from foldbook.wording import fixed, number

_DIGITS = range(3, 13)


@dataclass(frozen=True)
class ErrorTable:
    """Rounded just finely enough to give the same choices as the exact errors do."""

    degrees: list[int]
    mse: list[Decimal]
    se: list[Decimal]

    @staticmethod
    def of(curve: Curve) -> "ErrorTable":
        degrees = curve.candidates.tolist()
        exact = ErrorTable(degrees, [*map(Decimal, curve.mse)], [*map(Decimal, curve.se)])
        for digits in _DIGITS:
            mse, se = (_rounded(each, curve.mse.min(), digits) for each in (exact.mse, exact.se))
            table = ErrorTable(degrees, mse, se)
            close_call = mse.count(min(mse)) > 1 or table.limit in mse
            if not close_call and (table.lowest, table.simplest) == (exact.lowest, exact.simplest):
                break
        return table

    @property
    def lowest(self) -> int:
        """The position of the lowest error."""
        return self.mse.index(min(self.mse))

    @property
    def limit(self) -> Decimal:
        return self.mse[self.lowest] + self.se[self.lowest]

    @property
    def simplest(self) -> int:
        """The position of the one-standard-error rule's choice."""
        return next(position for position, mse in enumerate(self.mse) if mse <= self.limit)

    @property
    def rows(self) -> list[tuple[object, ...]]:
        """Two degrees to a row, to save paper."""
        cells = [*zip(self.degrees, self.mse, self.se, strict=True), ("", "", "")]
        half = math.ceil(len(self.degrees) / 2)
        return [(*left, *right) for left, right in zip(cells[:half], cells[half:], strict=False)]


def printed(value: Decimal) -> str:
    """With exactly the digits that it was rounded to."""
    _, digits, exponent = value.as_tuple()
    if -5 < value.adjusted() < 9:
        return fixed(float(value), max(0, -int(exponent)))
    return number(float(value), min(len(digits), _DIGITS[-1]))


def _rounded(values: list[Decimal], lowest: float, digits: int) -> list[Decimal]:
    """To the decimal place that gives `lowest` its digits; a vast error keeps only three."""
    place = Decimal(lowest).adjusted() - digits + 1
    place = min(place, 0) if lowest < 1e9 else place
    return [
        round(value, -place) if value < 100 * lowest else Decimal(f"{value:.2e}")
        for value in values
    ]
