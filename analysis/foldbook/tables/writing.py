"""Tables that are safe to open in a spreadsheet: CSV, xlsx and Parquet."""

import io
from contextlib import suppress

import pandas as pd

from foldbook.errors import FoldbookError

_SHEET_ROWS = 1_048_575

# A sign before digits and their punctuation is a number; before anything else, a formula.
_FORMULA = r"\s*[-=+@][\s\S]+|\t[\s\S]*"
_NUMBER = r"\s*[-+]\s?[$€£¥]?[\d.,][\d.,' ]*(?:[eE][-+]?\d+)?\s?[%$€£¥]?\s*|\s*(?:-inf|-+)"


def csv_text(frame: pd.DataFrame) -> str:
    """The frame without its index. Text that would run as a formula gains a leading apostrophe."""
    safe = pd.DataFrame({j: _defused(cells) for j, (_, cells) in enumerate(frame.items())})
    header = list(_defused(pd.Series(frame.columns, dtype=object)))
    return safe.to_csv(index=False, header=header, lineterminator="\n")


def file_bytes(frame: pd.DataFrame, suffix: str) -> bytes:
    """The frame as a .csv, .xlsx or .parquet file."""
    if suffix == ".csv":
        return csv_text(frame).encode("utf-8-sig")  # Excel needs the mark to know UTF-8.
    frame = frame.apply(_typed)
    if suffix == ".parquet":
        return frame.to_parquet(index=False)
    if len(frame) > _SHEET_ROWS:
        raise FoldbookError(f"A sheet holds {_SHEET_ROWS:,} rows. Save as .csv or .parquet.")
    zoned = frame.select_dtypes("datetimetz")
    frame = frame.assign(**{str(name): zoned[name].dt.tz_convert(None) for name in zoned})
    with pd.ExcelWriter(file := io.BytesIO(), engine="xlsxwriter") as book:
        sheet = book.book.add_worksheet("Sheet1")
        # Left to itself, the writer turns some text into formulas and links.
        sheet.add_write_handler(str, lambda s, *cell: s.write_string(*cell) if cell[2] else 0)
        frame.to_excel(book, sheet_name="Sheet1", index=False, freeze_panes=(1, 0))
    return file.getvalue()


def _typed(cells: pd.Series) -> pd.Series:
    """Text that is all plain numbers, as numbers. A code such as 007 is not one."""
    with suppress(AttributeError):  # not text
        if cells.str.fullmatch(r"|-?(?:0|[1-9]\d{0,14})(?:\.\d+)?").all() and (cells != "").any():
            return pd.to_numeric(cells.astype("str").replace("", None))
    return cells


def _defused(cells: pd.Series) -> pd.Series:
    cells = cells.reset_index(drop=True)
    if cells.dtype.kind in "biufmM":
        return cells
    if cells.dtype == object:
        cells = cells.map(str, na_action="ignore")
    # The writer quotes a cell for \n only, and a bare \r would start a new row.
    text = cells.astype("str").str.replace(r"\r\n?", "\n", regex=True)
    return text.mask(text.str.fullmatch(_FORMULA) & ~text.str.fullmatch(_NUMBER), "'" + text)
