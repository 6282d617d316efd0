"""One way in for every kind of table."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa

from foldbook.errors import FoldbookError
from foldbook.options import parse_option
from foldbook.tables.cells import clean_label
from foldbook.tables.delimited import read_delimited
from foldbook.tables.disk import decode, read_bytes
from foldbook.tables.frames import frame_digest, read_frame, read_parquet
from foldbook.tables.grid import Grid
from foldbook.tables.table import Table
from foldbook.tables.workbook import read_workbook

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(
    source: str | os.PathLike[str] | pd.DataFrame,
    *,
    sheet: str | int | None = None,
    names: str | Sequence[str] | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
) -> Table:
    """Read delimited text, a workbook, Parquet or a DataFrame. Content decides, not extension."""
    given = parse_option("names", names)
    if isinstance(source, pd.DataFrame):
        grid, name = read_frame(source), None
        digest = frame_digest(grid)
    elif isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        data = read_bytes(path)
        grid = _read_file(data, parse_option("sheet", sheet), given)
        name, digest = (
            os.fsencode(path.name).decode(errors="replace"),
            hashlib.sha256(data).hexdigest(),
        )
    else:
        raise FoldbookError(
            f"The data must be a file's path or a pandas DataFrame; got {type(source).__name__}."
        )
    if not len(grid.lines) or not grid.columns:
        raise FoldbookError("The table has no rows of data. Check that it was saved in full.")
    return Table(
        cells=pa.table(grid.columns, names=_distinct_names(grid.names, given)),
        lines=grid.lines,
        line_word=grid.line_word,
        source=name,
        digest=digest,
        notes=grid.notes,
        decimal=parse_option("decimal", decimal),
        likely_decimal=grid.decimal,
        date_order=parse_option("date_order", date_order),
    )


def _read_file(data: bytes, sheet: str | None, names: Sequence[str] | None) -> Grid:
    if data.startswith(b"PAR1"):
        return read_parquet(data)
    if data.startswith(_WORKBOOK_SIGNATURES):
        return read_workbook(data, sheet, named=bool(names))
    return read_delimited(decode(data), named=bool(names))


def _distinct_names(found: list[str], given: Sequence[str] | None) -> list[str]:
    """Twins are both numbered, so that asking for the bare name cannot pick the wrong one."""
    if given and len(given) != len(found):
        raise FoldbookError(
            f"--names gives {len(given)} names, but the table has {len(found)} columns. "
            "Name each column, in order."
        )
    names = [clean_label(name) or f"column {i}" for i, name in enumerate(given or found, 1)]
    while twins := {name for name, count in Counter(names).items() if count > 1}:
        names = [f"{name} ({i})" if name in twins else name for i, name in enumerate(names, 1)]
    return names
