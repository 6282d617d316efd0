"""One table for each meter, site or subject."""

import numpy as np

from foldbook.errors import FoldbookError
from foldbook.options.spelling import quoted
from foldbook.tables import Table

MAX_PIECES = 20_000
BLANK_LABEL = "(blank)"


def split_table(table: Table, column: str) -> dict[str, Table]:
    """Pieces by label, in order of first appearance. Rows with no label come last, as "(blank)"."""
    codes, levels = table.categories(column)
    if len(levels) > MAX_PIECES:
        raise FoldbookError(
            f"--by {quoted(column)} has {len(levels):,} values, and the limit is {MAX_PIECES:,}. "
            "Choose a column that names groups of rows."
        )
    labels = list(dict.fromkeys([*levels, BLANK_LABEL]))
    codes = np.where(codes < 0, labels.index(BLANK_LABEL), codes)
    parts = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return dict(zip(labels, table.pieces(parts), strict=False))
