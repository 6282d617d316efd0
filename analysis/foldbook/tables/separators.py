"""Which separator a text file uses.

Dialect sniffers know neither runs of spaces nor titles above the header, so the csv module reads
the first lines with each separator, and the most regular result wins.
"""

import csv
import re
from collections import Counter
from itertools import dropwhile

from foldbook.errors import FoldbookError
from foldbook.tables.header import COMMENT, is_figure

SPACES = " "
ONE_COLUMN = "\x1f"

# Commas come last: in a tie they are decimal marks.
_SEPARATORS = ("\t", ";", "|", ",")
_SHORT_PREAMBLE = 10
_ALIGNED_NUMBERS = re.compile(r"[\d.] {2,}[-\d.]")


def find_separator(lines: list[str], named: bool) -> str:
    if declared := re.fullmatch(r'"?sep=([\t;|,])"?[\t;|,]*', lines[0]):
        return declared[1]
    filled = [line for line in lines if line.strip()]
    content = list(dropwhile(COMMENT.match, filled)) or filled
    # Prose may outnumber the rows, so then judge from the last line above the figures.
    first = next((i for i, line in enumerate(content) if _is_mostly_digits(line)), 0)
    if first > _SHORT_PREAMBLE and all(map(_is_mostly_digits, content[first : first + 5])):
        content = content[first - 1 :]
    regularity = {each: _regularity(content, each) for each in _SEPARATORS}
    best = max(regularity, key=regularity.__getitem__)
    spaced = _regularity(content, SPACES)
    if not regularity[best]:
        best = SPACES if spaced else ONE_COLUMN
    elif best == "\t" and spaced >= regularity[best] and _ALIGNED_NUMBERS.search(content[-1]):
        best = SPACES
    elif best == "," and spaced > regularity[best] and "," not in content[0] and not named:
        best = SPACES  # with decimal commas
    if not named and best in (",", SPACES) and _is_one_column(content, best):
        return ONE_COLUMN
    return best


def split_rows(lines: list[str], separator: str) -> tuple[list[list[str]], list[int]]:
    """The records, and how many lines precede each of them and the end."""
    if separator == SPACES:
        lines = [line.replace("\t", " ").strip() for line in lines]
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    rows, starts = [], [0]
    try:
        for row in reader:
            rows.append(row)
            starts.append(reader.line_num)
    except csv.Error:
        if separator == ONE_COLUMN or rows:
            raise FoldbookError(
                f"Line {starts[-1] + 1} has a cell of over {csv.field_size_limit():,} characters. "
                "Look for a quote that is not closed."
            ) from None
    return rows, starts


def _is_mostly_digits(line: str) -> bool:
    return sum(map(str.isdigit, line[:200])) > sum(map(str.isalpha, line[:200]))


def _is_one_column(lines: list[str], separator: str) -> bool:
    """One name above cells that hold the separator, such as 12,5 or 5 Jan 2024 or New York."""
    first, *others = split_rows(lines, separator)[0]
    has_figure = {any(map(is_figure, row)) for row in others if len(row) > 1}
    if separator == SPACES:
        return len(first) == 1 and len(has_figure) == 1
    return len(first) == 1 and has_figure == {True} and max(map(len, others)) == 2


def _regularity(lines: list[str], separator: str) -> float:
    """0 unless most rows split; otherwise higher as more split, and into equally many cells."""
    try:
        widths = [len(row) for row in split_rows(lines, separator)[0]]
    except FoldbookError:
        return 0
    split = Counter(width for width in widths if width > 1)
    lower_half = widths[len(widths) // 2 :]
    if 2 * sum(width > 1 for width in lower_half) <= len(lower_half):
        return 0
    return (split.total() + max(split.values())) / len(widths)
