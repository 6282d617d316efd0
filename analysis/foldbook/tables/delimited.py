"""CSV and its relatives, read as text with the line on which each row starts."""

import csv
import io
import re
import warnings
from bisect import bisect_left
from itertools import islice, takewhile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from foldbook.errors import FoldbookError
from foldbook.tables.cells import matches
from foldbook.tables.grid import Grid, check_size, filled
from foldbook.tables.header import COMMENT, HEAD_ROWS, Header, find_header, is_figure
from foldbook.tables.separators import SPACES, find_separator, split_rows

_NOT_A_TABLE = re.compile(
    r'\s*(?:[{\[]\s*["{\[]|<[?!]|<[\s\S]{0,20000}?</\w|%PDF)|[\s\S]{0,400}[\x01-\x08]'
)
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_LINE = re.compile("^.*", re.MULTILINE)
_MOST_FOOTNOTES = 30


def read_delimited(text: str, named: bool, header_line: int | None) -> Grid:
    if _NOT_A_TABLE.match(text):
        raise FoldbookError("The file is not a table. Save it as CSV, xlsx or Parquet.")
    if text.startswith("```"):
        text = _CODE_FENCE.sub("", text)
    text = (text.replace("\0", "") if "\0" in text else text).rstrip("\x1a\n")
    comments = sum(1 for _ in takewhile(lambda m: COMMENT.match(m[0]), re.finditer(".*\n", text)))
    first = header_line - 1 if header_line else max(comments - 20, 0)
    lines_read = [line[0] for line in islice(_LINE.finditer(text), first + HEAD_ROWS)]
    head = lines_read[first:]
    if header_line and not (head and head[0].strip()):
        raise FoldbookError(f"--header names line {header_line}, which is empty.")
    separator = find_separator(head, named)
    rows, starts = split_rows(head, separator)
    header = find_header(rows, named, 0 if header_line else None)
    names, skipped = header.names, first + starts[header.start]
    if separator == SPACES and len(names) > len(rows[-1]) and header.start:
        spaced = re.split(r"\s{2,}|\t", head[starts[header.start - 1]].strip("# "))
        names = (
            spaced if len(spaced) == len(rows[-1]) and " ".join(spaced).split() == names else names
        )
    start = sum(len(line) + 1 for line in lines_read[:skipped])
    body, notes = _without_footnotes(text[start:], separator, header)
    breaks = body.count(b"\n")
    data = rows[header.start : bisect_left(starts, skipped - first + breaks + 1)]
    width = max(map(len, [names, *data]))
    check_size(breaks, width)
    columns = _parse(body, separator, width, skipped)
    lines = _line_numbers(columns, body, breaks, separator, skipped)
    if names and len(names) == width - 1 and _is_full(columns[-1], columns[0]):
        names = ["", *names]  # R writes no heading for its row names.
    _check_alignment(columns, lines, len(names) or width, separator, header.numeric)
    others = {word: first + starts[row] + 1 for word, row in header.others.items()}
    return Grid(names + [""] * (width - len(names)), columns, lines, separator, notes, others)


def _without_footnotes(body: str, separator: str, header: Header) -> tuple[bytes, tuple[str, ...]]:
    """Closing lines of prose, whose commas or spaces would pass for a row of the wrong length."""
    end, count = len(body), 0
    while count < _MOST_FOOTNOTES and (start := body.rfind("\n", 0, end)) >= 0:
        line = body[start + 1 : end]
        if line.strip() and not _is_prose(line, separator, header):
            break
        end, count = start, count + bool(line.strip())
    note = f"The last {'line is a note' if count == 1 else f'{count} lines are notes'}, not data."
    return (body[:end].encode(), (note,)) if count else (body.encode(), ())


def _is_prose(line: str, separator: str, header: Header) -> bool:
    if '"' in line or not header.numeric:
        return False
    (cells,), _ = split_rows([line], separator)
    misfits = len(cells) > header.width or (separator == SPACES and len(cells) < header.width)
    has_figures = is_figure(cells[0]) or 2 * sum(map(is_figure, cells)) > len(header.numeric)
    return line.startswith("# ") or (misfits and not has_figures)


