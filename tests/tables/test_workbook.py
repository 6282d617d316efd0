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
