"""CSV and its relatives, read as text with the line on which each row starts."""

import io
import re
import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from foldbook.errors import FoldbookError
from foldbook.tables.alignment import check_alignment, check_quotes, open_quote, too_many_cells
from foldbook.tables.grid import Grid
from foldbook.tables.header import HEAD_ROWS, find_header
from foldbook.tables.limits import check_size
from foldbook.tables.non_data_rows import filled, trim
from foldbook.tables.separators import SPACES, find_separator, split_rows

_NOT_A_TABLE = re.compile(r'\s*(?:[{\[]\s*["{\[]|<[?!a-zA-Z]+[\s>]|%PDF)|[\s\S]{0,400}[\x01-\x08]')
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)


def read_delimited(text: str, named: bool) -> Grid:
    if _NOT_A_TABLE.match(text):
        raise FoldbookError("The file is not a table. Save it as CSV, xlsx or Parquet.")
    if text.startswith("```"):
        text = _CODE_FENCE.sub("", text)
    *head, rest = text.replace("\0", "").rstrip("\x1a").split("\n", HEAD_ROWS)
    if len(head) < HEAD_ROWS:
        head, rest = [*head, rest], ""
    separator = find_separator(head, named)
    rows, starts = split_rows(head, separator)
    names, start = find_header(rows, named)
    skipped = starts[start]
    body = "\n".join([*head[skipped:], rest]).encode()
    width = max(map(len, [names, *rows[start:]]))
    check_size(body.count(b"\n"), width)
    columns = _parse(body, separator, width, skipped)
    lines = _line_numbers(columns, body, separator, skipped)
    if names and len(names) == width - 1 and _is_full(columns[-1], columns[0]):
        names = ["", *names]  # R writes no heading for its row names.
    check_alignment(columns, lines, len(names) or width, separator)
    names += [""] * (width - len(names))
    decimal = {",": "point", ";": "unknown"}.get(separator)
    return trim(Grid(names, columns, lines, "line", decimal=decimal))


def _parse(body: bytes, separator: str, width: int, skipped: int) -> list[pa.ChunkedArray]:
    """One row for each record, empty ones too. Arrow is fast; pandas takes uneven rows."""
    keys = [str(j) for j in range(width)]
    if not body.strip():
        return [pa.chunked_array([], pa.string())] * width
    if separator != SPACES and f'{separator} "'.encode() not in body:
        try:
            return arrow_csv.read_csv(
                pa.BufferReader(body),
                arrow_csv.ReadOptions(column_names=keys, block_size=1 << 24),
                arrow_csv.ParseOptions(
                    delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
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
            raise too_many_cells(skipped + int(found[1])) from None
        found = re.search(r"at row (\d+)", str(error))
        raise open_quote(skipped + 1 + int(found[1] if found else 0)) from None
    return pa.Table.from_pandas(frame).columns


def _line_numbers(
    columns: list[pa.ChunkedArray], body: bytes, separator: str, skipped: int
) -> np.ndarray:
    lines = np.arange(len(columns[0]), dtype=np.int32) + skipped + 1
    if len(lines) >= body.count(b"\n") + (not body.endswith(b"\n")):
        return lines
    check_quotes(body, separator, skipped)
    extra = sum(pc.count_substring(column, "\n").to_numpy() for column in columns)
    return (lines + np.cumsum(extra) - extra).astype(np.int32)


def _is_full(column: pa.ChunkedArray, first: pa.ChunkedArray) -> bool:
    """Whether every row has this last cell, and a first cell of its own, as row names are."""
    has_name = filled(first)
    distinct = len(first.filter(has_name).unique()) == has_name.sum()
    return bool(distinct and has_name.any() and filled(column)[has_name].mean() > 0.9)
