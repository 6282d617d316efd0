"""CSV that is safe to open in a spreadsheet."""

import pandas as pd

# A sign before digits and their punctuation is a number; before anything else, a formula.
_FORMULA = r"\s*[-=+@][\s\S]+|\t[\s\S]*"
_NUMBER = r"\s*[-+]\s?[$€£¥]?[\d.,][\d.,' ]*(?:[eE][-+]?\d+)?\s?[%$€£¥]?\s*|\s*(?:-inf|-+)"


def csv_text(frame: pd.DataFrame) -> str:
    """The frame without its index. Text that would run as a formula gains a leading apostrophe."""
    safe = pd.DataFrame({j: _defused(cells) for j, (_, cells) in enumerate(frame.items())})
    header = list(_defused(pd.Series(frame.columns, dtype=object)))
    return safe.to_csv(index=False, header=header, lineterminator="\n")


def _defused(cells: pd.Series) -> pd.Series:
    cells = cells.reset_index(drop=True)
    if cells.dtype.kind in "biufmM":
        return cells
    if cells.dtype == object:
        cells = cells.map(str, na_action="ignore")
    # The writer quotes a cell for \n only, and a bare \r would start a new row.
    text = cells.astype("str").str.replace(r"\r\n?", "\n", regex=True)
    return text.mask(text.str.fullmatch(_FORMULA) & ~text.str.fullmatch(_NUMBER), "'" + text)
