from decimal import Decimal

import pandas as pd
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
