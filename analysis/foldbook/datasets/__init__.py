"""From a table and options to the rows and columns that a study uses."""

from foldbook.datasets.assembly import prepare
from foldbook.datasets.dataset import Column, Dataset, Dropped, SetAside
from foldbook.datasets.groups import split_table

__all__ = ["Column", "Dataset", "Dropped", "SetAside", "prepare", "split_table"]
