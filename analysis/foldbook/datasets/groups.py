"""One table for each meter, site or subject."""

import numpy as np

from foldbook.datasets.dropped_rows import with_blank_level
from foldbook.errors import FoldbookError
from foldbook.options.spelling import quoted
from foldbook.tables import Table

MAX_PIECES = 20_000


def split_table(table: Table, column: str) -> dict[str, Table]:
    """Pieces by label, in order of first appearance. Rows with no label come last, as "(blank)"."""
    codes, labels = with_blank_level(table, column)
    if len(labels) - 1 > MAX_PIECES:
        raise FoldbookError(
            f"--by {quoted(column)} has {len(labels) - 1:,} values, and the limit is "
            f"{MAX_PIECES:,}. Choose a column that names groups of rows."
        )
    parts = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return dict(zip(labels, table.pieces(parts), strict=False))
