"""From a table and options to the arrays that the models see."""

from foldbook.datasets.assembly import prepare
from foldbook.datasets.dataset import Column, Dataset, Dropped, SetAside
from foldbook.datasets.encoding import Encoded, Encoding, Term
from foldbook.datasets.groups import split_table

__all__ = [
    "Column",
    "Dataset",
    "Dropped",
    "Encoded",
    "Encoding",
    "SetAside",
    "Term",
    "prepare",
    "split_table",
]
