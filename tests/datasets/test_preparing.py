from pathlib import Path

import pytest
from numpy import inf

from foldbook.datasets import Dropped, prepare
from foldbook.errors import FoldbookError
from foldbook.studies.study_file import read_study_file
from foldbook.tables import read_table

DATA = Path(__file__).parents[2] / "data"
X = [3, 1, 4, 1, 5, 9, 2, 6]


def test_the_gas_study_excludes_two_bills_and_says_so_when_new_data_lacks_them():
    path, options = read_study_file(DATA / "gas.yml")
    gas = prepare(read_table(path), options)
    assert (gas.rows_read, len(gas), gas.columns[0].unit) == (99, 97, "°F")
    text = path.read_text().splitlines()
    excluded = [text[each.lines[0] - 1].split(",")[3:6:2] for each in gas.dropped]
    assert excluded == [["41", "16"], ["60", "129"]]
    later = prepare(read_table(DATA / "gas-later.csv"), options)
    assert len(later) == 18
    assert later.notes[0] == "The exclusion of temp = 41 and ccf = 16 matches no row."


def test_the_car_study_names_the_features_that_would_be_picked():
    path, options = read_study_file(DATA / "auto-mpg.yml")
    cars = prepare(read_table(path), options.updated(features=None))
    assert (len(cars), tuple(c.name for c in cars.columns)) == (392, options.features)


def test_each_bad_row_is_counted_once_and_unused_columns_cost_nothing(prepared):
    columns = {"Temp": [None, inf, "4o", 1, *X], "z": [None, 1, 1, None, *X], "unused": None}
    data = prepared(columns, x="temp", features="Z", blanks="drop")
    assert data.dropped == (
        Dropped("Temp is blank", 1, (1,)),
        Dropped("Temp is infinite", 1, (2,)),
        Dropped("Temp is not a number", 1, (3,)),
        Dropped("z is blank", 1, (4,)),
    )
    assert (data.options.x, data.options.features) == ("Temp", ("z",))
    assert (data.values[0].tolist(), data.y[0], data.lines[0]) == (X, 16, 5)


def test_per_gives_a_rate_weighted_by_the_period(prepared):
    data = prepared({"x": X, "y": [60, 30] * 4, "days": [0, None, *[30, 10] * 3]}, per="days")
    assert (data.y.tolist(), data.weights.tolist()) == ([2, 3] * 3, [30, 10] * 3)
    assert [column.name for column in data.columns] == ["x"]
    assert [each.reason for each in data.dropped] == ["days is blank", "days is not positive"]


def test_groups_are_numbered_without_gaps_and_times_are_days(prepared):
    columns = {"x": [None, *X[1:]], "g": [*"abbccbd", None]}
    assert prepared(columns, x="x", group="g").groups.tolist() == [0, 0, 1, 1, 0, 2]
    dated = prepared({"t": [f"1970-01-0{day}" for day in X]}, x="t", time="t")
    assert (dated.columns[0].kind, dated.times.tolist()) == ("date", [day - 1 for day in X])


@pytest.mark.parametrize("where", [{"x": "9.0"}, {"day": "1970-01-06"}, {"site": "f", "x": 9}])
def test_exclusions_match_values_however_they_are_written(prepared, where):
    days = [f"{day} Jan 1970" for day in range(1, 9)]
    columns = {"x": X, "day": days, "site": list("abcdefff")}
    data = prepared(columns, x="x", exclude=[{"where": where, "reason": "faulty"}])
    assert [each.lines for each in data.dropped] == [(6,)]


def test_levels_that_differ_only_in_case_are_pointed_out(prepared):
    data = prepared({"c": ["yes", "no", "Yes", "no"] * 2}, features="c")
    assert data.columns[0].levels == ("no", "Yes", "yes")
    assert "'Yes', 'yes' look alike" in data.notes[0]


def test_a_feature_may_be_constant_within_one_of_many_studies(prepared):
    data = prepared({"x": X, "z": 1, "site": "a"}, x="x", features="z", by="site")
    assert [column.name for column in data.columns] == ["x"]


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"x": X, "y": 0.1}, {}, "'y' does not vary"),
        ({"x": X[:1]}, {}, "and there is only 1"),
        ({"x": X[:5]}, {}, "At least 6 rows are needed, and there are only 5"),
        ({"x": [1, 2, *[None] * 6]}, {"x": "x"}, "only 2 of 8.*x is blank"),
        ({"x": list("abababab")}, {"x": "x"}, "'a' on row 1.*--features"),
        ({"x": X, "y": list("abababab")}, {}, "--y needs numbers"),
        ({"x": X, "w": [1, -1] * 4}, {"weights": "w"}, "negative.*row 2"),
        ({"x": X, "z": 0.1}, {"features": "x,z"}, "'z' has the same value"),
        ({"c": list("abcdefgh")}, {"features": "c"}, "one for every row"),
        ({"c": list(range(1001)) * 2}, {"categorical": "c"}, "limit is 1,000"),
        ({"x": [1e300, *X]}, {}, "beyond 1e"),
        ({"z": [1] * 8}, {}, "No column can serve.*'z' is constant"),
        ({"x": X}, {"x": "Y"}, "both --y and --x"),
        ({"x": X, "z": X}, {"x": "x", "categorical": "z"}, "Add it to --features"),
        ({"x": X, "g": "a"}, {"group": "g"}, "only one value"),
    ],
)
def test_unusable_input_is_refused_with_the_cause(prepared, columns, options, message):
    with pytest.raises(FoldbookError, match=message):
        prepared(columns, **options)
