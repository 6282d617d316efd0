"""Tables whose columns already have types: Parquet files and DataFrames."""

import hashlib

import numpy as np
import pandas as pd
import pyarrow as pa

from foldbook.errors import FoldbookError
from foldbook.tables.grid import Grid
from foldbook.tables.limits import check_size


def read_parquet(data: bytes) -> Grid:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        check_size(file.metadata.num_rows, len(file.schema_arrow))
        table = file.read()
    except (pa.ArrowException, OSError):
        raise FoldbookError("The Parquet file is damaged or cut short. Save it again.") from None
    return Grid(table.column_names, table.columns, _row_numbers(table.num_rows))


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
        digest.update(pd.util.hash_pandas_object(column.to_pandas(), index=False).to_numpy().data)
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
