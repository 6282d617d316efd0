import openpyxl
import pytest

from foldbook.tables import read_table


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes as a file, and read it."""

    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


@pytest.fixture
def column(saved):
    """A tab-separated table whose column v holds these cells."""
    return lambda cells, **options: saved(
        "n\tv\n" + "".join(f"1\t{cell}\n" for cell in cells), **options
    )


@pytest.fixture
def workbook(tmp_path):
    """Save rows as a workbook, with these ranges merged, and give its path."""

    def save(rows, *merged):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        book.save(tmp_path / "table.xlsx")
        return tmp_path / "table.xlsx"

    return save
