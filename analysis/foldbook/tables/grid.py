"""What every reader returns: named cells, and where they stand in the user's file."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa


@dataclass(frozen=True)
class Grid:
    """`decimal` is the mark that the format implies, "unknown" where either is likely, or None."""

    names: list[str]
    columns: list[pa.ChunkedArray]
    lines: np.ndarray
    line_word: str = "row"
    notes: tuple[str, ...] = ()
    decimal: str | None = None
