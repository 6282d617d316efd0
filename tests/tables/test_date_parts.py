from datetime import datetime

import pandas as pd
import pytest
from numpy import nan
from numpy.testing import assert_allclose

import foldbook as fb
from foldbook.errors import FoldbookError
from foldbook.tables import read_table


def days(*moment):
    return (datetime(*moment) - datetime(1970, 1, 1)).total_seconds() / 86_400


@pytest.mark.parametrize(
    ("cells", "moment"),
    [
        ({"year": 2024, "month": 3}, (2024, 3, 1)),
        ({"Month": "Sept.", "Day": 30, "Year": 1999}, (1999, 9, 30)),
        ({"Jahr": 2024, "Monat": "März"}, (2024, 3, 1)),
        ({"a": 2024, "b": 2, "c": 29}, (2024, 2, 29)),
        ({"yr": 2024, "period": "Q3"}, (2024, 7, 1)),
        ({"fiscalYear": 2024, "qtr": 4}, (2024, 10, 1)),
        ({"year": 2021, "week": 1}, datetime.fromisocalendar(2021, 1, 1).timetuple()[:3]),
        ({"year": 2020, "week": "W10"}, datetime.fromisocalendar(2020, 10, 1).timetuple()[:3]),
        ({"year": 2024, "doy": 61}, (2024, 3, 1)),
        ({"date": "2024-03-01", "time": "1:30 PM"}, (2024, 3, 1, 13, 30)),
    ],
)
def test_parts_make_one_date(cells, moment):
    table = read_table(pd.DataFrame([cells]))
    assert table.kind(", ".join(cells)) == "date"
    assert_allclose(table.numbers(",".join(cells)), [days(*moment)], rtol=1e-14)


def test_impossible_dates_are_told_from_blank_ones(saved):
    reading = saved("year,month,day\n2023,2,29\n2023,,1\n2023,13,1\n2023,2,28\n").read(
        "year,month,day", "date"
    )
    assert_allclose(reading.values, [nan, nan, nan, days(2023, 2, 28)])
    assert reading.blank.tolist() == [False, True, False, False]


def test_parts_that_make_no_date_are_refused(saved):
    table = saved("year,month,day\n2023,2,1\n")
    with pytest.raises(FoldbookError, match="read as month, day, which make no date"):
        table.numbers("month,day")
    with pytest.raises(FoldbookError, match=r"no column 'mnth'\. Did you mean 'month'"):
        table.numbers("year,mnth")


def test_a_study_and_its_predictions_see_one_date():
    bills = pd.DataFrame([(y, m) for y in (2021, 2020) for m in range(1, 13)], columns=["y", "m"])
    bills["use"] = [days(y, m, 1) for y, m in zip(bills.y, bills.m, strict=True)]
    study = fb.study(bills, y="use", time=["y", "m"], models="line")
    assert study.data.times.tolist() == bills.use.tolist()
    new = study.predict({"y": [2021], "m": ["June"]})
    assert new.prediction[0] == pytest.approx(days(2021, 6, 1))
