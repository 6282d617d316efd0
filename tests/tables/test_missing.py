import numpy as np
import pandas as pd
import pytest

import foldbook as fb
from foldbook.tables import read_table


@pytest.mark.parametrize(
    ("real", "codes"),
    [
        ([20.5, 61, 78], [-9999]),
        ([-30, 5, 35], [-99.9, 999.9]),
        ([1, 2, 5], [99, 999, -999, -9999]),
        ([0, 20_000, 500_000], [-9999]),
        ([0, 0], [-999]),
        ([400, 750, 999], []),
        ([1, 2, 998, 999], []),
        ([9.99, 19.99, 49, 999], []),
        ([99.1, 99.2, 99.99], []),
        ([-99, -70, 40], []),
        ([1, 2, 10_000], []),
    ],
)
def test_usual_codes_are_blank_only_far_from_the_other_values(column, real, codes):
    blank = column([*real, *codes]).read("v", "number").blank
    assert blank.tolist() == [False] * len(real) + [True] * len(codes)


def test_single_precision_codes_and_the_date_that_never_comes(column):
    table = read_table(pd.DataFrame({"v": np.float32([1, 2, -999.9])}))
    assert np.isnan(table.numbers("v")).tolist() == [False, False, True]
    assert column(["2024-01-01", "9999-12-31"]).read("v", "date").blank.tolist() == [False, True]


@pytest.mark.parametrize(
    ("missing", "kept"), [("-1,M", [2, 3]), ("none", [2, 3, -1, -9999]), ("none,-1", [2, 3, -9999])]
)
def test_the_user_adds_codes_or_keeps_the_usual_ones(column, missing, kept):
    values = column([2, 3, "-1.0", -9999, "M"], missing=missing).numbers("v")
    assert values[~np.isnan(values)].tolist() == kept


def test_named_codes_are_blank_among_categories_too(column):
    assert column(["a", "M"], missing="M").labels("v").tolist() == ["a", ""]


def test_a_study_counts_codes_and_knows_them_in_a_single_new_row():
    x = np.arange(0.0, 1200, 100)
    table = {"x": [*x, -9999, 50], "y": [*(x / 100), 1, 9999]}
    study = fb.study(table, y="y", x="x", models="line")
    dropped = {each.reason: each.count for each in study.data.dropped}
    assert dropped == {"y is blank (coded 9999)": 1, "x is blank (coded -9999)": 1}
    assert study.predict({"x": [-9999]}).note[0] == "x is blank (coded -9999)"
    assert study.predict({"x": [1, 2, 999]}).prediction[2] == pytest.approx(9.99)
