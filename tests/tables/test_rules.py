"""New rows are read as the study read its own."""

import csv
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import foldbook as fb
from foldbook.errors import FoldbookError

FORMAT_1 = Path(__file__).parents[1] / "studies" / "format-1"
SHARES = range(10, 150, 10)


@pytest.fixture
def text(tmp_path):
    def save(*lines, encoding="utf-8"):
        (tmp_path / "table.csv").write_text("\n".join(lines) + "\n", encoding=encoding)
        return tmp_path / "table.csv"

    return save


@pytest.fixture
def stored(tmp_path):
    """The model of a study, by way of its results.json."""

    def fit(table, x="x", **options):
        fb.study(table, y="y", x=x, models="line", **options).report(tmp_path / "out", "json")
        return fb.load(tmp_path / "out")

    return fit


@pytest.mark.parametrize("source", ["signs", "sheet", "points"])
def test_a_percentage_is_one_quantity_in_every_format(source, stored, text, workbook):
    if source == "sheet":
        model = stored(workbook([["x", "y"], *([p / 100, p] for p in SHARES)]))
    else:
        model = stored(text("x,y", *(f"{p}{'%' * (source == 'signs')},{p}" for p in SHARES)))
    assert_allclose(model.predict(text("x", "30%", "2%")).prediction, [30, 2])
    if source != "points":
        assert_allclose(model.predict(workbook([["x"], [0.3]])).prediction, [30])
    if source != "sheet":
        assert_allclose(model.predict({"x": [30]}).prediction, [30])


def test_a_format_1_model_keeps_its_percentage_points(workbook):
    model = fb.load(FORMAT_1 / "percent")
    expected = pd.read_csv(FORMAT_1 / "percent" / "predictions.csv").prediction
    assert_allclose(model.predict(FORMAT_1 / "new.csv").prediction, expected)
    with (FORMAT_1 / "new.csv").open() as file:
        points = [int(row["share"].rstrip("%")) for row in csv.DictReader(file)]
    for scale in (100, 1):
        sheet = workbook([["share"], *([p / scale] for p in points)])
        assert_allclose(model.predict(sheet).prediction, expected)


@pytest.mark.parametrize("by", [None, "g"])
def test_the_decimal_mark_carries_over_unless_the_file_plainly_differs(stored, text, by):
    rows = (f"a;{k}.000;{k}000" for k in range(1, 9))
    model = stored(text("g;x;y", *rows), decimal="comma", by=by)
    for lines, expected in {
        ("g;x", "a;2.500"): 2500,
        ("g\tx", "a\t2.500"): 2500,
        ("g;x", "a;2500.5"): 2500.5,
        ("g,x", "a,2.500"): 2.5,
    }.items():
        assert_allclose(model.predict(text(*lines)).prediction, [expected])


def test_the_date_order_and_century_carry_over(stored, text):
    days = [date(1958, 1, 1) + timedelta(25 * k) for k in range(12)]
    model = stored(text("x,y", *(f"{day:%d/%m/%Y},{25 * k}" for k, day in enumerate(days))))
    assert_allclose(model.predict(text("x", "01/02/58")).prediction, [31])
    assert_allclose(model.predict(text("x", "01/02/1958", "01/13/1958")).prediction, [1, 12])
    with pytest.raises(FoldbookError, match="no option 'dates'"):
        model.predict(text("x", "01/02/58"), dates="mdy")


def test_codes_and_the_code_page_carry_over(stored, text):
    rows = (f"{k},{2 * k}" for k in range(9))
    table = text("темп,y", *rows, encoding="cp1251")
    model = stored(table, x="темп", encoding="cp1251", missing=-1)
    for encoding in ("cp1251", "utf-8"):
        new = model.predict(text("темп", "3", "-1", encoding=encoding))
        assert_allclose(new.prediction, [6, np.nan])


def test_predictions_line_up_with_the_file_and_a_total_skips_its_sum(stored, text):
    model = stored(text("x,y", *(f"{k},{2 * k}" for k in range(9))))
    new = text("site,x", "a,1", "", ",", "b,2", "Total,3")
    assert_allclose(model.predict(new).prediction, [2, np.nan, np.nan, 4, 6])
    assert model.predict(new).note[1] == "the row is empty"
    assert model.total(new).expected[0] == pytest.approx(6)
