"""The tables of errors that students read, and what the printed numbers lead to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from foldbook.core.curve import Curve
from foldbook.studies.analysis import Analysis
from foldbook.wording import fixed, number

_DIGITS = range(3, 13)


@dataclass(frozen=True)
class ErrorTable:
    """Rounded just finely enough to give the same choices as the exact errors do.

    Attributes:
        names: The degrees or the families, from the simplest.
        paired: Whether each `se` is that of the gap to the lowest error, or of the error itself.
        plain: For families, the error of the best candidate, where `mse` is the nested error.
        ruled_out: The positions of simpler families within their `se`, yet really worse.
    """

    names: list[Any]
    mse: list[Decimal]
    se: list[Decimal]
    paired: bool = False
    plain: Sequence[Decimal] = ()
    ruled_out: Sequence[int] = ()

    @staticmethod
    def of_degrees(curve: Curve) -> "ErrorTable":
        mse, se = [*map(Decimal, curve.mse)], [*map(Decimal, curve.se)]
        return ErrorTable(curve.candidates.tolist(), mse, se)._readable()

    @staticmethod
    def of_families(study: Analysis) -> "ErrorTable":
        """Those that can be chosen. Errors that differ by rounding alone are shown as equal."""
        families, compared = study.families, study.selection.comparison
        names = [name for name in families if name not in study.selection.ineligible]
        gaps = [compared.differences.get((name, compared.lowest)) for name in names]
        lowest = families[compared.lowest].mse
        mse = [Decimal(lowest + gap.estimate if gap else lowest) for gap in gaps]
        se = [Decimal(compared.allowances[name]) for name in names]
        plain = [Decimal(families[name].curve.best_mse) for name in names]
        ruled_out = [
            at
            for at, gap in enumerate(gaps[: names.index(compared.lowest)])
            if gap and compared.margins[names[at]] < gap.estimate <= compared.allowances[names[at]]
        ]
        return ErrorTable(names, mse, se, True, plain, ruled_out)._readable()

    @property
    def lowest(self) -> int:
        """The position of the lowest error."""
        return self.mse.index(min(self.mse))

    @property
    def gaps(self) -> list[Decimal]:
        return [mse - min(self.mse) for mse in self.mse]

    @property
    def margins(self) -> list[Decimal]:
        """The largest gap with which each could be chosen."""
        if not self.paired:
            return [self.se[self.lowest]] * len(self.se)
        return [se * (position not in self.ruled_out) for position, se in enumerate(self.se)]

    @property
    def limit(self) -> Decimal:
        return self.mse[self.lowest] + self.se[self.lowest]

    @property
    def simplest(self) -> int:
        """The position of the rule's choice."""
        return [gap <= most for gap, most in zip(self.gaps, self.margins, strict=True)].index(True)

    def _readable(self) -> "ErrorTable":
        for digits in _DIGITS:
            columns = (self.mse, self.se, self.plain)
            mse, se, plain = (_rounded(each, min(self.mse), digits) for each in columns)
            table = replace(self, mse=mse, se=se, plain=plain)
            on_the_line = any(0 < g == m for g, m in zip(table.gaps, table.margins, strict=True))
            same_ties = [gap == 0 for gap in table.gaps] == [gap == 0 for gap in self.gaps]
            if same_ties and table.simplest == self.simplest and not on_the_line:
                break
        return table


def printed(value: Decimal) -> str:
    """With exactly the digits that it was rounded to."""
    _, digits, exponent = value.as_tuple()
    if -5 < value.adjusted() < 9:
        return fixed(float(value), max(0, -int(exponent)))
    return number(float(value), min(len(digits), _DIGITS[-1]))


def _rounded(values: Sequence[Decimal], lowest: Decimal, digits: int) -> list[Decimal]:
    """To the decimal place that gives `lowest` its digits; a vast error keeps only three."""
    place = lowest.adjusted() - digits + 1
    place = min(place, 0) if lowest < 1e9 else place
    return [
        round(value, -place) if value < 100 * lowest else Decimal(f"{value:.2e}")
        for value in values
    ]
