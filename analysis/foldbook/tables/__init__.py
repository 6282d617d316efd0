"""From a file, as people save it, to typed columns."""

from foldbook.tables.reading import read_table
from foldbook.tables.table import Table
from foldbook.tables.writing import csv_text

__all__ = ["Table", "csv_text", "read_table"]
