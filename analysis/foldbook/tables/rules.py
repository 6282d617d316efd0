"""How a study read its table. A model keeps this, so that new rows are read in the same way."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated


@dataclass(frozen=True)
class ColumnRule:
    """What a study saw in a column of numbers or dates.

    Attributes:
        low: With `high`, the range of its real values, which codes for "missing" lie far from.
        whole: What 100% is in this column: 1, or 100 where it counts percentage points.
        percent: Whether it was written with percent signs.
        date_order: The order in which its dates were written, where they had a choice.
    """

    low: float
    high: float
    whole: int = 1
    percent: bool = False
    date_order: str | None = None


@dataclass(frozen=True)
class ReadingRules:
    """`form` is as in a Grid. The rest are options, as given or as the cells showed them."""

    form: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    encoding: str | None = None
    missing: tuple[str, ...] = ()
    # Two lists, so that a stored file which has lost a column's rule is noticed.
    names: Annotated[tuple[str, ...], "columns"] = ()
    columns: Annotated[tuple[ColumnRule, ...], "columns"] = ()

    def by_name(self) -> dict[str, ColumnRule]:
        return dict(zip(self.names, self.columns, strict=True))

    def decimal_for(self, form: str) -> str | None:
        """The study's decimal mark, unless a change of separator points to the other."""
        usual = {",": "point", ";": "comma"}.get(form, self.decimal)
        return self.decimal if self.form in (None, form) or usual == self.decimal else None


def shared_rules(each: Iterable[ReadingRules]) -> ReadingRules:
    """One set of rules for the groups of one table."""
    columns: dict[str, ColumnRule] = {}
    rules = ReadingRules()
    for rules in each:
        for name, rule in rules.by_name().items():
            known = columns.get(name, rule)
            low, high = min(known.low, rule.low), max(known.high, rule.high)
            columns[name] = replace(rule, low=low, high=high, whole=max(known.whole, rule.whole))
    return replace(rules, names=tuple(columns), columns=tuple(columns.values()))


def whole_of(low: float, high: float, in_sheet: bool) -> int:
    """What 100% would be among numbers with no percent sign. A sheet stores 150% as 1.5."""
    return 1 if max(-low, high) <= (10 if in_sheet else 1) else 100
