"""The scale on which y is fitted, chosen from training rows alone."""

from foldbook.core.rows import Rows
from foldbook.prepare.target import Scale


def choose_scale(rows: Rows) -> Scale:
    return "linear"
