"""Finding the column names among the titles, export details and units that people put on top."""

import re
from collections.abc import Sequence
from statistics import median_high
from typing import NamedTuple

from foldbook.errors import FoldbookError
from foldbook.tables.cells import NO_NUMBER

HEAD_ROWS = 200

# Numbers and numeric dates, with any signs around them.
_FIGURE = re.compile(r"[^\w]*\d[\d\W]*(?:[eET][-+]?\d[\d\W]*Z?)?")
_YEAR = re.compile(r"(?:19|20)\d\d")

Rows = Sequence[Sequence[str]]


class Header(NamedTuple):
    """`names` is empty where the file has none. `start` is the position of the first data row."""

    names: list[str]
    start: int


def find_header(rows: Rows, named: bool) -> Header:
    """The header is the row above the figures that best names the columns holding them.

    `named` says that the user gave names, so that the file need not.
    """
    filled = {i: cells for i, row in enumerate(rows) if (cells := _filled(row))}
    if not filled:
        raise FoldbookError("The file is empty. Check that it was saved in full.")
    body = list(filled.values())[len(filled) // 2 :]
    usual = median_high(map(len, body))
    # An index column has no name, so a header may lack its first cell.
    wide = [
        i
        for i, cells in filled.items()
        if 2 * len(cells) > usual or (set(cells) == {1} and usual == 2)
    ]
    numeric = _numeric_columns(body)

    def words(i: int) -> int:
        return sum(_is_word(cell) for j, cell in filled[i].items() if j in numeric)

    def figures(i: int) -> int:
        return sum(is_figure(cell) for j, cell in filled[i].items() if j in numeric)

    first_data = next(
        (i for i in wide if 2 * figures(i) > len(numeric) and not words(i)), len(rows)
    )
    needed = len(numeric) // 2 + 1 if named else 1
    candidates = [i for i in filled if i < first_data and words(i) >= needed]
    if candidates:
        # Of equals, take the last block's first row: details stand apart, and units come second.
        top = max(candidates, key=lambda i: (words(i), len(filled[i]), _block(filled, i), -i))
        if top in wide or len(filled[top]) > 1 or not (named or first_data < len(rows)):
            return Header(list(rows[top]), top + 1)
    top = wide[0]
    if named:
        return Header([], top)
    if figures(top) and not _is_numbered(filled[top], numeric):
        raise FoldbookError(
            "The table starts with numbers, not column names. Name its columns in order "
            "with --names A,B,C."
        )
    return Header(list(rows[top]), top + 1)


def is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(cell.strip()) is not None


def _is_word(cell: str) -> bool:
    return cell not in NO_NUMBER and not is_figure(cell)


def _filled(row: Sequence[str]) -> dict[int, str]:
    return {j: cell.strip() for j, cell in enumerate(row) if cell.strip()}


def _numeric_columns(body: list[dict[int, str]]) -> set[int]:
    lead: dict[int, int] = {}
    for cells in body[:30]:
        for j, cell in cells.items():
            lead[j] = lead.get(j, 0) + is_figure(cell) - _is_word(cell)
    return {j for j, margin in lead.items() if margin > 0}


def _block(filled: dict[int, dict[int, str]], i: int) -> int:
    """How many empty rows and "Key:" rows stand above row i."""
    return sum(j not in filled or filled[j].get(0, "").endswith(":") for j in range(i))


def _is_numbered(cells: dict[int, str], numeric: set[int]) -> bool:
    """Whether these are names after all: years, or the 0, 1, 2 that pandas writes."""
    names = [cell for j, cell in cells.items() if j in numeric]
    counting = list(cells.values()) == [str(i) for i in range(len(cells))]
    return len(set(names)) > 1 and (counting or all(map(_YEAR.fullmatch, names)))
