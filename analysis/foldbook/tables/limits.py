"""The largest tables that foldbook reads."""

from foldbook.errors import FoldbookError

MAX_BYTES = 2_000_000_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 200_000_000


def check_size(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise FoldbookError(
                f"The table has {count:,} {what}, and the limit is {limit:,}. Save a part of it."
            )
