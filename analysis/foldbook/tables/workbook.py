"""Spreadsheets: xlsx, xls, xlsb and ods."""

import io
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from foldbook.errors import FoldbookError
from foldbook.options.spelling import folded, listed, quoted, suggestion
from foldbook.tables.grid import SHEET, Grid, check_size
from foldbook.tables.header import HEAD_ROWS, find_header


def read_workbook(data: bytes, sheet: str | None, named: bool, header_row: int | None) -> Grid:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        page = _page(book, _find(book, sheet)) if sheet else _first_table(book)
        check_size(page.height, page.width)
        rows = _rows(page)
    except CalamineError:
        raise FoldbookError(
            "The file is not a workbook that can be read: it may be damaged, zipped or locked "
            "with a password. Save it again as xlsx or CSV."
        ) from None
    notes: tuple[str, ...] = ()
    if sheet is None and len(book.sheet_names) > 1:
        rest = listed(name for name in book.sheet_names if name != page.name)
        notes = (f"Sheet {quoted(page.name)} was read; --sheet picks another ({rest}).",)
    first = page.start[0] + 1 if page.start else 1
    if header_row:
        rows, first = rows[header_row - first :] if header_row >= first else [], header_row
        if not (rows and any(cell != "" for cell in rows[0])):
            raise FoldbookError(f"--header names row {header_row}, which is empty.")
    head = [list(map(_text, row)) for row in rows[:HEAD_ROWS]]
    names, start, _, _, others = find_header(head, named, 0 if header_row else None)
    columns = [_column(cells) for cells in zip(*rows[start:], strict=True)]
    names = (names or [""] * page.width)[: len(columns)]
    lines = np.arange(start, len(rows), dtype=np.int32) + first
    return Grid(names, columns, lines, SHEET, notes, {w: row + first for w, row in others.items()})


def _rows(page: CalamineSheet) -> list[list[Any]]:
    """A cell that is merged down over several rows belongs to each of them."""
    rows, (top, left) = page.to_python(), page.start or (0, 0)
    with suppress(MergedCellsNotSupported):
        for (first, column), (last, _) in page.merged_cell_ranges:
            if first >= top and 0 <= column - left < page.width:
                for row in rows[first - top + 1 : last - top + 1]:
                    row[column - left] = rows[first - top][column - left]
    return rows


def _find(book: CalamineWorkbook, sheet: str) -> str:
    names = book.sheet_names
    known = {str(i): name for i, name in enumerate(names, 1)} | {folded(n): n for n in names}
    if sheet not in names and folded(sheet) not in known:
        raise FoldbookError(f"There is no sheet {quoted(sheet)}. {suggestion(sheet, names)}")
    return sheet if sheet in names else known[folded(sheet)]


def _first_table(book: CalamineWorkbook) -> CalamineSheet:
    """The first visible sheet that is more than a cover page, or else the longest."""
    pages = []
    for sheet in book.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible:
            pages.append(_page(book, sheet.name))
            if pages[-1].height > 6 and pages[-1].width > 1:
                return pages[-1]
    return max(pages or [_page(book, book.sheet_names[0])], key=lambda page: page.height)


def _page(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # in ods
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _column(cells: Sequence[Any]) -> pa.ChunkedArray:
    present = [None if cell == "" else cell for cell in cells]
    if set(map(type, present)) <= {int, float, type(None)}:
        return pa.chunked_array([pa.array(np.array(present, dtype=float), from_pandas=True)])
    return pa.chunked_array([list(map(_text, cells))], pa.string())


def _text(cell: Any) -> str:
    if isinstance(cell, timedelta):
        cell = cell / timedelta(days=1)
    if not isinstance(cell, float):
        return str(cell)
    text = repr(cell).removesuffix(".0")
    # A true number must not look like 1.234 with a thousands point.
    return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
