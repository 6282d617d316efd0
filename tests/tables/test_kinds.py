from datetime import date

import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from foldbook.errors import FoldbookError


@pytest.fixture
def column(saved):
    """A tab-separated table whose column v holds these cells."""
    return lambda cells, **options: saved(
        "n\tv\n" + "".join(f"1\t{cell}\n" for cell in cells), **options
    )


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567]),
        (["1.234,5", "1.234", "0,125"], [1234.5, 1234, 0.125]),
        (["1\u202f234,5", "1'000", "−2,5 €"], [1234.5, 1000, -2.5]),
        (["-$3", "$-4", "($5.50)", "12 %", "+1e3", "１２"], [-3, -4, -5.5, 12, 1000, 12]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1", "?", "NA", "-", "#DIV/0!", "inf"], [1, nan, nan, nan, nan, nan]),
        (["1", "2", "l3"], [1, 2, nan]),
        (["1.5", "2.5", "3,5"], [1.5, 2.5, nan]),
    ],
)
def test_numbers(column, cells, expected):
    table = column(cells)
    assert table.kind("v") == "number"
    assert_array_equal(table.numbers("v"), expected)


def test_an_ambiguous_number_stops_only_its_own_column(saved):
    text = "x;y\n1;12\n2;1.234\n"
    table = saved(text)
    assert table.numbers("x").tolist() == [1, 2]
    with pytest.raises(FoldbookError, match=r"'1\.234' on line 3.*--decimal"):
        table.numbers("y")
    assert saved(text, decimal="comma").numbers("y")[1] == 1234
    assert saved(text, decimal="point").numbers("y")[1] == 1.234


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-03", "2024-12-25"],
        ["2024/2/3", "2024/12/25"],
        ["03/02/2024", "25/12/2024"],
        ["2/3/24", "12/25/24"],
        ["2/3/2024 12:00 AM", "12/25/2024 12:00:00 AM"],
        ["03.02.2024", "25.12.2024"],
        ["3 Feb 2024", "December 25th, 2024"],
        ["03-Feb-24", "25-Dec-24"],
        ["2024-02-03T01:00+01:00", "2024-12-25T00:00:00Z"],
        ["20240203", "20241225"],
    ],
)
def test_dates(column, cells):
    table = column([*cells, "soon"])
    days = [(day - date(1970, 1, 1)).days for day in (date(2024, 2, 3), date(2024, 12, 25))]
    assert table.kind("v") == "date"
    assert_array_equal(table.numbers("v"), [*days, nan])


@pytest.mark.parametrize("cell", ["1970-02", "Feb 1970", "Feb-70", "02/1970"])
def test_a_month_is_its_first_day(column, cell):
    assert column([cell]).numbers("v").tolist() == [31]


def test_an_ambiguous_date_asks_for_the_order(column):
    cells = ["01/01/1970", "01/02/1970"]
    with pytest.raises(FoldbookError, match=r"'01/02/1970' on line 3.*--date-order"):
        column(cells).numbers("v")
    assert column(cells, date_order="dmy").numbers("v").tolist() == [0, 31]
    assert column(cells, date_order="mdy").numbers("v").tolist() == [0, 1]


def test_spreadsheet_day_counts_are_dates_only_under_such_a_name(saved):
    table = saved("bill_date,updates\n25569,25569\n25600,25600\n")
    assert table.numbers("bill_date").tolist() == [0, 31]
    assert table.numbers("updates").tolist() == [25569, 25600]


@pytest.mark.parametrize("cells", [["1", "2", "3", "4+"] * 5, ["Jan", "Feb"], ["+", "-"]])
def test_levels_that_resemble_numbers_or_dates_stay_categories(column, cells):
    table = column(cells)
    assert (table.kind("v"), table.labels("v").tolist()) == ("category", cells)


def test_labels_are_cleaned_but_not_conflated(column):
    cells = ["7", "7.0", " 7", "007", "e\u0301", "a\u00a0 b", "Aa", "AA", "NA", "None"]
    expected = ["7", "7", "7", "007", "é", "a b", "Aa", "AA", "", "None"]
    assert column(cells).labels("v").tolist() == expected
