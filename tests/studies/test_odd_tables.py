"""Skewed predictors, few doses, pasted rows and extreme units give no absurd answer."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import foldbook as fb
from foldbook.views.sentences.design import split

CURVES = "bent-line,polynomial"


def study(x, y, **options):
    return fb.study({"x": x, "y": y} | options.pop("more", {}), **{"y": "y", "x": "x"} | options)


def odd_table(seed):
    random = np.random.default_rng(seed)
    n = int(random.choice([12, 25, 60, 200]))
    x = [
        random.lognormal(0, 2, n),
        random.pareto(1, n),
        random.choice(2.0 ** np.arange(random.integers(3, 9)), n),
        np.append(random.normal(size=n - 3), random.uniform(10, 50, 3)),
        random.choice([0, 40], n) + random.normal(size=n),
    ][seed % 5]
    ranks = x.argsort().argsort() / n
    shape = [np.tanh(x - np.median(x)), ranks, np.sin(9 * ranks), np.abs(x) ** 0.3][seed % 4]
    return x, shape + random.choice([0.001, 0.05, 0.5]) * random.standard_t(3, n)


@pytest.mark.parametrize("seed", range(40))
def test_no_chosen_curve_strays_from_the_range_of_y(seed):
    x, y = odd_table(seed)
    found = study(x, y)
    curve = found.model.at(np.linspace(x.min(), x.max(), 2_000)[:, None])
    assert y.min() - np.ptp(y) / 4 <= curve.min() and curve.max() <= y.max() + np.ptp(y) / 4


def test_one_huge_row_does_not_hide_a_line():
    for seed in range(12):
        random = np.random.default_rng(seed)
        x = np.append(random.uniform(100, 900, 49), 40_000)
        found = study(x, 0.14 * x + random.normal(0, 5, 50), models=CURVES, test_size=0)
        assert found.predict({"x": [500]}).prediction[0] == pytest.approx(70, abs=5)


def test_a_few_doses_do_not_license_a_high_degree():
    x = np.repeat(12.5 / 2.0 ** np.array([0, 1, 2, 3, 4, 5, 6, 8]), 20)
    y = 2.4 * x / (4.5 + x) + 0.05 * np.sin(9 * x) + np.random.default_rng(0).normal(0, 0.01, 160)
    found = study(x, y, models="polynomial")
    assert 7 in found.curve.passed_over
    assert found.predict({"x": [10]}).prediction[0] == pytest.approx(2.4 * 10 / 14.5, abs=0.2)


def test_beyond_the_data_a_curve_is_straight_and_its_interval_widens():
    x = np.linspace(0, 10, 80)
    y = np.sin(x) + np.random.default_rng(0).normal(0, 0.1, 80)
    found = study(x, y, models="polynomial")
    new = found.predict({"x": [5, 11, 15, 19]})
    assert new.prediction[3] - new.prediction[2] == pytest.approx(
        new.prediction[2] - new.prediction[1]
    )
    assert (np.diff(new.upper - new.lower) > 0).all()
    assert found.equation.endswith("for x from 0 to 10, and straight beyond")
    textbook = np.polynomial.Polynomial.fit(x, y, 5)(19)
    assert fb.Polynomial([5]).fit(x, y).predict([19])[0] == pytest.approx(textbook)


def test_intervals_widen_with_leverage():
    random = np.random.default_rng(0)
    x = random.normal(size=60)
    z = x + random.normal(0, 0.05, 60)
    found = study(x, x + random.normal(size=60), more={"z": z}, features="z", models="line")
    new = found.predict({"x": [1, 1], "z": [1, -1]})
    assert not new.extrapolated.any()
    assert (new.upper - new.lower)[1] > 2 * (new.upper - new.lower)[0]


def test_bounds_hold_in_predictions_and_in_validation():
    x = np.linspace(0, 10, 80)
    y = np.clip(0.2 * x - 0.5 + np.random.default_rng(0).normal(0, 0.1, 80), 0, 1)
    plain = {"models": "line", "scale": "linear"}
    bounded, free = study(x, y, **plain), study(x, y, bounds="none", **plain)
    limits = ["prediction", "lower", "upper"]
    assert bounded.predict({"x": [-50, 0, 50]})[limits].stack().between(0, 1).all()
    assert free.predict({"x": [-50]}).prediction[0] < 0 <= bounded.total({"x": [0]}).lower[0]
    assert_allclose(bounded.held_out.predictions, free.held_out.predictions.clip(0, 1), atol=1e-12)
    assert study(x, y, bounds=(None, 2), **plain).predict({"x": [80]}).prediction[0] == 2
    with pytest.raises(fb.FoldbookError, match="reaches 1, outside --bounds"):
        study(x, y, bounds="0:0.5")


@pytest.mark.parametrize("times", [4, np.arange(40) % 3 + 1, 1 + (np.arange(40) < 9)])
def test_pasted_rows_count_once(times):
    x, y = np.random.default_rng(0).normal(size=(2, 40)).round(2)
    once, pasted = study(x, y), study(x.repeat(times), y.repeat(times))
    assert (pasted.headline, pasted.expected_mse) == (once.headline, once.expected_mse)
    assert pasted.data.dropped[0].count == len(x.repeat(times)) - 40
    assert not study(x.repeat(times), y.repeat(times), copies="keep", models="line").data.dropped


@pytest.mark.parametrize("noise", [0.3, 1, 5])
@pytest.mark.parametrize("n", [60, 400, 3_000])
def test_honest_ties_are_left_alone(noise, n):
    random = np.random.default_rng(0)
    x = random.integers(0, 11, n)
    y = np.maximum(2 * np.abs(x - 4) - 3 + random.normal(0, noise, n), 0).round()
    assert not study(x, y, models="line").data.dropped


def test_a_copy_of_the_target_is_set_aside_unless_it_is_named_or_alone():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"age": random.uniform(20, 60, 90), "year": np.arange(90)})
    table["wage"] = np.exp(table.age / 30 + random.normal(0, 0.2, 90))
    table["logwage"] = np.log(table.wage).round(3)
    quick = {"y": "wage", "models": "line"}
    assert [each.column for each in fb.study(table, **quick).data.set_aside] == ["logwage"]
    assert fb.study(table, features="age,logwage", **quick).x.name == "logwage"
    assert fb.study(table[["wage", "logwage"]], **quick).x.name == "logwage"
    rising = table.assign(wage=table.wage.cumsum()).drop(columns="logwage")
    assert not fb.study(rising, **quick).data.set_aside


@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_rare_level_gets_no_p_value_that_its_rows_cannot_support(size):
    x, site = np.linspace(0, 10, 50), ["rare"] * size + (["a", "b"] * 25)[size:]
    p_values = []
    for seed in range(100):
        y = x + np.random.default_rng(seed).normal(size=50)
        fit = fb.Line().fit(x, y, pd.Series(site, name="site"))
        table = fb.diagnose(fit, x, y, pd.Series(site, name="site")).coefficients
        p_values += [each.p_value for each in table if "rare" in each.term]
    assert len(p_values) == 100
    assert set(p_values) == {None} if size == 1 else np.mean(np.array(p_values) < 0.05) <= 0.07


@pytest.mark.parametrize("role", ["group", "time"])
def test_the_test_share_stays_near_the_one_asked_for(role):

    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    big = np.append(np.arange(40) // 2, np.full(160, 20))
    for seed in range(5):
        found = study(x, x + noise, more={"g": big}, models="line", seed=seed, **{role: "g"})
        assert 30 <= len(found.plan.test) <= 50 or "no nearer the 40 rows" in split(found)
        assert len(found.plan.test) == (32 if role == "group" else 0)


def test_rows_are_never_paired_by_accident():
    x, y = pd.Series(np.arange(9.0)), pd.Series(np.arange(9.0) ** 2)
    with pytest.raises(fb.FoldbookError, match="different indexes"):
        fb.Line().fit(x, y[::-1])
    with pytest.raises(fb.FoldbookError, match="masked"):
        fb.cross_validate(fb.Line(), x, np.ma.masked_greater(y, 50), 3)


@pytest.mark.parametrize("units", [(1e98, 1, 1), (1e-90, 1e90, 1e12), (1e77, 1e-90, 1e-90)])
def test_units_change_nothing_but_units(units):
    random = np.random.default_rng(0)
    x, z, w = random.uniform(1, 10, (3, 80))
    y = 20 - 3 * x + 3 * np.maximum(x - 5, 0) + z / 3 + random.normal(size=80)

    def answer(of_y, of_x, of_w):
        more = {"z": z * of_x, "w": w * of_w}
        found = study(x * of_x, y * of_y, more=more, features="z", weights="w")
        assert found.to_dict()["chosen"] == "bent-line"
        new = {"x": [3 * of_x], "z": [of_x]}
        errors = [each.mse**0.5 for each in found.families.values()]
        limits = [found.predict(new).upper[0], found.total(new).upper[0]]
        return [
            *np.divide([*errors, *limits], of_y),
            *np.divide(found.bend.bends[0].interval, of_x),
        ]

    assert_allclose(answer(*units), answer(1, 1, 1), rtol=1e-5)


def test_ridge_with_no_penalty_is_accurate_on_raw_powers():
    x = np.random.default_rng(0).uniform(-8.8, -3.1, 82)
    y = np.sin(2 * x) + np.random.default_rng(1).normal(0, 0.003, 82)
    powers = x[:, None] ** np.arange(1, 11)
    fitted = fb.Ridge(penalties=[0]).fit(powers, y).predict(powers)
    assert_allclose(fitted, np.polynomial.Chebyshev.fit(x, y, 10)(x), atol=1e-5)


def test_the_documented_folds_and_repeats_combine():
    x = np.arange(130.0)
    found = study(x, np.sin(x), folds=100, repeats=51, models="mean", extras=False)
    assert len(found.curve.fold_mse) == 5_100


def test_the_spread_of_a_mean_does_not_follow_the_luck_of_its_folds():
    random = np.random.default_rng(0)
    for _ in range(8):
        x, y = random.normal(size=2_000), random.lognormal(0, 2.5, 2_000)
        new = study(x[:400], y[:400], models="mean", scale="linear").predict({"x": x[400:]})
        assert pd.Series(y[400:]).between(new.lower, new.upper).mean() > 0.9
