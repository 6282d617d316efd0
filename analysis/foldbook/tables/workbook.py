"""Spreadsheets: xlsx, xls, xlsb and ods."""

import io
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from foldbook.errors import FoldbookError
from foldbook.options.spelling import folded, listed, quoted, suggestion
from foldbook.tables.grid import Grid
from foldbook.tables.header import HEAD_ROWS, find_header
from foldbook.tables.limits import check_size
from foldbook.tables.non_data_rows import trim


def read_workbook(data: bytes, sheet: str | None, named: bool) -> Grid:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        page = _page(book, _find(book, sheet)) if sheet else _first_table(book)
        check_size(page.height, page.width)
        rows = page.to_python()
    except CalamineError:
        raise FoldbookError(
            "The file is not a workbook that can be read: it may be damaged, zipped or locked "
            "with a password. Save it again as xlsx or CSV."
        ) from None
    notes: tuple[str, ...] = ()
    if sheet is None and len(book.sheet_names) > 1:
        others = listed(name for name in book.sheet_names if name != page.name)
        notes = (f"Sheet {quoted(page.name)} was read; --sheet picks another ({others}).",)
    names, start = find_header([list(map(_text, row)) for row in rows[:HEAD_ROWS]], named)
    columns = [_column(cells) for cells in zip(*rows[start:], strict=True)]
    first = page.start[0] + 1 if page.start else 1
    lines = np.arange(start, len(rows), dtype=np.int32) + first
    return trim(Grid((names or [""] * page.width)[: len(columns)], columns, lines, notes=notes))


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
