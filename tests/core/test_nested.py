import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import foldbook as fb
from foldbook.core.model import Recipe
from foldbook.core.nested import nested_cross_validate
from foldbook.core.rows import Rows
from foldbook.prepare import Column, Preparation, Target

PENALTIES = [0.01, 3, 10, 30, 100]
random = np.random.default_rng(0)
X = random.normal(size=(60, 12))
Y = 0.4 * X.sum(axis=1) + random.normal(size=60)


def test_nested_errors_are_those_of_a_grid_search_inside_each_fold():
    folds = fb.kfold(60, 5)
    labels, errors, choices = folds.partitions[0].blocks.labels, [], []
    for train, held in folds:
        search = GridSearchCV(
            make_pipeline(StandardScaler(), Ridge()),
            {"ridge__alpha": PENALTIES},
            cv=PredefinedSplit(labels[train].astype(int)),
            scoring="neg_mean_squared_error",
        ).fit(X[train], Y[train])
        errors.append(-search.score(X[held], Y[held]))
        choices.append(search.best_params_["ridge__alpha"])
    assert len(set(choices)) > 1
    same = Recipe(Preparation(()), Target(Column("y")))
    nested = nested_cross_validate(
        fb.Ridge(PENALTIES), lambda _: Rows(X, Y), folds, "min", same, [(same, same)] * 5
    )
    rotation = fb.rotate(fb.Ridge(PENALTIES), X, Y, folds)
    assert nested.choices.tolist() == rotation.choices.tolist() == choices
    assert_allclose(nested.fold_mse, errors)
    assert rotation.nested_mse == pytest.approx(np.mean(errors))
    assert nested.squared_errors.mean() == pytest.approx(np.mean(errors))


def test_repeated_three_way_splits_match_refitting():
    found = fb.train_validate_test(fb.Ridge(PENALTIES), X, Y, (0.7, 0.2, 0.1), repeats=4, seed=2)
    splits = fb.train_validate_test_split(60, (0.7, 0.2, 0.1), repeats=4, seed=2)
    models = [oracle.ridge(penalty) for penalty in PENALTIES]
    train, validate = oracle.fold_errors(models, X, Y, [(s.train, s.validate) for s in splits])
    _, test = oracle.fold_errors(models, X, Y, [(s.train, s.test) for s in splits])
    assert_allclose([found.train_mse, found.validate_mse, found.test_mse], [train, validate, test])
    assert found.nested_mse == pytest.approx(test[range(4), validate.argmin(axis=1)].mean())


def test_the_one_standard_error_rule(cars):
    folds = fb.kfold(392, 10)
    models = [oracle.polynomial(degree) for degree in range(1, 11)]
    _, errors = oracle.fold_errors(models, cars.horsepower, cars.mpg.to_numpy(), folds)
    lowest = errors.mean(axis=0).argmin()
    bar = errors[:, lowest].mean() + errors[:, lowest].std(ddof=1) / np.sqrt(10)
    simplest = np.argmax(errors.mean(axis=0) <= bar)
    chosen = [
        fb.cross_validate(
            fb.Polynomial(range(1, 11)), cars.horsepower, cars.mpg, folds, rule=rule
        ).best
        for rule in ("min", "one-se")
    ]
    assert chosen == [lowest + 1, simplest + 1]
    assert simplest < lowest
