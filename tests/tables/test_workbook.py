from datetime import date

import openpyxl
import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from foldbook.errors import FoldbookError
from foldbook.tables import read_table


@pytest.fixture
def path(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Cover"
    book.active["A1"] = "Our bills"
    sheet = book.create_sheet("Bills")
    sheet["B2"] = "Gas"
    for row in (
        [],
        [None, "day", "ccf", "meter"],
        [None, date(1970, 1, 2), 1.234, 7],
        [],
        [None, date(1970, 1, 3), "n/a", 12345678901],
        [None, date(1970, 1, 4), "1,500", None],
    ):
        sheet.append(row)
    book.save(tmp_path / "bills.xlsx")
    return tmp_path / "bills.xlsx"


def test_the_table_is_found_behind_a_cover_and_under_a_title(path):
    table = read_table(path)
    assert (table.line_word, table.lines.tolist()) == ("row", [5, 7, 8])
    assert table.numbers("day").tolist() == [1, 2, 3]
    assert_array_equal(table.numbers("ccf"), [1.234, nan, 1500])
    assert table.labels("meter").tolist() == ["7", "12345678901", ""]
    assert "Sheet 'Bills' was read" in table.notes[0]


def test_a_sheet_is_chosen_by_name_or_number(path):
    assert read_table(path, sheet="bills").names == read_table(path, sheet=2).names
    with pytest.raises(FoldbookError, match="Did you mean 'Bills'"):
        read_table(path, sheet="Bils")


def test_merged_cells_name_columns_and_label_rows(workbook):
    rows = [
        ["site", "Weather"],
        [None, "temp", "wind"],
        ["north", 1, 2],
        [None, 3, 4],
        [None, 5, 6],
    ]
    table = read_table(workbook(rows, "A1:A2", "B1:C1", "A3:A4"))
    assert table.names == ("site", "temp", "wind")
    assert table.labels("site").tolist() == ["north", "north", ""]
    assert read_table(workbook(rows), header=2).names == ("column 1", "temp", "wind")
