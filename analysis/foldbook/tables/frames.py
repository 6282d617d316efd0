"""Tables whose columns already have types: DataFrames, Parquet, Stata, SPSS and SAS."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from foldbook.errors import FoldbookError
from foldbook.tables.cells import clean_label, level_of
from foldbook.tables.grid import Grid, check_size

# How each package's files begin, by the name of pyreadstat's reader.
PACKAGES = re.compile(
    rb"(?P<read_dta><stata_dta>|[\x68-\x73][\x01\x02]\x01)|(?P<read_sav>\$FL[23])"
    rb"|(?P<read_sas7bdat>\0{12}\xc2\xea\x81\x60)|(?P<read_xport>HEADER RECORD\*{7}LIB)"
)
_NO_ANSWER = re.compile(
    r"refus|do(?:n.?t| not) know|missing|unknown|inap|no (?:answer|response)|^n\W?a$|^dk"
    r"|not (?:applicable|answered|asked|stated|known|reported|ascertained)",
    re.IGNORECASE,
)


def read_parquet(data: bytes) -> Grid:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        check_size(file.metadata.num_rows, len(file.schema_arrow))
        table = file.read()
    except (pa.ArrowException, OSError):
        raise FoldbookError("The Parquet file is damaged or cut short. Save it again.") from None
    if not (saved := table.schema.pandas_metadata):
        return Grid(table.column_names, table.columns, _row_numbers(table.num_rows))
    # Arrow restores the index, but only those categories whose levels are text.
    frame = table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    levelled = {each["name"] for each in saved["columns"] if each["pandas_type"] == "categorical"}
    return read_frame(frame.astype({n: "category" for n in frame if str(n) in levelled}))


def read_package(path: Path, reader: str) -> Grid:
    """A column whose values all have labels is a category. Otherwise its numbers are kept."""
    import pyreadstat

    try:
        with path.open("rb") as file:
            about = getattr(pyreadstat, reader)(file, metadataonly=True)[1]
            check_size(about.number_rows or 0, about.number_columns)
            file.seek(0)
            frame = getattr(pyreadstat, reader)(file, dates_as_pandas_datetime=True)[0]
        labels = about.variable_value_labels
        for catalog in (path.with_name("formats.sas7bcat"), path.with_suffix(".sas7bcat")):
            if reader == "read_sas7bdat" and catalog.is_file():
                formats = pyreadstat.read_sas7bcat(catalog)[1].value_labels
                labels = {n: formats[f] for n, f in about.variable_to_label.items() if f in formats}
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise FoldbookError(f"The file cannot be read ({error}). Save it again.") from None
    numbers = {}
    for name, label_of in labels.items():
        cells = frame[name]
        cells = cells.mask(cells.isin([v for v, t in label_of.items() if _NO_ANSWER.search(t)]))
        if cells.dropna().isin(list(label_of)).all():
            frame[name] = frame[name].map(label_of).astype("category")
            numbers[clean_label(name)] = {
                level_of(label_of[v]): v for v in cells.dropna().unique() if not isinstance(v, str)
            }
        else:
            frame[name] = cells
    return replace(read_frame(frame), value_labels=numbers)


def read_frame(frame: pd.DataFrame) -> Grid:
    """An index that has a name, or holds dates, is a column too."""
    check_size(*frame.shape)
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    if named:
        frame = frame.reset_index(named)
    elif isinstance(frame.index, pd.DatetimeIndex) and "date" not in frame.columns:
        frame = frame.reset_index(names="date")
    names = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
    return Grid(names, [_to_arrow(cells) for _, cells in frame.items()], _row_numbers(len(frame)))


def frame_digest(grid: Grid) -> str:
    digest = hashlib.sha256(repr(grid.names).encode())
    for column in grid.columns:
        if pa.types.is_floating(column.type):  # The same hashes, without a Series for each.
            hashes: np.ndarray = pd.util.hash_array(column.to_numpy())
        else:
            hashes = pd.util.hash_pandas_object(column.to_pandas(), index=False).to_numpy()
        digest.update(hashes.data)
    return digest.hexdigest()


def _to_arrow(cells: pd.Series) -> pa.ChunkedArray:
    if isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.dt.to_timestamp()
    try:
        # Arrow shares NumPy's memory, and the caller may go on to edit the frame.
        column = pa.table([pa.array(cells.copy())], ["cells"])[0]
        stored = getattr(column.type, "value_type", column.type)
        if not (pa.types.is_nested(column.type) or isinstance(stored, pa.BaseExtensionType)):
            return column
    except (pa.ArrowException, TypeError, OverflowError):
        pass  # Mixed cells: read them as they would be typed.
    return pa.table([pa.array(cells.astype(object).astype("str"))], ["cells"])[0]


def _row_numbers(count: int) -> np.ndarray:
    return np.arange(1, count + 1, dtype=np.int32)
