"""A family that foldbook has never heard of passes through every door."""

import json
from pathlib import Path

import neighbours
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsRegressor

import foldbook as fb
from foldbook import registry
from foldbook.views.pages.report import report

random = np.random.default_rng(0)
TABLE = pd.DataFrame(random.uniform(-2, 2, (200, 2)), columns=["a", "b"])
TABLE["y"] = TABLE.a * TABLE.b + random.normal(0, 0.1, 200)


@pytest.fixture(autouse=True)
def registered():
    fb.register(neighbours.Neighbours)
    yield
    registry.FAMILIES.pop("neighbours", None)


def test_study_report_results_and_predictions(tmp_path):
    study = fb.study(TABLE, y="y", models="ridge,neighbours")
    train, k = TABLE.iloc[study.plan.train], study.curve.best
    theirs = cross_val_score(
        KNeighborsRegressor(k),
        train[["a", "b"]],
        train.y,
        cv=study.plan.folds,
        scoring="neg_mean_squared_error",
    )
    assert study.curve.best_mse == pytest.approx(-theirs.mean())
    assert study.headline.startswith("The mean of the nearest rows predicts y from a and b")
    study.report(tmp_path, to="html,json")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "nearest rows" in page and "Cook" not in page and "p-value for" not in page
    assert json.loads((tmp_path / "results.json").read_text("utf-8"))["chosen"] == "neighbours"
    new = TABLE[["a", "b"]][:9] + 0.01
    expected = KNeighborsRegressor(k).fit(TABLE[["a", "b"]], TABLE.y).predict(new)
    assert_allclose(fb.load(tmp_path).predict(new).prediction, expected)
    del registry.FAMILIES["neighbours"]
    with pytest.raises(fb.FoldbookError, match="Register it"):
        fb.load(tmp_path)


def test_a_candidate_can_be_several_named_parameters():
    class Scaled(neighbours.Neighbours):
        def candidates(self, rows):
            return np.array([{"k": k, "times": times} for k in (8, 2) for times in (0.5, 1)])

        def fit_all(self, rows, candidates):
            return [self.fit_type(rows.predictors, rows.y * c["times"], c["k"]) for c in candidates]

    fb.register(Scaled)
    study = fb.study(TABLE, y="y", models="neighbours")
    assert study.curve.best["times"] == 1
    assert study.to_dict()["families"]["neighbours"]["best"] == study.curve.best
    assert "times 1" in report(study).markdown


def test_a_built_in_name_is_not_given_away():
    with pytest.raises(fb.FoldbookError, match="taken"):
        fb.register(type("Impostor", (neighbours.Neighbours,), {"name": "ridge"}))


def test_the_docs_show_this_example():
    example = Path(neighbours.__file__).read_text("utf-8").split('"""')[2].strip()
    assert example in (Path(__file__).parents[2] / "docs/design.md").read_text("utf-8")
