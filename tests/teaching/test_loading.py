import numpy as np
import pytest

from foldbook import FoldbookError, bundled, teaching

X = np.arange(40.0)
NOISE = np.random.default_rng(0).normal(size=40)


def test_the_gas_bills_guess_65_and_hand_over_to_the_cars():
    gas = bundled.path("gas.yml")
    assert teaching.load(gas, needs="a bend").first_bend == 65
    assert teaching.load(gas, needs="several predictors").X.shape == (392, 7)


def test_a_study_in_the_working_folder_is_the_default(study_of):
    data = study_of({"x": X, "y": NOISE}, needs="a bend")
    assert (len(data.y), data.stands_in) == (40, "")
    assert data.first_bend == pytest.approx(np.median(X[data.train]), abs=0.5)


def test_powers_are_scaled_by_the_training_rows_alone(study_of):
    x = X.copy()
    x[study_of({"x": X, "y": NOISE}).test[0]] = 1000
    data = study_of({"x": x, "y": NOISE}, needs="several predictors")
    assert data.names[:3] == ["u", "u²", "u³"]
    assert np.abs(data.X[data.train]).max(axis=0) == pytest.approx(1)


def test_a_column_that_varies_only_in_the_test_rows_is_dropped(study_of):
    rare = np.zeros(40)
    rare[study_of({"x": X, "y": NOISE}).test[0]] = 1
    columns = {"x": X, "rare": rare, "kind": ["a", "b"] * 20, "y": NOISE}
    data = study_of(columns, "y: y\nx: x\nfeatures: [rare, kind]")
    assert sorted(data.names) == ["kind = a", "kind = b", "x"]


@pytest.mark.parametrize(
    ("columns", "settings", "needs", "why"),
    [
        ({"x": X % 4, "y": NOISE}, "", "a bend", "too few distinct values"),
        ({"x": X, "y": 2 * X}, "", "a bend", "straight line"),
        ({"x": X, "y": NOISE}, "models: [ridge]", "a bend", "leaves out"),
        ({"x": X, "y": NOISE}, "bends: [99]", "a bend", "None of the bends"),
        ({"x": X, "y": 2 * X}, "", "residuals", "no residuals"),
    ],
)
def test_the_gas_bills_stand_in_with_a_reason(study_of, columns, settings, needs, why):
    data = study_of(columns, f"y: y\nx: x\n{settings}", needs=needs)
    assert data.is_gas and why in data.stands_in


@pytest.mark.parametrize(
    ("x", "settings", "why"),
    [
        *((X, f"x: x\n{name}: other", f"--{name}") for name in ("by", "group", "weights", "per")),
        (["a", "b"] * 20, "features: [x]", "no predictor is a number"),
        (X % 2, "x: x", "3 distinct values"),
    ],
)
def test_refusals(study_of, x, settings, why):
    with pytest.raises(FoldbookError, match=why):
        study_of({"x": x, "other": 1 + X // 10, "y": NOISE}, f"y: y\n{settings}")


def test_the_lesson_has_no_gaps_and_fits_y_itself(study_of):
    other = np.where(X < 3, np.nan, NOISE[::-1])
    columns = {"x": X, "other": other, "y": np.exp(X / 8 + NOISE / 5)}
    data = study_of(columns, "format: 2\ny: y\nfeatures: [x, other]\nscale: log\nblanks: fill")
    assert data.X.shape == (37, 2) and sorted(data.X[:, 1]) == pytest.approx(sorted(other[3:]))
    found = data.study.diagnostics
    assert found.fitted + found.residuals == pytest.approx(data.y)
