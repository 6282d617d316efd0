import pytest

N = 20
COUNT = list(range(1, N + 1))


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("Unnamed: 0", COUNT, "a row number"),
        ("No.", COUNT, "a row number"),
        ("meterID", [7, 9] * 10, "an identifier"),
        ("code", [f"K{i}" for i in COUNT], "an identifier"),
        ("remark", [f"read on day {i}" for i in COUNT], "free text"),
        ("town", [f"T{i % 12}" for i in COUNT], "a category with too many levels (12)"),
        ("rare", [1, 2, 3] + [None] * 17, "mostly empty"),
        ("tenth", [0.1] * N, "constant"),
        ("day", ["01/02/2024", "01/03/2024"] * 10, "ambiguous"),
    ],
)
def test_columns_that_cannot_predict_are_set_aside(prepared, name, cells, reason):
    data = prepared({"x": COUNT, name: cells})
    assert [(each.column, each.reason[: len(reason)]) for each in data.set_aside] == [
        (name, reason)
    ]
    assert len(data) == N


def test_orderly_or_tiny_numbers_are_real_predictors(prepared):
    columns = {
        "year": range(1990, 1990 + N),
        "dose": COUNT,
        "acid": COUNT,
        "NO": [i / 7 for i in COUNT],
        "small": [i * 1e-12 for i in COUNT],
    }
    assert [column.name for column in prepared(columns).columns] == list(columns)


def test_gaps_in_several_columns_never_cost_most_of_the_rows(prepared):
    data = prepared({"a": [None] * 7 + COUNT[7:], "b": COUNT[:12] + [None] * 8}, blanks="drop")
    assert (len(data), [each.column for each in data.set_aside]) == (13, ["b"])
