"""A table as the user saved it. Columns are typed when first asked for, and then remembered."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from foldbook.errors import FoldbookError
from foldbook.options.parsers import NO_CODES
from foldbook.options.spelling import folded, quoted, suggestion
from foldbook.tables import kinds
from foldbook.tables.cells import Ambiguous, Categories, as_text, categories, is_text
from foldbook.tables.date_parts import joined_days
from foldbook.tables.grid import SHEET, line_word
from foldbook.tables.kinds import Kind, Reading
from foldbook.tables.missing import named_cells
from foldbook.tables.numbers import evident_mark, without_signs
from foldbook.tables.rules import ColumnRule, ReadingRules

_WHOLE_TABLE = ("", "decimal mark")


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """The original `cells`, the line or row of the file where each row stands, and its origin.

    Every method takes a column's name as forgivingly as `find` does. Names joined by commas, as
    in "year,month", are one column of dates.

    `given` holds the file's form and the user's options, which always hold. `rules` are those of
    an earlier study, which hold unless the cells plainly differ.
    """

    cells: pa.Table
    lines: np.ndarray
    source: str | None
    digest: str
    notes: tuple[str, ...]
    other_names: dict[str, int]
    value_labels: dict[str, dict[str, float]]
    given: ReadingRules
    rules: ReadingRules
    # By (column, what was asked): a kind, a Reading, Categories, or the error that it raised.
    _known: dict[tuple[str, str], Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, name: str) -> bool:
        return bool(self.parts(name))

    @property
    def line_word(self) -> str:
        return line_word(str(self.given.form))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.cells.column_names)

    def find(self, name: str) -> str:
        """The table's spelling of a name, whatever its letter case, spaces and underscores."""
        if not (parts := self.parts(name)):
            name = self.lacking(name)
            advice = " ".join([suggestion(name, self.names), *self.hints(name)])
            raise FoldbookError(f"There is no column {quoted(name)}. {advice}")
        return ",".join(parts)

    def parts(self, name: str) -> tuple[str, ...]:
        """The one column that a name means, or the several of "year,month", or none."""
        for names in ([name], name.split(",")):
            found = [self._spellings.get(n) or self._spellings.get(_key(n), "") for n in names]
            if all(found):
                return tuple(found)
        return ()

    def lacking(self, name: str) -> str:
        """What to ask for, of a name that is not here: the part that is absent, or all of it."""
        absent = [part.strip() for part in name.split(",") if part not in self]
        return absent[0] if 0 < len(absent) <= name.count(",") else name

    def hints(self, name: str) -> Iterator[str]:
        """Why a column that the user expects may not have been found."""
        if line := self.other_names.get(_key(name)):
            place = f"{self.line_word} {line}"
            yield f"That name is on {place}: if that is the header, give --header {line}."
        elif self.line_word == "line" and not "".join(self.names).isascii():
            yield "If the names are garbled, give the file's --encoding, as in cp1251."
        yield from self.notes[:1]

    def following(self, rules: ReadingRules) -> "Table":
        """This table, to be read as a study read its own."""
        return self if rules == self.rules else replace(self, rules=rules, _known={})

    def rules_for(self, kinds: dict[str, Kind]) -> ReadingRules:
        """How these columns were read."""
        columns = {}
        for name, kind in kinds.items():
            reading = None if kind == "category" else self.read(name, kind)
            if reading and reading.rule:
                # A piece of a table has the rule of the whole, but a range of its own.
                real = reading.values[np.isfinite(reading.values)]
                columns[name] = replace(reading.rule, low=float(real.min()), high=float(real.max()))
        mark, rules = self.given.decimal or self._evident_mark, tuple(columns.values())
        return replace(self.given, decimal=mark, names=tuple(columns), columns=rules)

    def cell(self, name: str, row: int) -> str:
        return ",".join(str(self.cells[part][row]) for part in self.parts(name))

    def frame(self) -> pd.DataFrame:
        """The cells as they were saved, for echoing."""
        # Whole numbers with gaps must not turn into floats.
        return self.cells.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)

    def kind(self, name: str) -> Kind:
        return self._ask(name, "kind")

    def read(self, name: str, kind: Kind) -> Reading:
        """A column as numbers or as dates, whatever most of its cells are."""
        return self._ask(name, kind)

    def readings(self) -> dict[str, Reading]:
        """The columns that have been read as numbers or dates so far."""
        return {name: it for (name, _), it in self._known.items() if isinstance(it, Reading)}

    def categories(self, name: str) -> Categories:
        return self._ask(name, "category")

    def numbers(self, name: str) -> np.ndarray:
        """Floats (n,), NaN for blank, infinite and unreadable cells. Dates are days since 1970."""
        values = self.read(name, "date" if self.kind(name) == "date" else "number").values
        return np.where(np.isfinite(values), values, np.nan)

    def labels(self, name: str) -> np.ndarray:
        """Clean text (n,), with "" for a blank."""
        codes, levels = self.categories(name)
        return np.append(levels, "")[codes]

    def pieces(self, parts: list[np.ndarray]) -> list["Table"]:
        """A table for each array of row positions, its columns typed once on this whole table."""
        for name in self.names:
            with suppress(FoldbookError):
                self._ask(name, self.kind(name))
        known = {
            (name, asked): answer
            for (name, asked), answer in self._known.items()
            if asked in ("kind", self._known.get((name, "kind")))
        }
        # A piece of a dictionary column would carry every other piece's levels.
        plain = [as_text(c) if pa.types.is_dictionary(c.type) else c for c in self.cells.columns]
        whole = replace(self, cells=pa.table(plain, self.names).combine_chunks(), _known=known)
        known[_WHOLE_TABLE] = self._evident_mark
        return [whole._take(rows) for rows in parts]

    def _take(self, rows: np.ndarray) -> "Table":
        known = {
            key: answer.take(rows) if isinstance(answer, Reading | Categories) else answer
            for key, answer in self._known.items()
        }
        return replace(self, cells=self.cells.take(rows), lines=self.lines[rows], _known=known)

    def _ask(self, name: str, asked: str) -> Any:
        name = self.find(name)
        if (name, asked) not in self._known:
            try:
                self._known[name, asked] = self._work_out(name, asked)
            except Ambiguous as doubt:
                self._known[name, asked] = FoldbookError(
                    f"In column {quoted(name)}, {quoted(self.cells[name][doubt.position])} on "
                    f"{self.line_word} {self.lines[doubt.position]} {doubt.question}."
                )
            except FoldbookError as error:
                self._known[name, asked] = error
        if isinstance(answer := self._known[name, asked], FoldbookError):
            raise FoldbookError(str(answer))
        return answer

    def _work_out(self, name: str, asked: str) -> Any:
        if len(parts := self.parts(name)) > 1:
            if asked not in ("kind", "date"):
                raise FoldbookError(
                    f"{quoted(name)} is several columns, which only --time and --x can join, "
                    "as a date. Name one column."
                )
            return "date" if asked == "kind" else Reading("date", *joined_days(self, parts))
        column = self.cells[name]
        if asked == "category":
            return categories(column, self._codes)
        if asked != "kind":
            return self._read(name, asked)
        if kinds.is_dated(column):
            return "date"
        if pa.types.is_dictionary(column.type):
            return "category"
        if kinds.is_convincing(numbers := self.read(name, "number")):
            if not kinds.stands_for_dates(name, numbers):
                return "number"
            return "date" if kinds.is_convincing(self.read(name, "date")) else "number"
        return "date" if kinds.is_convincing(self.read(name, "date")) else "category"

    def _read(self, name: str, kind: str) -> Reading:
        column, in_sheet = self.cells[name], self.given.form == SHEET
        rule = self._column_rules.get(name)
        if kind == "date":
            if rule and not rule.date_order:
                rule = replace(rule, date_order=self.rules.date_order)
            reading = kinds.read_dates(column, self.given.date_order, rule)
        elif numbers := self.value_labels.get(name):
            codes, levels = self.categories(name)
            values = np.array([*(numbers.get(level, np.nan) for level in levels), np.nan])
            reading = kinds.complete("number", values[codes])
        else:
            reading = kinds.read_numbers(column, self.given.decimal, self._likely_mark)
        named = named_cells(column, reading.values, self._codes) if self._codes else None
        detect = NO_CODES not in (self.given.missing or self.rules.missing)
        reading = kinds.without_codes(reading, named, detect, rule)
        return kinds.on_one_scale(reading, rule, in_sheet)

    @cached_property
    def _column_rules(self) -> dict[str, ColumnRule]:
        return {
            self.find(name): rule for name, rule in self.rules.by_name().items() if name in self
        }

    @property
    def _codes(self) -> set[str]:
        return set(self.given.missing or self.rules.missing) - {NO_CODES}

    def _likely_mark(self) -> str | None:
        """The decimal mark that the cells show, or the study's, or the one the format implies."""
        form = str(self.given.form)
        implied = {",": "point", ";": "unknown"}.get(form)
        return self._evident_mark or self.rules.decimal_for(form) or implied

    @property
    def _evident_mark(self) -> str | None:
        if _WHOLE_TABLE not in self._known:
            rows = 20_000 // len(self.names) + 1
            text = [as_text(column[:rows]) for column in self.cells.columns if is_text(column)]
            sample = pa.chunked_array([part for each in text for part in each.chunks], pa.string())
            self._known[_WHOLE_TABLE] = evident_mark(without_signs(sample))
        return self._known[_WHOLE_TABLE]

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """Exact names, and the folded forms that only one name has."""
        loose: dict[str, str | None] = {}
        for name in self.names:
            loose[_key(name)] = None if _key(name) in loose else name
        return {key: name for key, name in loose.items() if name} | {n: n for n in self.names}


def _key(name: str) -> str:
    """A header that is a comment starts with a #, which is no part of the first name."""
    return folded(name).lstrip("#")
