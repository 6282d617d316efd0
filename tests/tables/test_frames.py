from decimal import Decimal

import pandas as pd
import pyreadstat
import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from foldbook.tables import read_table


@pytest.mark.parametrize("through_parquet", [False, True])
def test_stored_types_are_kept(tmp_path, through_parquet):
    source = pd.DataFrame(
        {
            "count": pd.array([1, None], dtype="Int64"),
            "price": [Decimal("1.234"), Decimal("2.000")],
            "code": pd.Categorical(["1", "2"]),
            "open": [True, False],
            "span": pd.to_timedelta(["36h", None]),
        },
        index=pd.to_datetime(["1970-01-02 12:00", None], utc=True).rename("when"),
    )
    if through_parquet:
        source.to_parquet(tmp_path / "table.parquet")
        source = tmp_path / "table.parquet"
    table = read_table(source)
    for name, values in {"count": [1, nan], "price": [1.234, 2], "when": [1.5, nan]}.items():
        assert_array_equal(table.numbers(name), values)
    assert_array_equal(table.numbers("span"), [1.5, nan])
    assert [table.kind(name) for name in ("when", "code")] == ["date", "category"]
    assert table.labels("open").tolist() == ["true", "false"]


def test_mixed_and_unusual_cells_are_read_as_typed():
    frame = pd.DataFrame({2020: [1, "2", None], "lists": [[1], [2], []]})
    table = read_table(frame.assign(bins=pd.cut([1, 2, 3], [0, 2, 4])))
    assert_array_equal(table.numbers("2020"), [1, 2, nan])
    assert table.labels("lists").tolist() == ["[1]", "[2]", "[]"]
    assert table.labels("bins").tolist() == ["(0, 2]", "(0, 2]", "(2, 4]"]


def test_editing_a_frame_changes_its_digest_and_not_a_table_already_read():
    frame = pd.DataFrame({"x": [1.0, 2.0]})
    table = read_table(frame)
    assert read_table(frame.copy()).digest == table.digest
    frame.loc[0, "x"] = 5
    assert read_table(frame).digest != table.digest
    assert table.numbers("x").tolist() == [1, 2]


def test_parquet_keeps_what_pandas_meant(tmp_path):
    frame = pd.DataFrame({"code": pd.Categorical([4, 6, 4]), "y": [1.0, 2, 3]})
    indexes = {
        (): pd.Index([7, 3, 5]),
        ("week",): pd.RangeIndex(1, 4, name="week"),
        ("date",): pd.date_range("2024-01-01", periods=3),
    }
    for added, index in indexes.items():
        frame.set_axis(index).to_parquet(tmp_path / "table")
        table = read_table(tmp_path / "table")
        assert (table.names, table.kind("code")) == ((*added, "code", "y"), "category")


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_value_labels_make_categories_only_where_every_value_has_one(tmp_path, write):
    frame = pd.DataFrame({"mood": [1.0, 2, 8], "age": [30.0, 89, 98]})
    labels = {"mood": {1: "low", 2: "high", 8: "Refused"}, "age": {89: "89+", 98: "Don't know"}}
    write(frame, str(tmp_path / "table"), variable_value_labels=labels)
    table = read_table(tmp_path / "table")
    assert (table.kind("mood"), table.kind("age")) == ("category", "number")
    assert table.labels("mood").tolist() == ["low", "high", "Refused"]
    assert_array_equal(table.numbers("mood"), [1, 2, nan])
    assert_array_equal(table.numbers("age"), [30, 89, nan])


def test_sas_transport_and_older_stata_files_open(tmp_path):
    frame = pd.DataFrame({"x": [1.5, nan], "town": ["Lyon", "Nice"]})
    pyreadstat.write_xport(frame, str(tmp_path / "sas"))
    frame.to_stata(tmp_path / "stata", write_index=False, version=114)
    for table in (read_table(tmp_path / "sas"), read_table(tmp_path / "stata")):
        assert_array_equal(table.numbers("x"), [1.5, nan])
        assert table.labels("town").tolist() == ["Lyon", "Nice"]
