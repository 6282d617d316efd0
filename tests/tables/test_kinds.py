from datetime import date, timedelta

import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from foldbook.errors import FoldbookError


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567]),
        (["1.234,5", "1.234", "0,125"], [1234.5, 1234, 0.125]),
        (["1\u202f234,5", "1'000", "−2,5 €"], [1234.5, 1000, -2.5]),
        (["-$3", "$-4", "($5.50)", "12 %", "+1e3", "１２"], [-3, -4, -5.5, 12, 1000, 12]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1", "?", "NA", "-", "#DIV/0!", "inf"], [1, nan, nan, nan, nan, nan]),
        (["12.3%", "(5%)", "45", "99%"], [0.123, -0.05, 0.45, 0.99]),
        (["1.5 e", "2*", "3 (p)", "4¹", *"56789", "10"], [1.5, *range(2, 11)]),
        (["1.5-", "2"], [-1.5, 2]),
        (["1", "2", "3", "4k"], [1, 2, 3, nan]),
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
        ["20240203.0", "20241225.0"],
    ],
)
def test_dates(column, cells):
    table = column([*cells, "soon"])
    days = [(day - date(1970, 1, 1)).days for day in (date(2024, 2, 3), date(2024, 12, 25))]
    assert table.kind("v") == "date"
    assert_array_equal(table.numbers("v"), [*days, nan])


@pytest.mark.parametrize(
    "cell", ["1970-02", "Feb 1970", "Feb-70", "02/1970", "1970M02", "1970 FEB"]
)
def test_a_month_is_its_first_day(column, cell):
    assert column([cell]).numbers("v").tolist() == [31]


def test_an_ambiguous_date_asks_for_the_order(column):
    cells = ["01/01/1970", "01/02/1970"]
    with pytest.raises(FoldbookError, match=r"'01/02/1970' on line 3.*--date-order"):
        column(cells).numbers("v")
    assert column(cells, date_order="dmy").numbers("v").tolist() == [0, 31]
    assert column(cells, date_order="mdy").numbers("v").tolist() == [0, 1]


def as_days(dates):
    return [(day - date(1970, 1, 1)).days for day in dates]


def test_a_quarter_is_its_first_day(column):
    firsts = [date(2023, 10, 1), date(2024, 1, 1), date(2024, 4, 1)]
    assert column(["2023 Q4", "2024-Q1", "Q2 2024"]).numbers("v").tolist() == as_days(firsts)


@pytest.mark.parametrize("form", ["%y/%m/%d", "%d/%m/%y", "%m/%d/%y", "%y-%m-%d"])
def test_the_place_of_a_two_digit_year_shows_in_the_column(column, form):
    dates = [date(2021, 11, 1) + timedelta(9 * k) for k in range(40) if k % 7]
    dates = [day for day in dates if day.day < 28]  # so that no reading lies in the future
    assert column(f"{day:{form}}" for day in dates).numbers("v").tolist() == as_days(dates)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([f"24/01/{day:02}" for day in range(13, 24)], "--date-order dmy, mdy or ymd"),
        (["Jan-05", "Jan-06", "Jan-07", "Feb-01"], "a day with no year"),
        ([f"1/31/{year}" for year in range(10, 69)], "1968 or 2068"),
    ],
)
def test_dates_that_the_column_cannot_settle_are_asked_about(column, cells, message):
    with pytest.raises(FoldbookError, match=message):
        column(cells).numbers("v")


def test_months_with_two_digit_years(column):
    months = [date(2005, 11, 1), date(2005, 12, 1), date(2006, 1, 1)]
    assert column(["Nov-05", "Dec-05", "Jan-06"]).numbers("v").tolist() == as_days(months)
    yearly = column(["Nov-05", "Nov-06"], date_order="my").numbers("v")
    assert yearly.tolist() == as_days([date(2005, 11, 1), date(2006, 11, 1)])


@pytest.mark.parametrize("form", ["%m/%d/%y", "%d-%b-%y"])
def test_two_digit_birth_years_are_past_and_next_year_is_not(column, form):
    now = date.today().year
    for years in ([1945, 1952, 1968, 1969, 1999, 2004], range(now - 3, now + 4)):
        dates = [date(year, 3, 31) for year in years]
        assert column(f"{day:{form}}" for day in dates).numbers("v").tolist() == as_days(dates)


def test_spreadsheet_day_counts_are_dates_only_under_such_a_name(saved):
    table = saved("bill_date,updates,sales_to_date\n25569,25569,25569\n25600,25600,25600\n")
    assert table.kind("sales_to_date") == "number"
    assert table.numbers("bill_date").tolist() == [0, 31]
    assert table.numbers("updates").tolist() == [25569, 25600]


@pytest.mark.parametrize(
    "cells", [["1", "2", "3", "4+"] * 5, ["1", "2", "3a"] * 5, ["Jan", "Feb"], ["+", "-"]]
)
def test_levels_that_resemble_numbers_or_dates_stay_categories(column, cells):
    table = column(cells)
    assert (table.kind("v"), table.labels("v").tolist()) == ("category", cells)


def test_labels_are_cleaned_but_not_conflated(column):
    cells = ["7", "7.0", " 7", "007", "e\u0301", "a\u00a0 b", "Aa", "AA", "NA", "None"]
    expected = ["7", "7", "7", "007", "é", "a b", "Aa", "AA", "", "None"]
    assert column(cells).labels("v").tolist() == expected
