"""From a file, as people save it, to typed columns."""

from foldbook.tables.csv_output import csv_text
from foldbook.tables.reading import read_table
from foldbook.tables.table import Table

__all__ = ["Table", "csv_text", "read_table"]
