import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from foldbook.estimators import AdditiveCV, BentLineCV, PolynomialCV, RidgeCV


@pytest.mark.parametrize(
    "estimator", [PolynomialCV(), BentLineCV(), RidgeCV(), AdditiveCV()], ids=repr
)
def test_scikit_learns_own_checks(estimator):
    results = check_estimator(estimator, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_ridge_tunes_as_grid_search_does(cars):
    x, folds, penalties = (
        cars.drop(columns="mpg"),
        KFold(5, shuffle=True, random_state=1),
        [0.1, 3, 50],
    )
    pipeline = make_pipeline(StandardScaler(), Ridge())
    search = GridSearchCV(
        pipeline, {"ridge__alpha": penalties}, cv=folds, scoring="neg_mean_squared_error"
    )
    ours = RidgeCV(penalties, cv=folds).fit(x, cars.mpg)
    assert_allclose(ours.predict(x), search.fit(x, cars.mpg).predict(x))
    assert_allclose(ours.curve_.mse, -search.cv_results_["mean_test_score"])


@pytest.mark.parametrize("kind", [PolynomialCV, BentLineCV, RidgeCV])
def test_no_cv_means_five_folds(kind, gas):
    default, five = (kind(cv=cv).fit(gas[["temp"]], gas.ccf) for cv in (None, 5))
    assert_allclose(default.curve_.mse, five.curve_.mse)


def test_a_bent_line_in_a_pipeline_finds_the_gas_bend(gas):
    pipeline = make_pipeline(StandardScaler(), BentLineCV(max_bends=1)).fit(gas[["temp"]], gas.ccf)
    bend = pipeline[0].inverse_transform(np.array([pipeline[-1].fit_.bends]))
    assert bend.item() == pytest.approx(59.906897)
