import numpy as np
import oracle
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import foldbook as fb
from foldbook import bundled
from foldbook.studies.stored import json_text


def simulated(n=100, seed=0, mean=lambda x: 2 * np.abs(x - 4)):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, n)
    return pd.DataFrame({"x": x, "y": mean(x) + random.normal(size=n)})


def test_the_gas_study_chooses_the_bent_line_for_nine_seeds_in_ten(gas):
    chosen = [fb.study(gas, y="ccf", x="temp", seed=seed).chosen for seed in range(50)]
    assert chosen.count("bent-line") >= 45


@pytest.mark.parametrize(
    "options", [{}, {"x": "x", "features": "z,kind"}, {"time": "day"}, {"group": "site"}]
)
def test_test_rows_change_no_choice(options):
    table = simulated().assign(z=np.sin(np.arange(100)), kind=list("abcd") * 25)
    table = table.assign(day=np.arange(100), site=np.arange(100) // 4)
    options = {"features": "x,z,kind"} | options
    before = fb.study(table, y="y", **options)
    table.loc[before.plan.test, ["x", "y", "z", "kind"]] = [500.0, -900.0, 77.0, "new"]
    table.loc[before.plan.test, "y"] -= before.plan.test  # or they would be copies
    after = fb.study(table, y="y", **options)
    for part in ("chosen", "x", "families", "differences", "stability", "learning_curve"):
        assert after.to_dict()[part] == before.to_dict()[part]
    assert after.trained.fit.to_dict() == before.trained.fit.to_dict()
    assert after.test.scores.mse > 100 * before.test.scores.mse


@pytest.mark.parametrize("folds", [2, 5])
def test_a_validation_rows_y_changes_nothing_that_predicts_it(folds):
    """The second predictor wins only if the changed row takes part in the pick."""
    table = simulated(60).assign(z=np.arange(60.0) ** 8)
    before = fb.study(table, y="y", test_size=0, folds=folds)
    table.loc[59, "y"] += 1000
    after = fb.study(table, y="y", test_size=0, folds=folds)
    assert (before.x.name, after.x.name) == ("x", "z")
    for name, nested in before.families.items():
        assert after.families[name].residuals[0, 59] - 1000 == pytest.approx(
            nested.residuals[0, 59]
        )


def test_the_model_is_refitted_on_all_rows_and_the_test_scored_before(gas):
    study = fb.study(gas, y="ccf", x="temp", models="line", bounds="none", scale="linear")
    train, test = gas.iloc[study.plan.train], gas.iloc[study.plan.test]
    missed = test.ccf - np.polyval(np.polyfit(train.temp, train.ccf, 1), test.temp)
    assert study.test.scores.mse == pytest.approx((missed**2).mean())
    assert study.test.scores.mae == pytest.approx(missed.abs().mean())
    assert study.test.scores.rse == pytest.approx((missed**2).mean() / test.ccf.var(ddof=0))
    assert study.test.scores.nmbe == pytest.approx(missed.sum() / test.ccf.sum())
    assert_allclose(study.fit.coefficients[::-1], np.polyfit(gas.temp, gas.ccf, 1))


def test_the_paired_standard_error(gas):
    study = fb.study(gas, y="ccf", x="temp", test_size=0, folds=5, bounds="none", scale="linear")
    losses = np.empty((2, 97))
    for train, held in fb.kfold(97, 5):
        for loss, degree in zip(losses, (0, 1), strict=True):
            fitted = np.polyfit(gas.temp[train], gas.ccf[train], degree)
            loss[held] = (gas.ccf[held] - np.polyval(fitted, gas.temp[held])) ** 2
    difference = study.selection.comparison.differences["mean", "line"]
    assert difference.se == pytest.approx(1.2 * np.std(losses[0] - losses[1], ddof=1) / np.sqrt(97))
    assert not difference.too_close_to_call
    assert study.selection.comparison.differences["line", "ridge"].too_close_to_call


def test_twelve_bills_need_no_options(gas):
    study = fb.study(gas[:12], y="ccf", x="temp")
    assert (study.plan.design, study.test) == ("leave-one-out", None)
    _, errors = oracle.fold_errors(
        [oracle.searched_line(1)], gas.temp[:12], gas.ccf[:12].to_numpy(), fb.leave_one_out(12)
    )
    assert study.families["bent-line"].curve.mse[0] == pytest.approx(errors.mean())


def test_leave_one_out_on_many_rows_gives_the_exact_curve(cars):
    study = fb.study(
        cars, y="mpg", x="horsepower", models="polynomial", folds="loo", test_size=0, scale="linear"
    )
    assert study.families["polynomial"].curve.mse[1] == pytest.approx(19.2482131245)
    assert study.plan.outer_k == 10


@pytest.mark.parametrize(
    ("mean", "chosen", "bends"),
    [
        (lambda x: x, "line", []),
        (lambda x: np.abs(x - 4.2), "bent-line", [4.2]),
        (lambda x: x**2, "polynomial", None),
        (lambda x: x**3, "polynomial", None),
    ],
)
def test_exact_data_gets_the_simplest_exact_model(mean, chosen, bends):
    x = np.linspace(0, 10, 50)
    study = fb.study(pd.DataFrame({"x": x, "y": mean(x)}), y="y", x="x")
    results = study.to_dict()
    assert results["chosen"] == chosen
    assert bends is None or results["bend"]["estimates"] == pytest.approx(bends)
    assert all(None not in family["cv_mse"] for family in results["families"].values())


def test_a_sorted_file_is_shuffled():
    table = simulated(mean=lambda x: x).sort_values("y")
    assert fb.study(table, y="y", x="x").expected_mse.estimate < 1.5


def test_grouped_folds_find_the_error_that_shuffled_folds_flatter():
    """Each site's own level can be read off its 40 fixed traits, but says nothing of a new site."""

    def sites(count, random):
        site = np.arange(count * 10) // 10
        table = pd.DataFrame(random.normal(size=(count, 40))[site]).add_prefix("z")
        noise = 2 * random.normal(size=count)[site] + 0.5 * random.normal(size=len(site))
        return table.assign(site=site, y=2 * table.z0 + noise)

    ratios = []
    for seed in range(6):
        random = np.random.default_rng(seed)
        table, new = sites(40, random), sites(300, random)
        studies = (
            fb.study(table.drop(columns="site"), y="y", models="ridge"),
            fb.study(table, y="y", models="ridge", group="site"),
        )
        ratios.append(
            [
                s.expected_mse.estimate / np.mean((new.y - s.predict(new).prediction) ** 2)
                for s in studies
            ]
        )
    shuffled, grouped = np.median(ratios, axis=0)
    assert shuffled < 0.2
    assert 0.75 < grouped < 1.3


def test_time_tests_on_the_latest_rows_and_leaves_out_what_needs_shuffling():
    table = simulated().assign(day=np.random.default_rng(1).permutation(100))
    study = fb.study(table, y="y", x="x", time="day")
    assert sorted(table.day[study.plan.test]) == list(range(80, 100))
    assert (study.stability, study.learning_curve) == ({}, None)


def test_stability_counts_the_winners_of_other_fold_seeds(gas):
    study = fb.study(gas, y="ccf", x="temp", test_size=0, degrees="1:5")
    wins = study.stability["polynomial"].wins
    models = [oracle.polynomial(degree) for degree in range(1, 6)]
    curves = [
        oracle.fold_errors(models, gas.temp, gas.ccf.to_numpy(), fb.kfold(97, seed=s))[1]
        for s in range(20)
    ]
    assert (
        wins.tolist()
        == np.bincount([c.mean(axis=0).argmin() for c in curves], minlength=5).tolist()
    )


def test_more_rows_help_many_weights_but_not_a_line():
    random = np.random.default_rng(0)
    wide = pd.DataFrame(random.normal(size=(70, 30))).add_prefix("z")
    wide["y"] = wide.sum(axis=1) + random.normal(size=70)
    curve = fb.study(wide, y="y").learning_curve
    assert curve.validation_mse[0] > 2 * curve.validation_mse[-1]
    assert curve.gain_from_doubling > 0.15
    assert (
        fb.study(simulated(1000, mean=lambda x: x), y="y").learning_curve.gain_from_doubling < 0.01
    )


def test_the_same_input_gives_the_same_bytes():
    first, second = (json_text(fb.study(bundled.path("auto-mpg.yml")).to_dict()) for _ in "12")
    assert first == second


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 90}, "90 folds need"),
        ({"test_size": 97}, "leaves 3 of 100"),
        ({"group": "g", "folds": 5}, "training groups"),
    ],
)
def test_a_design_that_the_rows_cannot_fill_is_refused(options, message):
    with pytest.raises(fb.FoldbookError, match=message):
        fb.study(simulated().assign(g=[1, 2] * 50), y="y", x="x", **options)