def _parse(body: bytes, separator: str, width: int, skipped: int) -> list[pa.ChunkedArray]:
    """One row for each record, empty ones too. Arrow is fast; pandas takes uneven rows."""
    keys = [str(j) for j in range(width)]
    if not body.strip():
        return [pa.chunked_array([], pa.string())] * width
    has_quotes = b'"' in body
    if separator != SPACES and not (has_quotes and f'{separator} "'.encode() in body):
        try:
            return arrow_csv.read_csv(
                pa.BufferReader(body),
                arrow_csv.ReadOptions(column_names=keys, block_size=1 << 24),
                arrow_csv.ParseOptions(
                    delimiter=separator, newlines_in_values=has_quotes, ignore_empty_lines=False
                ),
                arrow_csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string())),
            ).columns
        except pa.ArrowInvalid:
            pass
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            frame = pd.read_csv(
                io.BytesIO(body),
                sep=r"\s+" if separator == SPACES else separator,
                names=keys,
                index_col=False,
                dtype="str",
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
            )
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        if found := re.search(r"in line (\d+)", str(error)):
            raise _too_many_cells(skipped + int(found[1])) from None
        found = re.search(r"at row (\d+)", str(error))
        raise _open_quote(skipped + 1 + int(found[1] if found else 0)) from None
    return pa.Table.from_pandas(frame).columns


def _line_numbers(
    columns: list[pa.ChunkedArray], body: bytes, breaks: int, separator: str, skipped: int
) -> np.ndarray:
    lines = np.arange(len(columns[0]), dtype=np.int32) + skipped + 1
    if len(lines) >= breaks + (not body.endswith(b"\n")):
        return lines
    _check_quotes(body, separator, skipped)
    extra = sum(pc.count_substring(column, "\n").to_numpy() for column in columns)
    return (lines + np.cumsum(extra) - extra).astype(np.int32)


def _is_full(column: pa.ChunkedArray, first: pa.ChunkedArray) -> bool:
    """Whether every row has this last cell, and a first cell of its own, as row names are."""
    has_name = filled(first)
    distinct = len(first.filter(has_name).unique()) == has_name.sum()
    return bool(distinct and has_name.any() and filled(column)[has_name].mean() > 0.9)


def _check_quotes(body: bytes, separator: str, skipped: int) -> None:
    """A stray quote swallows the rows below it into one cell, and only strict parsing notices."""
    if separator == SPACES:
        return
    text = map(bytes.decode, io.BytesIO(body))
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        start = reader.line_num + 1
        try:
            if next(reader, None) is None:
                return
        except csv.Error:
            if reader.line_num > start:
                raise _open_quote(skipped + start) from None


def _check_alignment(
    columns: list[pa.ChunkedArray], lines: np.ndarray, width: int, separator: str, numeric: set[int]
) -> None:
    """Refuse rows whose cells may have slipped into the wrong columns."""
    for column in columns[width:]:
        spare = filled(column)
        if spare.any() and separator == SPACES and width - 1 in numeric:
            # A word after the last figure, such as "Provisional", has moved nothing.
            spare[spare] = ~matches(column.filter(spare), r"\D*") | ~matches(
                columns[width - 1].filter(spare), r"[^\pL]*"
            )
        if spare.any():
            raise _too_many_cells(lines[spare.argmax()])
    if separator == SPACES and width > 2:
        short = filled(columns[1]) & ~filled(columns[width - 1])
        if short.any():
            raise FoldbookError(
                f"Line {lines[short.argmax()]} has fewer than {width} cells, and spaces do not "
                "show which is missing. Write NA for a missing cell, and quote text with spaces."
            )


def _too_many_cells(line: int) -> FoldbookError:
    return FoldbookError(
        f"Line {line} has more cells than there are columns. "
        'Put quotes around any cell that holds the separator, as in "1,234".'
    )


def _open_quote(line: int) -> FoldbookError:
    return FoldbookError(f"Line {line} opens a quote that it does not close. Remove or close it.")
