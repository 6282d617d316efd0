"""Finding the column names among the titles, comments, details and units that people put on top.

One rule serves every layout: find the bulk of the figures, then take the row above it that best
names the columns which hold them.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, takewhile, zip_longest
from statistics import median_high
from typing import NamedTuple

from foldbook.errors import FoldbookError
from foldbook.options.spelling import folded
from foldbook.tables.cells import NO_NUMBER

HEAD_ROWS = 200
COMMENT = re.compile(r"\s*#(?!\d)|\s*$")

# Numbers and numeric dates, with any signs around them and a footnote's letter after.
_FIGURE = re.compile(r"[^\w#]*\d[\d\W]*(?:[eET][-+]?\d[\d\W]*Z?| [a-zA-Z])?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MOST_DETAILS = 10
_JUDGED = 100  # columns are enough to find the header by

Rows = Sequence[Sequence[str]]


class Header(NamedTuple):
    """Rows are counted from 0.

    Attributes:
        names: Empty where the file has none.
        start: The first row of data.
        width: How many cells a row has.
        numeric: The columns that hold figures.
        others: The row of each word, folded, in the other rows that could be the header.
    """

    names: list[str]
    start: int
    width: int
    numeric: set[int]
    others: dict[str, int]


def find_header(rows: Rows, named: bool, chosen: int | None = None) -> Header:
    """`named` says that the user gave names, so the file need not. `chosen` is their --header."""
    head = _Head(rows)
    top = chosen if chosen is not None else head.best_names(named)
    if top is None:
        return Header([], head.first_data, head.width, head.numeric, {})
    if chosen is None and head.completes(top + 1, top):
        top += 1
    names = head.rows[top]
    if head.is_heading(top - 1):
        names = _stacked(head.rows[top - 1], names)
    if top < head.comments and top:
        names = [names[0].lstrip("# ") or names[0], *names[1:]]
    start = top + 1
    while head.is_units(start):
        start += 1
    others = {
        folded(cell).lstrip("#"): i
        for i in reversed(head.cells)
        if i != top and not head.figures(i) and (i <= head.first_data or head.is_names(i))
        for cell in head.cells[i].values()
    }
    return Header(names, start, max(len(names), head.width), head.numeric, others)


def is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(cell.strip()) is not None


class _Head:
    """The first rows of a file. `cells` has the filled cells of each row that has any."""

    def __init__(self, rows: Rows) -> None:
        self.comments = len(list(takewhile(lambda row: COMMENT.match("".join(row)), rows)))
        self.rows = [list(row) for row in rows]
        counts = [0] * self.comments + [
            sum(map(is_figure, row[:_JUDGED])) for row in rows[self.comments :]
        ]
        filled = [i for i, row in enumerate(rows) if "".join(row).strip()]
        if not filled:
            raise FoldbookError("The file is empty. Check that it was saved in full.")
        running = list(accumulate(counts))
        lower = [i for i in filled if counts[i] and 2 * running[i] > running[-1]]
        body = (lower or filled[len(filled) // 2 :])[:30]
        self.bulk, self.width = body[0], median_high(len(rows[i]) for i in body)
        self.widest = max(len(rows[i]) for i in body if counts[i] >= counts[body[0]])
        for row in self.rows[: self.comments]:
            if len(row) > self.width and not row[0].strip("# "):
                del row[0]  # Spaces made the comment's mark a cell of its own.
        self.cells = {
            i: {j: cell.strip() for j, cell in enumerate(self.rows[i]) if cell.strip()}
            for i in filled
        }
        self.usual = median_high(len(self.cells[i]) for i in body)
        lead: Counter[int] = Counter()
        for i in body:
            lead.update({j: is_figure(c) - _is_word(c) for j, c in self.cells[i].items()})
        self.numeric = set(sorted(+lead)[:_JUDGED])
        self.floor, self.first_data = self._bounds()

    def words(self, i: int) -> int:
        return sum(map(_is_word, self._over_figures(i)))

    def figures(self, i: int) -> int:
        return sum(map(is_figure, self._over_figures(i)))

    def is_names(self, i: int) -> bool:
        return 2 * self.words(i) > len(self.numeric) and not self.figures(i)

    def is_units(self, i: int) -> bool:
        """Words over the figures, such as units or a rule of dashes. One word may be a slip."""
        cells = self.cells.get(i, {})
        only_there = len(self.numeric) > 1 and cells.keys() <= self.numeric
        is_words = self.words(i) > (not only_there) and not any(map(is_figure, cells.values()))
        return is_words and i < self.first_data < len(self.rows)

    def is_wide(self, i: int) -> bool:
        # An index column has no name, so a header may lack its first cell.
        return 2 * len(self.cells[i]) > self.usual or (set(self.cells[i]), self.usual) == ({1}, 2)

    def is_heading(self, i: int) -> bool:
        """Whether this row, if it stands just above the names, is a part of the header."""
        is_words = not any(map(is_figure, self.cells.get(i, {}).values()))
        return is_words and i >= self.comments and 1 < len(self.cells.get(i, ())) <= self.widest

    def completes(self, lower: int, upper: int) -> bool:
        """Whether one row names columns of figures that the row above it leaves out."""
        gaps = self.numeric - self.cells[upper].keys()
        is_names = self.words(lower) and not self.figures(lower) and self.is_heading(upper)
        return bool(is_names and gaps & self.cells[lower].keys())

    def best_names(self, named: bool) -> int | None:
        needed = len(self.numeric) // 2 + 1 if named else 1
        above = [i for i in self.cells if self.floor < i < self.first_data]
        if candidates := [i for i in above if self.words(i) >= needed]:
            top = max(candidates, key=self._merit)
            is_all_words = not named and self.first_data == len(self.rows)
            if self.is_wide(top) or len(self.cells[top]) > 1 or is_all_words:
                return top
        wide = [i for i in self.cells if self.is_wide(i)]
        top = next((i for i in wide if i >= self.comments), wide[0])
        if not self.numeric and len(self.rows[wide[0]]) == self.width and wide[0] == 0:
            top = 0  # A lone "#" may be a column's name.
        if named:
            self.first_data = top
            return None
        if self.figures(top) and not self._is_numbered(top):
            raise FoldbookError(
                "The table starts with numbers, not column names. Name its columns in order "
                "with --names A,B,C."
            )
        return top

    def _over_figures(self, i: int) -> list[str]:
        cells = self.cells.get(i, {})
        return [cells[j] for j in self.numeric if j in cells]

    def _bounds(self) -> tuple[int, int]:
        """The last row of any small table of details, and the first row of data."""
        valued = [i for i in self.cells if i >= self.comments and self.figures(i)]
        floor = -1
        seen: set[tuple[int, str]] = set()
        for i in (i for i in self.cells if i < self.bulk and self.is_names(i)):
            names = {(j, folded(cell)) for j, cell in self.cells[i].items()}
            details = [row for row in valued if row < i]
            is_new = 2 * len(names & seen) < len(names) and self.words(i) == len(self.numeric) > 1
            if (
                is_new
                and 0 < len(details) <= _MOST_DETAILS
                and len({n for _, n in names}) == len(names)
            ):
                floor = details[-1]
            seen |= names
        data = (
            i
            for i in valued
            if i > floor and self.is_wide(i) and not self.words(i)
            if 2 * self.figures(i) > len(self.numeric)
        )
        return floor, next(data, len(self.rows))

    def _merit(self, i: int) -> tuple[int, ...]:
        """Of equals, the last block's first row: details stand apart, and units come second."""
        cells = self.cells[i]
        fits = max(cells) < self.widest
        breaks = sum(self.cells.get(k, {0: ":"}).get(0, "").endswith(":") for k in range(i))
        is_comment = i < self.comments
        return self.words(i), fits, len(cells), not is_comment, breaks, i if is_comment else -i

    def _is_numbered(self, i: int) -> bool:
        """Whether these are names after all: years, or the 0, 1, 2 that pandas writes."""
        cells = self.cells[i]
        names = [cell for j, cell in cells.items() if j in self.numeric]
        counting = list(cells.values()) == [str(k) for k in range(len(cells))]
        return len(set(names)) > 1 and (counting or all(map(_YEAR.fullmatch, names)))


def _is_word(cell: str) -> bool:
    return cell not in NO_NUMBER and not is_figure(cell)


def _stacked(upper: list[str], lower: list[str]) -> list[str]:
    """The lower names, or else the upper. Twins are told apart by the heading over them."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    spans = [above.strip() for above, _ in pairs]
    for j in range(1, len(spans)):
        spans[j] = spans[j] or spans[j - 1]
    return [
        f"{span} {below}" if below.strip() and lower.count(below) > 1 else below.strip() or above
        for span, (above, below) in zip(spans, pairs, strict=True)
    ]
