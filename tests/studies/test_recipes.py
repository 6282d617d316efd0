"""Fills, scales and bounds are learned inside each fold; rivals are scored on the same folds."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import foldbook as fb
from foldbook.studies.recipes import Recipes

random = np.random.default_rng(0)
TABLE = pd.DataFrame({"x": random.uniform(0, 10, 100), "z": random.lognormal(size=100)})
TABLE["y"] = np.exp(0.3 * TABLE.x + 0.2 * TABLE.z + random.normal(0, 0.2, 100))
NOISE = random.normal(size=100)
GAPPY = TABLE.assign(z=TABLE.z.mask(TABLE.index % 4 == 0))
PLAIN = {"y": "y", "test_size": 0, "folds": 5, "bounds": "none", "scale": "linear"}


def filling_error():
    """Against scikit-learn's pipeline, which fills inside each fold."""
    study = fb.study(GAPPY, models="ridge", penalties=20, **PLAIN)
    fill = SimpleImputer(strategy="median", add_indicator=True)
    theirs = cross_val_predict(
        make_pipeline(fill, StandardScaler(), Ridge(20)),
        GAPPY[["x", "z"]],
        GAPPY.y,
        cv=study.plan.folds,
    )
    return np.abs(GAPPY.y - theirs - study.families["ridge"].residuals[0]).max()


def test_blanks_are_filled_inside_each_fold():
    assert filling_error() < 1e-9


def test_a_planted_leak_is_caught(monkeypatch):
    learn = Recipes._learn
    monkeypatch.setattr(Recipes, "_learn", lambda self, _, to: learn(self, self.plan.train, to))
    assert filling_error() > 1e-3


@pytest.mark.parametrize(
    ("scale", "to", "back"), [("log", np.log, np.exp), ("sqrt", np.sqrt, np.square)]
)
def test_a_scale_is_scored_and_predicts_in_the_users_units(scale, to, back):
    study = fb.study(TABLE, x="x", models="line", **PLAIN | {"scale": scale})

    def predict(train, x):
        line = np.poly1d(np.polyfit(train.x, to(train.y), 1))
        assert to(train.y).max() > line(x).max()
        return (
            back(line(x).clip(0 if scale == "sqrt" else None))
            * train.y.sum()
            / back(line(train.x).clip(0 if scale == "sqrt" else None)).sum()
        )

    errors = [
        np.mean((TABLE.y[held] - predict(TABLE.iloc[train], TABLE.x[held].to_numpy())) ** 2)
        for train, held in study.plan.folds
    ]
    assert_allclose([study.families["line"].fold_mse, study.curve.fold_mse[:, 0]], [errors] * 2)
    assert_allclose(study.predict({"x": [4.0]}).prediction, predict(TABLE, np.array([4.0])))
    written = study.equation.removeprefix("y = ").translate(
        str.maketrans({"×": "*", "−": "-", "²": "**2"})
    )
    assert eval(written, {"x": 4, "exp": np.exp}) == pytest.approx(
        predict(TABLE, np.array([4.0]))[0], rel=1e-3
    )


def test_a_scale_that_y_cannot_take_is_refused():
    with pytest.raises(fb.FoldbookError, match="falls to 0, which --scale log cannot take"):
        fb.study(TABLE.assign(y=TABLE.y - TABLE.y.min()), y="y", scale="log")


def test_every_row_is_scored_with_a_note_and_a_wider_interval():
    table = TABLE.assign(kind=["a", "b", None, "a"] * 25)
    table["y"] = 3 * table.z + 5 * table.kind.isna() + 0.3 * NOISE
    study = fb.study(table, y="y", models="ridge", scale="linear", bounds="none")
    new = study.predict({"x": [5] * 4, "z": [1, None, 1, 1], "kind": ["a", "a", None, "c"]})
    assert len(study.data) == 100 and new.prediction[2] - new.prediction[0] == pytest.approx(
        5, abs=0.3
    )
    assert new.note.tolist() == ["", "z is blank", "kind is blank", "kind is a new category"]
    widths = new.upper - new.lower
    assert min(widths[1], widths[3]) > 3 * max(widths[0], widths[2])
    assert len(fb.study(table, y="y", models="ridge", blanks="drop").data) == 75


def test_straight_terms_join_a_picked_curve_only_if_they_pay():
    bent = 3 * np.abs(TABLE.x - 5) + NOISE
    alone, joined = (fb.study(TABLE.assign(y=y), y="y") for y in (bent, bent + 2 * TABLE.z))
    assert [[c.name for c in s.model.preparation.columns] for s in (alone, joined)] == [
        ["x"],
        ["x", "z"],
    ]
    assert alone.chosen == joined.chosen == "bent-line"


def test_a_rival_is_scored_on_the_same_folds_and_never_chosen():
    study = fb.study(TABLE, y="y", models="mean", others="none", rivals={"ols": LinearRegression()})
    train = TABLE.iloc[study.plan.train]
    theirs = cross_val_score(
        LinearRegression(),
        train[["x", "z"]],
        train.y,
        cv=study.plan.folds,
        scoring="neg_mean_squared_error",
    )
    assert study.to_dict()["rivals"]["ols"]["nested_mse"] == pytest.approx(-theirs.mean())
    assert "ols" in study.table("comparison").family.tolist() and "ols" not in study.families
    with pytest.raises(fb.FoldbookError, match="not a scikit-learn regressor"):
        fb.study(TABLE, y="y", rivals={"forest": "yes"})


def test_a_row_extreme_in_every_way_stops_at_a_ceiling_that_its_interval_may_pass(tmp_path):
    table = pd.DataFrame(np.random.default_rng(1).uniform(0, 1, (200, 4)), columns=[*"abcd"])
    table["y"] = np.exp(table.sum(axis=1) + np.tile(NOISE, 2) / 10)
    far, options = dict.fromkeys("abcd", (2.0,)), {"y": "y", "models": "ridge", "scale": "log"}
    study = fb.study(table, **options)
    top = np.sort(table.y)[-9:]
    found = study.predict(pd.DataFrame(far))
    assert found.prediction[0] == pytest.approx(top[-1] * (1 + 2 * np.log(top[1:] / top[0]).mean()))
    assert found.upper[0] > found.prediction[0]
    study.report(tmp_path, to="json")
    assert fb.load(tmp_path).predict(pd.DataFrame(far)).prediction[0] == found.prediction[0]
    named = fb.study(table, x="a", features="b,c,d", **options | {"models": "line"})
    assert named.predict(pd.DataFrame(far)).prediction[0] > 2 * found.prediction[0]
