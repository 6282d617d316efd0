"""One way in for every kind of table."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from foldbook.errors import FoldbookError
from foldbook.options import parse_option
from foldbook.options.declared import READING
from foldbook.options.spelling import quoted, suggestion
from foldbook.tables import frames
from foldbook.tables.cells import clean_label
from foldbook.tables.delimited import read_delimited
from foldbook.tables.disk import decode, read_bytes
from foldbook.tables.grid import TYPED, Grid, without_spare_columns, without_spare_rows
from foldbook.tables.rules import ReadingRules
from foldbook.tables.table import Table
from foldbook.tables.workbook import read_workbook

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(
    source: str | os.PathLike[str] | pd.DataFrame,
    *,
    rules: ReadingRules | None = None,
    every_row: bool = False,
    **options: Any,
) -> Table:
    """Read a DataFrame or a file, whose content decides its format.

    Args:
        rules: How a study read its own table. They settle what this one leaves open.
        every_row: Keep empty rows and totals, so that the rows line up with the file's.
        options: Any of READING.
    """
    for unknown in options.keys() - READING:
        raise FoldbookError(f"There is no option {quoted(unknown)}. {suggestion(unknown, READING)}")
    given = {name: parse_option(name, options.get(name)) for name in READING}
    rules = rules or ReadingRules()
    if isinstance(source, pd.DataFrame):
        grid, name = frames.read_frame(source), None
        digest = frames.frame_digest(grid)
    elif isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        data = read_bytes(path)
        grid = _read_file(path, data, given, rules)
        name = os.fsencode(path.name).decode(errors="replace")
        digest = hashlib.sha256(data).hexdigest()
    else:
        raise FoldbookError(
            f"The data must be a file's path or a pandas DataFrame; got {type(source).__name__}."
        )
    if grid.form != TYPED:
        grid = without_spare_columns(grid if every_row else without_spare_rows(grid))
    if not len(grid.lines) or not grid.columns:
        raise FoldbookError("The table has no rows of data. Check that it was saved in full.")
    return Table(
        cells=pa.table(grid.columns, names=_distinct_names(grid.names, given["names"])),
        lines=grid.lines,
        source=name,
        digest=digest,
        notes=grid.notes,
        other_names=grid.other_names,
        value_labels=grid.value_labels,
        given=ReadingRules(
            grid.form, given["decimal"], given["date_order"], given["encoding"], given["missing"]
        ),
        rules=rules,
    )


def _read_file(path: Path, data: bytes, given: dict[str, Any], rules: ReadingRules) -> Grid:
    named = bool(given["names"])
    if data.startswith(b"PAR1"):
        return frames.read_parquet(data)
    if package := frames.PACKAGES.match(data):
        return frames.read_package(path, str(package.lastgroup))
    if data.startswith(_WORKBOOK_SIGNATURES):
        return read_workbook(data, given["sheet"], named, given["header"])
    return read_delimited(decode(data, given["encoding"], rules.encoding), named, given["header"])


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
